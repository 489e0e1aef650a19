#include "src/input/number.h"

#include <math.h>

enum { MAX_DECIMALS = 18 };

static size_t space_length(struct str s)
{
    if (!s.len || (unsigned char)s.ptr[0] < 0x80)
        return s.len && is_blank(s.ptr[0]);
    if (str_starts(s, STR("\u00a0")))
        return 2;
    bool narrow = str_starts(s, STR("\u2007")) || str_starts(s, STR("\u2009")) ||
                  str_starts(s, STR("\u202f"));
    return narrow ? 3 : 0;
}

void number_skip_spaces(struct str *text)
{
    for (size_t length; (length = space_length(*text));)
        *text = str_after(*text, length);
}

void number_append_plain_spaces(struct strbuf *out, struct str text)
{
    for (size_t at = 0; at < text.len;) {
        size_t length = space_length(str_after(text, at));
        if (length < 2) {
            at++;
            continue;
        }
        strbuf_add(out, (struct str){text.ptr, at});
        strbuf_putc(out, ' ');
        text = str_after(text, at + length);
        at = 0;
    }
    strbuf_add(out, text);
}

static size_t digit_run(struct str s)
{
    size_t length = 0;
    while (length < s.len && is_digit(s.ptr[length]))
        length++;
    return length;
}

/* The length of a grouping sign at the front of s, if exactly three digits follow it. */
static size_t group_sign(struct str s)
{
    if (!s.len || s.ptr[0] == '\t')
        return 0;
    size_t length = s.ptr[0] == '.' || s.ptr[0] == ',' || s.ptr[0] == '\'' ? 1
                    : str_starts(s, STR("\u2019"))                         ? 3
                                                                           : space_length(s);
    return length && digit_run(str_after(s, length)) == 3 ? length : 0;
}

static enum decimal_mark mark_for(char c)
{
    return c == '.' ? MARK_POINT : c == ',' ? MARK_COMMA : MARK_UNKNOWN;
}

/* How a number is written: digit groups, then perhaps a fraction. */
struct spelling {
    size_t whole_end, end;
    size_t groups;          /* after the first */
    enum decimal_mark mark; /* that the spelling proves */
    bool doubtful;          /* 1,907 or 1.907: its one group may be a fraction */
};

/* The length of the pairs of digits in India's grouping, the ",23,45" of 1,23,45,678; or 0. */
static size_t leading_pairs(struct str s)
{
    size_t at = 0;
    while (at < s.len && s.ptr[at] == ',' && digit_run(str_after(s, at + 1)) == 2)
        at += 3;
    return at && at < s.len && s.ptr[at] == ',' && group_sign(str_after(s, at)) ? at : 0;
}

static bool starts_exponent(struct str s)
{
    return s.len >= 3 && (s.ptr[0] | 0x20) == 'e' && (s.ptr[1] == '+' || s.ptr[1] == '-') &&
           is_digit(s.ptr[2]);
}

static struct spelling read_spelling(struct str s)
{
    struct spelling spelling = {.whole_end = digit_run(s)};
    size_t first = spelling.whole_end, at = first;
    bool may_group = first >= 1 && first <= 3 && s.ptr[0] != '0';
    if (may_group && first < 3) {
        at += leading_pairs(str_after(s, at));
        spelling.groups = at > first;
    }
    for (size_t sign; may_group && (sign = group_sign(str_after(s, at))); at += sign + 3) {
        if (s.ptr[at] != s.ptr[first])
            break;
        spelling.groups++;
    }
    spelling.whole_end = spelling.end = at;
    enum decimal_mark grouping = spelling.groups ? mark_for(s.ptr[first]) : MARK_UNKNOWN;
    enum decimal_mark next = at < s.len ? mark_for(s.ptr[at]) : MARK_UNKNOWN;
    size_t fraction = next && next != grouping ? digit_run(str_after(s, at + 1)) : 0;
    if (fraction) {
        spelling.end += 1 + fraction;
        spelling.mark = next;
    } else if (grouping && spelling.groups > 1) {
        spelling.mark = grouping == MARK_POINT ? MARK_COMMA : MARK_POINT;
    } else if (grouping && starts_exponent(str_after(s, at))) { /* 1.200E+03 is never grouped */
        spelling.whole_end = first;
        spelling.mark = grouping;
    } else {
        spelling.doubtful = grouping != MARK_UNKNOWN;
    }
    return spelling;
}

enum decimal_mark number_mark_of(struct str text)
{
    number_skip_spaces(&text);
    return read_spelling(text).mark;
}

enum decimal_mark number_mark_in(struct str text)
{
    enum decimal_mark mark = MARK_UNKNOWN;
    for (; !mark && text.len; str_cut(&text, '('))
        mark = number_mark_of(text);
    return mark;
}

/* Spreadsheets write large and small numbers as 1.23E+08. */
static bool take_exponent(struct str *text, struct printed_number *number)
{
    if (!starts_exponent(*text))
        return true;
    size_t length = digit_run(str_after(*text, 2));
    int64_t exponent;
    if (length > 2 || !str_to_i64((struct str){text->ptr + 1, length + 1}, &exponent))
        return false;
    number->decimals -= (int)exponent;
    *text = str_after(*text, length + 2);
    return true;
}

/* A quick way through the commonest texts, which are all one number: 12, 12.5 and 12,345. */
static bool take_simple(struct str text, enum decimal_mark mark, struct printed_number *out)
{
    if (!text.len || text.len > MAX_DECIMALS || !is_digit(text.ptr[0]))
        return false;
    bool may_group = (mark == MARK_NONE || mark == MARK_POINT) && text.ptr[0] != '0';
    struct printed_number number = {0};
    size_t run = 0, commas = 0;
    for (size_t i = 0; i < text.len; i++) {
        size_t after = text.len - i - 1;
        if (is_digit(text.ptr[i])) {
            number.digits = number.digits * 10 + (text.ptr[i] - '0');
            run++;
        } else if (text.ptr[i] == ',' && may_group && after % 4 == 3 && run && run <= 3) {
            commas++;
            run = 0;
        } else if (text.ptr[i] == '.' && run == i && (after == 1 || after == 2)) {
            number.decimals = (int)after;
        } else {
            return false;
        }
    }
    *out = number;
    return !commas || run == 3;
}

enum number_status number_take(struct str *text, enum decimal_mark mark, struct printed_number *out)
{
    if (take_simple(*text, mark, out)) {
        *text = str_after(*text, text->len);
        return NUMBER_OK;
    }
    struct str s = *text;
    number_skip_spaces(&s);
    struct spelling spelling = read_spelling(s);
    if (!spelling.end)
        return NUMBER_MISSING;
    if (spelling.doubtful && mark == MARK_UNKNOWN)
        return NUMBER_AMBIGUOUS;
    if (spelling.doubtful && mark == mark_for(s.ptr[spelling.end - 4]))
        spelling.whole_end -= 4;

    *out = (struct printed_number){0};
    for (size_t i = 0; i < spelling.end && out->decimals < MAX_DECIMALS; i++) {
        int64_t longer;
        if (!is_digit(s.ptr[i]))
            continue;
        if (__builtin_mul_overflow(out->digits, 10, &longer) ||
            __builtin_add_overflow(longer, s.ptr[i] - '0', &longer)) {
            if (i < spelling.whole_end)
                return NUMBER_TOO_LARGE;
            break;
        }
        out->digits = longer;
        out->decimals += i > spelling.whole_end;
    }
    s = str_after(s, spelling.end);
    if (!take_exponent(&s, out))
        return NUMBER_TOO_LARGE;
    number_skip_spaces(&s);
    *text = s;
    return NUMBER_OK;
}

bool number_scale(struct printed_number number, int64_t factor, int64_t *value, int64_t *step)
{
    for (; number.decimals < 0; number.decimals++)
        if (__builtin_mul_overflow(factor, 10, &factor))
            return false;
    if (!number.decimals) {
        *step = factor > 1 ? factor : 0;
        return !__builtin_mul_overflow(number.digits, factor, value);
    }
    __int128 divisor = 1;
    for (int i = 0; i < MIN(number.decimals, 38); i++)
        divisor *= 10;
    *step = factor > divisor ? (int64_t)(factor / divisor) : 0;
    return !__builtin_add_overflow(((__int128)number.digits * factor + divisor / 2) / divisor, 0,
                                   value);
}

double number_to_double(struct printed_number number)
{
    static const double powers[] = {1, 10, 100};
    bool few = number.decimals >= 0 && number.decimals < (int)COUNT_OF(powers);
    return (double)number.digits / (few ? powers[number.decimals] : pow(10, number.decimals));
}
