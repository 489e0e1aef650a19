/*
 * sheet.h - the rows of a printed report, on their way to the builder:
 *
 *     lines -> scan.c -> sheets -> nest.c -> check.c -> build.c
 *
 * A sheet is one table or tree. A report may have several of one profile, such as a list and a
 * call graph. Texts point into the lines, or into the scan.
 */
#pragma once

#include "parsers/printed/figure.h"
#include "parsers/printed/tool.h"
#include "src/input/unpaste.h"
#include "src/model/builder.h"

#define NO_ROW SIZE_MAX
#define CHAINED (-1) /* as an indent: the only child of the row above */

enum row_kind { ROW_FUNCTION, ROW_BRANCH, ROW_OWN, ROW_OPEN, ROW_CLOSE };
enum side { SELF, TOTAL, SIDES };

struct row {
    size_t line; /* in the text */
    enum row_kind kind;
    struct str name, owner, module, file, thread, id;
    int64_t source_line, source_column; /* or 0 */
    int64_t calls;                      /* or UNKNOWN */
    int64_t indent;
    int32_t self_column, indent_column, name_column; /* only if the tool is TABBED */
    bool drawn_last,
        drawn_more; /* its branch mark says that no sibling follows, or that one does */
    bool follows_gap, has_callees;
    size_t fork;     /* the column of a branch mark that does not say so, or SIZE_MAX */
    struct str bars; /* its line, or the one under it that only draws */
    size_t block;    /* how many rules stand above it */
    struct figure cost[SIDES], percent[SIDES], each[SIDES];

    size_t parent;       /* or NO_ROW */
    struct figure below; /* the sum of its children */
    bool lacks_callees;  /* the text is cut among them */
    uint32_t frame;
};

struct sheet {
    const struct layout *layout;
    enum nesting nesting; /* never BY_TITLES */
    bool has_header;
    VEC(struct row) rows;
    enum unit unit;
    bool unit_known;
    bool plain;       /* its one cost is not titled self or total, and is held as self */
    bool unitless;    /* its costs are fractions of no known unit, so only percents can be kept */
    bool inward;      /* its CALLERS run from the outermost one to the function */
    bool lacks_self;  /* a list of totals that overlap */
    bool lost_indent; /* a tree whose nesting must be inferred */
    struct figure whole;
    char *columns; /* how the titles were understood, or NULL */
};

/* One profile of a text. */
struct report_part {
    const struct tool *tool;
    VEC(struct sheet) sheets;
    struct str metric, sum, file;
    struct cell_reading whole;     /* as stated */
    bool has_several;              /* metrics, of which the first is read */
    size_t skipped, first_skipped; /* lines of other text */
};

struct scan {
    struct report_part part;
    VEC(size_t) starts;     /* the line of each profile's first row */
    const char *advice;     /* of a layout that was met */
    size_t damaged;         /* lines that look like rows, and are none */
    struct arena unwrapped; /* names */
};

struct scan_request {
    const struct tool *tool;
    line_list lines;
    size_t part;       /* the one to keep, from 0 */
    int64_t time_unit; /* of a table that states none, or 0 */
};

struct scan scan_report(const struct scan_request *request, struct diag *diag);
void scan_free(struct scan *scan);

/* A row of this line that gives nothing yet. */
struct row row_at(size_t line);
/* Fails at a line of the text. Returns false. */
bool fail_at(struct diag *diag, size_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/* Gives each row its parent, and settles whether the sheet is a tree at all. */
void sheet_nest(struct sheet *sheet, const struct tool *tool, struct diag *diag);
/* Drops perf's branches if they have counts, which may be of samples or of events. */
void perf_graph_drop_counted(struct sheet *sheet);
/* Makes the percents of perf's branches shares of the whole, and finds their direction. */
void perf_graph_settle(struct sheet *sheet);
/* Finds the whole, fills in the costs that percents give, and fails if they do not add up. */
void sheet_check(struct sheet *sheet, const struct report_part *part, struct diag *diag);
/* Takes the sheets through all of the above, and into the builder. */
void report_build(struct report_part *part, struct builder *builder);
