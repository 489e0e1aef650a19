/* cells.h - what the readers of printed trees share: indents, names, and values with units. */
#pragma once

#include "src/base/units.h"
#include "src/input/input.h"
#include "src/input/number.h"
#include "src/model/printed.h"

/* The column at which text starts after `indent`: one for each character, tab stops every eight. */
int64_t cell_indent_width(struct str indent);
/* Consumes the spaces of every kind at the front of `text`, and returns their width. */
int64_t cell_take_indent(struct str *text);
/* Without spaces of any kind at either end. */
struct str cell_trim(struct str text);
/* Like input_line, with plain spaces for those that a browser leaves. It may lie in `buffer`. */
bool cell_next_line(struct input *in, struct strbuf *buffer, struct str *line);
/* A Java or .NET method without its argument list and whatever follows that. */
struct str cell_without_arguments(struct str name);

/*
 * Reads and consumes the number at the front of `text`. Anything else is an error that quotes the
 * text, and says that `what` was expected.
 */
bool cell_take_number(struct str *text, enum decimal_mark mark, const char *what,
                      struct printed_number *number, struct diag *diag);
/* Sets a value's total, and the worth of its last digit, to a number times `factor`. */
bool cell_scale(struct printed_number number, int64_t factor, struct printed_value *value,
                struct diag *diag);

/* How a file writes the values of one metric. */
struct cell_style {
    enum decimal_mark mark;
    struct scale bare; /* of a number with no unit; a factor of 0 if it must have one */
    /* Knows the tool's units, if they are not those of scale_find. */
    bool (*find_scale)(struct str spelling, struct scale *scale);
};

/* The unit of a cell's value, if it spells one that is known. */
bool cell_find_scale(struct str text, const struct cell_style *style, struct scale *scale);
/*
 * Reads a cell such as "1,252 ms (12%)", "5,275  99%", "< 0.1" or "-" into the value's total and
 * rounding. The unit must be of the same kind as the style's bare one.
 */
bool cell_value(struct str text, const struct cell_style *style, struct printed_value *value,
                struct diag *diag);
/* Reads a row's total and its self. A cell whose ptr is NULL leaves its value UNKNOWN. */
bool cell_costs(struct str total, struct str self, const struct cell_style *style,
                struct printed_value *value, struct diag *diag);
/* The number at the front of a percent, or -1. */
double cell_percent(struct str text);
/* The same of a cell that ends in one, as "1.2 s  40.0%" and "1.2 s (40%)" do. */
double cell_last_percent(struct str cell);
/* Reads a count, and leaves `calls` alone if the cell is empty or says n/a. */
bool cell_calls(struct str text, int64_t *calls, struct diag *diag);
/* True, with a warning, for the name of a row that someone added in a spreadsheet to sum a list. */
bool cell_is_sum_row(struct str name, struct diag *diag);
/* Reads a whole number, however its digits are grouped. */
bool cell_count(struct str text, int64_t *count, struct diag *diag);
