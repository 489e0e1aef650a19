/* CSV and JSON: every cell that has a key, with values as integers in the metric's unit. */
#include <csv.h>
#include <inttypes.h>

#include "src/report/styles.h"

static bool is_real(const struct cell *cell)
{
    return cell->type >= CELL_REAL && cell->type <= CELL_BAR;
}

/* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
static void write_csv_text(FILE *out, const char *text)
{
    struct strbuf safe = {0};
    const char *start = text + strspn(text, " ");
    if (*start && strchr("=+-@\t\r\n", *start))
        strbuf_putc(&safe, '\'');
    text_append_visible(&safe, str_of(text));
    if (strpbrk(strbuf_text(&safe), ",\";"))
        csv_fwrite(out, safe.at, safe.count);
    else
        fputs(strbuf_text(&safe), out);
    free(safe.at);
}

static void write_csv_row(FILE *out, const struct row *row, bool keys)
{
    const char *separator = "";
    for (size_t i = 0; i < row->cells.count; i++) {
        const struct cell *cell = &row->cells.at[i];
        if (!cell->key)
            continue;
        fputs(separator, out);
        separator = ",";
        if (!keys && !cell->known)
            continue;
        if (keys || cell->type <= CELL_TEXT)
            write_csv_text(out, keys ? cell->key : cell->text);
        else if (cell->type == CELL_BOOL)
            fputs(cell->number ? "true" : "false", out);
        else if (is_real(cell))
            fprintf(out, "%.15g", cell->real);
        else
            fprintf(out, "%" PRId64, cell->number);
    }
    putc('\n', out);
}

void csv_write_table(FILE *out, const struct table *table)
{
    struct row row = {0};
    table_fill(table, NULL, &row);
    write_csv_row(out, &row, true);
    const void *item;
    for (size_t i = 0; !ferror(out) && (item = table_item(table, i)); i++) {
        table_fill(table, item, &row);
        write_csv_row(out, &row, false);
    }
    row_free(&row);
}

static void write_json_pairs(struct json_writer *json, const char *key, const pair_list *pairs)
{
    json_put_object(json, key);
    for (size_t i = 0; i < pairs->count; i++)
        json_put_text(json, pairs->at[i].key, pairs->at[i].value);
    json_end_object(json);
}

static void write_json_cell(struct json_writer *json, const struct cell *cell)
{
    if (cell->pairs)
        write_json_pairs(json, cell->key, cell->pairs);
    else if (!cell->known || cell->type <= CELL_TEXT)
        json_put_text(json, cell->key, cell->known ? cell->text : NULL);
    else if (cell->type == CELL_BOOL)
        json_put_bool(json, cell->key, cell->number);
    else if (is_real(cell))
        json_put_real(json, cell->key, cell->real);
    else
        json_put_any_integer(json, cell->key, cell->number);
}

static void write_json_cells(struct json_writer *json, const struct row *row)
{
    for (size_t i = 0; i < row->cells.count; i++)
        if (row->cells.at[i].key)
            write_json_cell(json, &row->cells.at[i]);
}

void report_json_cells(struct report *report, struct table table, const void *item)
{
    struct row row = {0};
    table_fill(&table, item, &row);
    write_json_cells(report->json, &row);
    row_free(&row);
}

void json_write_table(struct json_writer *json, const char *key, const struct table *table)
{
    struct row row = {0};
    const void *item;
    json_put_array(json, key);
    for (size_t i = 0; (item = table_item(table, i)); i++) {
        table_fill(table, item, &row);
        json_put_object(json, NULL);
        write_json_cells(json, &row);
        json_end_object(json);
    }
    json_end_array(json);
    row_free(&row);
}
