/*
 * What Python's cProfile and profile save: a call graph, as one marshalled dictionary.
 *
 *     {(file, line, name): (outer calls, calls, self, total,
 *                           {caller: (calls, outer, self, total)})}
 *
 * The two counts swap places in a caller's tuple, and `profile` has only a count there.
 */
#include <math.h>

#include "parsers/format.h"
#include "parsers/pstats/marshal.h"
#include "src/model/definitions.h"

enum { KEY_FILE, KEY_LINE, KEY_NAME, KEY_FIELDS };
enum { OUTER_CALLS, CALLS, SELF, TOTAL, CALLERS, ENTRY_FIELDS };
enum { ARC_TOTAL = 3, ARC_FIELDS };
/* References let a small file name one long text, or one long list, again and again. */
enum { MOST_GROWTH = 64, FREE_GROWTH = 1 << 20, COST_OF_KEY = 64 };

typedef const struct marshal_object *object;

struct reader {
    struct builder *builder;
    struct diag *diag;
    struct marshal marshal;
    struct definitions definitions;
    VEC(struct flat_row) rows; /* in these two, frames are definitions until all are known */
    VEC(struct edge) arcs;
    struct strbuf name;
    int64_t budget;
    bool shares_out; /* some arc has no time of its own */
};

static enum confidence pstats_sniff(struct str head, bool whole)
{
    (void)whole;
    if (head.len < 8 || (head.ptr[0] & 0x7F) != '{')
        return SNIFF_NO;
    struct str rest = str_after(head, 2);
    int tuple = head.ptr[1] & 0x7F;
    bool has_key = (tuple == ')' && str_skip(&rest, STR("\3"))) ||
                   (tuple == '(' && str_skip(&rest, STR("\3\0\0\0")));
    return has_key && *rest.ptr & 0x7F && strchr("zZaAuts", *rest.ptr & 0x7F) ? SNIFF_CERTAIN
                                                                              : SNIFF_NO;
}

/* A `count` of 0 allows any. */
static bool expect(struct reader *reader, object value, enum marshal_kind kind, size_t count,
                   const char *what)
{
    reader->diag->offset = value->offset;
    if (value->kind != kind || (count && value->count != count))
        diag_fail(reader->diag, "expected %s", what);
    return !reader->diag->failed;
}

static object item(const struct reader *reader, object holder, size_t index)
{
    return marshal_item(&reader->marshal, holder, index);
}

static int64_t count_of(struct reader *reader, object value)
{
    if (expect(reader, value, MARSHAL_INTEGER, 0, "a number of calls") && value->integer < 0)
        diag_fail(reader->diag, "a number of calls is negative%s",
                  value->integer == -1 ? ", as in pyinstrument's export, whose totals count a "
                                         "recursion many times; use its `-r json`"
                                       : "");
    return reader->diag->failed ? 0 : value->integer;
}

/* All calls are the larger of the two counts, which writers put in either order. */
static int64_t calls_of(struct reader *reader, object figures)
{
    int64_t first = count_of(reader, item(reader, figures, OUTER_CALLS)),
            second = count_of(reader, item(reader, figures, CALLS));
    return MAX(first, second);
}

static int64_t time_of(struct reader *reader, object value)
{
    bool is_whole = value->kind == MARSHAL_INTEGER;
    if (!expect(reader, value, is_whole ? MARSHAL_INTEGER : MARSHAL_FLOAT, 0, "a time in seconds"))
        return 0;
    double ns = (is_whole ? (double)value->integer : value->real) * 1e9;
    if (!(ns < 9e18))
        return fail_too_large(reader->diag, "a time in ns");
    if (ns <= -1)
        diag_count(reader->diag, "times are negative, and count as 0");
    return ns > 0 ? llround(ns) : 0;
}

static uint32_t definition_of(struct reader *reader, object key)
{
    if (!expect(reader, key, MARSHAL_TUPLE, KEY_FIELDS, "a function's file, line and name") ||
        !expect(reader, item(reader, key, KEY_FILE), MARSHAL_STRING, 0, "a file's name") ||
        !expect(reader, item(reader, key, KEY_LINE), MARSHAL_INTEGER, 0, "a line number") ||
        !expect(reader, item(reader, key, KEY_NAME), MARSHAL_STRING, 0, "a function's name"))
        return NO_ID;
    struct definition found = {item(reader, key, KEY_NAME)->text, STR(""),
                               item(reader, key, KEY_FILE)->text,
                               item(reader, key, KEY_LINE)->integer, 0};
    reader->budget -= (int64_t)(COST_OF_KEY + found.name.len + found.file.len);
    if (reader->budget < 0)
        diag_fail(reader->diag, "it repeats its values more often than any profile does");
    if (str_is(found.file, "~") && str_starts(found.name, STR("<")) &&
        str_ends(found.name, STR(">"))) {
        strbuf_truncate(&reader->name, 0);
        strbuf_add(&reader->name, found.name);
        reader->name.at[0] = '{';
        reader->name.at[found.name.len - 1] = '}';
        found.name = strbuf_str(&reader->name);
    }
    if (str_is(found.file, "~") || !found.file.len) {
        found.module = STR("built-in");
        found.file = STR("");
    }
    return definitions_add(&reader->definitions, found);
}

static void read_arc(struct reader *reader, struct flat_row callee, object key, object figures)
{
    struct edge arc = {.caller = definition_of(reader, key), .callee = callee.frame};
    if (figures->kind == MARSHAL_INTEGER) {
        arc.calls = count_of(reader, figures);
        arc.total = llround((double)callee.total * fmin(fraction_of(arc.calls, callee.calls), 1));
        reader->shares_out = true;
    } else if (expect(reader, figures, MARSHAL_TUPLE, ARC_FIELDS, "the figures of a caller")) {
        arc.calls = calls_of(reader, figures);
        arc.total = time_of(reader, item(reader, figures, ARC_TOTAL));
    }
    arc.total = MIN(arc.total, callee.total);
    VEC_PUSH(reader->arcs, arc);
}

static void read_function(struct reader *reader, object key, object entry)
{
    struct flat_row row = {.frame = definition_of(reader, key)};
    if (!expect(reader, entry, MARSHAL_TUPLE, ENTRY_FIELDS, "the five figures of a function"))
        return;
    row.calls = calls_of(reader, entry);
    row.self = time_of(reader, item(reader, entry, SELF));
    row.total = time_of(reader, item(reader, entry, TOTAL));
    row.total = MAX(row.total, row.self);
    VEC_PUSH(reader->rows, row);
    object callers = item(reader, entry, CALLERS);
    expect(reader, callers, MARSHAL_DICT, 0, "a dictionary of callers");
    for (size_t i = 0; !reader->diag->failed && i < callers->count; i += 2)
        read_arc(reader, row, item(reader, callers, i), item(reader, callers, i + 1));
}

/* yappi leaves the time of built-in functions out of every self, and in the totals. */
static void add_remainder(struct reader *reader, uint32_t metric)
{
    int64_t largest = 0;
    for (size_t i = 0; i < reader->rows.count; i++)
        largest = MAX(largest, reader->rows.at[i].total);
    int64_t rest = largest;
    for (size_t i = 0; i < reader->rows.count; i++)
        rest -= MIN(rest, reader->rows.at[i].self);
    if (rest <= largest / 100)
        return;
    uint32_t frame = builder_marker(reader->builder, IN_NO_SELF);
    builder_add_flat(reader->builder, metric,
                     (struct flat_row){.frame = frame, .self = rest, .total = rest});
    builder_note(reader->builder, "The selfs add up to less than the largest total; the rest is "
                                  "shown as " IN_NO_SELF ".");
}

static void build(struct reader *reader)
{
    struct builder *builder = reader->builder;
    uint32_t metric = builder_metric(builder, STR("time"), UNIT_NS);
    builder_describe(builder, metric,
                     "by the profiler's timer: wall-clock time unless it was changed");
    builder_set_fidelity(builder, metric, reader->arcs.count ? FIDELITY_ESTIMATED : FIDELITY_FLAT);
    for (size_t i = 0; i < reader->rows.count; i++) {
        struct flat_row row = reader->rows.at[i];
        row.frame = definitions_frame(&reader->definitions, builder, row.frame);
        builder_add_flat(builder, metric, row);
    }
    for (size_t i = 0; i < reader->arcs.count; i++) {
        struct edge arc = reader->arcs.at[i];
        arc.caller = definitions_frame(&reader->definitions, builder, arc.caller);
        arc.callee = definitions_frame(&reader->definitions, builder, arc.callee);
        builder_add_edge(builder, metric, arc);
    }
    add_remainder(reader, metric);
    if (reader->shares_out)
        builder_note(builder, "The `profile` module does not time calls by caller, so a function's "
                              "time is shared among its callers by their numbers of calls.");
}

static void pstats_parse(struct input *in, struct builder *builder,
                         const struct read_options *options)
{
    (void)options;
    struct str bytes = input_peek(in, UINT32_MAX);
    struct reader reader = {.builder = builder,
                            .diag = in->diag,
                            .budget = FREE_GROWTH + MOST_GROWTH * (int64_t)bytes.len};
    if (marshal_read(&reader.marshal, &bytes, in->diag) &&
        expect(&reader, reader.marshal.objects.at, MARSHAL_DICT, 0, "a dictionary of functions")) {
        object all = reader.marshal.objects.at;
        for (size_t i = 0; i < all->count && input_ok(in); i += 2)
            read_function(&reader, item(&reader, all, i), item(&reader, all, i + 1));
    }
    diag_leave_place(in->diag);
    if (!reader.rows.count)
        input_fail(in, "the profile has no function");
    if (input_ok(in))
        build(&reader);
    if (bytes.len)
        diag_warn(in->diag, "skipped %s bytes after the profile",
                  format_count((int64_t)bytes.len).text);
    marshal_free(&reader.marshal);
    definitions_free(&reader.definitions);
    free(reader.rows.at);
    free(reader.arcs.at);
    free(reader.name.at);
}

const struct format format_pstats = {
    .name = "pstats",
    .summary = "the binary files of Python's cProfile and profile",
    .sniff = pstats_sniff,
    .parse = pstats_parse,
};
