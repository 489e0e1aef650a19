#include "parsers/common/cells.h"

#include "src/base/text.h"

enum { TAB_STOP = 8 };

int64_t cell_indent_width(struct str indent)
{
    int64_t width = 0;
    /* Most indents are all spaces: each byte is then the same as the next. */
    if (str_starts(indent, STR(" ")) && memcmp(indent.ptr, indent.ptr + 1, indent.len - 1) == 0)
        return (int64_t)indent.len;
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
    if (text.len && text.ptr[0] > ' ' && text.ptr[text.len - 1] > ' ' &&
        !((text.ptr[0] | text.ptr[text.len - 1]) & 0x80))
        return text;
    number_skip_spaces(&text);
    while (str_ends(text = str_trim(text), STR("\u00a0")))
        text.len -= STR("\u00a0").len;
    return text;
}

bool cell_next_line(struct input *in, struct strbuf *buffer, struct str *line)
{
    if (!input_line(in, line))
        return false;
    if (!memchr(line->ptr, 0xC2, line->len) && !memchr(line->ptr, 0xE2, line->len))
        return true; /* each such space starts with one of these */
    strbuf_truncate(buffer, 0);
    number_append_plain_spaces(buffer, *line);
    *line = strbuf_str(buffer);
    return true;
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
        return fail_too_large(diag, "'%.*s'", STR_SHOWN(*text));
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
           fail_too_large(diag, "a value");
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

static bool is_absent(struct str text)
{
    return !text.len || str_is(text, "-") || str_is_folded(text, "n/a");
}

bool cell_calls(struct str text, int64_t *calls, struct diag *diag)
{
    text = cell_trim(text);
    return is_absent(text) || cell_count(text, calls, diag);
}

static struct str without_percent(struct str text)
{
    text = cell_without_arguments(text);
    if (!str_ends(text, STR("%")))
        return text;
    text = cell_trim((struct str){text.ptr, text.len - 1});
    while (text.len && strchr("0123456789.,<", text.ptr[text.len - 1]))
        text.len--;
    return cell_trim(text);
}

static bool find_scale(struct str spelling, const struct cell_style *style, struct scale *scale)
{
    return (style->find_scale ? style->find_scale : scale_find)(spelling, scale);
}

bool cell_find_scale(struct str text, const struct cell_style *style, struct scale *scale)
{
    struct printed_number number;
    text = without_percent(text);
    str_skip(&text, STR("<"));
    return number_take(&text, MARK_NONE, &number) == NUMBER_OK && find_scale(text, style, scale);
}

bool cell_value(struct str text, const struct cell_style *style, struct printed_value *value,
                struct diag *diag)
{
    text = cell_trim(text);
    struct str rest = without_percent(text);
    bool below = str_skip(&rest, STR("<"));
    struct printed_number number = {0};
    struct scale scale = style->bare;
    if (str_is(rest, "-"))
        rest.len = 0;
    else if (!rest.len || !cell_take_number(&rest, style->mark, "a number", &number, diag))
        return diag_fail(diag, "expected a number, found '%.*s'", STR_SHOWN(text));
    if (rest.len && (!find_scale(rest, style, &scale) || scale.unit != style->bare.unit))
        return diag_fail(diag, "expected %s, found '%.*s'",
                         style->bare.unit == UNIT_NS      ? "a time"
                         : style->bare.unit == UNIT_BYTES ? "a size"
                                                          : "a count",
                         STR_SHOWN(text));
    if (!scale.factor && number.digits)
        return diag_fail(diag, "'%.*s' has no unit", STR_SHOWN(text));
    if (!cell_scale(number, scale.factor, value, diag))
        return false;
    if (below) {
        value->rounding = value->total;
        value->total = 0;
    } else if (!number.digits && !number.decimals && rest.len) {
        value->rounding = 0; /* "0 s" is nothing at all, not something under a second */
    }
    return true;
}

bool cell_costs(struct str total, struct str self, const struct cell_style *style,
                struct printed_value *value, struct diag *diag)
{
    struct printed_value own = {.total = UNKNOWN};
    *value = own;
    if ((total.ptr && !cell_value(total, style, value, diag)) ||
        (self.ptr && !cell_value(self, style, &own, diag)))
        return false;
    value->self = own.total;
    value->rounding = MAX(value->rounding, own.rounding);
    return true;
}

double cell_percent(struct str text)
{
    struct printed_number number;
    /* A percent is too small to have its digits grouped, so either mark starts its decimals. */
    enum number_status status = number_take(&text, MARK_UNKNOWN, &number);
    if (status == NUMBER_AMBIGUOUS)
        status = number_take(&text, str_find(text, STR(",")) ? MARK_COMMA : MARK_POINT, &number);
    return status == NUMBER_OK ? number_to_double(number) : -1;
}

double cell_last_percent(struct str cell)
{
    cell = cell_trim(cell);
    cell.len -= str_ends(cell, STR(")"));
    size_t start = cell.len - str_ends(cell, STR("%"));
    while (start && (is_digit(cell.ptr[start - 1]) || cell.ptr[start - 1] == '.' ||
                     cell.ptr[start - 1] == ','))
        start--;
    return str_ends(cell, STR("%")) ? cell_percent(str_after(cell, start)) : -1;
}

bool cell_is_sum_row(struct str name, struct diag *diag)
{
    bool sum = !name.len || str_is_folded(name, "total") || str_is_folded(name, "sum") ||
               str_is_folded(name, "grand total");
    if (sum)
        diag_count(diag, "skipped rows that have no name or look like a sum of the others");
    return sum;
}
