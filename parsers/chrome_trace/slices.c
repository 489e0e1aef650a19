/* Pairs a track's begins with its ends, and nests them with its complete slices. */
#include "parsers/chrome_trace/trace.h"

enum { RELEASE_EVERY = 1 << 16 };

static int compare_latest_first(const void *left, const void *right)
{
    const struct mark *a = left, *b = right;
    return a->time != b->time ? COMPARE(b->time, a->time) : COMPARE(b->order, a->order);
}

/* Marks are taken from the back, so that their memory can be given up as spans replace them. */
static void sort_latest_first(struct track *track)
{
    struct mark *marks = track->marks.at;
    size_t count = track->marks.count;
    for (size_t i = 1; i < count; i++) {
        if (marks[i].time < marks[i - 1].time) {
            VEC_SORT(track->marks, compare_latest_first);
            return;
        }
    }
    for (size_t i = 0; i < count / 2; i++) {
        struct mark early = marks[i];
        marks[i] = marks[count - 1 - i];
        marks[count - 1 - i] = early;
    }
}

static void pair_marks(struct trace *trace, struct track *track)
{
    sort_latest_first(track);
    int64_t last = track->marks.at[0].time;
    for (size_t i = 0; i < track->spans.count; i++)
        last = MAX(last, track->spans.at[i].end);

    VEC(size_t) open = {0};
    while (track->marks.count) {
        struct mark mark = track->marks.at[--track->marks.count];
        if (!mark.is_end) {
            VEC_PUSH(open, track->spans.count);
            VEC_PUSH(track->spans, (struct span){mark.time, last, mark.frame, mark.order});
        } else if (!open.count) {
            trace->counts.unbegun++;
        } else {
            struct span *span = &track->spans.at[open.at[--open.count]];
            span->end = mark.time;
            if (mark.frame != NO_ID && mark.frame != span->frame)
                diag_count(builder_diag(trace->builder),
                           "end events are named unlike the innermost open "
                           "slice, and are taken to end it all the same");
        }
        if (track->marks.count % RELEASE_EVERY == 0) {
            track->marks.capacity = track->marks.count;
            track->marks.at = xrealloc(track->marks.at, track->marks.count, sizeof mark);
        }
    }
    trace->counts.unfinished += (int64_t)open.count;
    free(open.at);
}

/* Of sorted spans: those that only the file's order puts inside the one before. */
static int64_t count_twins(const struct span *spans, size_t count)
{
    int64_t twins = 0;
    for (size_t i = 1; i < count; i++)
        twins += spans[i].start == spans[i - 1].start && spans[i].end == spans[i - 1].end &&
                 spans[i].start < spans[i].end && spans[i].frame != spans[i - 1].frame;
    return twins;
}

void trace_add_slices(struct trace *trace, struct track *track, uint32_t metric)
{
    bool has_complete_slices = track->spans.count > 0;
    if (track->marks.count)
        pair_marks(trace, track);
    for (size_t i = 0; i < track->spans.count; i++) {
        struct span *span = &track->spans.at[i];
        span->start = builder_elapsed(trace->builder, span->start, trace->origin);
        span->end = builder_elapsed(trace->builder, span->end, trace->origin);
    }
    struct lane lane = lane_new(trace->builder, metric, track->node);
    lane_add_spans(&lane, track->spans.at, track->spans.count);
    lane_free(&lane);
    if (has_complete_slices)
        trace->counts.twins += count_twins(track->spans.at, track->spans.count);
    free(track->spans.at);
    track->spans.at = NULL;
    track->spans.count = track->spans.capacity = 0;
}
