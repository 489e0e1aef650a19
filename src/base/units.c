#include "src/base/units.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "src/base/text.h"

#define SECOND INT64_C(1000000000)

const char *unit_name(enum unit unit)
{
    return unit == UNIT_NS      ? "ns"
           : unit == UNIT_BYTES ? "bytes"
           : unit == UNIT_SHARE ? "ppm"
                                : "count";
}

struct spellings {
    const char *words;
    struct scale scale;
};

static bool look_up(const struct spellings *known, size_t count, struct str spelling,
                    struct scale *scale)
{
    for (size_t i = 0; i < count; i++) {
        for (struct str words = str_of(known[i].words); words.len;) {
            struct str word = str_cut(&words, ' ');
            if (word.len == spelling.len && strncasecmp(word.ptr, spelling.ptr, word.len) == 0) {
                *scale = known[i].scale;
                return true;
            }
        }
    }
    return false;
}

bool scale_find(struct str spelling, struct scale *scale)
{
    static const struct spellings known[] = {
        {"ms msec millisecond milliseconds", {UNIT_NS, 1000000}},
        {"µs μs us usec µsec microsecond microseconds", {UNIT_NS, 1000}},
        {"s sec secs second seconds", {UNIT_NS, SECOND}},
        {"ns nsec nanosecond nanoseconds", {UNIT_NS, 1}},
        {"m min minute minutes", {UNIT_NS, 60 * SECOND}},
        {"h hour hours", {UNIT_NS, 3600 * SECOND}},
        {"b byte bytes", {UNIT_BYTES, 1}},
        {"kb kilobytes", {UNIT_BYTES, 1000}},
        {"mb megabytes", {UNIT_BYTES, 1000000}},
        {"gb gigabytes", {UNIT_BYTES, 1000000000}},
        {"tb", {UNIT_BYTES, 1000000000000}},
        {"kib", {UNIT_BYTES, INT64_C(1) << 10}},
        {"mib", {UNIT_BYTES, INT64_C(1) << 20}},
        {"gib", {UNIT_BYTES, INT64_C(1) << 30}},
        {"tib", {UNIT_BYTES, INT64_C(1) << 40}},
        {"count sample samples", {UNIT_COUNT, 1}},
        {"ppm", {UNIT_SHARE, 1}},
    };
    return look_up(known, COUNT_OF(known), spelling, scale);
}

/* After internal/measurement in google/pprof, which takes any of these with an s at its end. */
bool scale_find_pprof(struct str spelling, struct scale *scale)
{
    static const struct spellings own[] = {
        {"kb kbyte kilobyte", {UNIT_BYTES, INT64_C(1) << 10}},
        {"mb mbyte megabyte", {UNIT_BYTES, INT64_C(1) << 20}},
        {"gb gbyte gigabyte", {UNIT_BYTES, INT64_C(1) << 30}},
        {"tb tbyte terabyte", {UNIT_BYTES, INT64_C(1) << 40}},
        {"pb pbyte petabyte", {UNIT_BYTES, INT64_C(1) << 50}},
        {"hr", {UNIT_NS, 3600 * SECOND}},
    };
    struct str singular = spelling;
    singular.len -= spelling.len > 2 && (spelling.ptr[spelling.len - 1] | 0x20) == 's';
    return look_up(own, COUNT_OF(own), singular, scale) || scale_find(spelling, scale) ||
           scale_find(singular, scale);
}

bool scale_number(struct str number, int64_t factor, int64_t *value)
{
    enum { EXTRA_DIGITS = 9 };
    int power = 0;
    for (; factor >= 10 && factor % 10 == 0; factor /= 10)
        power++;
    if (factor == 1)
        return str_to_scaled(number, power, value);
    int64_t fine;
    if (str_to_scaled(number, power + EXTRA_DIGITS, &fine)) {
        __int128 product = (__int128)fine * factor + (fine < 0 ? -SECOND : SECOND) / 2;
        return !__builtin_add_overflow(product / SECOND, 0, value);
    }
    return str_to_scaled(number, power, value) && !__builtin_mul_overflow(*value, factor, value);
}

static bool three_digits_follow(struct str s, size_t i)
{
    size_t end = i + 1;
    while (end < s.len && is_digit(s.ptr[end]))
        end++;
    return end == i + 4;
}

bool quantity_parse(struct str text, enum unit *unit, int64_t *value)
{
    char digits[64];
    size_t count = 0, i = 0;
    text = str_trim(text);
    for (; i < text.len && count < sizeof digits; i++) {
        char c = text.ptr[i];
        bool exponent = (c | 0x20) == 'e' && i + 1 < text.len && is_digit(text.ptr[i + 1]);
        if (is_digit(c) || c == '.' || exponent)
            digits[count++] = c;
        else if ((c != ',' && c != '_') || !count || digits[0] == '0' ||
                 !three_digits_follow(text, i))
            break;
    }
    struct scale scale = {UNIT_COUNT, 1};
    struct str spelling = str_trim(str_after(text, i));
    if (spelling.len && !scale_find(spelling, &scale))
        return false;
    *unit = scale.unit;
    return scale_number((struct str){digits, count}, scale.factor, value);
}

struct short_text format_count(int64_t count)
{
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    struct short_text out = {{0}};
    for (int i = 0, used = 0; i < length; i++) {
        if (i > (count < 0) && (length - i) % 3 == 0)
            out.text[used++] = ',';
        out.text[used++] = digits[i];
    }
    return out;
}

/* Three significant digits. Zeros at the end are dropped only where nothing was rounded away. */
static struct short_text format_digits(double value, const char *suffix)
{
    struct short_text out;
    double size = fabs(value);
    if (size >= 99.95 && size < 0x1p63) {
        snprintf(out.text, sizeof out.text, "%.28s%s", format_count(llround(value)).text, suffix);
        return out;
    }
    int decimals = size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3;
    while (decimals && fabs(remainder(size * pow(10, decimals - 1), 1)) < 1e-12)
        decimals--;
    if (size >= 0x1p63 || (size > 0 && size < 0.1))
        snprintf(out.text, sizeof out.text, "%.3g%s", value, suffix);
    else
        snprintf(out.text, sizeof out.text, "%.*f%s", decimals, value, suffix);
    return out;
}

struct short_text format_mean(double value, enum unit unit)
{
    const char *const times[] = {" ns", text_glyph(" µs", " us"), " ms", " s"};
    static const char *const sizes[] = {" B", " kB", " MB", " GB", " TB"};
    if (unit == UNIT_COUNT || value == 0)
        return format_digits(value, "");
    if (unit == UNIT_SHARE)
        return format_digits(100 * value / SHARE_WHOLE, "%");
    size_t step = 0, last = (unit == UNIT_NS ? COUNT_OF(times) : COUNT_OF(sizes)) - 1;
    double divisor = 1;
    for (; step < last && fabs(value) / divisor >= 999.5; step++)
        divisor *= 1000;
    return format_digits(value / divisor, unit == UNIT_NS ? times[step] : sizes[step]);
}

struct short_text format_value(int64_t value, enum unit unit)
{
    return unit == UNIT_COUNT ? format_count(value) : format_mean((double)value, unit);
}

struct short_text format_change(int64_t change, enum unit unit)
{
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%s%.38s", change > 0 ? "+" : "",
             format_value(change, unit).text);
    return out;
}

struct short_text format_percent(double fraction)
{
    struct short_text out;
    snprintf(out.text, sizeof out.text, "%.1f%%", 100 * fraction);
    return out;
}

struct short_text format_exact_time(int64_t time)
{
    static const char *const names[] = {"ns", "us", "ms", "s"};
    uint64_t size = time < 0 ? -(uint64_t)time : (uint64_t)time, unit = 1;
    int steps = 0;
    for (; steps < 3 && (size >= 1000 * unit || !size); steps++)
        unit *= 1000;
    struct short_text out;
    int end = snprintf(out.text, sizeof out.text, "%s%" PRIu64 ".%0*" PRIu64, time < 0 ? "-" : "",
                       size / unit, 3 * steps, size % unit);
    while (out.text[end - 1] == '0')
        end--;
    end -= out.text[end - 1] == '.';
    snprintf(out.text + end, sizeof out.text - (size_t)end, "%s", names[steps]);
    return out;
}
