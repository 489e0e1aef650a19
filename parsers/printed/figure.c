#include "parsers/printed/figure.h"

#include <ctype.h>
#include <math.h>

#include "parsers/printed/tool.h"

static bool find_scale(struct str spelling, unsigned traits, struct scale *scale)
{
    static const struct {
        const char *spelling;
        int64_t factor;
    } counts[] = {{"k", 1000},     {"K", 1000},       {"Kc", 1000},       {"M", 1000000},
                  {"Mc", 1000000}, {"G", 1000000000}, {"Gc", 1000000000}, {"Tc", 1000000000000},
                  {"cycles", 1},   {"x", 1}};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        if (str_is(spelling, counts[i].spelling)) {
            *scale = (struct scale){UNIT_COUNT, counts[i].factor};
            return true;
        }
    return (traits & POWERS_OF_TWO ? scale_find_pprof : scale_find)(spelling, scale);
}

/* Also what number_take leaves to programs: .25 and 5. */
static bool take_number(struct str *text, enum decimal_mark mark, struct figure *figure)
{
    struct printed_number number = {0};
    if (text->len > 1 && text->ptr[0] == '.' && is_digit(text->ptr[1])) {
        for (*text = str_after(*text, 1);
             text->len && is_digit(text->ptr[0]) && number.decimals < 18;
             *text = str_after(*text, 1), number.decimals++)
            number.digits = number.digits * 10 + (text->ptr[0] - '0');
    } else if (number_take(text, mark, &number) != NUMBER_OK) {
        return false;
    } else if (str_is(*text, ".") && !number.decimals) {
        text->len = 0;
    }
    *figure = (struct figure){number_to_double(number), pow(10, -number.decimals)};
    number_skip_spaces(text);
    return true;
}

static struct str take_letters(struct str *text)
{
    size_t length = 0;
    while (length < text->len &&
           (isalpha((unsigned char)text->ptr[length]) || (unsigned char)text->ptr[length] >= 0x80))
        length++;
    struct str letters = {text->ptr, length};
    *text = str_after(*text, length);
    number_skip_spaces(text);
    return letters;
}

/* The rest of 0:01:02.5, behind its hours. */
static bool take_clock(struct str *text, enum decimal_mark mark, struct cell_reading *out)
{
    struct figure minutes, seconds;
    if (!take_number(text, mark, &minutes) || !str_skip(text, STR(":")) ||
        !take_number(text, mark, &seconds))
        return false;
    seconds.value += 60 * (minutes.value + 60 * out->figure.value);
    out->figure = figure_times(seconds, 1e9);
    out->unit = UNIT_NS;
    return out->has_unit = true;
}

/* A time may go on in a smaller unit, as in 1m30.5s. */
static bool take_unit(struct str *text, struct figure_style style, struct cell_reading *out)
{
    struct figure part = out->figure;
    double before = 0;
    for (struct str letters; (letters = take_letters(text)).len;) {
        struct scale scale;
        if (!find_scale(letters, style.traits, &scale))
            return false;
        if (style.traits & SIXTIETHS && str_is(letters, "m")) {
            double whole = floor(part.value);
            part = (struct figure){whole + (part.value - whole) * 1000 / 60, 1.0 / 60};
        }
        out->figure = figure_times(part, (double)scale.factor);
        before = out->figure.value += before;
        out->unit = scale.unit;
        out->has_unit = true;
        if (scale.unit != UNIT_NS || scale.factor <= 1000000000 || !text->len ||
            !is_digit(text->ptr[0]))
            return true;
        if (!take_number(text, style.mark, &part))
            return false;
    }
    return !out->has_unit;
}

/* The rest of "4% 1.2 ms" or "4% (1.2 ms)". */
static bool take_after_percent(struct str text, struct figure_style style, struct cell_reading *out)
{
    out->share = out->figure;
    out->is_percent = false;
    if (str_ends(text, STR(")")) && str_skip(&text, STR("(")))
        text.len--;
    out->mark = out->mark ? out->mark : number_mark_of(text);
    return take_number(&text, style.mark, &out->figure) && take_unit(&text, style, out) &&
           !text.len;
}

bool figure_read(struct str text, struct figure_style style, struct cell_reading *out)
{
    *out = (struct cell_reading){.figure = NO_FIGURE, .share = NO_FIGURE};
    text = str_trim(text);
    if (!text.len || str_is(text, "-") || str_is(text, "--") || str_is(text, "\u2014") ||
        str_is_folded(text, "n/a") || str_is_folded(text, "nan"))
        return true;
    bool below = str_skip(&text, STR("<"));
    out->negative = str_skip(&text, STR("-"));
    out->mark = number_mark_of(text);
    if (!take_number(&text, style.mark, &out->figure))
        return false;
    out->negative &= out->figure.value > 0;
    if (below)
        out->figure = (struct figure){0, out->figure.value};
    out->is_percent = str_skip(&text, STR("%"));
    if (out->is_percent && text.len)
        return take_after_percent(str_trim(text), style, out);
    if (str_skip(&text, STR(":")) ? !take_clock(&text, style.mark, out)
                                  : !out->is_percent && !take_unit(&text, style, out))
        return false;
    if (str_skip(&text, STR("/"))) /* all calls, then the outermost */
        return take_number(&text, style.mark, &(struct figure){0}) && !text.len;
    bool bracketed = str_skip(&text, STR("("));
    if (!text.len)
        return !bracketed;
    return take_number(&text, style.mark, &out->share) && str_is(text, bracketed ? "%)" : "%");
}
