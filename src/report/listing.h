/* listing.h - a function's source with the cost of each line, for a report and for the browser. */
#pragma once

#include "src/analysis/lines.h"
#include "src/report/grid.h"
#include "src/source/source.h"

struct listing_row {
    const struct line_cost *cost;     /* NULL for a line that has none */
    const struct source_file *source; /* NULL if it was not found */
    const char *file;                 /* as the profile names it */
    uint32_t line;                    /* 0 for a row that is no line */
    bool is_title;                    /* it names the file of the rows below */
};

struct listing {
    VEC(struct listing_row) rows; /* free(rows.at) releases them */
    size_t hottest;               /* a row */
    bool has_source;
    bool outdated; /* some line is past the end of its file */
};

#define WHOLE_FILES UINT32_MAX

/*
 * Takes the lines of one function, as lines_of orders them, and shows `around` more on each side.
 * Its own file comes first.
 */
struct listing listing_of(const struct tree *tree, const struct line_cost *lines, size_t count,
                          struct sources *sources, uint32_t around);
/* Of struct listing_row, with the tree. */
void fill_listing_row(const void *context, const void *item, struct row *row);
/* The row's source without its indent, if the grid cuts it; or NULL. The caller frees it. */
char *listing_cut_text(const struct listing_row *row, const struct grid *grid);
/* The file that a line is in, or NULL. */
const struct source_file *listing_source(const struct tree *tree, const struct line_cost *line,
                                         struct sources *sources);
/* The columns from self% to total. */
void row_line_costs(struct row *row, const struct tree *tree, const struct line_cost *line);
/* "Pricing.java:41". The caller frees it. */
char *describe_line(const struct line_cost *line);

#define OUTDATED_SOURCE                                                                            \
    "Some lines are past the end of the file: it has changed, or they are of inlined code."
