/*
 * jdk.MethodTrace: one event for each finished call of a chosen method, with its whole duration.
 *
 * A call's own time is that less the traced calls directly inside it. Its caller may be written
 * many chunks later, so all are kept until the end. timeline.h does not fit: it makes the tree from
 * the nesting, whereas each of these has a stack, with the methods that were not traced.
 */
#include "jfr/recording.h"

struct jfr_call {
    int64_t start, end;
    uint32_t node, thread, lane;
    uint32_t order : 31;
    uint32_t has_stack : 1;
};

/* A call that later ones may lie inside. */
struct caller {
    const struct jfr_call *call;
    uint32_t node;
    int64_t own;
};

/* In joined files, two JVMs may use the same thread ids and the same ticks. */
static bool continues_run(const struct jfr_header *last, const struct jfr_header *next)
{
    if (next->ticks_per_second != last->ticks_per_second || next->start_ticks <= last->start_ticks)
        return false;
    /* The ticks and the time of day drift apart, so either may show that one follows the other. */
    return (__int128)next->start - last->start == last->duration ||
           jfr_time(last, next->start_ticks, last->start) >= last->duration - last->duration / 100;
}

static uint32_t lane_of(struct jfr_recording *recording, struct jfr_thread thread)
{
    struct jfr_trace *trace = &recording->trace;
    const struct jfr_chunk *chunk = &recording->chunk;
    if (!trace->run || trace->last_offset != chunk->offset) {
        if (!trace->run || !continues_run(&trace->last_chunk, &chunk->header)) {
            trace->run++;
            trace->first_chunk = chunk->header;
        }
        trace->last_chunk = chunk->header;
        trace->last_offset = chunk->offset;
    }
    const int64_t key[] = {trace->run, thread.os_id, thread.java_id};
    return intern(&trace->lanes, (struct str){(const char *)key, sizeof key});
}

/* Both ends go through one clock for the whole run, which keeps the order that the ticks have. */
static void time_call(struct jfr_recording *recording, const struct jfr_record *event,
                      struct jfr_call *call)
{
    const struct jfr_header *clock = &recording->trace.first_chunk;
    __int128 ticks = jfr_number(event, F_START_TIME);
    call->start = call->end = jfr_time(clock, ticks, recording->origin);
    int64_t duration = jfr_usable(recording, jfr_timespan(&recording->chunk, event, F_DURATION, 1));
    if (llabs(call->start) == JFR_FARTHEST_TIME ||
        (__int128)call->start + duration >= JFR_FARTHEST_TIME)
        diag_fail(recording->chunk.diag, "damaged: a traced call is decades from the recording");
    else if (event->type->slot[F_DURATION]->unit || !duration)
        call->end += duration;
    else
        call->end = jfr_time(clock, ticks + jfr_number(event, F_DURATION), recording->origin);
}

/* The JVM's stack starts at the caller. async-profiler's includes the method, and this key is 0. */
static bool has_method_key(const struct jfr_record *event)
{
    const struct jfr_field *field = event->type->slot[F_METHOD];
    return field && field->shape == JFR_KEY && !field->is_array && event->value[F_METHOD].bits;
}

void jfr_trace_add(struct jfr_recording *recording, const struct jfr_record *event)
{
    struct jfr_chunk *chunk = &recording->chunk;
    struct jfr_trace *trace = &recording->trace;
    struct jfr_thread thread = jfr_thread(&recording->stacks, jfr_entry_of(chunk, event, F_THREAD));
    struct jfr_call call = {.thread = thread.node,
                            .lane = lane_of(recording, thread),
                            .order = trace->calls.count & INT32_MAX};
    time_call(recording, event, &call);
    int64_t start = call.start, end = call.end;
    if (!window_clip(recording->window, &start, &end))
        return;

    uint32_t stack = jfr_entry_of(chunk, event, F_STACK_TRACE);
    call.node = jfr_sum_for(recording, SOURCE_METHOD_TRACE, stack, thread.node)->stack.node;
    call.has_stack = call.node != thread.node;
    uint32_t method = jfr_entry_of(chunk, event, F_METHOD);
    if (method != NO_ID || !call.has_stack || has_method_key(event))
        call.node =
            builder_child(recording->builder, call.node, jfr_method(&recording->stacks, method));
    VEC_PUSH(trace->calls, call);
}

/* Callers first. Of two calls with the same times, the caller is the one written later. */
static int compare_calls(const void *left, const void *right)
{
    const struct jfr_call *a = left, *b = right;
    if (a->lane != b->lane)
        return COMPARE(a->lane, b->lane);
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    return a->end != b->end ? COMPARE(b->end, a->end) : COMPARE(b->order, a->order);
}

static bool encloses(const struct jfr_call *outer, const struct jfr_call *inner)
{
    return inner && inner->lane == outer->lane && inner->end <= outer->end;
}

/* Counts a call in its function's spread, and takes its time from its caller, if it has one. */
static struct caller begin_call(struct jfr_recording *recording, uint32_t metric,
                                const struct jfr_call *call, struct caller *caller)
{
    struct builder *builder = recording->builder;
    int64_t start = call->start, end = call->end;
    window_clip(recording->window, &start, &end);
    uint32_t node = call->node, frame = builder_frame_of(builder, node);
    builder_time_call(builder, metric, frame, call->thread, start, end - start);
    if (caller) {
        caller->own = MAX(caller->own - (end - start), 0);
        if (!call->has_stack)
            node = builder_child(builder, caller->node, frame);
    }
    return (struct caller){call, node, end - start};
}

void jfr_trace_finish(struct jfr_recording *recording, uint32_t metric)
{
    struct jfr_trace *trace = &recording->trace;
    VEC_SORT(trace->calls, compare_calls);
    VEC(struct caller) open = {0};
    int64_t overlaps = 0;
    for (size_t i = 0; i <= trace->calls.count && !recording->chunk.diag->failed; i++) {
        const struct jfr_call *call = i < trace->calls.count ? &trace->calls.at[i] : NULL;
        while (open.count && !encloses(VEC_LAST(open).call, call)) {
            struct caller done = open.at[--open.count];
            overlaps += call && call->lane == done.call->lane && call->start < done.call->end;
            builder_add_calls(recording->builder, done.node, metric, done.own, 1);
        }
        if (call) {
            struct caller begun =
                begin_call(recording, metric, call, open.count ? &VEC_LAST(open) : NULL);
            VEC_PUSH(open, begun);
        }
    }
    free(open.at);
    if (overlaps)
        diag_warn(recording->chunk.diag,
                  "traced calls overlap on one thread without nesting, so some time counts twice "
                  "(%s)",
                  format_count(overlaps).text);
}
