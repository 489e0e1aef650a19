/* spread.h - how long the single calls of one function took. */
#pragma once

#include "src/model/frame.h"
#include "src/model/tally.h"

/* Durations in ns, or UNKNOWN. Percentiles are by nearest rank, and within 1%. */
struct spread_figures {
    int64_t calls; /* that the figures cover; 0 if there are none */
    int64_t min, median, p95, p99, max;
    int64_t slowest_start;   /* from the start of the recording */
    uint32_t slowest_thread; /* a frame, or NO_ID */
};

/* All zeros is an empty one. */
struct spread {
    struct spread_figures known; /* the percentiles only count when `durations` is empty */
    struct tally durations;
};

/* The figures of no calls. */
struct spread_figures spread_none(void);
void spread_add_call(struct spread *spread, uint32_t thread, int64_t start, int64_t duration);
/* `frame_map` gives the id in `frames` of each of from's threads. */
void spread_merge(struct spread *into, const struct spread *from, const uint32_t *frame_map,
                  const struct frame_table *frames);
/*
 * The figures over the chosen threads (NULL for all). When some calls are left out, the minimum
 * and maximum are also within 1%, and the slowest call's start may be unknown.
 */
struct spread_figures spread_figures(const struct spread *spread, const bool *threads);
