/*
 * jdk.MethodTrace: one event for each finished call of a chosen method, with its whole duration.
 *
 * A call's own time is that less the traced calls directly inside it. Its caller may be written
 * many chunks later, so all are kept until the end. lanes.h does not fit: it makes the tree from
 * the nesting, whereas each of these has a stack, with the methods that were not traced.
 */
#include "parsers/jfr/recording.h"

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
    int64_t duration; /* inside the window */
};

struct node_cost {
    __int128 own; /* below 0 for a call whose callees overlap each other */
    int64_t calls;
};

struct nester {
    struct jfr_recording *recording;
    uint32_t metric;
    VEC(struct caller) open;
    VEC(struct node_cost) costs; /* by node */
    int64_t overlaps;
    __int128 overlapping_time;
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

void jfr_trace_add(struct jfr_recording *recording, const struct jfr_record *event)
{
    struct jfr_chunk *chunk = &recording->chunk;
    struct jfr_trace *trace = &recording->trace;
    struct jfr_thread thread =
        jfr_thread(&recording->threads, jfr_entry_of(chunk, event, F_THREAD));
    struct jfr_call call = {.thread = thread.node,
                            .lane = lane_of(recording, thread),
                            .order = trace->calls.count & INT32_MAX};
    time_call(recording, event, &call);
    int64_t start = call.start, end = call.end;
    if (!builder_clip(recording->builder, &start, &end))
        return;

    uint32_t stack = jfr_entry_of(chunk, event, F_STACK_TRACE);
    call.node = jfr_sum_for(recording, SOURCE_METHOD_TRACE, stack, thread.node)->stack.node;
    call.has_stack = call.node != thread.node;
    uint32_t method = jfr_entry_of(chunk, event, F_METHOD);
    /* The JVM's stack starts at the caller. async-profiler's has the method, and this key is 0. */
    if (method != NO_ID || !call.has_stack || jfr_key(event, F_METHOD))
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

static void close_callers(struct nester *nester, const struct jfr_call *next)
{
    for (; nester->open.count; nester->open.count--) {
        const struct caller *top = &VEC_LAST(nester->open);
        if (top->call->lane != next->lane)
            continue;
        if (next->end <= top->call->end)
            return;
        if (next->start < top->call->end) {
            nester->overlaps++;
            nester->overlapping_time += top->duration;
        }
    }
}

static void open_call(struct nester *nester, const struct jfr_call *call)
{
    struct builder *builder = nester->recording->builder;
    int64_t start = call->start, end = call->end;
    builder_clip(nester->recording->builder, &start, &end);
    uint32_t node = call->node, frame = builder_frame_of(builder, node);
    builder_time_call(builder, nester->metric, frame, call->thread, start, end - start);
    if (nester->open.count) {
        uint32_t caller = VEC_LAST(nester->open).node;
        nester->costs.at[caller].own -= end - start;
        if (!call->has_stack)
            node = builder_child(builder, caller, frame);
    }
    builder_slow_call(builder, node, nester->metric, start, end - start);
    VEC_EXTEND(nester->costs, (size_t)node + 1);
    nester->costs.at[node].own += end - start;
    nester->costs.at[node].calls++;
    VEC_PUSH(nester->open, (struct caller){call, node, end - start});
}

void jfr_trace_finish(struct jfr_recording *recording, uint32_t metric)
{
    struct builder *builder = recording->builder;
    struct jfr_trace *trace = &recording->trace;
    struct nester nester = {.recording = recording, .metric = metric};
    VEC_SORT(trace->calls, compare_calls);
    for (size_t i = 0; i < trace->calls.count && !builder_failed(builder); i++) {
        close_callers(&nester, &trace->calls.at[i]);
        open_call(&nester, &trace->calls.at[i]);
    }
    for (uint32_t node = 0; node < nester.costs.count; node++) {
        const struct node_cost *cost = &nester.costs.at[node];
        if (cost->own > INT64_MAX)
            fail_too_large(builder_diag(builder), "a sum of 'method-time'");
        else if (cost->calls)
            builder_add_calls(builder, node, metric, (int64_t)MAX(cost->own, 0), cost->calls);
    }
    /* async-profiler works out a start after the call ends, so it may fall behind a callee's. */
    if (nester.overlaps)
        builder_note(builder,
                     "Some traced calls (%s, lasting %s) overlap another without nesting. Their "
                     "time may count twice, or as the self of the wrong method.",
                     format_count(nester.overlaps).text,
                     format_value((int64_t)MIN(nester.overlapping_time, INT64_MAX), UNIT_NS).text);
    free(nester.open.at);
    free(nester.costs.at);
}
