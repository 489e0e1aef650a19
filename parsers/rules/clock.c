#include "parsers/rules/clock.h"

#include <time.h>

#define SECOND INT64_C(1000000000)

/* Consumes from one to `most` digits. */
static bool take_digits(struct str *text, size_t most, int *value)
{
    size_t length = 0;
    for (*value = 0; length < MIN(most, text->len) && is_digit(text->ptr[length]); length++)
        *value = *value * 10 + (text->ptr[length] - '0');
    *text = str_after(*text, length);
    return length;
}

static bool skip_one_of(struct str *text, const char *signs)
{
    if (!text->len || !text->ptr[0] || !strchr(signs, text->ptr[0]))
        return false;
    *text = str_after(*text, 1);
    return true;
}

static int64_t take_fraction(struct str *text)
{
    int64_t fraction = 0, worth = SECOND;
    if (skip_one_of(text, ".,"))
        for (int digit; take_digits(text, 1, &digit);)
            fraction += digit * (worth /= 10);
    return fraction;
}

/* Two or three numbers with colons between them. Two are worth `short_form` seconds and more. */
static bool take_time(struct str *text, int64_t short_form, int64_t *time)
{
    int first, second, third;
    if (!take_digits(text, 5, &first) || !skip_one_of(text, ":") ||
        !take_digits(text, 2, &second) || second > 59)
        return false;
    int64_t seconds = first * 60 + second;
    if (!skip_one_of(text, ":")) {
        *time = seconds * short_form * SECOND + (short_form == 1 ? take_fraction(text) : 0);
        return true;
    }
    if (!take_digits(text, 2, &third) || third > 60)
        return false;
    *time = (seconds * 60 + third) * SECOND + take_fraction(text);
    return true;
}

bool clock_read(struct str text, int64_t *time)
{
    return take_time(&text, 1, time) && !text.len;
}

bool clock_has_date(struct str text)
{
    int year;
    return take_digits(&text, 4, &year) && year > 999 && skip_one_of(&text, "-/");
}

static bool read_zone(struct str text, int *seconds)
{
    int hours, minutes = 0;
    *seconds = 0;
    text = str_trim(text);
    if (!text.len || str_is_folded(text, "Z") || str_is(text, "UTC") || str_is(text, "GMT"))
        return true;
    int sign = text.ptr[0] == '-' ? -1 : 1;
    if (!skip_one_of(&text, "+-") || !take_digits(&text, 2, &hours))
        return false;
    skip_one_of(&text, ":");
    take_digits(&text, 2, &minutes);
    *seconds = sign * (hours * 60 + minutes) * 60;
    return !text.len;
}

bool clock_read_date(struct str text, int64_t *time)
{
    int year, month, day, zone;
    int64_t of_day;
    if (!take_digits(&text, 4, &year) || !skip_one_of(&text, "-/") ||
        !take_digits(&text, 2, &month) || !skip_one_of(&text, "-/") ||
        !take_digits(&text, 2, &day) || !skip_one_of(&text, "Tt _\t"))
        return false;
    text = str_trim(text);
    if (!take_time(&text, 60, &of_day) || of_day > CLOCK_DAY + SECOND || !read_zone(text, &zone))
        return false;
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    int64_t seconds = timegm(&date) - zone;
    return date.tm_mon == month - 1 && date.tm_mday == day &&
           !__builtin_mul_overflow(seconds, SECOND, time) &&
           !__builtin_add_overflow(*time, of_day, time);
}
