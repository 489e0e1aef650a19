/* links.h - pairs the two ends of each Pajé link, and sums them by type, sender and receiver. */
#pragma once

#include "parsers/paje/trace.h"

struct paje_links;

struct paje_links *paje_links_new(struct paje_trace *trace);
/* Takes either end of a link. `value_is_size` says that a Value of digits counts bytes. */
void paje_links_add(struct paje_links *links, const struct paje_line *line, bool value_is_size);
/* Gives the profile its messages, and frees `links`. */
void paje_links_end(struct paje_links *links);
