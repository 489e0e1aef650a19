/* Reads events and files each under its track. An event's keys come in any order. */
#include "parsers/chrome_trace/trace.h"

struct event_fields {
    char phase;
    int64_t time, duration, cpu_duration, weight;
    struct strbuf name, pid, tid, id, stack;
    struct strbuf given_name; /* args.name */
    bool has_average;         /* args has the "avg ms" of clang's summaries */
    struct strbuf file;       /* args.filename */
    int64_t line;             /* args.line */
    struct strbuf detail;     /* args.detail */
    struct strbuf category, scope;
    bool global_id, from_samples;
    bool has_data;
    struct v8_profile data; /* what args.data has of a V8 profile */
    struct strbuf key;
};

static void read_data(struct trace *trace, struct json *json, struct event_fields *event)
{
    event->has_data = true;
    for (struct str key; json_key(json, &key);) {
        if (str_is(key, "cpuProfile")) {
            if (json_enter_if(json, JSON_OBJECT))
                v8_read(json, &event->data, &trace->definitions, trace->wanted.lines);
        } else if (trace->wanted.lines && str_is(key, "lines")) {
            v8_read_lines(json, &event->data);
        } else if (!v8_read_clock(json, key, &event->data)) {
            json_skip(json);
        }
    }
}

static void read_args(struct trace *trace, struct json *json, struct event_fields *event)
{
    for (struct str key; json_key(json, &key);) {
        event->has_average |= str_equal(key, STR("avg ms"));
        if (str_equal(key, STR("data"))) {
            if (json_enter_if(json, JSON_OBJECT))
                read_data(trace, json, event);
        } else if (str_equal(key, STR("name")) && json_peek(json) >= JSON_STRING) {
            json_copy(json, &event->given_name);
        } else if (str_equal(key, STR("filename")) && json_peek(json) >= JSON_STRING) {
            json_copy(json, &event->file);
        } else if (str_equal(key, STR("line"))) {
            if (!str_to_i64(json_scalar(json), &event->line))
                event->line = 0;
        } else if (trace->wanted.labels && str_equal(key, STR("detail"))) {
            strbuf_add(&event->detail, json_scalar(json));
        } else {
            json_skip(json);
        }
    }
}

static void read_id2(struct json *json, struct event_fields *event)
{
    for (struct str key; json_key(json, &key);) {
        event->global_id = str_is(key, "global");
        event->id.count = 0;
        strbuf_add(&event->id, json_scalar(json));
    }
}

static void read_field(struct trace *trace, struct json *json, struct str key,
                       struct event_fields *event)
{
    if (str_equal(key, STR("ph"))) {
        struct str phase = json_text(json);
        event->phase = (char)(phase.len == 1 ? phase.ptr[0] : '\0');
    } else if (str_equal(key, STR("ts"))) {
        event->time = json_scaled(json, 3);
    } else if (str_equal(key, STR("pid"))) {
        json_copy(json, &event->pid);
    } else if (str_equal(key, STR("tid"))) {
        json_copy(json, &event->tid);
    } else if (str_equal(key, STR("name"))) {
        json_copy(json, &event->name);
    } else if (str_equal(key, STR("cat"))) {
        struct str category = json_scalar(json);
        event->from_samples = str_equal(category, STR("py-spy"));
        if (!trace->sliced || trace->wanted.labels)
            strbuf_add(&event->category, category);
    } else if (str_equal(key, STR("dur"))) {
        event->duration = json_scaled(json, 3);
    } else if (str_equal(key, STR("tdur"))) {
        event->cpu_duration = json_scaled(json, 3);
    } else if (str_equal(key, STR("args"))) {
        if (json_enter_if(json, JSON_OBJECT))
            read_args(trace, json, event);
    } else if (str_equal(key, STR("sf"))) {
        strbuf_truncate(&event->stack, 0);
        strbuf_add(&event->stack, json_id(json));
    } else if (str_equal(key, STR("weight"))) {
        event->weight = json_scaled(json, 0);
    } else if (str_equal(key, STR("id")) && json_peek(json) >= JSON_STRING) {
        json_copy(json, &event->id);
    } else if (str_equal(key, STR("id2"))) {
        if (json_enter_if(json, JSON_OBJECT))
            read_id2(json, event);
    } else if (str_equal(key, STR("scope"))) {
        strbuf_add(&event->scope, json_scalar(json));
    } else {
        json_skip(json);
    }
}

static uint32_t process_of(struct trace *trace, const struct event_fields *event)
{
    uint32_t process = intern(&trace->pids, strbuf_str(&event->pid));
    VEC_EXTEND(trace->process_names, (size_t)process + 1);
    return process;
}

static struct str key_in_process(struct event_fields *event, const struct strbuf *id)
{
    event->key.count = 0;
    strbuf_add(&event->key, (struct str){strbuf_text(&event->pid), event->pid.count + 1});
    strbuf_add(&event->key, strbuf_str(id));
    return strbuf_str(&event->key);
}

/* uftrace leaves the tid off for the main thread, whose id is the process's. */
static struct track *track_of(struct trace *trace, struct event_fields *event)
{
    struct str key = key_in_process(event, event->tid.count ? &event->tid : &event->pid);
    uint32_t track = intern(&trace->track_keys, key);
    if (track == trace->tracks.count)
        VEC_PUSH(trace->tracks, (struct track){.process = process_of(trace, event)});
    return &trace->tracks.at[track];
}

static bool has_time(struct trace *trace, const struct event_fields *event)
{
    if (event->time == UNKNOWN)
        diag_count(builder_diag(trace->builder), "skipped events with no \"ts\"");
    return event->time != UNKNOWN;
}

/* The track of an event that must have a time, or NULL. */
static struct track *timed_track(struct trace *trace, struct event_fields *event)
{
    if (!has_time(trace, event))
        return NULL;
    trace->origin = MIN(trace->origin, event->time);
    struct track *track = track_of(trace, event);
    if (++track->events == INT32_MAX)
        diag_fail(builder_diag(trace->builder), "a thread has more than the limit of 2^31 events");
    return track;
}

/*
 * py-spy says where a function was running, which is all that tells two lambdas apart. That would
 * split a comprehension, which often has several lines.
 */
static bool is_placed(const struct event_fields *event)
{
    return event->from_samples && event->name.count &&
           name_is_anonymous(strbuf_str(&event->name)) &&
           !name_is_comprehension(strbuf_str(&event->name));
}

/* PyTorch names a method of C by its object's address, which differs by object and by run. */
static uint32_t built_in_method(struct builder *builder, struct str name, const char *address)
{
    char *plain = xformat("%.*s>", (int)(address - name.ptr), name.ptr);
    uint32_t frame = builder_function(builder, str_of(plain));
    free(plain);
    return frame;
}

static uint32_t frame_of(struct trace *trace, const struct event_fields *event)
{
    struct str name = strbuf_str(&event->name);
    const char *address =
        str_starts(name, STR("<built-in method ")) ? str_find(name, STR(" at 0x")) : NULL;
    if (address)
        return built_in_method(trace->builder, name, address);
    if (is_placed(event)) {
        struct definition place = {name, STR(""), strbuf_str(&event->file), event->line, 0};
        return definitions_frame(&trace->definitions, trace->builder,
                                 definitions_add(&trace->definitions, place));
    }
    if (event->from_samples && name.len)
        return builder_function_in(trace->builder, name, STR(""), strbuf_str(&event->file));
    return name.len ? builder_function(trace->builder, name)
                    : builder_marker(trace->builder, "[unnamed]");
}

/* An end nearly always names the last slice that began, which saves looking the name up. */
static uint32_t frame_of_end(struct trace *trace, struct track *track,
                             const struct event_fields *event)
{
    uint32_t begun = track->begun.count ? track->begun.at[--track->begun.count] : NO_ID;
    if (!event->name.count)
        return NO_ID;
    if (begun != NO_ID && !(event->line && is_placed(event)) &&
        str_is(strbuf_str(&event->name), builder_frame(trace->builder, begun)->name))
        return begun;
    return frame_of(trace, event);
}

static void keep_tag(struct trace *trace, event_column *tags, uint32_t order,
                     const struct event_fields *event)
{
    if (trace->wanted.labels)
        column_set(tags, order,
                   trace_tag(trace, strbuf_str(&event->category), strbuf_str(&event->detail)));
}

/* The frame of the slice that the track's latest event begins. Keeps its labels and its line. */
static uint32_t begin_slice(struct trace *trace, struct track *track,
                            const struct event_fields *event)
{
    uint32_t frame = frame_of(trace, event);
    keep_tag(trace, &track->tags, track->events, event);
    if (trace->wanted.lines && event->from_samples)
        column_set(&track->lines, track->events,
                   builder_at_line(trace->builder, frame, strbuf_str(&event->file), event->line));
    return frame;
}

static void add_mark(struct trace *trace, struct event_fields *event)
{
    struct track *track = timed_track(trace, event);
    if (!track)
        return;
    trace->sliced = true;
    track->from_samples |= event->from_samples;
    bool is_end = event->phase == 'E';
    uint32_t frame = is_end ? frame_of_end(trace, track, event) : begin_slice(trace, track, event);
    if (!is_end)
        VEC_PUSH(track->begun, frame);
    VEC_PUSH(track->marks, (struct mark){event->time, frame, track->events & INT32_MAX, is_end});
}

/* b and e events nest within their id. The older S and F do not, so their name is part of it. */
static void add_async(struct trace *trace, struct event_fields *event)
{
    bool is_end = event->phase == 'e' || event->phase == 'F';
    trace->counts.async += !is_end;
    if (trace->sliced || !has_time(trace, event))
        return;
    uint32_t track = (uint32_t)(track_of(trace, event) - trace->tracks.at);
    struct str none = STR("");
    struct str parts[] = {
        event->global_id ? none : strbuf_str(&event->pid), strbuf_str(&event->category),
        strbuf_str(&event->scope), strbuf_str(&event->id),
        event->phase == 'S' || event->phase == 'F' ? strbuf_str(&event->name) : none};
    event->key.count = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        strbuf_add(&event->key, parts[i]);
        strbuf_putc(&event->key, '\0');
    }
    if (trace->async.count == INT32_MAX)
        diag_fail(builder_diag(trace->builder),
                  "there are more than the limit of 2^31 async events");
    struct mark mark = {event->time, is_end && !event->name.count ? NO_ID : frame_of(trace, event),
                        trace->async.count & INT32_MAX, is_end};
    uint32_t id = intern(&trace->async_ids, strbuf_str(&event->key));
    if (!is_end)
        keep_tag(trace, &trace->labels.of_async, mark.order, event);
    VEC_PUSH(trace->async, (struct async_mark){mark, id, track});
}

static void add_slice(struct trace *trace, struct event_fields *event)
{
    if (event->has_average && str_starts(strbuf_str(&event->name), STR("Total "))) {
        trace->counts.summaries++;
        return;
    }
    struct track *track = timed_track(trace, event);
    if (!track)
        return;
    trace->sliced = true;
    trace->counts.covers += str_is(strbuf_str(&event->pid), "Spans") &&
                            str_starts(strbuf_str(&event->name), STR("PyTorch Profiler"));
    int64_t duration = event->duration, end;
    /* Chrome leaves the length off a slice that had not ended, and Perfetto writes -1. */
    if (duration == UNKNOWN || duration == -1000) {
        trace->counts.unfinished++;
        duration = MAX(event->cpu_duration, 0);
    }
    if (duration < 0)
        diag_fail(builder_diag(trace->builder), "a slice has a negative \"dur\"");
    else if (__builtin_add_overflow(event->time, duration, &end))
        fail_too_large(builder_diag(trace->builder), "the end of a slice in ns");
    else
        VEC_PUSH(track->spans, (struct span){event->time, end, begin_slice(trace, track, event),
                                             track->events & INT32_MAX, false});
}

static void add_name(struct trace *trace, struct event_fields *event)
{
    char **name;
    if (str_is(strbuf_str(&event->name), "thread_name")) {
        name = &track_of(trace, event)->name;
    } else if (str_is(strbuf_str(&event->name), "process_name")) {
        uint32_t process = process_of(trace, event);
        name = &trace->process_names.at[process];
    } else {
        return;
    }
    if (event->given_name.count) {
        free(*name);
        *name = strbuf_take(&event->given_name);
    }
}

static void add_sample(struct trace *trace, struct event_fields *event)
{
    struct track *track = timed_track(trace, event);
    uint32_t stack = event->stack.count ? trace_stack(trace, strbuf_str(&event->stack)) : NO_ID;
    if (track)
        VEC_PUSH(track->samples,
                 (struct stack_sample){event->time, event->weight == UNKNOWN ? 1 : event->weight,
                                       stack, track->events});
}

/* Chunks come from the profiler's own thread, so only the pid and id say whose they are. */
static void add_profile_part(struct trace *trace, struct event_fields *event)
{
    struct str name = strbuf_str(&event->name);
    bool whole = str_is(name, "CpuProfile"), starts = whole || str_is(name, "Profile");
    if (!starts && (event->phase != 'P' || !str_is(name, "ProfileChunk")))
        return;
    if (whole ? !event->data.nodes.count : event->phase != 'P')
        return;
    if (whole)
        strbuf_printf(&event->id, " %zu", trace->parts.count);
    uint32_t track = (uint32_t)(track_of(trace, event) - trace->tracks.at);
    uint32_t profile = intern(&trace->profile_keys, key_in_process(event, &event->id));
    struct profile_part part = {profile, track, event->time, trace->parts.count,
                                starts,  whole, event->data};
    VEC_PUSH(trace->parts, part);
    event->data = V8_EMPTY;
}

static void add_event(struct trace *trace, struct event_fields *event)
{
    trace->counts.events += event->phase != '\0';
    switch (event->phase) {
    case 'B':
    case 'E':
        add_mark(trace, event);
        break;
    case 'X':
        add_slice(trace, event);
        break;
    case 'M':
        add_name(trace, event);
        break;
    case 'b':
    case 'e':
    case 'S':
    case 'F':
        add_async(trace, event);
        break;
    case 'i':
    case 'I':
    case 'C':
        if (event->time != UNKNOWN)
            trace->origin = MIN(trace->origin, event->time);
        break;
    case 'P':
        if (event->stack.count)
            add_sample(trace, event);
        break;
    case '\0':
        /* An empty object is how many writers close the list after a comma. */
        if (event->name.count || event->time != UNKNOWN)
            diag_count(builder_diag(trace->builder), "skipped events with no one-letter \"ph\"");
        break;
    default:
        break;
    }
    if (event->phase == 'P' || event->has_data)
        add_profile_part(trace, event);
}

static void read_list(struct trace *trace, struct json *json,
                      void (*add)(struct trace *, struct event_fields *))
{
    struct event_fields event = {.data = V8_EMPTY};
    struct strbuf *const texts[] = {&event.name,     &event.pid,        &event.tid,   &event.id,
                                    &event.stack,    &event.given_name, &event.key,   &event.file,
                                    &event.category, &event.scope,      &event.detail};
    while (json_item(json)) {
        if (!json_object(json))
            continue;
        uint64_t offset = json->in->diag->offset;
        event.time = event.duration = event.cpu_duration = event.weight = UNKNOWN;
        event.phase = '\0';
        event.line = 0;
        event.has_average = event.has_data = event.global_id = event.from_samples = false;
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            texts[i]->count = 0;
        for (struct str key; json_key(json, &key);)
            read_field(trace, json, key, &event);
        json->in->diag->offset = offset;
        if (!json->cut)
            add(trace, &event);
        if (event.has_data)
            v8_free(&event.data);
    }
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]->at);
}

void trace_read_events(struct trace *trace, struct json *json)
{
    read_list(trace, json, add_event);
}

void trace_read_samples(struct trace *trace, struct json *json)
{
    read_list(trace, json, add_sample);
}
