/*
 * lanes.h - builds a tree from calls that have a start and an end.
 *
 * Times are ns from the start of the recording. Each call counts once, adds to its function's
 * spread, and is clipped to the builder's window; a call wholly outside it is left out.
 */
#pragma once

#include "src/model/builder.h"

struct open_call {
    uint32_t frame;
    uint32_t node; /* NO_ID until it is known to be in the window */
    uint32_t labels;
    int64_t start, in_children;
    size_t first_gap;
};

struct span;

/* One stack of open calls. Time may not step back on it: such a step is clamped and counted. */
struct lane {
    struct builder *builder;
    uint32_t metric;
    uint32_t thread;   /* its node, or ROOT */
    bool counts_calls; /* false where entering is no call, as in events rebuilt from samples */
    int64_t now;
    VEC(struct open_call) open;
    const uint32_t *span_labels; /* for lane_add_spans, by a span's `order`; may be NULL */
    /* For labels that depend on a span's callers, which are open when it is called; or NULL. */
    void (*before_span)(struct lane *lane, const struct span *span);

    /*
     * The stretches of self time that are not pieces yet. A call holds back a few, or all of them
     * where spans may overlap, since its self may then be less than their sum.
     */
    VEC(struct window) gaps;
    bool may_overlap;
};

struct lane lane_new(struct builder *builder, uint32_t metric, uint32_t thread);
/* The call has the labels that the builder is using. */
void lane_enter(struct lane *lane, uint32_t frame, int64_t time);
/* Ends the innermost call. False if none is open. */
bool lane_leave(struct lane *lane, int64_t time);
void lane_leave_all(struct lane *lane, int64_t time);
/* Every call must have been left, unless there was an error. */
void lane_free(struct lane *lane);

struct span {
    int64_t start, end;
    uint32_t frame;
    uint32_t order : 31;  /* of two spans with the same start and end, the lower is the caller */
    uint32_t unended : 1; /* `end` is only the latest that it can have ended */
};

/* Spans that outlast the one they start in, and the ns that this concerns. */
struct overlaps {
    struct overlap_sum {
        int64_t spans, time;
    } cut, doubled;
};

/*
 * Sorts the spans and nests them on an empty lane. One that outlasts the span it starts in is cut
 * at that span's end, unless most of it lies outside. Then it is a sibling and both keep their
 * length: the lane's time steps back, and a caller grows if its callees no longer fit in it.
 */
void lane_add_spans(struct lane *lane, struct span *spans, size_t count, struct overlaps *overlaps);
