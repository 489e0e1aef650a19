/* Reads a V8 profile's JSON as it stands. Ids are looked up later, since keys come in any order. */
#include "parsers/v8/v8.h"

/* A node whose object is still open. The old form nests them, as deep as the stack is. */
struct open_node {
    size_t index;
    struct strbuf name, url;
    int64_t line, column; /* as written, or UNKNOWN */
    bool in_children, has_call_frame, has_script;
};

/* A node of the old form, until it is known what its lines count from. */
struct old_node {
    size_t index;
    uint32_t name, url; /* in `texts` */
    int64_t line, column;
};

struct node_reader {
    struct json *json;
    struct v8_profile *profile;
    struct definitions *definitions;
    bool with_lines;
    VEC(struct open_node) open; /* those past `depth` only keep their buffers */
    size_t depth;
    VEC(struct v8_link) nested; /* parent and child by index, until their ids are known */
    VEC(struct old_node) old;
    struct interner texts;
};

static int64_t counted_from_1(int64_t position, int64_t first)
{
    return position >= first && position < INT64_MAX ? position - first + 1 : 0;
}

static void read_frame_field(struct json *json, struct str key, struct open_node *node)
{
    if (str_is(key, "functionName"))
        json_copy(json, &node->name);
    else if (str_is(key, "url"))
        json_copy(json, &node->url);
    else if (str_is(key, "scriptId"))
        node->has_script = !str_is(json_scalar(json), "0");
    else if (str_is(key, "lineNumber"))
        node->line = json_scaled(json, 0);
    else if (str_is(key, "columnNumber"))
        node->column = json_scaled(json, 0);
    else
        json_skip(json);
}

/* 0 for anything else: a file reads alike whether or not its lines are wanted. */
static uint32_t read_positive(struct json *json)
{
    int64_t value;
    return str_to_scaled(json_scalar(json), 0, &value) && value > 0 && value <= UINT32_MAX
               ? (uint32_t)value
               : 0;
}

static void read_ticks(struct json *json, struct v8_profile *profile, size_t node)
{
    for (bool listed = json_enter_if(json, JSON_ARRAY); listed && json_item(json);) {
        struct v8_ticks ticks = {.node = (uint32_t)node};
        bool entered = json_enter_if(json, JSON_OBJECT);
        for (struct str key; entered && json_key(json, &key);) {
            if (str_is(key, "line"))
                ticks.line = read_positive(json);
            else if (str_is(key, "ticks"))
                ticks.count = read_positive(json);
            else
                json_skip(json);
        }
        if (ticks.count)
            VEC_PUSH(profile->ticks, ticks);
    }
}

void v8_read_lines(struct json *json, struct v8_profile *profile)
{
    for (bool listed = json_enter_if(json, JSON_ARRAY); listed && json_item(json);)
        VEC_PUSH(profile->lines, read_positive(json));
}

static void read_node_field(struct node_reader *reader, struct str key, struct open_node *open)
{
    struct json *json = reader->json;
    struct v8_node *node = &reader->profile->nodes.at[open->index];
    if (str_is(key, "id") && !reader->profile->of_heap) {
        node->id = json_index(json);
    } else if (str_is(key, "parent")) {
        node->parent = json_index(json);
    } else if (str_is(key, "hitCount") && !reader->profile->of_heap) {
        node->hits = json_scaled(json, 0);
    } else if (str_is(key, "children")) {
        open->in_children = json_array(json);
    } else if (reader->with_lines && str_is(key, "positionTicks")) {
        read_ticks(json, reader->profile, open->index);
    } else if (str_is(key, "selfSize")) {
        if (!reader->profile->of_heap)
            input_fail(json->in, "this is a V8 heap profile; read it with --format v8-heap");
        node->hits = json_scaled(json, 0);
    } else if (!str_is(key, "callFrame")) {
        read_frame_field(json, key, open);
    } else if (json_object(json)) {
        open->has_call_frame = true;
        while (json_key(json, &key))
            read_frame_field(json, key, open);
    }
}

static void open_node(struct node_reader *reader)
{
    VEC_EXTEND(reader->open, reader->depth + 1);
    struct open_node *open = &reader->open.at[reader->depth++];
    open->index = reader->profile->nodes.count;
    open->name.count = open->url.count = 0;
    open->line = open->column = UNKNOWN;
    open->has_call_frame = open->has_script = false;
    uint32_t id = reader->profile->of_heap ? (uint32_t)open->index : NO_ID;
    VEC_PUSH(reader->profile->nodes, (struct v8_node){.id = id, .parent = NO_ID, .hits = UNKNOWN});
}

static void close_node(struct node_reader *reader)
{
    const struct open_node *open = &reader->open.at[--reader->depth];
    struct v8_node *node = &reader->profile->nodes.at[open->index];
    struct str name = strbuf_str(&open->name);
    if (reader->json->cut && !name.len)
        name = STR("[cut off]");
    node->named_root = str_is(name, "(root)");
    struct str url = strbuf_str(&open->url);
    /* What optimized code allocates loses its place, and would pass for a built-in's. */
    if (reader->profile->of_heap && open->has_script && !url.len && open->line == -1)
        url = STR("[some script]");
    if (open->has_call_frame)
        node->definition =
            definitions_add(reader->definitions,
                            (struct definition){name, STR(""), url, counted_from_1(open->line, 0),
                                                counted_from_1(open->column, 0)});
    else
        VEC_PUSH(reader->old,
                 (struct old_node){open->index, intern(&reader->texts, name),
                                   intern(&reader->texts, url), open->line, open->column});
}

/*
 * A "callFrame" counts from 0, with -1 for unknown. The old form counts from 1, with 0 for unknown,
 * unless a -1 shows that it was converted from the new one.
 */
static void define_old_nodes(struct node_reader *reader)
{
    int64_t first = 1;
    for (size_t i = 0; i < reader->old.count; i++)
        if (reader->old.at[i].line == -1)
            first = 0;
    for (size_t i = 0; i < reader->old.count; i++) {
        struct old_node old = reader->old.at[i];
        struct definition definition = {
            reader->texts.keys.at[old.name], STR(""), reader->texts.keys.at[old.url],
            counted_from_1(old.line, first), counted_from_1(old.column, first)};
        reader->profile->nodes.at[old.index].definition =
            definitions_add(reader->definitions, definition);
    }
}

/* Reads a node that was just entered, and those nested in it. */
static void read_node(struct node_reader *reader)
{
    struct json *json = reader->json;
    struct v8_profile *profile = reader->profile;
    size_t first_link = profile->links.count;
    reader->nested.count = 0;
    open_node(reader);
    while (reader->depth) {
        struct open_node *open = &reader->open.at[reader->depth - 1];
        uint32_t index = (uint32_t)open->index;
        struct str key;
        if (!open->in_children) {
            if (json_key(json, &key))
                read_node_field(reader, key, open);
            else
                close_node(reader);
        } else if (!json_item(json)) {
            open->in_children = false;
        } else if (json_peek(json) != JSON_OBJECT) {
            VEC_PUSH(profile->links, (struct v8_link){index, json_index(json)});
        } else {
            json_next(json);
            VEC_PUSH(reader->nested, (struct v8_link){index, (uint32_t)profile->nodes.count});
            open_node(reader);
        }
    }
    struct v8_node *nodes = profile->nodes.at;
    for (size_t i = first_link; i < profile->links.count; i++)
        profile->links.at[i].parent = nodes[profile->links.at[i].parent].id;
    for (size_t i = 0; i < reader->nested.count; i++)
        nodes[reader->nested.at[i].child].parent = nodes[reader->nested.at[i].parent].id;
}

static void read_ids(struct json *json, struct v8_profile *profile)
{
    while (json_item(json)) {
        VEC_EXTEND(profile->samples, profile->ids + 1);
        profile->samples.at[profile->ids++].id = json_index(json);
    }
}

static void read_times(struct json *json, struct v8_profile *profile)
{
    for (profile->times = 0; json_item(json);) {
        int64_t time = json_scaled(json, 3);
        if (time == UNKNOWN)
            input_fail(json->in, "expected the time of a sample, found null");
        VEC_EXTEND(profile->samples, profile->times + 1);
        profile->samples.at[profile->times++].time = time;
    }
}

static int64_t scaled_or_unknown(struct str number, int power)
{
    int64_t value;
    return str_to_scaled(number, power, &value) ? value : UNKNOWN;
}

bool v8_read_clock(struct json *json, struct str key, struct v8_profile *profile)
{
    if (str_is(key, "startTime")) {
        profile->start = scaled_or_unknown(json_scalar(json), 3);
    } else if (str_is(key, "endTime")) {
        struct str number = json_scalar(json);
        profile->end = scaled_or_unknown(number, 3);
        profile->end_if_seconds = scaled_or_unknown(number, 9);
    } else if (!str_is(key, "timeDeltas")) {
        return false;
    } else if (json_enter_if(json, JSON_ARRAY)) {
        profile->absolute = false;
        read_times(json, profile);
    }
    return true;
}

void v8_read(struct json *json, struct v8_profile *profile, struct definitions *definitions,
             bool with_lines)
{
    struct node_reader reader = {
        .json = json, .profile = profile, .definitions = definitions, .with_lines = with_lines};
    for (struct str key; json_key(json, &key);) {
        if (str_is(key, "nodes")) {
            for (bool listed = json_array(json); listed && json_item(json);)
                if (json_object(json))
                    read_node(&reader);
        } else if (str_is(key, "head")) {
            if (json_object(json))
                read_node(&reader);
        } else if (str_is(key, "samples") && !profile->of_heap) {
            if (json_array(json))
                read_ids(json, profile);
        } else if (str_is(key, "timestamps") && !profile->times) {
            if ((profile->absolute = json_array(json)))
                read_times(json, profile);
        } else if (with_lines && str_is(key, "lines")) {
            v8_read_lines(json, profile);
        } else if (!v8_read_clock(json, key, profile)) {
            json_skip(json);
        }
    }
    define_old_nodes(&reader);
    for (size_t i = 0; i < reader.open.count; i++) {
        free(reader.open.at[i].name.at);
        free(reader.open.at[i].url.at);
    }
    free(reader.open.at);
    free(reader.nested.at);
    free(reader.old.at);
    interner_free(&reader.texts);
}

/* Lines that do not pair up with their samples are no use. */
static void append_lines(struct v8_profile *profile, const struct v8_profile *part)
{
    for (size_t i = 0; i < part->ticks.count; i++) {
        VEC_PUSH(profile->ticks, part->ticks.at[i]);
        VEC_LAST(profile->ticks).node += (uint32_t)profile->nodes.count;
    }
    if (profile->lines.count != profile->ids)
        profile->lines.count = 0;
    if (!profile->lines.count && !part->lines.count)
        return;
    VEC_EXTEND(profile->lines, profile->ids);
    for (size_t i = 0; i < part->ids; i++)
        VEC_PUSH(profile->lines, part->lines.count == part->ids ? part->lines.at[i] : 0);
}

void v8_append(struct v8_profile *profile, struct v8_profile *part)
{
    append_lines(profile, part);
    for (size_t i = 0; i < part->nodes.count; i++)
        VEC_PUSH(profile->nodes, part->nodes.at[i]);
    for (size_t i = 0; i < part->links.count; i++)
        VEC_PUSH(profile->links, part->links.at[i]);
    VEC_EXTEND(profile->samples, MAX(profile->ids + part->ids, profile->times + part->times));
    for (size_t i = 0; i < part->ids; i++)
        profile->samples.at[profile->ids++].id = part->samples.at[i].id;
    for (size_t i = 0; i < part->times; i++)
        profile->samples.at[profile->times++].time = part->samples.at[i].time;
    profile->absolute |= part->absolute;
    profile->start = profile->start == UNKNOWN ? part->start : profile->start;
    profile->end = MAX(profile->end, part->end);
    profile->end_if_seconds = MAX(profile->end_if_seconds, part->end_if_seconds);
    v8_free(part);
}

void v8_free(struct v8_profile *profile)
{
    free(profile->nodes.at);
    free(profile->links.at);
    free(profile->samples.at);
    free(profile->ticks.at);
    free(profile->lines.at);
    *profile = V8_EMPTY;
}
