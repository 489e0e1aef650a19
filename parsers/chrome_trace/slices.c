/* Nests the slices of a track, or the async spans of an id. */
#include "parsers/chrome_trace/trace.h"

/* Of sorted spans: those that only the file's order puts inside the one before. */
static int64_t count_twins(const struct builder *builder, const struct span *spans, size_t count)
{
    int64_t twins = 0;
    for (size_t i = 1; i < count; i++)
        twins +=
            spans[i].start == spans[i - 1].start && spans[i].end == spans[i - 1].end &&
            spans[i].start < spans[i].end &&
            builder_frame(builder, spans[i].frame) != builder_frame(builder, spans[i - 1].frame);
    return twins;
}

struct labelled_lane {
    struct lane lane; /* first, so that the whole is found from it */
    struct trace *trace;
    const struct track *track;
};

static void label_span(struct lane *lane, const struct span *span)
{
    const struct labelled_lane *whole = (const struct labelled_lane *)lane;
    trace_label_slice(whole->trace, whole->track->process,
                      column_get(&whole->track->tags, span->order), lane->open.count);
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
        uint32_t at_line = column_get(&track->lines, span->order);
        span->frame = at_line ? at_line : span->frame;
    }
    struct labelled_lane labelled = {lane_new(trace->builder, metric, track->node), trace, track};
    struct lane *lane = &labelled.lane;
    lane->counts_calls = !track->from_samples;
    lane->before_span = trace->wanted.labels ? label_span : NULL;
    if (!builder_failed(trace->builder))
        lane_add_spans(lane, track->spans.at, track->spans.count, &trace->overlaps);
    lane_free(lane);
    if (has_complete_slices)
        trace->counts.twins += count_twins(trace->builder, track->spans.at, track->spans.count);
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
        const struct track *first = &trace->tracks.at[all[i].track];
        struct track stack = {
            .process = first->process, .node = first->node, .tags = trace->labels.of_async};
        for (uint32_t id = all[i].id; i < trace->async.count && all[i].id == id; i++)
            VEC_PUSH(stack.marks, all[i].mark);
        add_slices(trace, &stack, metric, last);
        free(stack.marks.at);
    }
}
