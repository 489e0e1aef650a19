/* pyinstrument's `-r json`: nested frames with inclusive seconds. Its text is a printed report. */
#include "parsers/common/paste.h"
#include "parsers/printed/reader.h"
#include "src/input/json.h"
#include "src/model/definitions.h"
#include "src/model/printed.h"

enum text { FUNCTION, CLASS, FILE_PATH, TEXTS };

struct node {
    int64_t depth, time, line;
    struct str texts[TEXTS];
    uint32_t definition;
};

struct reader {
    VEC(struct node) nodes; /* in preorder */
    struct arena texts;
};

static bool is_json(struct str head)
{
    static const char *const paths[] = {"root_frame", "sample_count"};
    return str_find(head, STR("\"root_frame\"")) &&
           json_find_paths(head, paths, COUNT_OF(paths)) == 3;
}

static enum confidence pyinstrument_sniff(struct str head, bool whole)
{
    return is_json(head) ? SNIFF_CERTAIN : printed_sniff("pyinstrument", head, whole);
}

/* True for "children", whose array is then open. */
static bool read_key(struct reader *reader, struct json *json, struct str key, struct node *node)
{
    static const char *const keys[TEXTS] = {"function", "class_name", "file_path"};
    for (size_t i = 0; i < TEXTS; i++)
        if (str_is(key, keys[i])) {
            struct str text = json_text(json);
            node->texts[i] = (struct str){
                arena_copy(&reader->texts, text.len ? text.ptr : "", text.len), text.len};
            return false;
        }
    if (str_is(key, "children"))
        return json_array(json);
    if (str_is(key, "time"))
        node->time = json_scaled(json, 9);
    else if (str_is(key, "line_no"))
        node->line = json_scaled(json, 0);
    else
        json_skip(json);
    return false;
}

static void read_frames(struct reader *reader, struct json *json)
{
    VEC(size_t) open = {0};
    bool at_frame = true;
    do {
        struct str key;
        if (at_frame && json_object(json)) {
            VEC_PUSH(open, reader->nodes.count);
            VEC_PUSH(
                reader->nodes,
                (struct node){(int64_t)open.count, UNKNOWN, 0, {STR(""), STR(""), STR("")}, 0});
            at_frame = false;
        } else if (at_frame) {
            at_frame = open.count && json_item(json);
        } else if (json_key(json, &key)) {
            at_frame =
                read_key(reader, json, key, &reader->nodes.at[VEC_LAST(open)]) && json_item(json);
        } else {
            at_frame = --open.count && json_item(json);
        }
    } while (open.count);
    free(open.at);
}

static bool is_self(const struct node *node)
{
    return str_is(node->texts[FUNCTION], "[self]") && node->depth > 1;
}

static void build(struct reader *reader, struct builder *builder)
{
    struct definitions definitions = {0};
    struct strbuf name = {0};
    for (size_t i = 0; i < reader->nodes.count; i++) {
        struct node *node = &reader->nodes.at[i];
        strbuf_truncate(&name, 0);
        strbuf_add(&name, node->texts[CLASS]);
        strbuf_puts(&name, name.count ? "." : "");
        strbuf_add(&name, node->texts[FUNCTION]);
        node->definition = definitions_add(
            &definitions,
            (struct definition){strbuf_str(&name), STR(""), node->texts[FILE_PATH], node->line, 0});
    }
    uint32_t metric = builder_metric(builder, STR("time"), UNIT_NS);
    builder_state(builder, ONLY_FIRST_LINES);
    struct printed_tree *tree = printed_begin(builder, &metric, 1, INDENTS_RELIABLE);
    for (size_t i = 0; i < reader->nodes.count; i++) {
        const struct node *node = &reader->nodes.at[i];
        if (is_self(node))
            continue;
        uint32_t frame = definitions_frame(&definitions, builder, node->definition);
        struct printed_row row =
            printed_blank_row(builder_at_line(builder, frame, STR(""), node->line), node->depth);
        row.values[0] = (struct printed_value){node->time, UNKNOWN, 1000};
        printed_add(tree, &row);
    }
    printed_end(tree);
    definitions_free(&definitions);
    free(name.at);
}

static void pyinstrument_parse(struct input *in, struct builder *builder,
                               const struct read_options *options)
{
    if (!is_json(input_peek(in, 32 << 10))) {
        printed_parse("pyinstrument", in, builder, options);
        return;
    }
    struct reader reader = {0};
    struct json json;
    json_open(&json, in);
    bool opened = json_object(&json);
    for (struct str key; opened && json_key(&json, &key);)
        if (str_is(key, "root_frame"))
            read_frames(&reader, &json);
        else
            json_skip(&json);
    json_close(&json);
    if (!reader.nodes.count)
        json_lacks(&json, "frames");
    if (input_ok(in) && paste_tell_parts(NULL, 1, options->part, in->diag))
        build(&reader, builder);
    free(reader.nodes.at);
    arena_free(&reader.texts);
}

const struct format format_pyinstrument = {
    .name = "pyinstrument",
    .summary = "pyinstrument's tree, as text or JSON",
    .takes = TAKES_PART,
    .sniff = pyinstrument_sniff,
    .parse = pyinstrument_parse,
};
