/*
 * A call tree copied from JetBrains dotTrace. There is no specification. A closed node has a ► in
 * place of the end of its indent, and the count of calls appears only in tracing mode.
 *
 *     ► 14.5%   Report  •  1,800 ms  •  12 calls  •  Ledger.Printer.Report(Dictionary)
 */
#include "parsers/common/cells.h"
#include "parsers/format.h"

#define BULLET STR("•")

struct dottrace_row {
    struct str indent, percent, short_name, amount, calls, full_name;
};

struct dottrace_reader {
    struct builder *builder;
    struct printed_tree *tree;
    struct cell_style style;
};

static struct str take_field(struct str *line)
{
    const char *bullet = str_find(*line, BULLET), *end = line->ptr + line->len;
    struct str field = str_between(line->ptr, bullet ? bullet : end);
    *line = str_between(bullet ? bullet + BULLET.len : end, end);
    return cell_trim(field);
}

static bool is_thread(struct str name)
{
    return str_find(name, STR("Thread #")) || str_ends(name, STR(" Thread")) ||
           str_starts(name, STR("Thread "));
}

static bool split_row(struct str line, struct dottrace_row *row)
{
    const char *start = line.ptr;
    do
        number_skip_spaces(&line);
    while (str_skip(&line, STR(">")) || str_skip(&line, STR("►")) || str_skip(&line, STR("▼")));
    *row = (struct dottrace_row){.indent = str_between(start, line.ptr)};
    struct str head = take_field(&line), rest = head;
    struct printed_number number;
    str_skip(&rest, STR("<"));
    if (number_take(&rest, MARK_NONE, &number) == NUMBER_OK && str_skip(&rest, STR("%"))) {
        row->percent = str_between(head.ptr, rest.ptr);
        head = cell_trim(rest);
    }
    row->short_name = head;
    row->amount = take_field(&line);
    row->full_name = take_field(&line);
    if (str_ends(row->full_name, STR(" calls")) || str_ends(row->full_name, STR(" call"))) {
        row->calls =
            str_between(row->full_name.ptr, memrchr(row->full_name.ptr, ' ', row->full_name.len));
        row->full_name = take_field(&line);
    }
    struct scale scale;
    return head.len && (row->percent.len || is_thread(head)) &&
           cell_find_scale(row->amount, &(struct cell_style){0}, &scale) &&
           scale.unit != UNIT_COUNT;
}

static enum confidence dottrace_sniff(struct str head, bool whole)
{
    (void)whole;
    struct dottrace_row row;
    if (!str_find(head, BULLET))
        return SNIFF_NO;
    for (struct str line; str_next_line(&head, &line);)
        if (split_row(line, &row) && row.percent.len &&
            (str_ends(row.full_name, STR(")")) || str_is_folded(row.short_name, "All Calls")))
            return SNIFF_LIKELY;
    return SNIFF_NO;
}

static void begin(struct dottrace_reader *reader, struct str first_amount)
{
    struct scale scale;
    cell_find_scale(first_amount, &reader->style, &scale);
    reader->style = (struct cell_style){.mark = MARK_NONE, .bare.unit = scale.unit};
    uint32_t metric = builder_metric(
        reader->builder, scale.unit == UNIT_NS ? STR("time") : STR("bytes"), scale.unit);
    reader->tree = printed_begin(reader->builder, &metric, 1, INDENTS_MAY_BE_LOST);
}

static uint32_t frame_of(struct dottrace_reader *reader, const struct dottrace_row *row)
{
    if (row->full_name.len)
        return builder_function(reader->builder, cell_without_arguments(row->full_name));
    if (str_is_folded(row->short_name, "All Calls"))
        return ROOT_FRAME;
    return is_thread(row->short_name) ? printed_thread(reader->tree, row->short_name, STR(""))
                                      : builder_function(reader->builder, row->short_name);
}

static void add_row(struct dottrace_reader *reader, const struct dottrace_row *text)
{
    struct diag *diag = builder_diag(reader->builder);
    if (!reader->tree)
        begin(reader, text->amount);
    struct printed_row row =
        printed_blank_row(frame_of(reader, text), cell_indent_width(text->indent));
    row.collapsed = str_find(text->indent, STR("►"));
    if (text->percent.len)
        row.percent = cell_percent(text->percent);
    if (cell_value(text->amount, &reader->style, &row.values[0], diag) &&
        cell_calls(text->calls, &row.calls, diag))
        printed_add(reader->tree, &row);
}

/* Before the tree, prose may well have a percent or a bullet, but hardly both. */
static bool looks_like_row(struct str line, bool in_tree)
{
    bool percent = str_find(line, STR("%")), bullet = str_find(line, BULLET);
    return in_tree ? percent || bullet : percent && bullet;
}

static void dottrace_parse(struct input *in, struct builder *builder,
                           const struct read_options *options)
{
    (void)options;
    struct dottrace_reader reader = {.builder = builder};
    struct strbuf buffer = {0};
    for (struct str line; cell_next_line(in, &buffer, &line);) {
        struct dottrace_row row;
        if (split_row(line, &row))
            add_row(&reader, &row);
        else if (looks_like_row(line, reader.tree))
            diag_count(in->diag, "skipped lines that look like damaged rows");
    }
    free(buffer.at);
    diag_leave_place(in->diag);
    if (reader.tree)
        printed_end(reader.tree);
    else
        input_fail(in, "found no row such as '12.5%%   Run  •  340 ms  •  App.Run()'");
}

const struct format format_dottrace = {
    .name = "dottrace",
    .summary = "a call tree copied from JetBrains dotTrace",
    .sniff = dottrace_sniff,
    .parse = dottrace_parse,
};
