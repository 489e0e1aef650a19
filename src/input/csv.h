/*
 * csv.h - a table with a header row, as a tool wrote it or a spreadsheet saved it again.
 *
 * The separator (comma, semicolon, tab, or the bar of a drawn table) is the one under which a row
 * near the top is a header. What stands above that row, `sep=;` included, is passed over, and so
 * are empty rows. Cells keep their leading spaces, which may be an indent; spaces of every kind
 * become plain ones.
 */
#pragma once

#include "src/input/input.h"
#include "src/input/number.h"

#define CSV_NO_COLUMN SIZE_MAX

struct csv_row {
    struct strbuf text;
    VEC(size_t) ends; /* of each cell in `text` */
};

typedef bool csv_header_test(const struct csv_row *row);

struct csv {
    struct csv_row header, row;
    char separator;

    /* A parser may set these two before it reads a row. */
    size_t wide_column; /* its cells may hold the separator unquoted; or CSV_NO_COLUMN */
    const char *footer; /* how a line starts that the tool puts under the table; or NULL */

    struct input *in;
    struct csv_splitter *splitter;
};

/* For sniffers. */
bool csv_has_header(struct str head, csv_header_test *is_header);
/* Reads up to the header. NULL if there is none: an error that quotes `example`. */
struct csv *csv_open(struct input *in, csv_header_test *is_header, const char *example);
/* Moves csv->row to the next row. False at the end, or after an error. */
bool csv_next(struct csv *csv);
void csv_close(struct csv *csv);

/* The cell, or an empty one if the row has no such column. */
struct str csv_cell(const struct csv_row *row, size_t column);
/* The current row's cell; its ptr is NULL if the table has no such column. */
struct str csv_field(const struct csv *csv, size_t column);
/* True if the title is one of `names` ("Calls|Count"), whatever its letter case and spaces. */
bool csv_title_is(struct str title, const char *names);
/* The column with the first of `names` that the header has, or CSV_NO_COLUMN. */
size_t csv_column(const struct csv_row *header, const char *names);
/*
 * The decimal mark that a number in one of these columns proves, looking some megabytes ahead, or
 * MARK_UNKNOWN. Call it before the first row.
 */
enum decimal_mark csv_decimal_mark(struct csv *csv, const size_t *columns, size_t count);
