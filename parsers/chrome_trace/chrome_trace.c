/*
 * Chrome's Trace Event Format in JSON, which clang, PyTorch, uftrace, viztracer and Hermes write
 * too: a list of events, bare or under "traceEvents". The bare list may lack its closing bracket.
 * In real files events are not sorted, ids and times may be strings, slices may have no end, and
 * clang appends totals that look like slices.
 */
#include "parsers/chrome_trace/trace.h"
#include "parsers/format.h"

static enum confidence chrome_trace_sniff(struct str head, bool whole)
{
    (void)whole;
    enum { SURE = 0xF, PHASE = 0x10, WITH_PHASE = 0xE0 };
    static const char *const paths[] = {"traceEvents",     "samples[].sf", "stackFrames",
                                        "displayTimeUnit", "[].ph",        "[].ts",
                                        "[].pid",          "[].tid"};
    uint32_t found = json_find_paths(head, paths, COUNT_OF(paths));
    if (found & SURE)
        return SNIFF_LIKELY;
    return (found & PHASE) && (found & WITH_PHASE) ? SNIFF_LIKELY : SNIFF_NO;
}

/* Keeps a value as a header field if it is short and plain. */
static void read_header_field(struct trace *trace, struct json *json, struct str key)
{
    enum { LONGEST = 200 };
    char *name = str_dup(key);
    struct str value = json_scalar(json);
    if (value.len <= LONGEST)
        builder_meta(trace->builder, str_of(name), value);
    free(name);
}

/* False if the object has no list of events or samples. */
static bool read_object(struct trace *trace, struct json *json)
{
    bool listed = false;
    for (struct str key; json_key(json, &key);) {
        if (str_is(key, "traceEvents")) {
            listed = true;
            if (json_array(json))
                trace_read_events(trace, json);
        } else if (str_is(key, "samples")) {
            if (json_enter_if(json, JSON_ARRAY))
                trace_read_samples(trace, json);
        } else if (str_is(key, "stackFrames")) {
            if (json_enter_if(json, JSON_OBJECT))
                trace_read_stack_frames(trace, json);
        } else if (str_is(key, "metadata") || str_is(key, "otherData")) {
            for (bool entered = json_enter_if(json, JSON_OBJECT); entered && json_key(json, &key);)
                read_header_field(trace, json, key);
        } else {
            read_header_field(trace, json, key);
        }
    }
    return listed || trace->stacks.count;
}

static void read_trace(struct trace *trace, struct input *in)
{
    struct json json;
    json_open(&json, in);
    bool found, unclosed = false;
    if (json_next(&json)->kind == JSON_OBJECT) {
        found = read_object(trace, &json);
    } else {
        trace_read_events(trace, &json);
        found = trace->counts.events > 0;
        unclosed = json.cut && json.depth == 1 && found;
        json.cut &= !unclosed;
    }
    json_close(&json);
    trace->cut = json.cut || unclosed;
    if (!found || (json.cut && !trace->counts.events && !trace->stacks.count))
        json_lacks(&json, "trace events");
    if (unclosed)
        builder_note(trace->builder, "The list of events has no closing bracket. The format "
                                     "allows that, but the recording may have been cut short.");
}

static bool holds_costs(const struct track *track)
{
    return track->spans.count || track->marks.count || track->samples.count || track->profiled ||
           track->has_async;
}

/* uftrace names a thread in an event that has the thread's id for a pid. */
static const char *thread_name(const struct trace *trace, const struct track *track, struct str tid)
{
    if (track->name)
        return track->name;
    struct strbuf key = {0};
    strbuf_add(&key, tid);
    strbuf_putc(&key, '\0');
    strbuf_add(&key, tid);
    uint32_t named = intern_find(&trace->track_keys, strbuf_str(&key));
    free(key.at);
    return named == NO_ID || holds_costs(&trace->tracks.at[named]) ? NULL
                                                                   : trace->tracks.at[named].name;
}

/* An id that is no number, such as PyTorch's "Spans", is a name already. */
static uint32_t add_thread(struct builder *builder, uint32_t parent, const char *name,
                           const char *kind, struct str own_id, struct str id)
{
    int64_t number;
    struct strbuf text = {0};
    if (name)
        strbuf_puts(&text, name);
    else if (!own_id.len || str_to_i64(own_id, &number))
        strbuf_printf(&text, "%s%s", kind, own_id.len ? " " : "");
    if (!name)
        strbuf_add(&text, own_id);
    uint32_t node = builder_thread(builder, parent, strbuf_str(&text), id);
    free(text.at);
    return node;
}

static bool has_several_processes(const struct trace *trace)
{
    uint32_t seen = NO_ID;
    for (size_t i = 0; i < trace->tracks.count; i++) {
        const struct track *track = &trace->tracks.at[i];
        if (!holds_costs(track))
            continue;
        if (seen != NO_ID && seen != track->process)
            return true;
        seen = track->process;
    }
    return false;
}

/* Threads stand under their processes where there are several. True if any thread has slices. */
static bool add_threads(struct trace *trace)
{
    bool several = has_several_processes(trace), sliced = false;
    struct strbuf id = {0};
    for (size_t i = 0; i < trace->tracks.count; i++) {
        struct track *track = &trace->tracks.at[i];
        if (!holds_costs(track))
            continue;
        sliced |= track->spans.count || track->marks.count;
        struct str pid = trace->pids.keys.at[track->process];
        struct str tid = str_after(trace->track_keys.keys.at[i], pid.len + 1);
        const char *process = trace->process_names.at[track->process];
        uint32_t parent = ROOT;
        strbuf_truncate(&id, 0);
        if (several) {
            parent = add_thread(trace->builder, ROOT, process, "process", pid, pid);
            strbuf_add(&id, pid);
            strbuf_putc(&id, '/');
        } else if (process) {
            builder_meta(trace->builder, STR("process"), str_of(process));
        }
        strbuf_add(&id, tid);
        track->node = add_thread(trace->builder, parent, thread_name(trace, track, tid), "thread",
                                 tid, strbuf_str(&id));
    }
    free(id.at);
    return sliced;
}

static void report_faults(const struct trace *trace)
{
    struct diag *diag = builder_diag(trace->builder);
    struct overlap_sum cut = trace->overlaps.cut, doubled = trace->overlaps.doubled;
    if (trace->counts.lost)
        diag_warn(diag, "slices have no end, and end with their caller (%s)",
                  format_count(trace->counts.lost).text);
    if (doubled.spans)
        diag_warn(
            diag,
            "slices overlap the one before them (%s); both keep their length, so %s counts twice",
            format_count(doubled.spans).text, format_value(doubled.time, UNIT_NS).text);
    if (cut.spans)
        diag_warn(diag, "slices outlast the slice they lie in (%s), and are cut there by %s in all",
                  format_count(cut.spans).text, format_value(cut.time, UNIT_NS).text);
}

static void report_counts(const struct trace *trace, bool async_used)
{
    struct builder *builder = trace->builder;
    struct trace_counts counts = trace->counts;
    builder_count(builder, "events", counts.events);
    if (counts.summaries)
        builder_count(builder, "clang totals left out", counts.summaries);
    if (counts.covers)
        builder_note(builder, "The slice 'PyTorch Profiler' covers the whole recording, and counts "
                              "in the total beside the work; --drop 'PyTorch Profiler' gives "
                              "percents of the work alone.");
    if (counts.unfinished)
        builder_note(builder, "Slices with no end (%s) count only as far as they were recorded.",
                     format_count(counts.unfinished).text);
    if (counts.unbegun)
        builder_note(builder, "Ends of slices with no beginning (%s) are left out.",
                     format_count(counts.unbegun).text);
    if (async_used)
        builder_note(builder, "The trace has only async spans. They include waiting, and those "
                              "that run at once all count.");
    else if (counts.async)
        builder_note(builder, "Async spans (%s) belong to no thread's stack, and are left out.",
                     format_count(counts.async).text);
    if (counts.twins)
        builder_note(builder,
                     "Where two slices have the same start and length (%s), the first in "
                     "the file is taken for the caller.",
                     format_count(counts.twins).text);
}

/* Async spans are read where there is nothing else. True if they are. */
static bool adopt_async(struct trace *trace)
{
    for (size_t i = 0; i < trace->tracks.count; i++)
        if (holds_costs(&trace->tracks.at[i]))
            return false;
    for (size_t i = 0; i < trace->async.count; i++) {
        trace->tracks.at[trace->async.at[i].track].has_async = true;
        trace->origin = MIN(trace->origin, trace->async.at[i].mark.time);
    }
    return trace->async.count > 0;
}

static void build(struct trace *trace)
{
    struct builder *builder = trace->builder;
    trace_join_profiles(trace);
    bool async = adopt_async(trace);
    if (add_threads(trace)) {
        uint32_t time = builder_metric(builder, STR("time"), UNIT_NS);
        builder_describe(builder, time, "wall-clock time in slices, summed over threads");
        for (size_t i = 0; i < trace->tracks.count; i++)
            trace_add_slices(trace, &trace->tracks.at[i], time);
    } else if (async) {
        uint32_t time = builder_metric(builder, STR("time"), UNIT_NS);
        builder_describe(builder, time, "wall-clock time in async spans, summed over their ids");
        trace_add_async(trace, time);
    }
    trace_add_samples(trace);
    if (!builder_metric_count(builder))
        builder_note(builder, "The trace has no slices (B, E or X events) and no samples.");
    report_faults(trace);
    report_counts(trace, async);
}

static void trace_free(struct trace *trace)
{
    for (size_t i = 0; i < trace->tracks.count; i++) {
        struct track *track = &trace->tracks.at[i];
        free(track->name);
        free(track->spans.at);
        free(track->marks.at);
        free(track->begun.at);
        free(track->samples.at);
        free(track->tags.at);
        free(track->lines.at);
    }
    for (size_t i = 0; i < trace->process_names.count; i++)
        free(trace->process_names.at[i]);
    for (size_t i = 0; i < trace->parts.count; i++)
        v8_free(&trace->parts.at[i].content);
    free(trace->tracks.at);
    free(trace->process_names.at);
    free(trace->parts.at);
    free(trace->stacks.at);
    free(trace->names.at);
    free(trace->async.at);
    interner_free(&trace->async_ids);
    interner_free(&trace->track_keys);
    interner_free(&trace->pids);
    interner_free(&trace->profile_keys);
    interner_free(&trace->stack_keys);
    trace_labels_free(&trace->labels);
    definitions_free(&trace->definitions);
}

static void chrome_trace_parse(struct input *in, struct builder *builder,
                               const struct read_options *options)
{
    (void)options;
    struct trace trace = {
        .builder = builder, .wanted = builder_wants(builder), .origin = INT64_MAX};
    read_trace(&trace, in);
    if (input_ok(in))
        build(&trace);
    trace_free(&trace);
}

const struct format format_chrome_trace = {
    .name = "chrome-trace",
    .summary = "Trace Event JSON, from Chrome, clang -ftime-trace, PyTorch, uftrace and others",
    .takes = TAKES_WINDOW,
    .sniff = chrome_trace_sniff,
    .parse = chrome_trace_parse,
};
