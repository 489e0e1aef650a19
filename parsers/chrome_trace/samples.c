/*
 * The samples in a trace: V8 profiles in chunks, and Hermes's "samples" and "stackFrames". They
 * cover the same time as the slices, so they have metrics of their own.
 */
#include "parsers/chrome_trace/trace.h"
#include "src/model/stack_table.h"

uint32_t trace_stack(struct trace *trace, struct str id)
{
    uint32_t stack = intern(&trace->stack_keys, id);
    if (stack == trace->stacks.count)
        VEC_PUSH(trace->stacks, (struct stack_frame){.parent = NO_ID, .definition = NO_ID});
    return stack;
}

/* Hermes writes "name(url:line:column)", where the line is the one that was running. */
static struct definition split_name(struct str text)
{
    const char *open = memchr(text.ptr, '(', text.len);
    if (open && str_ends(text, STR(")"))) {
        struct definition split = {str_between(text.ptr, open), STR(""),
                                   str_between(open + 1, text.ptr + text.len - 1), 0, 0};
        if (definition_split_place(&split))
            return split;
    }
    return (struct definition){text, STR(""), STR(""), 0, 0};
}

static struct stack_frame read_stack_frame(struct trace *trace, struct json *json,
                                           struct strbuf *name)
{
    struct stack_frame frame = {.parent = NO_ID, .listed = true};
    int64_t line = 0, column = 0, address = 0;
    strbuf_truncate(name, 0);
    for (struct str key; json_key(json, &key);) {
        if (str_is(key, "name")) {
            json_copy(json, name);
        } else if (str_is(key, "parent")) {
            struct str id = json_id(json);
            frame.parent = id.len ? trace_stack(trace, id) : NO_ID;
        } else if (str_is(key, "funcLine")) {
            line = json_scaled(json, 0);
        } else if (str_is(key, "funcColumn")) {
            column = json_scaled(json, 0);
        } else if (str_is(key, "funcVirtAddr")) {
            address = json_scaled(json, 0);
        } else {
            json_skip(json);
        }
    }
    struct definition definition = split_name(strbuf_str(name));
    definition.line = line;
    definition.column = column;
    if (line <= 0 && address > 0) {
        definition.file = STR("bytecode");
        definition.line = address;
    }
    frame.named_root = str_is(definition.name, "[root]");
    frame.definition = definitions_add(&trace->definitions, definition);
    return frame;
}

void trace_read_stack_frames(struct trace *trace, struct json *json)
{
    struct strbuf name = {0};
    for (struct str id; json_key(json, &id);) {
        uint32_t stack = trace_stack(trace, id);
        if (!json_object(json))
            continue;
        struct stack_frame frame = read_stack_frame(trace, json, &name);
        if (!json->cut)
            trace->stacks.at[stack] = frame;
    }
    free(name.at);
}

/* Chunks from two threads can stand out of order in the file. */
static int compare_parts(const void *left, const void *right)
{
    const struct profile_part *a = left, *b = right;
    if (a->profile != b->profile)
        return COMPARE(a->profile, b->profile);
    if (a->starts != b->starts)
        return COMPARE(b->starts, a->starts);
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->order, b->order);
}

static int compare_starts(const void *left, const void *right)
{
    const struct profile_part *a = left, *b = right;
    if (a->track != b->track)
        return COMPARE(a->track, b->track);
    return a->content.start != b->content.start ? COMPARE(a->content.start, b->content.start)
                                                : COMPARE(a->order, b->order);
}

/* Node's --cpu-prof and its tracing each run a profiler, and both write to the trace. */
static void note_overlaps(struct trace *trace)
{
    VEC_SORT(trace->parts, compare_starts);
    for (size_t i = 1; i < trace->parts.count; i++) {
        const struct profile_part *early = &trace->parts.at[i - 1], *late = early + 1;
        if (early->track == late->track && early->content.times && late->content.times &&
            late->content.start < early->content.samples.at[early->content.times - 1].time)
            builder_note(trace->builder, "Several profilers sampled one thread at once, so samples "
                                         "and sampled-time count that time more than once.");
    }
}

/* "startTime" and "endTime" may be on another clock than the trace's. */
static void start_at(struct v8_profile *profile, int64_t time)
{
    int64_t length;
    if (profile->start != UNKNOWN && profile->end != UNKNOWN &&
        (__builtin_sub_overflow(profile->end, profile->start, &length) ||
         __builtin_add_overflow(time, length, &profile->end)))
        profile->end = UNKNOWN;
    profile->start = time;
}

void trace_join_profiles(struct trace *trace)
{
    VEC_SORT(trace->parts, compare_parts);
    struct profile_part *parts = trace->parts.at;
    size_t joined = 0;
    for (size_t i = 0; i < trace->parts.count; i++) {
        if (joined && parts[joined - 1].profile == parts[i].profile)
            v8_append(&parts[joined - 1].content, &parts[i].content);
        else
            parts[joined++] = parts[i];
    }
    trace->parts.count = joined;
    for (size_t i = 0; i < joined; i++) {
        struct v8_profile *profile = &parts[i].content;
        /* A whole profile is written when it ends, so its event does not say when it began. */
        if (profile->start == UNKNOWN ||
            (parts[i].starts && !parts[i].whole && parts[i].time != UNKNOWN))
            start_at(profile, parts[i].time);
        v8_settle(profile, builder_diag(trace->builder), trace->cut);
        if (profile->times)
            trace->origin = MIN(trace->origin, profile->start);
        trace->tracks.at[parts[i].track].profiled |= profile->ids || profile->nodes.count;
    }
    note_overlaps(trace);
}

static void make_table(struct trace *trace, struct stack_table *table)
{
    struct builder *builder = trace->builder;
    for (size_t i = 0; i < trace->stacks.count; i++) {
        struct stack_frame stack = trace->stacks.at[i];
        uint32_t frame = NO_ID;
        if (!stack.listed)
            frame = builder_marker(builder, "[unknown]");
        else if (!stack.named_root || stack.parent != NO_ID)
            frame = definitions_frame(&trace->definitions, builder, stack.definition);
        if (!stack.listed && !trace->cut)
            diag_count(builder_diag(builder),
                       "stack frames are not listed, and count as [unknown]");
        stack_table_add(table, stack.parent, frame);
    }
}

static int compare_samples(const void *left, const void *right)
{
    const struct stack_sample *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->order, b->order);
}

/* `weight` is a metric, or NO_ID. */
static void add_track_samples(struct track *track, const struct sample_sink *sink,
                              struct stack_table *table, uint32_t weight)
{
    VEC_SORT(track->samples, compare_samples);
    for (size_t i = 0; i < track->samples.count; i++) {
        struct stack_sample sample = track->samples.at[i];
        uint32_t node = stack_table_place(table, sink->builder, track->node, sample.stack);
        int64_t next = track->samples.at[MIN(i + 1, track->samples.count - 1)].time;
        sink_add(sink, node, sample.time, next);
        if (weight != NO_ID)
            builder_sample(sink->builder, node, weight,
                           builder_elapsed(sink->builder, sample.time, sink->origin),
                           sample.weight);
    }
}

void trace_add_samples(struct trace *trace)
{
    struct builder *builder = trace->builder;
    bool sampled = false, timed = false, weighted = false;
    for (size_t i = 0; i < trace->parts.count; i++)
        timed |= trace->parts.at[i].content.times > 0;
    for (size_t i = 0; i < trace->tracks.count; i++) {
        const struct track *track = &trace->tracks.at[i];
        sampled |= track->profiled;
        timed |= track->samples.count > 0;
        for (size_t j = 0; j < track->samples.count; j++)
            weighted |= track->samples.at[j].weight != 1;
    }
    if (!sampled && !timed)
        return;

    struct sample_sink sink = {
        .builder = builder, .definitions = &trace->definitions, .origin = trace->origin};
    sink_add_metrics(&sink, timed ? "sampled-time" : NULL);
    for (size_t i = 0; i < trace->parts.count; i++) {
        const struct profile_part *part = &trace->parts.at[i];
        trace_label_process(trace, trace->tracks.at[part->track].process);
        v8_build(&part->content, &sink, trace->tracks.at[part->track].node, trace->cut);
    }

    uint32_t weight = weighted ? builder_metric(builder, STR("weight"), UNIT_COUNT) : NO_ID;
    if (weighted) {
        builder_describe(builder, weight, "the weights that the file gives its samples");
        builder_set_samples(builder, weight, sink.samples);
    }
    struct stack_table table = {0};
    make_table(trace, &table);
    for (size_t i = 0; i < trace->tracks.count; i++) {
        if (trace->tracks.at[i].samples.count)
            trace_label_process(trace, trace->tracks.at[i].process);
        add_track_samples(&trace->tracks.at[i], &sink, &table, weight);
    }
    stack_table_free(&table);
}
