#include "src/base/str.h"

#include <strings.h>

#include "src/base/sixteen.h"
#include "src/base/word.h"

bool str_is_folded(struct str s, const char *text)
{
    return s.len == strlen(text) && (!s.len || strncasecmp(s.ptr, text, s.len) == 0);
}

const char *str_find(struct str s, struct str needle)
{
    return s.len ? memmem(s.ptr, s.len, needle.ptr, needle.len) : NULL;
}

struct str str_cut(struct str *s, char separator)
{
    if (!s->len)
        return *s;
    const char *end = memchr(s->ptr, separator, s->len);
    struct str first = end ? str_between(s->ptr, end) : *s;
    *s = str_after(*s, first.len + (end != NULL));
    return first;
}

bool str_next_line(struct str *s, struct str *line)
{
    if (!s->len)
        return false;
    size_t length = 0;
    for (; length + sizeof(sixteen_bytes) <= s->len; length += sizeof(sixteen_bytes)) {
        sixteen_bytes bytes = sixteen_at(s->ptr + length);
        if (BITS_WHERE((bytes == '\n') | (bytes == '\r')))
            break;
    }
    while (length < s->len && s->ptr[length] != '\n' && s->ptr[length] != '\r')
        length++;
    *line = (struct str){s->ptr, length};
    *s = str_after(*s, length);
    str_skip(s, STR("\r"));
    str_skip(s, STR("\n"));
    return true;
}

static bool skip_sign(struct str *s)
{
    bool negative = s->len && s->ptr[0] == '-';
    if (negative || (s->len && s->ptr[0] == '+'))
        *s = str_after(*s, 1);
    return negative;
}

static bool append_digit(int64_t *value, int digit)
{
    return !__builtin_mul_overflow(*value, 10, value) &&
           !__builtin_add_overflow(*value, digit, value);
}

bool str_to_i64(struct str s, int64_t *value)
{
    bool negative = skip_sign(&s);
    int64_t sum = 0;
    for (size_t i = 0; i < s.len; i++)
        if (!is_digit(s.ptr[i]) || !append_digit(&sum, s.ptr[i] - '0'))
            return false;
    *value = negative ? -sum : sum;
    return s.len > 0;
}

static inline size_t take_digits(struct str s, size_t at, int64_t *digits)
{
    for (; at < s.len && is_digit(s.ptr[at]); at++)
        *digits = *digits * 10 + (s.ptr[at] - '0');
    return at;
}

/* The usual timestamp: short, with no sign or exponent, and with nothing to round. */
static inline bool scale_plain(struct str s, int power, int64_t *value)
{
    static const int64_t tens[] = {1,      10,      100,      1000,      10000,
                                   100000, 1000000, 10000000, 100000000, 1000000000};
    if (s.len > 18)
        return false;
    int64_t digits = 0;
    size_t point = take_digits(s, 0, &digits);
    size_t fraction = point + (point < s.len && s.ptr[point] == '.');
    size_t zeros = (size_t)power - (s.len - fraction);
    uint32_t eight = s.len - fraction >= 8 ? word_number(word_at(s.ptr + fraction), 8) : UINT32_MAX;
    if (eight != UINT32_MAX) {
        digits = digits * 100000000 + eight;
        fraction += 8;
    }
    return point && take_digits(s, fraction, &digits) == s.len && zeros < COUNT_OF(tens) &&
           !__builtin_mul_overflow(digits, tens[zeros], value);
}

bool str_to_scaled(struct str s, int power, int64_t *value)
{
    enum { LARGEST_EXPONENT = 9999 };
    if (scale_plain(s, power, value))
        return true;
    bool negative = skip_sign(&s);
    size_t point = 0;
    while (point < s.len && is_digit(s.ptr[point]))
        point++;
    size_t end = point;
    if (end < s.len && s.ptr[end] == '.')
        for (end++; end < s.len && is_digit(s.ptr[end]);)
            end++;
    if (!point && end < 2)
        return false;

    int64_t exponent = 0;
    if (end < s.len &&
        ((s.ptr[end] | 0x20) != 'e' || !str_to_i64(str_after(s, end + 1), &exponent) ||
         llabs(exponent) > LARGEST_EXPONENT))
        return false;

    int64_t wanted = (int64_t)point + exponent + power; /* digits left of the new point */
    int64_t sum = 0;
    size_t i = 0;
    for (int64_t taken = 0; taken < wanted; taken++) {
        i += i == point;
        if (!append_digit(&sum, i < end ? s.ptr[i++] - '0' : 0))
            return false;
    }
    i += i == point;
    if (wanted >= 0 && i < end && s.ptr[i] >= '5' && __builtin_add_overflow(sum, 1, &sum))
        return false;
    *value = negative ? -sum : sum;
    return true;
}

struct str str_basename(struct str path)
{
    size_t start = path.len;
    while (start && path.ptr[start - 1] != '/' && path.ptr[start - 1] != '\\')
        start--;
    return str_after(path, start);
}

char *str_dup(struct str s)
{
    struct strbuf copy = {0};
    strbuf_add(&copy, s);
    return copy.at;
}

void strbuf_puts(struct strbuf *buffer, const char *text)
{
    strbuf_add(buffer, str_of(text));
}

void strbuf_putc(struct strbuf *buffer, char c)
{
    strbuf_add(buffer, (struct str){&c, 1});
}

void strbuf_repeat(struct strbuf *buffer, const char *text, size_t times)
{
    for (struct str s = str_of(text); times; times--)
        strbuf_add(buffer, s);
}

void strbuf_printf(struct strbuf *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    strbuf_puts(buffer, text);
    free(text);
}

void strbuf_truncate(struct strbuf *buffer, size_t length)
{
    if (length < buffer->count) {
        buffer->count = length;
        buffer->at[length] = '\0';
    }
}

char *strbuf_take(struct strbuf *buffer)
{
    char *text = buffer->at ? buffer->at : xstrdup("");
    *buffer = (struct strbuf){0};
    return text;
}
