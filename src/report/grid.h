/* grid.h - lays a table out in aligned columns of a given width, for a report or a screen. */
#pragma once

#include "src/report/table.h"

struct grid_column {
    size_t width;  /* 0 if it is not shown */
    size_t widest; /* of the cells measured so far */
    bool is_number, is_text;
    uint8_t spare;
};

struct grid {
    struct table table;
    VEC(struct grid_column) columns;
    size_t name_column; /* or SIZE_MAX */
    size_t gap;
    bool brief; /* some name is too long with its package, so all go without */
    struct row row;
    struct strbuf text;
};

/*
 * Sizes the columns for `count` rows from `first` on. A width of 0 is no limit. A grid that is
 * measured again keeps its columns at least as wide, so that they hold still while rows scroll.
 */
void grid_measure(struct grid *grid, struct table table, size_t first, size_t count, size_t width);
void grid_free(struct grid *grid);
/* Each appends to the line. */
void grid_titles(struct grid *grid, struct line *line);
void grid_line(struct grid *grid, size_t i, struct line *line);
