/* builder_state.h - the inside of a builder, for its own files and the merger. Not for parsers. */
#pragma once

#include "src/model/builder.h"
#include "src/model/draft.h"

struct metric_state {
    int64_t self, calls, gained, lost; /* sums over all nodes; the last two of their own parts */
    struct id_map edges;
};

struct timed_call {
    int64_t start, duration;
    uint32_t metric, frame, thread;
};

struct builder {
    struct diag *diag;
    struct window window;
    struct profile *profile;
    struct draft draft;
    VEC(struct metric_state) metrics;
    VEC(struct timed_call) timed; /* not yet in their spreads */
};

/* Puts the calls that wait into their spreads. */
void builder_settle_calls(struct builder *builder);
/* Drops the counts of calls that a metric has. False if it has none. */
bool builder_forget_calls(struct builder *builder, uint32_t metric);
