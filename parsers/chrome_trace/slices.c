/* Nests the slices of a track, or the async spans of an id. */
#include "parsers/chrome_trace/trace.h"

/* Of sorted spans: those that only the file's order puts inside the one before. */
static int64_t count_twins(const struct span *spans, size_t count)
{
    int64_t twins = 0;
    for (size_t i = 1; i < count; i++)
        twins += spans[i].start == spans[i - 1].start && spans[i].end == spans[i - 1].end &&
                 spans[i].start < spans[i].end && spans[i].frame != spans[i - 1].frame;
    return twins;
}

/* `last` is a time that the recording is known to reach. */
static void add_slices(struct trace *trace, struct track *track, uint32_t metric, int64_t last)
{
    bool has_complete_slices = track->spans.count > 0;
    for (size_t i = 0; i < track->spans.count; i++)
        last = MAX(last, track->spans.at[i].end);
    if (track->marks.count)
        trace_pair_marks(trace, track, last);
    for (size_t i = 0; i < track->spans.count; i++) {
        struct span *span = &track->spans.at[i];
        span->start = builder_elapsed(trace->builder, span->start, trace->origin);
        span->end = builder_elapsed(trace->builder, span->end, trace->origin);
    }
    struct lane lane = lane_new(trace->builder, metric, track->node);
    lane.counts_calls = !track->from_samples;
    if (!builder_failed(trace->builder))
        lane_add_spans(&lane, track->spans.at, track->spans.count, &trace->overlaps);
    lane_free(&lane);
    if (has_complete_slices)
        trace->counts.twins += count_twins(track->spans.at, track->spans.count);
    free(track->spans.at);
    track->spans.at = NULL;
    track->spans.count = track->spans.capacity = 0;
}

void trace_add_slices(struct trace *trace, struct track *track, uint32_t metric)
{
    if (track->from_samples)
        builder_note(trace->builder, "py-spy rebuilds its slices from samples, so they are not "
                                     "counted as calls.");
    add_slices(trace, track, metric, INT64_MIN);
}

static int compare_async(const void *left, const void *right)
{
    const struct async_mark *a = left, *b = right;
    if (a->id != b->id)
        return COMPARE(a->id, b->id);
    return a->mark.time != b->mark.time ? COMPARE(a->mark.time, b->mark.time)
                                        : COMPARE((int)a->mark.order, (int)b->mark.order);
}

/* Each id is a stack of its own, under the thread on which it first occurs. */
void trace_add_async(struct trace *trace, uint32_t metric)
{
    VEC_SORT(trace->async, compare_async);
    const struct async_mark *all = trace->async.at;
    int64_t last = INT64_MIN;
    for (size_t i = 0; i < trace->async.count; i++)
        last = MAX(last, all[i].mark.time);
    for (size_t i = 0; i < trace->async.count;) {
        struct track stack = {.node = trace->tracks.at[all[i].track].node};
        for (uint32_t id = all[i].id; i < trace->async.count && all[i].id == id; i++)
            VEC_PUSH(stack.marks, all[i].mark);
        add_slices(trace, &stack, metric, last);
        free(stack.marks.at);
    }
}
