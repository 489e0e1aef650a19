/* events.h - counts the instant events of a Pajé trace by type, value and container. */
#pragma once

#include "parsers/paje/trace.h"

struct paje_events;

struct paje_events *paje_events_new(struct paje_trace *trace);
void paje_events_add(struct paje_events *events, const struct paje_line *line);
/* Gives the profile its events, and frees `events`. */
void paje_events_end(struct paje_events *events);
