/* cells.h - what the readers of printed trees share: indents, names, and values with units. */
#pragma once

#include "base/units.h"
#include "input/number.h"
#include "model/printed.h"

/* The column at which text starts after `indent`: one for each character, tab stops every eight. */
int64_t cell_indent_width(struct str indent);
/* Consumes the spaces of every kind at the front of `text`, and returns their width. */
int64_t cell_take_indent(struct str *text);
/* Without spaces of any kind at either end. */
struct str cell_trim(struct str text);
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
/* Reads a whole number, however its digits are grouped. */
bool cell_count(struct str text, int64_t *count, struct diag *diag);
