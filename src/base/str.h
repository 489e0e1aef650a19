/* str.h - slices of bytes that someone else owns, and a buffer that builds text. */
#pragma once

#include <assert.h>
#include <string.h>

#include "src/base/mem.h"

struct str {
    const char *ptr;
    size_t len;
};

#define STR(literal) ((struct str){"" literal, sizeof(literal) - 1})
/* For "%.*s" in messages: no more of the slice than a reader needs to find it. */
#define STR_SHOWN(s) (int)MIN((s).len, 60), (s).len ? (s).ptr : ""

static inline struct str str_of(const char *text)
{
    return (struct str){text, strlen(text)};
}

static inline struct str str_between(const char *start, const char *end)
{
    return (struct str){start, (size_t)(end - start)};
}

/* What follows the first n bytes; n is at most s.len. */
static inline struct str str_after(struct str s, size_t n)
{
    assert(n <= s.len);
    return (struct str){s.ptr + n, s.len - n};
}

static inline bool str_equal(struct str a, struct str b)
{
    return a.len == b.len && (!a.len || memcmp(a.ptr, b.ptr, a.len) == 0);
}

static inline bool str_is(struct str s, const char *text)
{
    return str_equal(s, str_of(text));
}

static inline bool str_starts(struct str s, struct str prefix)
{
    return s.len >= prefix.len && str_equal((struct str){s.ptr, prefix.len}, prefix);
}

static inline bool str_ends(struct str s, struct str suffix)
{
    return s.len >= suffix.len && str_equal(str_after(s, s.len - suffix.len), suffix);
}

/* Removes `prefix` from the front of s, if it is there. */
static inline bool str_skip(struct str *s, struct str prefix)
{
    if (!str_starts(*s, prefix))
        return false;
    *s = str_after(*s, prefix.len);
    return true;
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Without spaces, tabs and line ends at either end. */
static inline struct str str_trim(struct str s)
{
    while (s.len && (is_blank(s.ptr[0]) || s.ptr[0] == '\r' || s.ptr[0] == '\n'))
        s = str_after(s, 1);
    while (s.len &&
           (is_blank(s.ptr[s.len - 1]) || s.ptr[s.len - 1] == '\r' || s.ptr[s.len - 1] == '\n'))
        s.len--;
    return s;
}

/* Equality that ignores ASCII letter case. */
bool str_is_folded(struct str s, const char *text);
/* The first place where `needle` occurs, or NULL. */
const char *str_find(struct str s, struct str needle);

/* Removes and returns what precedes the first `separator`, or all of s. The separator goes too. */
struct str str_cut(struct str *s, char separator);
/* Removes the first line from s, however it ends. False when s is empty. */
bool str_next_line(struct str *s, struct str *line);
/* What follows the last slash or backslash of a path. */
struct str str_basename(struct str path);
/* An optional sign and decimal digits, nothing else. False if it does not fit. */
bool str_to_i64(struct str s, int64_t *value);
/*
 * A number as programs write it (-12.5, 1e-3) times 10^power, rounded to the nearest integer.
 * The arithmetic is decimal, so 4203669603187.439 keeps every digit. False if it does not fit.
 */
bool str_to_scaled(struct str s, int power, int64_t *value);
char *str_dup(struct str s);

/* All zeros is an empty one; free(buffer.at) releases it. */
struct strbuf {
    char *at; /* NUL-terminated once anything was added */
    size_t count, capacity;
};

static inline void strbuf_add(struct strbuf *buffer, struct str s)
{
    VEC_RESERVE(*buffer, buffer->count + s.len + 1);
    char *end = buffer->at + buffer->count;
    buffer->count += s.len;
    end[s.len] = '\0';
    if (s.len)
        memcpy(end, s.ptr, s.len);
}

void strbuf_puts(struct strbuf *buffer, const char *text);
void strbuf_putc(struct strbuf *buffer, char c);
void strbuf_repeat(struct strbuf *buffer, const char *text, size_t times);
void strbuf_printf(struct strbuf *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
/* Shortens the text to `length` bytes. */
void strbuf_truncate(struct strbuf *buffer, size_t length);
/* Empties the buffer and hands its text to the caller, who frees it. */
char *strbuf_take(struct strbuf *buffer);

static inline const char *strbuf_text(const struct strbuf *buffer)
{
    return buffer->count ? buffer->at : "";
}

static inline struct str strbuf_str(const struct strbuf *buffer)
{
    return (struct str){strbuf_text(buffer), buffer->count};
}
