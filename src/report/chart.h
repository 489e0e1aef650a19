/* chart.h - a timeline in characters, for a report and for the browser. */
#pragma once

#include "src/analysis/phases.h"
#include "src/analysis/timeline.h"
#include "src/report/line.h"

/* One of eight heights, from 1; a space for 0. */
const char *chart_bar(int eighths);
/* How many eighths of `rows` rows a value fills. Any value above 0 gets one. */
int chart_height(int64_t value, int64_t peak, size_t rows);
int64_t chart_peak(const int64_t *values, size_t count);
/* Appends one row of bars, each `stretch` cells wide. */
void chart_sparkline(struct line *line, enum tone tone, const int64_t *values, size_t count,
                     int64_t peak, size_t stretch);
/* Appends round times, each after a mark that stands under the start of its column. */
void chart_axis(struct line *line, const struct timeline *timeline, size_t stretch);

/* "4.0 to 5.8 s", with the digits that times `step` apart need. The caller frees it. */
char *describe_window(struct window window, int64_t step);
/* "4.0 to 5.8 s: Cache.rebuild, 87%". The caller frees it. */
char *describe_phase(const struct tree *tree, const struct phases *phases,
                     const struct phase *phase);
