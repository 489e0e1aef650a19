#include "src/model/lanes.h"

#include "src/model/builder_state.h"

#include <assert.h>

struct lane lane_new(struct builder *builder, uint32_t metric, uint32_t thread)
{
    return (struct lane){.builder = builder,
                         .metric = metric,
                         .thread = thread,

                         .counts_calls = true,
                         .now = INT64_MIN};
}

static void advance(struct lane *lane, int64_t time)
{
    if (time < lane->now)
        diag_count(lane->builder->diag, "time steps back on a stack; such steps count as no time");
    else
        lane->now = time;
}

void lane_enter(struct lane *lane, uint32_t frame, int64_t time)
{
    advance(lane, time);
    if (lane->open.count == MAX_STACK_DEPTH)
        profile_too_deep(lane->builder->diag);
    else
        VEC_PUSH(lane->open, (struct open_call){frame, NO_ID, lane->now, 0});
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
    if (!lane->builder->diag->failed) {
        builder_add_calls(lane->builder, place_open_calls(lane), lane->metric,
                          total - call->in_children, lane->counts_calls);
        if (lane->counts_calls)
            builder_time_call(lane->builder, lane->metric, call->frame, lane->thread, start,
                              duration);
    }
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
    lane->open.at = NULL;
    lane->open.count = lane->open.capacity = 0;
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
        lane_enter(lane, spans[i].frame, start);
        VEC_PUSH(ends, end);
    }
    while (ends.count)
        lane_leave(lane, ends.at[--ends.count]);
    free(ends.at);
}
