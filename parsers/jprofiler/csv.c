/*
 * JProfiler's hot spots as CSV: name, self time, average time and invocations. The titles are
 * translated, all but the "(microseconds)" that ends those of the two times.
 */
#include "src/input/csv.h"

#include "parsers/jprofiler/view.h"

struct columns {
    size_t name, self, calls;
};

static bool is_time_title(struct str title)
{
    const struct str unit = STR("(microseconds)");
    title = cell_trim(title);
    return title.len > unit.len && str_is_folded(str_after(title, title.len - unit.len), unit.ptr);
}

/* By their English titles in any order, or else by their places around the two times. */
static struct columns find_columns(const struct csv_row *header)
{
    struct columns columns = {csv_column(header, "Hot Spot"),
                              csv_column(header,
                                         "Self Time (microseconds)|Inherent Time (microseconds)|"
                                         "Time (microseconds)"),
                              csv_column(header, "Invocations|Events")};
    if (columns.name != CSV_NO_COLUMN && columns.self != CSV_NO_COLUMN)
        return columns;
    bool translated = columns.self == CSV_NO_COLUMN && csv_cell(header, 3).len &&
                      !cell_trim(csv_cell(header, 4)).len && is_time_title(csv_cell(header, 1)) &&
                      is_time_title(csv_cell(header, 2)) && !is_time_title(csv_cell(header, 3)) &&
                      !strcasestr(strbuf_text(&header->text), "time");
    return (struct columns){translated ? 0 : CSV_NO_COLUMN, 1, 3};
}

static bool is_header(const struct csv_row *row)
{
    return find_columns(row).name != CSV_NO_COLUMN;
}

enum confidence jprofiler_sniff_csv(struct str head)
{
    return csv_has_header(head, is_header) ? SNIFF_CERTAIN : SNIFF_NO;
}

void jprofiler_read_csv(struct input *in, struct jprofiler_view *view)
{
    struct csv *csv = csv_open(in, is_header, "Hot Spot,Self Time (microseconds)");
    if (!csv)
        return;
    struct columns columns = find_columns(&csv->header);
    struct cell_style style = {.mark = csv_decimal_mark(csv, &columns.self, 1),
                               .bare = {UNIT_NS, 1000}};
    style.mark = style.mark ? style.mark : MARK_NONE;
    while (csv_next(csv)) {
        struct printed_row row = printed_blank_row(NO_ID, 0);
        struct str name = jprofiler_function_name(csv_cell(&csv->row, columns.name));
        if (cell_is_sum_row(name, in->diag) ||
            !cell_value(csv_cell(&csv->row, columns.self), &style, &row.values[0], in->diag) ||
            !cell_calls(csv_cell(&csv->row, columns.calls), &row.calls, in->diag))
            continue;
        /* Microseconds are what JProfiler measures in. */
        row.values[0].rounding = 0;
        jprofiler_add_hot_spot(view, UNIT_NS, name, &row);
    }
    csv_close(csv);
}
