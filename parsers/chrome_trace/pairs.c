/*
 * Pairs a track's begins with its ends. An end with a name belongs to the innermost open slice of
 * that name, since real files lose ends, have stray ones, and write those of one instant in any
 * order.
 */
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

/* A slice that has begun. Slices are counted from 1, in the order of their beginning. */
struct begun {
    uint32_t span;
    uint32_t namesake; /* the slice of its name that was innermost before it, or 0 */
    bool waits;        /* for its end */
};

typedef VEC(uint32_t) frame_list;

struct pairing {
    struct trace *trace;
    struct track *track;
    VEC(struct begun) begun;
    VEC(uint32_t) stack; /* slices that wait, and whose callers all do */
    bool renames_ends;   /* ends that are named like no slice are needed to end them all */
    int64_t lost;        /* slices that still waited when their caller ended */
};

static struct begun *slice_at(const struct pairing *pairing, uint32_t slice)
{
    return &pairing->begun.at[slice - 1];
}

static struct span *span_of(const struct pairing *pairing, uint32_t slice)
{
    return &pairing->track->spans.at[slice_at(pairing, slice)->span];
}

static struct name_state *name_of(const struct pairing *pairing, uint32_t slice)
{
    return &pairing->trace->names.at[span_of(pairing, slice)->frame];
}

/* Also lists the frames that the marks name. */
static void count_names(struct pairing *pairing, frame_list *frames)
{
    struct name_state *names = pairing->trace->names.at;
    size_t begins = 0, ends = 0, foreign = 0;
    for (size_t i = 0; i < pairing->track->marks.count; i++) {
        struct mark mark = pairing->track->marks.at[i];
        begins += !mark.is_end;
        ends += mark.is_end;
        if (mark.frame == NO_ID)
            continue;
        struct name_state *name = &names[mark.frame];
        if (!name->begins && !name->ends)
            VEC_PUSH(*frames, mark.frame);
        name->begins += !mark.is_end;
        name->ends += mark.is_end;
    }
    for (size_t i = 0; i < frames->count; i++)
        foreign += names[frames->at[i]].begins ? 0 : names[frames->at[i]].ends;
    pairing->renames_ends = ends <= begins || foreign == ends;
}

static void begin(struct pairing *pairing, struct mark mark, int64_t last)
{
    struct track *track = pairing->track;
    struct name_state *name = &pairing->trace->names.at[mark.frame];
    VEC_PUSH(pairing->begun, (struct begun){(uint32_t)track->spans.count, name->latest, true});
    VEC_PUSH(track->spans, (struct span){mark.time, last, mark.frame, mark.order, true});
    name->latest = (uint32_t)pairing->begun.count;
    VEC_PUSH(pairing->stack, name->latest);
}

/* The innermost slice that waits, of this one and its namesakes before it; or 0. */
static uint32_t first_waiting(const struct pairing *pairing, uint32_t *link)
{
    while (*link && !slice_at(pairing, *link)->waits)
        *link = slice_at(pairing, *link)->namesake;
    return *link;
}

/* The slice that an end belongs to, or 0. */
static uint32_t slice_of_end(struct pairing *pairing, struct mark mark)
{
    uint32_t innermost = pairing->stack.count ? VEC_LAST(pairing->stack) : 0;
    if (mark.frame == NO_ID)
        return innermost;
    struct name_state *name = &pairing->trace->names.at[mark.frame];
    if (name->begins)
        return first_waiting(pairing, &name->latest);
    if (!innermost || !pairing->renames_ends || name_of(pairing, innermost)->ends)
        return 0;
    diag_count(builder_diag(pairing->trace->builder),
               "end events are named like no slice, and are taken to end the innermost");
    return innermost;
}

/*
 * A slice ends with its caller, unless an end of its own follows. Where its name is short of ends,
 * the next is left to an outer slice of that name.
 */
static void outlive_caller(struct pairing *pairing, uint32_t slice, int64_t time)
{
    struct begun *begun = slice_at(pairing, slice);
    struct name_state *name = name_of(pairing, slice);
    struct span *span = span_of(pairing, slice);
    span->end = time;
    pairing->lost++;
    if (span->start < time && name->begins > name->ends && name->ends &&
        first_waiting(pairing, &begun->namesake)) {
        begun->waits = false;
        name->begins--;
    }
}

static void end(struct pairing *pairing, struct mark mark)
{
    uint32_t slice = slice_of_end(pairing, mark);
    if (!slice) {
        pairing->trace->counts.unbegun++;
        return;
    }
    while (pairing->stack.count && VEC_LAST(pairing->stack) > slice)
        outlive_caller(pairing, pairing->stack.at[--pairing->stack.count], mark.time);
    if (pairing->stack.count && VEC_LAST(pairing->stack) == slice)
        pairing->stack.count--;
    else
        pairing->lost--;
    struct span *span = span_of(pairing, slice);
    span->end = mark.time;
    span->unended = false;
    slice_at(pairing, slice)->waits = false;
    /* In a sound file this keeps the list as short as the stack. */
    struct name_state *name = name_of(pairing, slice);
    if (slice == pairing->begun.count && name->latest == slice) {
        name->latest = slice_at(pairing, slice)->namesake;
        pairing->begun.count--;
    }
}

void trace_pair_marks(struct trace *trace, struct track *track, int64_t last)
{
    struct pairing pairing = {.trace = trace, .track = track};
    frame_list frames = {0};
    VEC_EXTEND(trace->names, (size_t)builder_frame_count(trace->builder));
    count_names(&pairing, &frames);
    sort_latest_first(track);
    last = MAX(last, track->marks.at[0].time);
    while (track->marks.count) {
        struct mark mark = track->marks.at[--track->marks.count];
        if (mark.is_end)
            end(&pairing, mark);
        else
            begin(&pairing, mark, last);
        if (track->marks.count % RELEASE_EVERY == 0) {
            track->marks.capacity = track->marks.count;
            track->marks.at = xrealloc(track->marks.at, track->marks.count, sizeof mark);
        }
    }
    trace->counts.unfinished += (int64_t)pairing.stack.count;
    trace->counts.lost += pairing.lost;
    for (size_t i = 0; i < frames.count; i++)
        trace->names.at[frames.at[i]] = (struct name_state){0};
    free(frames.at);
    free(pairing.begun.at);
    free(pairing.stack.at);
}
