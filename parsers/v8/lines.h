/* lines.h - the source line of each sample of a V8 profile. Callers have none. */
#pragma once

#include "parsers/v8/v8.h"

struct v8_lines;

/* `rows` gives a node's index by its id. NULL if the profile has no lines. */
struct v8_lines *v8_lines_new(const struct v8_profile *profile, const struct sample_sink *sink,
                              const struct id_map *rows);
/* The line of a sample of that node, or 0. Ask once for every sample, in order. */
uint32_t v8_line_of_sample(struct v8_lines *lines, uint32_t node, size_t sample);
/* For a profile with no samples: takes some of a node's hits, which are all on `line`. 0 at the
 * end. */
int64_t v8_take_hits(struct v8_lines *lines, uint32_t node, uint32_t *line);
void v8_lines_free(struct v8_lines *lines);
