/* states.h - the call tree of a Pajé trace: one stack for each state type of each container. */
#pragma once

#include "parsers/paje/trace.h"

struct paje_states;

/* `choice` is the pattern of --state-type, or NULL. */
struct paje_states *paje_states_new(struct paje_trace *trace, const char *choice);
/* Obeys a Set, Push, Pop or Reset. */
void paje_states_change(struct paje_states *states, const struct paje_line *line);
/* Ends a container and all within it, with their open states. */
void paje_states_destroy(struct paje_states *states, uint32_t top, int64_t time);
/* How many states have begun and not ended. */
size_t paje_states_open(const struct paje_states *states);
/* Closes what is open at the end of the trace, says what the total holds, and frees `states`. */
void paje_states_end(struct paje_states *states);
