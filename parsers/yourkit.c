/*
 * YourKit's exported call trees and method lists: CSV, a table drawn in text, or XML. There is no
 * specification. The columns follow what was on screen, so they are looked up by name; the XML's
 * attributes are the same titles in snake case.
 */
#include "parsers/common/cells.h"
#include "parsers/common/method_list.h"
#include "parsers/common/remainder.h"
#include "parsers/format.h"
#include "src/input/csv.h"
#include "src/input/xml.h"

enum field { NAME, TIME, OWN_TIME, CALLS, FIELD_COUNT };

struct yourkit_reader {
    struct builder *builder;
    uint32_t metric;
    struct cell_style style;
    struct printed_tree *tree; /* NULL for a flat list */
    struct method_list list;
    struct remainder largest;
    bool may_be_tree;      /* the list becomes one if a row stands under another */
    bool is_list, is_tree; /* by the description of an XML view */
    int64_t first_depth;   /* just below the outermost rows in XML; 0 before the first */
};

/* "Cart.java:64" or "Cart.java (native)": the place of the call, in the caller. */
static bool skip_call_site(struct str *name)
{
    struct str rest = *name, word = str_cut(&rest, ' '), line = word, file = str_cut(&line, ':');
    int64_t number;
    if (!memchr(file.ptr, '.', file.len) || memchr(file.ptr, '(', file.len))
        return false;
    bool has_line = str_to_i64(line, &number) || str_skip(&rest, STR("(native)"));
    if (!has_line && !str_ends(file, STR(".java")) && !str_ends(file, STR(".kt")))
        return false;
    *name = cell_trim(rest);
    return true;
}

/* "worker Group: 'main' Native ID: 12", or in older versions "worker [DAEMON] group: 'main'". */
static bool split_thread(struct str name, struct str *shown, struct str *id)
{
    const struct str marks[] = {STR(" Group: '"), STR(" group: '"), STR(" Native ID: "),
                                STR(" native ID: ")};
    *shown = name;
    *id = STR("");
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *mark = str_find(name, marks[i]);
        if (mark && str_ends(marks[i], STR("ID: "))) {
            struct str rest = str_between(mark + marks[i].len, name.ptr + name.len);
            *id = str_cut(&rest, ' ');
        }
        if (mark && mark < shown->ptr + shown->len)
            *shown = str_between(name.ptr, mark);
    }
    return shown->len < name.len;
}

static bool is_all_threads(struct str name)
{
    return str_is_folded(name, "<All threads>");
}

/* NO_ID for a row that is only a line of its parent, whose self it is. */
static uint32_t frame_of(struct yourkit_reader *reader, struct str name)
{
    struct str shown, id;
    if (is_all_threads(name))
        return reader->tree ? ROOT_FRAME : NO_ID;
    if (reader->tree && split_thread(name, &shown, &id))
        return printed_thread(reader->tree, shown, id);
    if (skip_call_site(&name) && !name.len)
        return NO_ID;
    if (str_skip(&name, STR("[Wall Time]")))
        builder_note(reader->builder, "Some methods were measured in wall time, so their waiting "
                                      "is counted.");
    return builder_function(reader->builder, cell_without_arguments(cell_trim(name)));
}

/* The rows that were taken for a list are its first. */
static void begin_tree(struct yourkit_reader *reader)
{
    reader->tree = printed_begin(reader->builder, &reader->metric, 1, INDENTS_RELIABLE);
    for (size_t i = 0; i < reader->list.rows.count; i++)
        printed_add(reader->tree, &reader->list.rows.at[i]);
    free(reader->list.rows.at);
    reader->list = (struct method_list){0};
}

/* A list has own times, and is only of methods, all at one level. */
static bool shows_tree(const struct yourkit_reader *reader, int64_t indent, const struct str *cells)
{
    struct str name = cell_trim(cells[NAME]), shown, id;
    return !cells[OWN_TIME].ptr || is_all_threads(name) || split_thread(name, &shown, &id) ||
           (reader->list.rows.count && indent != reader->list.rows.at[0].indent);
}

static void add_row(struct yourkit_reader *reader, int64_t indent, const struct str *cells)
{
    struct diag *diag = builder_diag(reader->builder);
    struct str name = cell_trim(cells[NAME]);
    if (cell_is_sum_row(name, diag))
        return;
    if (!reader->tree && reader->may_be_tree && shows_tree(reader, indent, cells))
        begin_tree(reader);
    struct printed_row row = printed_blank_row(frame_of(reader, name), indent);
    if (row.frame == NO_ID ||
        !cell_costs(cells[TIME], cells[OWN_TIME], &reader->style, &row.values[0], diag) ||
        !cell_calls(cells[CALLS], &row.calls, diag))
        return;
    /* With no percents, the whole is still no less than any row. */
    double percent = cell_last_percent(cells[TIME]);
    remainder_consider(&reader->largest, (struct remainder){(double)row.values[0].total,
                                                            percent < 0 ? 100 : percent, 1});
    if (reader->tree)
        printed_add(reader->tree, &row);
    else if (row.values[0].self == UNKNOWN)
        diag_fail(diag, "this list has no own times, and its totals overlap; export the call "
                        "tree, or the method list with its Own Time column");
    else
        VEC_PUSH(reader->list.rows, row);
}

static const char *const titles[FIELD_COUNT] = {"Call Tree|Method|Name", "Time (ms)",
                                                "Own Time (ms)", "Invocation Count|Count"};

static bool is_header(const struct csv_row *row)
{
    return csv_column(row, titles[NAME]) != CSV_NO_COLUMN &&
           csv_column(row, titles[TIME]) != CSV_NO_COLUMN;
}

/* Anyone's table may have a name and a time; these titles are YourKit's own. */
static bool is_telling_header(const struct csv_row *row)
{
    return is_header(row) && csv_column(row, "Call Tree|Own Time (ms)|Level") != CSV_NO_COLUMN;
}

/* In a drawn table the depth is drawn too: "|  | +---name". */
static int64_t take_branches(struct str *name)
{
    size_t length = 0;
    while (length < name->len && strchr(" |+-", name->ptr[length]))
        length++;
    *name = str_after(*name, length);
    return (int64_t)length;
}

static void read_table(struct input *in, struct yourkit_reader *reader)
{
    struct csv *csv = csv_open(in, is_header, "Call Tree,Time (ms),Level");
    if (!csv)
        return;
    size_t columns[FIELD_COUNT], level_column = csv_column(&csv->header, "Level");
    for (size_t i = 0; i < FIELD_COUNT; i++)
        columns[i] = csv_column(&csv->header, titles[i]);
    bool drawn = csv->separator == '|', has_levels = level_column != CSV_NO_COLUMN;
    csv->wide_column = drawn ? columns[NAME] : CSV_NO_COLUMN;
    csv->footer = "Generated by ";
    enum decimal_mark mark = csv_decimal_mark(csv, &columns[TIME], 2);
    reader->style.mark = mark ? mark : MARK_NONE;
    bool titled_list = csv_column(&csv->header, "Method") == columns[NAME];
    bool titled_tree = csv_column(&csv->header, "Call Tree") == columns[NAME];
    for (bool first = true; csv_next(csv); first = false) {
        struct str cells[FIELD_COUNT];
        for (size_t i = 0; i < FIELD_COUNT; i++)
            cells[i] = csv_field(csv, columns[i]);
        if (first) {
            reader->may_be_tree = !titled_list && (has_levels || str_find(cells[NAME], STR("+--")));
            if (reader->may_be_tree && titled_tree)
                begin_tree(reader);
        }
        int64_t level = take_branches(&cells[NAME]);
        if (has_levels && !cell_count(csv_cell(&csv->row, level_column), &level, in->diag))
            break;
        /* What is nested in a list are the callers of a method. */
        if (reader->may_be_tree || !has_levels || level <= 1)
            add_row(reader, level, cells);
    }
    csv_close(csv);
}

static void read_element(void *context, const struct xml_element *element)
{
    struct yourkit_reader *reader = context;
    struct str cells[FIELD_COUNT] = {
        xml_attribute(element, "name"), xml_attribute(element, "time_ms"),
        xml_attribute(element, "own_time_ms"), xml_attribute(element, "invocation_count")};
    struct str method = xml_attribute(element, "method");
    if (!cells[NAME].ptr)
        cells[NAME] = method.ptr ? method : xml_attribute(element, "call_tree");
    if (!cells[CALLS].ptr)
        cells[CALLS] = xml_attribute(element, "count");
    struct str view = xml_attribute(element, "description");
    if (view.len) {
        builder_meta(reader->builder, STR("View"), view);
        reader->is_list =
            str_starts(view, STR("Method list")) || str_starts(view, STR("Hot spots"));
        reader->is_tree = str_starts(view, STR("Call tree"));
    }
    if (!cells[NAME].ptr || !cells[TIME].ptr)
        return;
    if (!reader->first_depth) {
        reader->first_depth = element->depth + 1;
        reader->may_be_tree = !method.ptr && !reader->is_list;
        if (reader->may_be_tree && reader->is_tree)
            begin_tree(reader);
    }
    if (reader->may_be_tree || element->depth < reader->first_depth)
        add_row(reader, element->depth, cells);
}

static enum confidence yourkit_sniff(struct str head, bool whole)
{
    (void)whole;
    struct str root = xml_from_root(head);
    if (root.len)
        return str_find(root, STR("<node ")) && str_find(root, STR(" time_ms=\"")) ? SNIFF_LIKELY
                                                                                   : SNIFF_NO;
    return csv_has_header(head, is_telling_header) ||
                   (str_find(head, STR("+---")) && csv_has_header(head, is_header) &&
                    (str_find(head, STR("YourKit")) || str_find(head, STR("Call tree"))))
               ? SNIFF_CERTAIN
               : SNIFF_NO;
}

static void yourkit_parse(struct input *in, struct builder *builder,
                          const struct read_options *options)
{
    (void)options;
    struct yourkit_reader reader = {.builder = builder,
                                    .metric = builder_metric(builder, STR("time"), UNIT_NS),
                                    .style = {.mark = MARK_NONE, .bare = {UNIT_NS, 1000000}}};
    if (xml_is_next(in))
        xml_read(in, &(struct xml_handler){.open = read_element}, &reader);
    else
        read_table(in, &reader);
    if (reader.may_be_tree && reader.list.rows.count == 1)
        begin_tree(&reader); /* a root that was closed */
    bool flat = !reader.tree;
    if (flat)
        method_list_finish(&reader.list, builder, &reader.metric, 1);
    else
        printed_end(reader.tree);
    remainder_add(&reader.largest, builder, reader.metric, flat);
}

const struct format format_yourkit = {
    .name = "yourkit",
    .summary = "YourKit call trees and method lists: CSV, text or XML",
    .sniff = yourkit_sniff,
    .parse = yourkit_parse,
};
