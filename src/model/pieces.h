/*
 * pieces.h - a node's self cost, divided by source line, by time and by label.
 *
 * A metric has no pieces, or they add up to the self of every node. The tree and the identity of a
 * function are the same with them as without.
 */
#pragma once

#include "src/base/hash.h"
#include "src/model/window.h"

/* What is kept beside the tree. Each takes time and memory, so a command asks for what it shows. */
struct dimensions {
    bool lines, times, labels, slow_calls;
    bool without_calls;   /* nothing will ask when a traced call ran, only when its cost fell */
    bool without_spreads; /* nothing will ask how long single calls took */
    bool without_order;   /* nothing will look at the order of siblings */
};

#define ALL_DIMENSIONS                                                                             \
    ((struct dimensions){.lines = true, .times = true, .labels = true, .slow_calls = true})

static inline bool dimensions_any(struct dimensions wanted)
{
    return wanted.lines || wanted.times || wanted.labels || wanted.slow_calls;
}

/* A line of a function. Its file is not the function's own where other code was inlined. */
struct site {
    uint32_t frame, line;
    const char *file; /* may be "" */
};

/* A stack with its lines. Trail 0 is the root's, and a parent precedes its children. */
struct trail {
    uint32_t parent, node;
    uint32_t site; /* NO_ID where the line is not known */
};

struct label {
    const char *key, *value; /* equal texts are one pointer */
};

/* Set 0 is empty. Any other is an earlier set and one more label, which overrides that set's. */
struct label_set {
    uint32_t rest, label;
};

#define NO_LABELS 0

/* Bins are `step` ns wide. Their edges are multiples of that, and the first one holds `from`. */
struct axis {
    int64_t step; /* 0 if times were not kept */
    int64_t from, end;
};

struct piece {
    uint32_t trail; /* the node itself, in a profile with no trails */
    uint32_t labels;
    int64_t self;
    uint32_t begun; /* calls that start in the bin */
    uint16_t ended; /* and that end in it */
    uint16_t bin : 15;
    uint16_t early : 1; /* before the recording began, as a wait may be; its bin is the first */
};

/* One call with its callees, or one wait. */
struct slow_call {
    uint32_t trail;
    uint32_t labels : 31;
    uint32_t is_last : 1; /* shorter ones of its function, or of a wait's stack, were dropped */
    int64_t start, duration;
};

/* The calls that one line of a call graph makes to one function. */
struct call_line {
    uint32_t site, callee;
    int64_t total, calls;
};

/* What one metric has. */
struct pieces {
    VEC(struct piece) list; /* in no order; equal keys may come more than once */
    bool timed;             /* all of the cost has a time, so the bins mean something */
    bool counts_calls;      /* `begun` adds up to the calls of every node */
    VEC(struct call_line) call_lines;
    VEC(struct slow_call) slow;
    bool of_waits; /* those are waits, which belong to every function on their stacks */
};

/* What the pieces of all metrics refer to. */
struct divisions {
    VEC(struct site) sites;
    VEC(struct trail) trails; /* empty if no line is known */
    VEC(struct label) labels;
    VEC(struct label_set) sets; /* at least the empty one */
    struct axis axis;
    struct interner text;
};

void pieces_free(struct pieces *pieces);
void divisions_free(struct divisions *divisions);

static inline uint32_t trail_node(const struct divisions *divisions, uint32_t trail)
{
    return divisions->trails.count ? divisions->trails.at[trail].node : trail;
}

/* By set, the label that gives the key its value, or NO_ID. The caller frees it. */
uint32_t *labels_by_set(const struct divisions *divisions, const char *key);

/* Earlier times fall in the first bin. */
static inline int64_t axis_bin(struct axis axis, int64_t time)
{
    return MAX(time, axis.from) / axis.step - axis.from / axis.step;
}

/* Where a bin starts. */
static inline int64_t axis_time(struct axis axis, int64_t bin)
{
    return (int64_t)MIN(((__int128)(axis.from / axis.step) + bin) * axis.step, INT64_MAX);
}

static inline uint32_t axis_bins(struct axis axis)
{
    return (uint32_t)axis_bin(axis, axis.end - 1) + 1;
}

/* The window, rounded outwards to the edges of bins. */
struct window axis_round(struct axis axis, struct window window);
