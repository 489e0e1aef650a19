/* Fits the lines of a table to its columns. */
#include "parsers/printed/table.h"

#include "parsers/common/cells.h"

enum { LONGEST_HEADER = 1000 };

static bool kinds_agree(const struct table *table, const struct fields *model,
                        const struct fields *row)
{
    for (size_t i = 0; i < table->width; i++) {
        bool is_text = !row->at[i].is_figure;
        bool matters = table->columns[i].title.meanings & (M_COST | M_CALLS | M_COUNT) &&
                       !(table->columns[i].title.meanings & M_ASIDE);
        if (i == table->name ? !str_trim(row->at[i].text).len
                             : is_text && model->at[i].is_figure && (matters || !table->separator))
            return false;
    }
    return table->separator || !row->at[table->name].is_figure;
}

/* Makes the row as wide as the table: a name takes the fields too many, and gaps go by place. */
static bool fit_row(const struct table *table, const struct fields *model, struct fields *row,
                    bool adjacent)
{
    struct fields fitted = {.count = table->width};
    if (row->count >= table->width) {
        size_t extra = row->count - table->width;
        for (size_t i = 0; i < table->width; i++)
            fitted.at[i] = row->at[i > table->name ? i + extra : i];
        struct field *name = &fitted.at[table->name];
        field_join(name, row->at[table->name + extra]);
        name->is_figure &= !extra;
        /* A figure that stands apart is a column that the header lacks, not part of a name. */
        bool apart =
            extra && !table->separator &&
            ((row->at[table->name + extra].is_figure &&
              !field_touches(&row->at[table->name + extra - 1], &row->at[table->name + extra])) ||
             (row->at[table->name].is_figure &&
              !field_touches(&row->at[table->name], &row->at[table->name + 1])));
        if (!apart && kinds_agree(table, model, &fitted) && (adjacent || !extra)) {
            *row = fitted;
            return true;
        }
    }
    if (table->separator || !adjacent)
        return false;
    for (size_t i = 0; i < table->width; i++)
        fitted.at[i] = (struct field){.text = STR(""), .is_figure = true};
    for (size_t i = 0; i < row->count; i++) {
        size_t column = fields_nearest(model, &row->at[i]);
        if (fitted.at[column].text.len ||
            (row->at[i].is_figure && field_distance(&model->at[column], &row->at[i]) >= 0))
            return false;
        fitted.at[column] = row->at[i];
    }
    *row = fitted;
    return kinds_agree(table, model, row);
}

static void add_row(struct table *table, size_t line, struct fields *row)
{
    struct field *name = &row->at[table->name];
    size_t drawn = line_drawing_length(name->text);
    drawn = drawn < name->text.len ? drawn : 0;
    int64_t indent = name->start + cell_indent_width((struct str){name->text.ptr, drawn});
    name->text = str_after(name->text, drawn);
    if (str_ends(name->text, STR("....")) || str_ends(name->text, STR(" ...")) ||
        str_ends(name->text, STR("---")) || str_ends(name->text, STR(" --"))) /* a leader */
        for (char dot = name->text.ptr[name->text.len - 1];
             name->text.len > 1 && name->text.ptr[name->text.len - 1] == dot;)
            name->text.len--;
    VEC_PUSH(table->rows,
             (struct table_row){line, indent, indent - (table->name ? name[-1].end : 0)});
    for (size_t i = 0; i < table->width; i++)
        VEC_PUSH(table->cells, str_trim(row->at[i].text));
}

/* Returns the line of a damaged row that has others after it, or 0. */
static size_t read_rows(struct table *table, line_list lines, const struct fields *model)
{
    size_t stray = 0, gaps = 0;
    for (size_t i = table->header; i < lines.count; i++) {
        if (!str_trim(lines.at[i]).len || line_is_rule(lines.at[i])) {
            gaps += !str_trim(lines.at[i]).len && table->rows.count;
            continue;
        }
        struct fields row;
        fields_split(lines.at[i], table->separator, &row);
        size_t figures = fields_count_figures(&row);
        bool is_prose = line_is_remark(lines.at[i], table->separator) &&
                        figures < MAX(fields_count_figures(model), 2);
        if (figures && !is_prose &&
            fit_row(table, model, &row, !gaps && 2 * figures >= fields_count_figures(model))) {
            if (stray)
                return stray;
            add_row(table, i + 1, &row);
        } else if (stray || gaps || is_prose ||
                   (!figures && (table->rows.count || i > table->header + 1))) {
            break;
        } else if (figures) {
            stray = i + 1;
        }
        gaps = 0;
    }
    return 0;
}

/* Percentiles count as titles only where no row is above, so that each row is read once. */
static bool can_be_header(line_list lines, size_t index)
{
    struct fields fields;
    fields_split(lines.at[index], 0, &fields);
    if (!fields_can_be_titles(&fields))
        return false;
    if (!line_count_figures(lines.at[index]))
        return true;
    while (index && (!str_trim(lines.at[index - 1]).len || line_is_rule(lines.at[index - 1])))
        index--;
    return !index || !line_count_figures(lines.at[index - 1]) ||
           line_is_remark(lines.at[index - 1], 0);
}

size_t table_read(const struct scan_request *request, size_t index, struct sheet *sheet,
                  struct diag *diag)
{
    struct str header = request->lines.at[index];
    if (header.len > LONGEST_HEADER || index + 1 >= request->lines.count ||
        str_find(header, STR("=\"")) || str_find(header, STR("\":")) ||
        !can_be_header(request->lines, index) ||
        !(title_read(header).meanings & (M_COST | M_PERCENT | M_EACH)))
        return 0;
    struct table table = {.header = index + 1};
    struct fields model;
    size_t last = 0;
    if (header_read(&table, request->lines, &model)) {
        size_t damaged = read_rows(&table, request->lines, &model);
        if (table.rows.count && table_to_sheet(&table, request, sheet, diag)) {
            last = VEC_LAST(table.rows).line - 1;
            if (damaged)
                fail_at(diag, damaged,
                        "this row does not fit the columns of line %zu; mend it or take it out",
                        table.header);
        }
    }
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        free(table.columns[i].text.at);
    free(table.rows.at);
    free(table.cells.at);
    return last;
}
