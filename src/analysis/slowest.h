/* slowest.h - the longest single calls or waits. */
#pragma once

#include "src/analysis/tree.h"

struct single_call {
    uint32_t frame;
    uint32_t thread; /* a frame, or NO_ID */
    int64_t start, duration;
};

struct slowest {
    VEC(struct single_call) calls; /* longest first; free(calls.at) releases them */
    int64_t floor; /* calls up to this long may be missing, as they were not kept; or UNKNOWN */
};

/*
 * Takes a tree that follows pieces, and the frames that are chosen in it. A wait is named after the
 * innermost of those on its stack. With a window, each is cut to it.
 */
struct slowest slowest_of(const struct tree *tree, const bool *chosen);
/* By node of the profile, the frame of its thread, or NO_ID. The caller frees it. */
uint32_t *threads_by_node(const struct profile *profile);
