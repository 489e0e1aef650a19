/*
 * table.h - tables whose columns are understood from their titles: header.c finds the columns,
 * table.c the rows, titles.c knows the words, and roles.c decides what each column is.
 */
#pragma once

#include "parsers/printed/fields.h"
#include "parsers/printed/sheet.h"

/* What the words of a title say. */
enum meaning {
    M_SELF = 1 << 0,
    M_INCLUSIVE = 1 << 1,
    M_TOTAL = 1 << 2, /* which may only mean "of all calls" */
    M_CHILDREN = 1 << 3,
    M_PERCENT = 1 << 4,
    M_CALLS = 1 << 5,
    M_COUNT = 1 << 6, /* of calls, or of samples */
    M_EACH = 1 << 7,
    M_ASIDE = 1 << 8, /* a minimum, a deviation, a number of errors */
    M_TIME = 1 << 9,
    M_SAMPLES = 1 << 10,
    M_BYTES = 1 << 11,
    M_FUNCTION = 1 << 12,
    M_NAME = 1 << 13,
    M_MODULE = 1 << 14,
    M_FILE = 1 << 15,
    M_LINE = 1 << 16,
    M_RANK = 1 << 17, /* an average over processes, not over calls */
    M_DEPTH = 1 << 18,
    M_RUNNING = 1 << 19, /* it may add up the rows above */
    M_PRICE = 1 << 20,   /* it may be money */
    M_COST = M_SELF | M_INCLUSIVE | M_TOTAL | M_TIME | M_SAMPLES,
};

struct title {
    unsigned meanings;
    struct scale scale; /* a factor of 0 if it names no unit */
};

struct title title_read(struct str text);
/* Whether `word` can be more of the title before it. */
bool title_goes_on(struct str title, struct str word);

struct column {
    struct strbuf text;
    struct title title;
};

struct table_row {
    size_t line;
    int64_t indent; /* the column at which its name starts */
    int64_t gap;    /* how far that is behind the cell before it */
};

struct table {
    size_t header;  /* its line */
    char separator; /* or 0 if the columns are aligned */
    size_t width, name;
    struct column columns[MOST_COLUMNS];
    VEC(struct table_row) rows;
    line_list cells; /* row by row */
};

/*
 * Reads the table whose header is the line at `index` into an empty sheet. Returns the index of
 * its last line; or 0, with nothing read, if it is no table of costs.
 */
size_t table_read(const struct scan_request *request, size_t index, struct sheet *sheet,
                  struct diag *diag);
/* False if the columns are not those of a profile. If one is in doubt, that is an error. */
bool table_to_sheet(const struct table *table, const struct scan_request *request,
                    struct sheet *sheet, struct diag *diag);

/* Whether another column has the same title. */
bool table_has_twin(const struct table *table, size_t column);
/* Gives a table its columns. `model` becomes the row that shows them best. */
bool header_read(struct table *table, line_list lines, struct fields *model);
