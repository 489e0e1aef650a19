#include "parsers/jfr/cursor.h"

#include "src/base/text.h"

enum { REPLACEMENT = 0xFFFD };

/*
 * Stacks are most of a file, so this counts the bytes that end a number eight at a time. It stops
 * short of a number of nine bytes, whose last does not show that it is the end.
 */
static uint64_t skip_words(struct jfr_cursor *cursor, uint64_t count)
{
    const uint8_t *at = cursor->at;
    uint64_t before = UINT64_MAX; /* the ends in the word before, or as if there were one */
    for (; count >= 8 && cursor->end - at >= 8; at += 8) {
        uint64_t ends = ~word_at((const char *)at) & EACH_BYTE * 0x80;
        /* If the first end lies further in than the last did in its word, eight bytes had none. */
        if ((ends & -ends) - 1 >= before)
            break;
        count -= (ends >> 7) * EACH_BYTE >> 56;
        before = ends;
    }
    cursor->at = at - __builtin_clzll(before) / 8;
    return count;
}

void jfr_skip_varints(struct jfr_cursor *cursor, uint64_t count)
{
    struct jfr_cursor local = *cursor;
    for (; !local.bad && (count = skip_words(&local, count)); count--)
        jfr_varint(&local);
    *cursor = local;
}

void jfr_skip_string(struct jfr_cursor *cursor)
{
    switch (jfr_byte(cursor)) {
    case JFR_NULL:
    case JFR_EMPTY:
        break;
    case JFR_POOLED:
        jfr_varint(cursor);
        break;
    case JFR_UTF8:
    case JFR_LATIN1:
        jfr_advance(cursor, jfr_count(cursor));
        break;
    case JFR_UTF16:
        jfr_skip_varints(cursor, jfr_count(cursor));
        break;
    default:
        jfr_spoil(cursor);
    }
}

/* The JVM's modified UTF-8 spells each half of a surrogate pair in three bytes, and NUL in two. */
static uint32_t take_modified_utf8(struct jfr_cursor *cursor)
{
    const uint8_t *at = cursor->at;
    uint32_t code;
    size_t length = utf8_decode((struct str){(const char *)at, jfr_left(cursor)}, &code);
    if (!length && jfr_left(cursor) >= 3 && at[0] == 0xED && at[1] >> 6 == 2 && at[2] >> 6 == 2) {
        code = 0xD000u | (at[1] & 0x3Fu) << 6 | (at[2] & 0x3Fu);
        length = 3;
    } else if (!length) {
        code = REPLACEMENT;
        length = jfr_left(cursor) >= 2 && at[0] == 0xC0 && at[1] == 0x80 ? 2 : 1;
    }
    jfr_advance(cursor, length);
    return code;
}

static uint32_t take_unit(struct jfr_cursor *cursor, enum jfr_string_tag tag)
{
    if (tag == JFR_UTF8)
        return take_modified_utf8(cursor);
    return tag == JFR_UTF16 ? (uint16_t)jfr_varint(cursor) : jfr_byte(cursor);
}

static uint32_t take_character(struct jfr_cursor *cursor, enum jfr_string_tag tag)
{
    uint32_t code = take_unit(cursor, tag);
    if (code < 0xD800 || code > 0xDFFF)
        return code ? code : REPLACEMENT;
    struct jfr_cursor ahead = *cursor;
    uint32_t low = take_unit(&ahead, tag);
    if (code > 0xDBFF || ahead.bad || low < 0xDC00 || low > 0xDFFF)
        return REPLACEMENT;
    *cursor = ahead;
    return 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
}

bool jfr_append_string(struct strbuf *out, struct jfr_cursor cursor)
{
    enum jfr_string_tag tag = jfr_byte(&cursor);
    if (tag != JFR_UTF8 && tag != JFR_UTF16 && tag != JFR_LATIN1)
        return true;
    size_t count = jfr_count(&cursor), kept = MIN(count, JFR_LONGEST_STRING);
    struct jfr_cursor text = cursor;
    if (tag == JFR_UTF16)
        jfr_skip_varints(&cursor, kept);
    else
        jfr_advance(&cursor, kept);
    text.end = cursor.at;

    const char *plain = (const char *)text.at;
    while (text.at < text.end && *text.at && *text.at < 0x80)
        text.at++;
    strbuf_add(out, str_between(plain, (const char *)text.at));
    while (text.at < text.end)
        utf8_append(out, take_character(&text, tag));
    return kept == count;
}
