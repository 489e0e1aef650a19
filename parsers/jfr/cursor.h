/*
 * cursor.h - JFR's integers and strings.
 *
 * A read that passes the end sets `bad` and stays at the end, so a caller may test once after many.
 * Up to 16 bytes past `end` are loaded, which the input's padding allows.
 */
#pragma once

#include "src/base/word.h"

struct jfr_cursor {
    const uint8_t *at, *end;
    bool bad;
};

static inline size_t jfr_left(const struct jfr_cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

static inline void jfr_spoil(struct jfr_cursor *cursor)
{
    cursor->at = cursor->end;
    cursor->bad = true;
}

static inline void jfr_advance(struct jfr_cursor *cursor, uint64_t bytes)
{
    if (bytes > jfr_left(cursor))
        jfr_spoil(cursor);
    else
        cursor->at += bytes;
}

static inline uint8_t jfr_byte(struct jfr_cursor *cursor)
{
    uint8_t value = *cursor->at;
    jfr_advance(cursor, 1);
    return cursor->bad ? 0 : value;
}

/* LEB128, except that a ninth byte gives all its 8 bits and ends the number. */
static inline uint64_t jfr_varint(struct jfr_cursor *cursor)
{
    const uint8_t *at = cursor->at;
    uint64_t value = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; i++) {
        value |= (uint64_t)(at[i] & 0x7F) << 7 * i;
        if (at[i] < 0x80) {
            jfr_advance(cursor, i + 1);
            return value;
        }
    }
    jfr_advance(cursor, 9);
    return value | (uint64_t)at[8] << 56;
}

/* The number of things that follow. More of them than there are bytes is bad, and gives 0. */
static inline size_t jfr_count(struct jfr_cursor *cursor)
{
    uint64_t count = jfr_varint(cursor);
    if (count > jfr_left(cursor))
        jfr_spoil(cursor);
    return cursor->bad ? 0 : (size_t)count;
}

void jfr_skip_varints(struct jfr_cursor *cursor, uint64_t count);

/* The byte that opens a string. */
enum jfr_string_tag { JFR_NULL, JFR_EMPTY, JFR_POOLED, JFR_UTF8, JFR_UTF16, JFR_LATIN1 };

/* The JVM's own limit on a name. It bounds the work that a file can ask for by reusing a string. */
enum { JFR_LONGEST_STRING = 65535 };

void jfr_skip_string(struct jfr_cursor *cursor);
/*
 * Appends the string at the cursor as clean UTF-8; a pooled one adds nothing. False if it was
 * longer than JFR_LONGEST_STRING, and is cut there.
 */
bool jfr_append_string(struct strbuf *out, struct jfr_cursor cursor);
