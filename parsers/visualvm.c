/*
 * The exports of VisualVM and the NetBeans profiler, as CSV or XML, in two generations. The older
 * writes bare microseconds, the newer what it shows on screen: "1,252 ms (100%)". In both, depth
 * in CSV is the spaces before the name, and a row named "Self time" is the self of its parent.
 */
#include "parsers/common/cells.h"
#include "parsers/common/method_list.h"
#include "parsers/common/remainder.h"
#include "parsers/format.h"
#include "src/input/csv.h"
#include "src/input/xml.h"

/* The four times are a total and a self for each metric. */
enum field { NAME, CALLS, TIME, SELF_TIME, CPU, SELF_CPU, SELF_PERCENT, FIELD_COUNT };

static const char *const titles[FIELD_COUNT] = {
    ("Name|Call Tree - Method|Call Tree - Class|Call Tree - Package|Hot Spots - Method|"
     "Hot Spots - Class|Hot Spots - Package"),
    "Invocations",
    "Total Time|Time",
    "Self Time",
    "Total Time (CPU)|Time (CPU)|Time-CPU",
    "Self Time (CPU)",
    "Self Time [%]"};

struct visualvm_reader {
    struct builder *builder;
    struct cell_style style;
    uint32_t metrics[2];
    size_t metric_count;       /* 0 before the first row */
    struct printed_tree *tree; /* NULL for a flat list */
    struct method_list list;
    struct remainder selfs;
    int64_t thread_indent; /* of the last thread, or UNKNOWN */
    bool in_method;        /* a method has been seen outside any thread */
    int64_t method_indent; /* of the first method in a tree */
    bool methods_nest;
    bool is_forward; /* by its title, or by a row of self time */

    /* An outermost row with no name: a thread if rows stand under it, or else someone's sum. */
    struct printed_row nameless;
    uint64_t nameless_line; /* 0 if there is no such row */

    /* In XML, the node whose cells are being collected. */
    struct strbuf cells[FIELD_COUNT];
    bool given[FIELD_COUNT];
    int64_t depth;
};

/* "a.B.run()" or "a.B.run (int)", which a thread such as "RMI Scheduler(0)" is not. */
static bool is_method(struct str name)
{
    struct str bare = cell_without_arguments(name);
    return str_ends(name, STR(")")) && memchr(bare.ptr, '.', bare.len) &&
           !memchr(bare.ptr, ' ', bare.len);
}

static uint32_t function_of(struct visualvm_reader *reader, struct str name)
{
    name = cell_without_arguments(name);
    if (str_ends(name, STR("[native]")))
        name.len -= STR("[native]").len;
    return builder_function(reader->builder, name);
}

static void begin(struct visualvm_reader *reader, const struct str *cells)
{
    struct builder *builder = reader->builder;
    bool flat = cells[SELF_TIME].ptr;
    reader->metrics[reader->metric_count++] = builder_metric(builder, STR("time"), UNIT_NS);
    if (cells[flat ? SELF_CPU : CPU].ptr) {
        reader->metrics[reader->metric_count++] = builder_metric(builder, STR("cpu"), UNIT_NS);
        builder_describe(builder, reader->metrics[0], "wall-clock time, waiting included");
        builder_describe(builder, reader->metrics[1], "time on a processor");
        builder_note(builder, "The time includes waiting; --metric cpu leaves it out.");
    }
    if (!flat)
        reader->tree =
            printed_begin(builder, reader->metrics, reader->metric_count, INDENTS_RELIABLE);
}

/* A list may be grouped by thread. A row with others under it is such a thread. */
static void add_to_list(struct visualvm_reader *reader, struct str name, struct printed_row *row)
{
    if (reader->list.rows.count && VEC_LAST(reader->list.rows).indent < row->indent) {
        if (reader->in_method)
            diag_fail(builder_diag(reader->builder),
                      "these rows are callers; export the forward calls");
        reader->list.rows.count--;
        reader->thread_indent = reader->list.rows.at[reader->list.rows.count].indent;
    }
    reader->in_method = is_method(name);
    if (row->indent <= reader->thread_indent)
        return;
    row->frame = function_of(reader, name);
    VEC_PUSH(reader->list.rows, *row);
}

static void add_thread(struct visualvm_reader *reader, struct str name, struct printed_row *row)
{
    reader->thread_indent = row->indent;
    row->frame = printed_thread(reader->tree, name, STR(""));
    printed_add(reader->tree, row);
}

static void settle_nameless_row(struct visualvm_reader *reader, bool has_children)
{
    if (reader->nameless_line && has_children)
        add_thread(reader, STR(""), &reader->nameless);
    else if (reader->nameless_line)
        diag_count_at(builder_diag(reader->builder), reader->nameless_line,
                      "skipped rows that have no name and nothing under them");
    reader->nameless_line = 0;
}

static void add_method(struct visualvm_reader *reader, struct str name, struct printed_row *row)
{
    if (!reader->in_method)
        reader->method_indent = row->indent;
    reader->in_method = true;
    reader->methods_nest |= row->indent > reader->method_indent && is_method(name);
    row->frame = function_of(reader, name);
    printed_add(reader->tree, row);
}

static void add_to_tree(struct visualvm_reader *reader, struct str name, struct printed_row *row)
{
    struct diag *diag = builder_diag(reader->builder);
    settle_nameless_row(reader, row->indent > reader->nameless.indent);
    if (str_is_folded(name, "Self time")) {
        reader->is_forward = true;
        printed_add_self(reader->tree, row);
        return;
    }
    bool threads_seen = reader->thread_indent != UNKNOWN;
    bool outermost = threads_seen ? row->indent <= reader->thread_indent : !reader->in_method;
    if (outermost && !name.len) {
        reader->nameless = *row;
        reader->nameless_line = diag->line;
    } else if (outermost && !is_method(name)) {
        add_thread(reader, name, row);
    } else if (outermost && threads_seen) {
        diag_fail(diag, "this method is not indented under its thread; the rows have lost their "
                        "leading spaces");
    } else {
        add_method(reader, name, row);
    }
}

/* In CSV, reverse calls have the columns of forward calls. They only lack the rows of self time. */
static void end_tree(struct visualvm_reader *reader)
{
    settle_nameless_row(reader, false);
    if (reader->methods_nest && !reader->is_forward)
        diag_warn(builder_diag(reader->builder),
                  "no row is named 'Self time', so these may be reverse calls, which give wrong "
                  "figures; if so, export the forward calls");
    printed_end(reader->tree);
}

static void add_row(struct visualvm_reader *reader, int64_t indent, const struct str *cells)
{
    struct diag *diag = builder_diag(reader->builder);
    struct str name = cell_trim(cells[NAME]);
    /* Its values are all 0, or N/A. */
    if (str_is_folded(name, "All threads")) {
        settle_nameless_row(reader, false);
        return;
    }
    if (!reader->metric_count)
        begin(reader, cells);
    /* In a tree, a thread may have no name. */
    if ((!reader->tree || (!indent && name.len)) && cell_is_sum_row(name, diag))
        return;
    struct printed_row row = printed_blank_row(NO_ID, indent);
    for (size_t i = 0; i < reader->metric_count; i++) {
        struct str total = cells[TIME + 2 * i], self = cells[SELF_TIME + 2 * i];
        if (!(reader->tree ? total : self).ptr)
            diag_fail(diag, "the row of '%.*s' lacks a time", STR_SHOWN(name));
        if (diag->failed || !cell_costs(total, self, &reader->style, &row.values[i], diag))
            return;
    }
    if (!reader->tree && cells[SELF_PERCENT].len)
        remainder_count(&reader->selfs, row.values[0].self,
                        cell_percent(cell_trim(cells[SELF_PERCENT])));
    else if (!reader->tree)
        remainder_count(&reader->selfs, row.values[0].self, cell_last_percent(cells[SELF_TIME]));
    if (cell_calls(cells[CALLS], &row.calls, diag))
        (reader->tree ? add_to_tree : add_to_list)(reader, name, &row);
}

static void use_older_style(struct visualvm_reader *reader)
{
    reader->style.bare.factor = 1000;
    reader->style.mark = reader->style.mark ? reader->style.mark : MARK_NONE;
}

static bool has_column(const struct csv_row *header, const char *names)
{
    return csv_column(header, names) != CSV_NO_COLUMN;
}

static bool is_header(const struct csv_row *row)
{
    return has_column(row, titles[NAME]) && has_column(row, "Total Time|Self Time|Time");
}

/* Anyone's table may have a name and a time. */
static bool is_telling_header(const struct csv_row *row)
{
    return is_header(row) &&
           (!has_column(row, "Name") || has_column(row, "Total Time (CPU)|Self Time (CPU)") ||
            (has_column(row, "Total Time") && has_column(row, "Hits|Invocations")));
}

static void read_table(struct input *in, struct visualvm_reader *reader)
{
    struct csv *csv = csv_open(in, is_header, "Name,Total Time,Total Time (CPU)");
    if (!csv)
        return;
    size_t columns[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        columns[i] = csv_column(&csv->header, titles[i]);
    reader->style.mark = csv_decimal_mark(csv, &columns[TIME], SELF_PERCENT - TIME);
    if (csv_column(&csv->header, "Name") != columns[NAME])
        use_older_style(reader);
    while (csv_next(csv)) {
        struct str cells[FIELD_COUNT];
        for (size_t i = 0; i < FIELD_COUNT; i++)
            cells[i] = csv_field(csv, columns[i]);
        add_row(reader, cell_take_indent(&cells[NAME]), cells);
    }
    csv_close(csv);
}

static void end_node(struct visualvm_reader *reader)
{
    struct str cells[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        cells[i] = reader->given[i] ? strbuf_str(&reader->cells[i]) : (struct str){0};
    if (reader->given[NAME])
        add_row(reader, reader->depth, cells);
    memset(reader->given, 0, sizeof reader->given);
}

static void keep_cell(struct visualvm_reader *reader, struct str title, struct str value)
{
    for (size_t i = 0; i < FIELD_COUNT; i++)
        if (csv_title_is(title, titles[i])) {
            strbuf_truncate(&reader->cells[i], 0);
            strbuf_add(&reader->cells[i], value);
            reader->given[i] = true;
        }
}

static bool is_node(const struct xml_element *element)
{
    return str_is(element->name, "node") || str_is(element->name, "row");
}

static void open_element(void *context, const struct xml_element *element)
{
    struct visualvm_reader *reader = context;
    struct str name = xml_attribute(element, "name"), value = xml_attribute(element, "value");
    if (!element->depth && name.len) {
        builder_meta(reader->builder, STR("View"), name);
        reader->is_forward = str_starts(name, STR("Forward"));
        if (str_starts(name, STR("Reverse")) || str_starts(name, STR("Back")))
            diag_fail(builder_diag(reader->builder),
                      "these rows are callers; export the forward calls");
    } else if (is_node(element)) {
        end_node(reader);
        reader->depth = element->depth;
    } else if (str_is(element->name, "property") && name.ptr && value.ptr) {
        keep_cell(reader, name, value);
    }
}

static void close_element(void *context, const struct xml_element *element, struct str text)
{
    struct visualvm_reader *reader = context;
    if (is_node(element)) {
        end_node(reader);
    } else if (element->depth == reader->depth + 1) {
        keep_cell(reader, element->name, text);
        if (str_is(element->name, "Time"))
            use_older_style(reader);
    }
}

/* The mark that the first fraction proves. Every export has a "0.0 ms" or a percent. */
static enum decimal_mark find_mark_in_xml(struct str head)
{
    enum decimal_mark mark = MARK_UNKNOWN;
    while (!mark && head.len) {
        struct str value = str_cut(&head, '"');
        if (str_find(value, STR("s (")) || str_ends(value, STR("ms")))
            mark = number_mark_in(value);
    }
    return mark;
}

static enum confidence visualvm_sniff(struct str head, bool whole)
{
    (void)whole;
    struct str root = xml_from_root(head);
    bool found = !root.len ? csv_has_header(head, is_telling_header)
                 : xml_starts_with(root, "dataview")
                     ? str_find(root, STR("<property name=\"Total Time")) != NULL
                     : str_find(root, STR("<Time_Relative>")) != NULL;
    return found ? SNIFF_CERTAIN : SNIFF_NO;
}

static void visualvm_parse(struct input *in, struct builder *builder,
                           const struct read_options *options)
{
    enum { LOOK_AHEAD = 1 << 20 };
    (void)options;
    struct visualvm_reader reader = {
        .builder = builder, .style.bare.unit = UNIT_NS, .thread_indent = UNKNOWN};
    if (xml_is_next(in)) {
        reader.style.mark = find_mark_in_xml(input_peek(in, LOOK_AHEAD));
        xml_read(in, &(struct xml_handler){open_element, close_element}, &reader);
    } else {
        read_table(in, &reader);
    }
    if (reader.tree)
        end_tree(&reader);
    else
        method_list_finish(&reader.list, builder, reader.metrics, reader.metric_count);
    remainder_add(&reader.selfs, builder, reader.metrics[0], true);
    for (size_t i = 0; i < FIELD_COUNT; i++)
        free(reader.cells[i].at);
}

const struct format format_visualvm = {
    .name = "visualvm",
    .summary = "VisualVM and NetBeans forward calls and hot spots: CSV or XML",
    .sniff = visualvm_sniff,
    .parse = visualvm_parse,
};
