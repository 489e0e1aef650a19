/*
 * A call tree from Xcode Instruments: Edit > Deep Copy gives tab-separated text, and old versions
 * export the same columns as CSV without quoting the names. Depth is the spaces before the name.
 * The percents give only the remainder: some versions print 0.0% on nearly every row. No value has
 * three decimals, so 1.200 is 1200.
 */
#include "parsers/common/cells.h"
#include "parsers/common/remainder.h"
#include "parsers/printed/reader.h"
#include "src/input/csv.h"

enum field { NAME, COUNT, TOTAL, SELF, FIELD_COUNT };

static const char *const titles[FIELD_COUNT] = {"Symbol Name|Symbol Names", "Count",
                                                "Weight|Running Time|Bytes Used",
                                                "Self Weight|Self (ms)|Self|Self Bytes"};

struct instruments_reader {
    struct builder *builder;
    struct csv *csv;
    size_t columns[FIELD_COUNT];
    struct cell_style style;
    struct printed_tree *tree;
    bool counts_allocations;
    bool name_is_last; /* so it has every piece that its commas split it into */
    struct printed_row previous;
    struct remainder outermost;
    size_t outermost_rows;
    int64_t outermost_indent;
    uint32_t metric;
    int64_t function_indent; /* of the outermost open function, or INT64_MAX */
};

static bool is_header(const struct csv_row *row)
{
    return csv_column(row, titles[NAME]) != CSV_NO_COLUMN &&
           csv_column(row, titles[TOTAL]) != CSV_NO_COLUMN;
}

static enum confidence instruments_sniff(struct str head, bool whole)
{
    return csv_has_header(head, is_header) ? SNIFF_CERTAIN
                                           : printed_sniff("instruments", head, whole);
}

static bool find_scale(struct str spelling, struct scale *scale)
{
    static const struct {
        const char *spelling;
        struct scale scale;
    } own[] = {{"cycles", {UNIT_COUNT, 1}},         {"Kc", {UNIT_COUNT, 1000}},
               {"Mc", {UNIT_COUNT, 1000000}},       {"Gc", {UNIT_COUNT, 1000000000}},
               {"Tc", {UNIT_COUNT, 1000000000000}}, {"KB", {UNIT_BYTES, 1 << 10}},
               {"MB", {UNIT_BYTES, 1 << 20}},       {"GB", {UNIT_BYTES, 1 << 30}}};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (str_is_folded(spelling, own[i].spelling)) {
            *scale = own[i].scale;
            return true;
        }
    return scale_find(spelling, scale);
}

/* The unit of the first row says what was measured. */
static void begin(struct instruments_reader *reader, struct str first_total)
{
    struct builder *builder = reader->builder;
    struct scale scale = {UNIT_COUNT, 1};
    bool has_unit = cell_find_scale(first_total, &reader->style, &scale);
    const char *name = scale.unit == UNIT_NS      ? "time"
                       : scale.unit == UNIT_BYTES ? "bytes"
                       : has_unit                 ? "cycles"
                                                  : "weight";
    /* The self times of old versions are bare milliseconds. */
    reader->style.bare = (struct scale){scale.unit, scale.unit == UNIT_NS ? 1000000 : 1};
    uint32_t metrics[2] = {builder_metric(builder, str_of(name), scale.unit)};
    reader->counts_allocations =
        scale.unit == UNIT_BYTES && reader->columns[COUNT] != CSV_NO_COLUMN;
    if (reader->counts_allocations)
        metrics[1] = builder_metric(builder, STR("allocations"), UNIT_COUNT);
    if (scale.unit == UNIT_BYTES)
        builder_describe(builder, metrics[0], "bytes used; a KB is taken as 1,024 bytes");
    reader->metric = metrics[0];
    reader->tree =
        printed_begin(builder, metrics, 1u + reader->counts_allocations, INDENTS_MAY_BE_LOST);
}

static bool consists_of(struct str text, const char *characters)
{
    for (size_t i = 0; i < text.len; i++)
        if (!strchr(characters, text.ptr[i]))
            return false;
    return text.len;
}

/* A process is "name (pid)". A thread is "name 0x1a2b", perhaps followed by "(name, pid: 12)". */
static uint32_t thread_of(struct instruments_reader *reader, struct str text)
{
    struct str name = str_find(text, STR(", pid: ")) ? cell_without_arguments(text) : text;
    const char *space = name.len ? memrchr(name.ptr, ' ', name.len) : NULL;
    if (space) {
        struct str id = str_between(space + 1, name.ptr + name.len), digits = id;
        name = cell_trim(str_between(name.ptr, space));
        if (str_skip(&digits, STR("(")) && str_ends(digits, STR(")")))
            id = digits = (struct str){digits.ptr, digits.len - 1};
        if (str_skip(&digits, STR("0x")) ? consists_of(digits, "0123456789abcdef")
                                         : id.ptr > space + 1 && consists_of(id, "0123456789"))
            return printed_thread(reader->tree, name, id);
    }
    return NO_ID;
}

static uint32_t frame_of(struct instruments_reader *reader, struct str name, int64_t indent)
{
    if (indent <= reader->function_indent) {
        uint32_t thread = thread_of(reader, name);
        reader->function_indent = thread == NO_ID ? indent : INT64_MAX;
        if (thread != NO_ID)
            return thread;
    }
    return builder_function(reader->builder, name);
}

/* Inverted, a row that is all self has its callers under it. */
static bool shows_inversion(const struct printed_row *above, const struct printed_row *row)
{
    const struct printed_value *parent = &above->values[0];
    return above->indent < row->indent && parent->self == parent->total &&
           row->values[0].total > parent->rounding;
}

/* A symbol has commas only between brackets, so the part before one leaves a bracket open. */
static bool is_fragment(struct str name)
{
    bool has_templates = !str_find(name, STR("operator"));
    int64_t open = 0;
    for (size_t i = 0; i < name.len; i++) {
        open += name.ptr[i] == '(' || (has_templates && name.ptr[i] == '<');
        open -= name.ptr[i] == ')' || (has_templates && name.ptr[i] == '>');
    }
    return open > 0;
}

static bool is_last_column(const struct csv_row *header, size_t column)
{
    while (++column < header->ends.count)
        if (cell_trim(csv_cell(header, column)).len)
            return false;
    return true;
}

static void read_row(struct instruments_reader *reader)
{
    struct diag *diag = builder_diag(reader->builder);
    struct str cells[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++)
        cells[i] = csv_field(reader->csv, reader->columns[i]);
    if (!reader->name_is_last && is_fragment(cells[NAME]))
        diag_fail(diag,
                  "the name '%.*s' was split at a comma, and its pieces cannot be told from the "
                  "columns after it; make Symbol Name the last column",
                  STR_SHOWN(cell_trim(cells[NAME])));
    if (!reader->tree)
        begin(reader, cells[TOTAL]);
    /* Rows keep the icon's blank column even under a header that has lost it. */
    const char *comma = cells[NAME].len ? memchr(cells[NAME].ptr, ',', cells[NAME].len) : NULL;
    if (comma && !str_trim(str_between(cells[NAME].ptr, comma)).len)
        cells[NAME] = str_between(comma + 1, cells[NAME].ptr + cells[NAME].len);
    struct printed_row row = printed_blank_row(NO_ID, cell_take_indent(&cells[NAME]));
    if (!cells[NAME].len)
        diag_count(diag, "skipped rows that have no name");
    if (!cells[NAME].len ||
        !cell_costs(cells[TOTAL], cells[SELF], &reader->style, &row.values[0], diag) ||
        (reader->counts_allocations && !cell_count(cells[COUNT], &row.values[1].total, diag)))
        return;
    if (shows_inversion(&reader->previous, &row))
        diag_fail(diag, "this tree is inverted; untick Invert Call Tree and copy it again");
    row.frame = frame_of(reader, cell_trim(cells[NAME]), row.indent);
    if (row.indent <= reader->outermost_indent) {
        reader->outermost_indent = row.indent;
        reader->outermost_rows++;
        remainder_count(&reader->outermost, row.values[0].total, cell_last_percent(cells[TOTAL]));
    }
    printed_add(reader->tree, &row);
    reader->previous = row;
}

static void instruments_parse(struct input *in, struct builder *builder,
                              const struct read_options *options)
{
    struct str head = input_peek(in, 32 << 10);
    if (!csv_has_header(head, is_header) && printed_sniff("instruments", head, true)) {
        printed_parse("instruments", in, builder, options);
        return;
    }
    struct csv *csv = csv_open(in, is_header, "Weight, Self Weight, Symbol Name");
    if (!csv)
        return;
    struct instruments_reader reader = {.builder = builder,
                                        .csv = csv,
                                        .style = {.mark = MARK_NONE, .find_scale = find_scale},
                                        .previous.indent = INT64_MAX,
                                        .outermost_indent = INT64_MAX,
                                        .function_indent = INT64_MAX};
    for (size_t i = 0; i < FIELD_COUNT; i++)
        reader.columns[i] = csv_column(&csv->header, titles[i]);
    csv->wide_column = reader.columns[NAME];
    reader.name_is_last = is_last_column(&csv->header, reader.columns[NAME]);
    while (csv_next(csv))
        read_row(&reader);
    csv_close(csv);
    if (reader.tree)
        printed_end(reader.tree);
    else
        input_fail(in, "found no row under the header");
    /* One outermost function was copied for its own sake. */
    if (reader.outermost_rows > 1 || reader.function_indent != reader.outermost_indent)
        remainder_add(&reader.outermost, builder, reader.metric, false);
}

const struct format format_instruments = {
    .name = "instruments",
    .summary = "a call tree from Xcode Instruments: Deep Copy text, or CSV",
    .sniff = instruments_sniff,
    .parse = instruments_parse,
};
