/* scanner.h - what scan.c, which sorts the lines, shares with scan_values.c, which reads a match.
 */
#pragma once

#include "parsers/printed/matcher.h"
#include "parsers/printed/sheet.h"

struct scanner {
    const struct scan_request *request;
    const struct tool *tool;
    struct diag *diag;
    struct figure_style style;
    int64_t commas; /* how many more numbers prove a decimal comma than a point */
    struct matcher facts, footer, known, frame;
    struct {
        struct matcher header, row, branch;
    } layouts[MOST_LAYOUTS];
    struct str groups[GROUP_COUNT]; /* of the last match */

    struct scan scan;
    struct report_part part;
    bool has_rows;       /* the part has */
    struct sheet *sheet; /* the open one, or NULL */
    bool ignoring;
    unsigned lacking; /* the groups that its header rules out */
    size_t line, block;
    bool follows_row, follows_gap;
    size_t header;        /* the line of the last */
    size_t damaged;       /* a line since the last row that looks like one, or 0 */
    size_t remark, stray; /* the last line that was skipped; the last right under a row */
    struct str thread;
    struct cell_reading unit; /* of numbers that have none, if the facts gave it */
};

/* Each reads the groups of the last match. */
struct cell_reading scanner_read_cost(struct scanner *scanner, enum group group);
void scanner_read_names(struct scanner *scanner, struct row *row);
struct row scanner_read_row(struct scanner *scanner, enum row_kind kind);
/* Takes the row's name apart by the tool's pattern, which replaces those groups. */
void scanner_split_name(struct scanner *scanner, struct row *row);
