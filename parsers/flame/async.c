/*
 * async-profiler's HTML flame graph. Its data is lines of JavaScript that start in column 0, parent
 * first. Version 2 has f(LEVEL,LEFT,WIDTH,TYPE,'name'). Later ones list the names in `cpool`, and
 * have f(KEY,LEVEL,DX,WIDTH), u(KEY,WIDTH) for a level up and n(KEY,WIDTH) for the same level; a
 * width that is left out is that of the line before.
 */
#include "parsers/common/inverted.h"
#include "parsers/flame/flame.h"
#include "parsers/format.h"
#include "src/base/text.h"
#include "src/model/printed.h"

enum { MOST_NUMBERS = 8, TYPE_BITS = 3, KERNEL_TYPE = 5 };

struct reader {
    struct input *in;
    struct builder *builder;
    bool reversed, in_pool, started, finished;
    struct strbuf unit, name, text;
    struct arena pool_text;
    VEC(struct str) pool;
    struct id_map frames; /* by key */

    struct printed_tree *tree; /* unless it is reversed */
    struct inverted_tree inverted;
    int64_t level, width, narrowest, factor;
};

struct call {
    char letter;
    int64_t numbers[MOST_NUMBERS];
    size_t count; /* of those before the name, if it has one */
    bool named;
};

static enum confidence async_flame_sniff(struct str head, bool whole)
{
    (void)whole;
    return str_starts(str_trim(head), STR("<")) && str_find(head, STR("<canvas")) &&
                   str_find(head, STR("const levels = Array("))
               ? SNIFF_CERTAIN
               : SNIFF_NO;
}

/* Consumes a string in single quotes. */
static bool take_quoted(struct str *text, struct strbuf *out)
{
    strbuf_truncate(out, 0);
    if (!str_skip(text, STR("'")))
        return false;
    for (size_t i = 0; i < text->len; i++) {
        if (text->ptr[i] == '\'') {
            *text = str_after(*text, i + 1);
            return true;
        }
        i += text->ptr[i] == '\\' && i + 1 < text->len;
        strbuf_putc(out, text->ptr[i]);
    }
    return false;
}

/* The bytes that the first `units` UTF-16 units take, or SIZE_MAX if the name is shorter. */
static size_t prefix_length(struct str name, size_t units)
{
    size_t at = 0;
    while (units && at < name.len) {
        uint32_t code = 0;
        size_t length = utf8_decode(str_after(name, at), &code);
        at += MAX(length, 1);
        units -= code > 0xFFFF && units > 1 ? 2 : 1;
    }
    return units ? SIZE_MAX : at;
}

/* The first character says how much of the name before is kept. */
static void read_pool_line(struct reader *reader, struct str line)
{
    if (str_starts(line, STR("]"))) {
        reader->in_pool = false;
        return;
    }
    bool sound = take_quoted(&line, &reader->text);
    struct str text = strbuf_str(&reader->text);
    size_t kept = 0;
    if (sound && reader->pool.count) {
        unsigned char first = (unsigned char)*text.ptr;
        kept = first >= ' ' && first <= 0x7F
                   ? prefix_length(strbuf_str(&reader->name), (size_t)first - ' ')
                   : SIZE_MAX;
        text = str_after(text, MIN(text.len, 1));
    }
    if (!sound || kept == SIZE_MAX) {
        input_fail(reader->in, reader->in->unterminated
                                   ? "the file is cut short, in its list of names"
                                   : "expected a quoted name that continues the one before it");
        return;
    }
    strbuf_truncate(&reader->name, kept);
    strbuf_add(&reader->name, text);
    size_t length = reader->name.count;
    VEC_PUSH(reader->pool,
             (struct str){arena_copy(&reader->pool_text, reader->name.at, length), length});
}

/* Reads "f(1,2,3)". A name among the numbers goes to `name`. */
static bool read_call(struct str line, struct call *call, struct strbuf *name)
{
    *call = (struct call){.letter = line.ptr[0]};
    if (!str_ends(line, STR(")")))
        return false;
    for (struct str rest = {line.ptr + 2, line.len - 3}; rest.len;) {
        int64_t number;
        if (rest.ptr[0] == '\'') {
            call->named = true;
            return take_quoted(&rest, name);
        }
        if (call->count == MOST_NUMBERS || !str_to_i64(str_cut(&rest, ','), &number))
            return false;
        call->numbers[call->count++] = number;
    }
    return true;
}

static uint32_t frame_of_type(struct reader *reader, struct str name, int64_t type)
{
    return flame_function(reader->builder, name,
                          type == KERNEL_TYPE ? STR("[kernel.kallsyms]") : STR(""));
}

static uint32_t frame_of_key(struct reader *reader, int64_t key)
{
    uint64_t index = (uint64_t)key >> TYPE_BITS;
    if (index >= reader->pool.count) {
        input_fail(reader->in, "this frame has a name that the page does not list");
        return ROOT_FRAME;
    }
    uint32_t *frame = id_map_at(&reader->frames, (uint64_t)key);
    if (*frame == NO_ID)
        *frame = frame_of_type(reader, reader->pool.at[index], key & ((1 << TYPE_BITS) - 1));
    return *frame;
}

static void add_frame(struct reader *reader, uint32_t frame)
{
    struct builder *builder = reader->builder;
    if (!reader->started) {
        struct str unit = reader->unit.count ? strbuf_str(&reader->unit) : STR("samples");
        uint32_t metric = flame_metric(builder, unit, &reader->factor);
        reader->inverted = (struct inverted_tree){.builder = builder, .metric = metric};
        reader->tree =
            reader->reversed ? NULL : printed_begin(builder, &metric, 1, INDENTS_RELIABLE);
        reader->started = true;
    }
    struct printed_row row = printed_blank_row(frame, reader->level);
    if (__builtin_mul_overflow(reader->width, reader->factor, &row.values[0].total))
        fail_too_large(reader->in->diag, "the width of this frame");
    if (reader->width > 0)
        reader->narrowest = MIN(reader->narrowest, reader->width);
    if (reader->reversed)
        inverted_add(&reader->inverted, (size_t)reader->level, frame, row.values[0].total);
    else
        printed_add(reader->tree, &row);
}

static void read_frame(struct reader *reader, struct str line)
{
    struct call call;
    bool sound = read_call(line, &call, &reader->text), is_full = call.letter == 'f';
    size_t width_at = call.named ? 2 : is_full ? 3 : 1;
    if (!sound || call.count < (call.named ? 4 : width_at)) {
        if (!reader->in->unterminated)
            input_fail(reader->in, "expected a frame, found '%.*s'", STR_SHOWN(line));
        return;
    }
    int64_t level = call.named ? call.numbers[0]
                    : is_full  ? call.numbers[1]
                               : reader->level + (call.letter == 'u');
    if (reader->started ? level < 1 || level > reader->level + 1 : level != 0) {
        input_fail(reader->in, "this frame stands on no other frame");
        return;
    }
    reader->level = level;
    if (call.count > width_at)
        reader->width = call.numbers[width_at];
    add_frame(reader, !level ? ROOT_FRAME
                      : call.named
                          ? frame_of_type(reader, strbuf_str(&reader->text), call.numbers[3])
                          : frame_of_key(reader, call.numbers[0]));
}

static void read_setting(struct reader *reader, struct str line)
{
    struct builder *builder = reader->builder;
    if (str_skip(&line, STR("<h1>"))) {
        builder_meta(builder, STR("title"), str_cut(&line, '<'));
    } else if (str_skip(&line, STR("const units = "))) {
        take_quoted(&line, &reader->unit);
    } else if (str_is(line, "var reverse = true;") || str_is(line, "let reverse = true;")) {
        reader->reversed = true;
        builder_note(builder, "The page is reversed; its stacks are turned round.");
    } else if (str_is(line, "let inverted = true;")) {
        reader->reversed = true;
        diag_warn(
            reader->in->diag,
            "the page is drawn downwards, so it is taken to be written with --reverse and its "
            "stacks are turned round; if it had --inverted, callers and callees are swapped");
    } else {
        reader->in_pool = str_is(line, "const cpool = [");
    }
}

static void finish(struct reader *reader)
{
    struct builder *builder = reader->builder;
    if (!reader->finished)
        diag_warn(reader->in->diag,
                  "the file is cut short; the frames that it lacks count as their caller's self");
    if (reader->reversed) {
        inverted_end(&reader->inverted);
        if (reader->inverted.rows < 2)
            input_fail(reader->in, "the flame graph has no function");
    } else {
        printed_end(reader->tree);
    }
    if (!reader->unit.count)
        builder_note(builder, "The page names no unit; one written with --total has bytes or "
                              "nanoseconds in place of samples.");
    if (reader->narrowest < INT64_MAX)
        flame_note_narrow(builder, reader->inverted.metric, reader->narrowest, reader->factor);
}

static void async_flame_parse(struct input *in, struct builder *builder,
                              const struct read_options *options)
{
    (void)options;
    struct reader reader = {.in = in, .builder = builder, .narrowest = INT64_MAX};
    for (struct str line; input_line(in, &line);) {
        bool is_call =
            line.len > 1 && line.ptr[1] == '(' && line.ptr[0] && strchr("fun", *line.ptr);
        line = str_trim(line);
        if (!line.len)
            continue;
        if (reader.in_pool)
            read_pool_line(&reader, line);
        else if (is_call)
            read_frame(&reader, line);
        else if (!reader.started)
            read_setting(&reader, line);
        else if (str_starts(line, STR("d=")))
            builder_note(builder, "The page is differential; these are the later profile's costs.");
        else
            reader.finished |= str_find(line, STR("</script>")) != NULL;
    }
    diag_leave_place(in->diag);
    if (reader.started)
        finish(&reader);
    else
        input_fail(in, "the page has no frames; it may be cut short");
    free(reader.unit.at);
    free(reader.name.at);
    free(reader.text.at);
    free(reader.pool.at);
    arena_free(&reader.pool_text);
    id_map_free(&reader.frames);
}

const struct format format_async_flame = {
    .name = "async-flame",
    .summary = "async-profiler's HTML flame graph",
    .sniff = async_flame_sniff,
    .parse = async_flame_parse,
};
