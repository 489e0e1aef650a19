/*
 * number.h - numbers as tools print them for people: 1,907 or 1.907 or 1 907, and 12.5 or 12,5.
 *
 * Digits may be grouped with a point, a comma, an apostrophe or any kind of space. Which of point
 * and comma starts the fraction is a property of the file, so a parser that meets both spellings
 * asks number_mark_of about its numbers until one of them tells.
 */
#pragma once

#include "src/base/str.h"

enum decimal_mark {
    MARK_UNKNOWN, /* a number such as 1,907 cannot be read */
    MARK_POINT,
    MARK_COMMA,
    MARK_NONE, /* the tool prints whole numbers, so 1.907 and 1,907 are both 1907 */
};

enum number_status { NUMBER_OK, NUMBER_MISSING, NUMBER_AMBIGUOUS, NUMBER_TOO_LARGE };

struct printed_number {
    int64_t digits; /* the value is digits / 10^decimals */
    int decimals;
};

/*
 * Reads the number at the front of `text`, after any spaces, and consumes it and the spaces behind
 * it. `mark` is consulted only where the spelling leaves doubt: 12,5 and 1.234,5 leave none.
 * A minus sign is NUMBER_MISSING: costs are never negative.
 */
enum number_status number_take(struct str *text, enum decimal_mark mark,
                               struct printed_number *out);
/* The decimal mark that the number at the front of `text` proves, or MARK_UNKNOWN. */
enum decimal_mark number_mark_of(struct str text);
/* Likewise, but it also asks the numbers in brackets, as in "1,252 ms (12.5%)". */
enum decimal_mark number_mark_in(struct str text);
/*
 * The number times `factor`, rounded, and in `step` what its last digit is worth (0 when that is
 * no more than 1). False if it does not fit.
 */
bool number_scale(struct printed_number number, int64_t factor, int64_t *value, int64_t *step);
double number_to_double(struct printed_number number);
/* Consumes spaces of every kind: plain, tab, no-break, figure, thin. */
void number_skip_spaces(struct str *text);
/* Appends the text with a plain space for each no-break, figure or thin one. */
void number_append_plain_spaces(struct strbuf *out, struct str text);
