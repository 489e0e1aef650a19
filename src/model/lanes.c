#include "src/model/lanes.h"

#include <assert.h>

#include "src/model/builder_state.h"

/* Until it must, a call gets no node: nodes that are made in a run are the quickest to find. */
enum { GAPS_HELD = 16 };

struct lane lane_new(struct builder *builder, uint32_t metric, uint32_t thread)
{
    builder->metrics.at[metric].has_times |= builder_metric_unit(builder, metric) == UNIT_NS;
    return (struct lane){.builder = builder,
                         .metric = metric,
                         .thread = thread,
                         .counts_calls = true,
                         .now = INT64_MIN};
}

/* Gives a node to each open call that has none yet, and returns the innermost. */
static uint32_t place_open_calls(struct lane *lane)
{
    size_t placed = lane->open.count;
    while (placed && lane->open.at[placed - 1].node == NO_ID)
        placed--;
    uint32_t node = placed ? lane->open.at[placed - 1].node : lane->thread;
    for (struct open_call *call = lane->open.at + placed; placed < lane->open.count;
         placed++, call++)
        node = call->node = builder_child(lane->builder, node, call->frame);
    return node;
}

static inline bool makes_pieces(const struct lane *lane)
{
    return lane->builder->wanted.times || VEC_LAST(lane->open).labels != NO_LABELS;
}

/* Makes pieces of the innermost call's gaps, as far as its self reaches. */
static void settle_gaps(struct lane *lane, int64_t self)
{
    const struct open_call *call = &VEC_LAST(lane->open);
    for (size_t i = call->first_gap; i < lane->gaps.count && self && !lane->builder->diag->failed;
         i++) {
        struct window gap = lane->gaps.at[i];
        int64_t length = MIN(builder_elapsed(lane->builder, gap.until, gap.from), self);
        self -= length;
        builder_pieces_over(
            lane->builder, lane->metric, gap.from, gap.from + length,
            (struct piece){.trail = place_open_calls(lane), .labels = call->labels});
    }
    lane->gaps.count = call->first_gap;
}

static inline void advance(struct lane *lane, int64_t time)
{
    struct window gap = {lane->now, time};
    if (time < lane->now) {
        diag_count(lane->builder->diag, "time steps back on a stack; such steps count as no time");
        return;
    }
    lane->now = time;
    if (!lane->open.count || !makes_pieces(lane) || gap.from == gap.until ||
        !window_clip(lane->builder->window, &gap.from, &gap.until))
        return;
    VEC_PUSH(lane->gaps, gap);
    if (!lane->may_overlap && lane->gaps.count - VEC_LAST(lane->open).first_gap == GAPS_HELD)
        settle_gaps(lane, INT64_MAX);
}

void lane_enter(struct lane *lane, uint32_t frame, int64_t time)
{
    advance(lane, time);
    if (lane->open.count == MAX_STACK_DEPTH)
        profile_too_deep(lane->builder->diag);
    else
        VEC_PUSH(lane->open, (struct open_call){frame, NO_ID, lane->builder->labels.in_use,
                                                lane->now, 0, lane->gaps.count});
}

/* `start` and `duration` are those inside the window. */
static void add_call(struct lane *lane, int64_t start, int64_t duration, int64_t self)
{
    struct builder *builder = lane->builder;
    const struct open_call *call = &VEC_LAST(lane->open);
    uint32_t node = builder_charge(builder, place_open_calls(lane), lane->metric,
                                   (struct share){self, self, lane->counts_calls, 0});
    if (lane->gaps.count > call->first_gap)
        settle_gaps(lane, self);
    if (!lane->counts_calls || builder->diag->failed)
        return;
    builder_time_call(builder, lane->metric, call->frame, lane->thread, start, duration);
    if (builder->wanted.without_calls && duration) {
        builder->metrics.at[lane->metric].lacks_calls = true;
    } else if (makes_pieces(lane)) {
        builder_piece_at(builder, lane->metric, start,
                         (struct piece){.trail = node, .labels = call->labels, .begun = 1});
        builder_piece_at(builder, lane->metric, start + MAX(duration - 1, 0),
                         (struct piece){.trail = node, .labels = call->labels, .ended = 1});
    }
    if (builder->wanted.slow_calls && !builder->wanted.without_calls)
        builder_keep_slow(
            builder, lane->metric,
            (struct slow_call){node, call->labels & INT32_MAX, false, start, duration});
}

bool lane_leave(struct lane *lane, int64_t time)
{
    if (!lane->open.count)
        return false;
    advance(lane, time);
    struct open_call *call = &VEC_LAST(lane->open);
    int64_t start = call->start, end = lane->now, duration;
    if (!window_clip(lane->builder->window, &start, &end)) {
        lane->open.count--;
        return true;
    }
    if (__builtin_sub_overflow(end, start, &duration))
        fail_too_large(lane->builder->diag, "the length of a call in ns");
    int64_t total = MAX(duration, call->in_children); /* callees may overlap: see lane_add_spans */
    if (!lane->builder->diag->failed)
        add_call(lane, start, duration, total - call->in_children);
    if (--lane->open.count && !lane->builder->diag->failed)
        VEC_LAST(lane->open).in_children += total;
    return true;
}

void lane_leave_all(struct lane *lane, int64_t time)
{
    while (lane_leave(lane, time))
        time = lane->now;
}

void lane_free(struct lane *lane)
{
    free(lane->open.at);
    free(lane->gaps.at);
    *lane = (struct lane){.builder = lane->builder, .now = lane->now};
}

static int compare_spans(const void *left, const void *right)
{
    const struct span *a = left, *b = right;
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return a->end != b->end ? COMPARE(b->end, a->end) : COMPARE((int)a->order, (int)b->order);
}

static void count_overlap(struct overlap_sum *sum, int64_t time)
{
    sum->spans++;
    sum->time += MIN(time, INT64_MAX - sum->time);
}

void lane_add_spans(struct lane *lane, struct span *spans, size_t count, struct overlaps *overlaps)
{
    assert(!lane->open.count);
    if (count)
        qsort(spans, count, sizeof *spans, compare_spans);
    VEC(int64_t) ends = {0};
    lane->may_overlap = true;
    for (size_t i = 0; i < count && !lane->builder->diag->failed; i++) {
        int64_t start = spans[i].start, end = MAX(spans[i].end, start);
        int64_t middle = spans[i].unended ? start : start + (end - start - 1) / 2;
        while (ends.count && VEC_LAST(ends) <= middle)
            lane_leave(lane, ends.at[--ends.count]);
        if (i && lane->now > start) {
            count_overlap(&overlaps->doubled, lane->now - start);
            lane->now = start;
        }
        if (ends.count && end > VEC_LAST(ends)) {
            if (!spans[i].unended)
                count_overlap(&overlaps->cut, end - VEC_LAST(ends));
            end = VEC_LAST(ends);
        }
        if (lane->span_labels)
            builder_use_labels(lane->builder, lane->span_labels[spans[i].order]);
        if (lane->before_span)
            lane->before_span(lane, &spans[i]);
        lane_enter(lane, spans[i].frame, start);
        VEC_PUSH(ends, end);
    }
    while (ends.count)
        lane_leave(lane, ends.at[--ends.count]);
    free(ends.at);
}
