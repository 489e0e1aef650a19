#include "cells.h"

#include "base/text.h"

enum { TAB_STOP = 8 };

int64_t cell_indent_width(struct str indent)
{
    int64_t width = 0;
    for (; str_starts(indent, STR("        ")); indent = str_after(indent, TAB_STOP))
        width += TAB_STOP;
    while (indent.len) {
        uint32_t code;
        size_t length = (unsigned char)indent.ptr[0] < 0x80 ? 1 : utf8_decode(indent, &code);
        width += indent.ptr[0] == '\t' ? TAB_STOP - width % TAB_STOP : 1;
        indent = str_after(indent, MAX(length, 1));
    }
    return width;
}

int64_t cell_take_indent(struct str *text)
{
    const char *start = text->ptr;
    number_skip_spaces(text);
    return cell_indent_width(str_between(start, text->ptr));
}

struct str cell_trim(struct str text)
{
    number_skip_spaces(&text);
    while (str_ends(text = str_trim(text), STR("\u00a0")))
        text.len -= STR("\u00a0").len;
    return text;
}

struct str cell_without_arguments(struct str name)
{
    const char *open = name.len ? memchr(name.ptr, '(', name.len) : NULL;
    return cell_trim(open && open > name.ptr ? str_between(name.ptr, open) : name);
}

bool cell_take_number(struct str *text, enum decimal_mark mark, const char *what,
                      struct printed_number *number, struct diag *diag)
{
    enum number_status status = number_take(text, mark, number);
    if (status == NUMBER_MISSING)
        return diag_fail(diag, "expected %s, found '%.*s'", what, STR_SHOWN(*text));
    if (status == NUMBER_TOO_LARGE)
        return diag_fail(diag, "'%.*s' passes the limit of 2^63", STR_SHOWN(*text));
    if (status == NUMBER_AMBIGUOUS)
        return diag_fail(diag,
                         "'%.*s' is ambiguous: no number in the file shows whether a point or a "
                         "comma starts the decimals; save it without thousands separators",
                         STR_SHOWN(*text));
    return true;
}

bool cell_scale(struct printed_number number, int64_t factor, struct printed_value *value,
                struct diag *diag)
{
    return number_scale(number, factor, &value->total, &value->rounding) ||
           diag_fail(diag, "a value passes the limit of 2^63");
}

bool cell_count(struct str text, int64_t *count, struct diag *diag)
{
    struct printed_number number;
    struct printed_value value;
    struct str rest = text;
    if (!cell_take_number(&rest, MARK_NONE, "a count", &number, diag) ||
        !cell_scale(number, 1, &value, diag))
        return false;
    if (rest.len || (number.decimals > 0 && number_to_double(number) != (double)value.total))
        return diag_fail(diag, "expected a count, found '%.*s'", STR_SHOWN(text));
    *count = value.total;
    return true;
}
