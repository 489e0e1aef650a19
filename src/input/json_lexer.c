#include "src/input/json_lexer.h"

#include <ctype.h>

#include "src/base/sixteen.h"
#include "src/base/text.h"

enum { QUEUE = 512 }; /* tokens, which stay in the processor's cache */

/* The places in the grammar. Those from AFTER_KEY on want a separator. */
enum place {
    DOCUMENT,
    AFTER_DOCUMENT,
    FIRST_ITEM,
    ITEM,
    FIRST_KEY,
    KEY,
    MEMBER,
    AFTER_KEY,
    AFTER_ITEM,
    AFTER_MEMBER,
};

enum { A_KEY = 1 << JSON_STRING, A_VALUE = ~(1 << JSON_END | 1 << JSON_CLOSE) };

#define NOT_A_VALUE "unallowed token at this point in JSON text"
#define NOT_A_KEY "invalid object key (must be a string)"

static const struct rule {
    int kinds; /* that may come here, as bits */
    char separator, closer;
    uint8_t next; /* the place after one of those kinds, or after the separator */
    const char *complaint;
} grammar[] = {
    [DOCUMENT] = {A_VALUE, 0, 0, AFTER_DOCUMENT, NOT_A_VALUE},
    [AFTER_DOCUMENT] = {0, 0, 0, AFTER_DOCUMENT, NOT_A_VALUE},
    [FIRST_ITEM] = {A_VALUE, 0, ']', AFTER_ITEM, NOT_A_VALUE},
    [ITEM] = {A_VALUE, 0, ']', AFTER_ITEM, NOT_A_VALUE},
    [FIRST_KEY] = {A_KEY, 0, '}', AFTER_KEY, NOT_A_KEY},
    [KEY] = {A_KEY, 0, '}', AFTER_KEY, NOT_A_KEY},
    [MEMBER] = {A_VALUE, 0, 0, AFTER_MEMBER, NOT_A_VALUE},
    [AFTER_KEY] = {0, ':', 0, MEMBER, "object key and value must be separated by a colon (':')"},
    [AFTER_ITEM] = {0, ',', ']', ITEM, "after array element, I expect ',' or ']'"},
    [AFTER_MEMBER] = {0, ',', '}', KEY, "after key and value, inside map, I expect ',' or '}'"},
};

/* One token, or the attempt at one. */
struct scan {
    enum json_kind kind; /* JSON_END for a separator */
    const char *end;     /* behind the token, or at the byte that does not fit it */
    const char *damage;  /* what is wrong with that byte, if it is not the end of the text */
    bool special;        /* a string with a backslash or a control byte */
};

static inline struct scan damaged(const char *at, const char *damage)
{
    return (struct scan){.end = at, .damage = damage};
}

static inline const char *skip_space(const char *p)
{
    while ((unsigned char)*p <= ' ' && (*p == ' ' || (*p >= '\t' && *p <= '\r')))
        p++;
    return p;
}

/* Finds a quote, a backslash or a control byte. */
static inline const char *skip_plain(const char *p)
{
    for (;; p += sizeof(sixteen_bytes)) {
        sixteen_bytes bytes = sixteen_at(p);
        uint64_t found = BITS_WHERE((bytes == '"') | (bytes == '\\') | (bytes < ' '));
        if (found)
            return p + __builtin_ctzll(found);
    }
}

static inline const char *skip_digits(const char *p)
{
    while (is_digit(*p))
        p++;
    return p;
}

static inline struct scan scan_string(const char *p, const char *end)
{
    bool special = false;
    for (p = skip_plain(p + 1); *p != '"'; p = skip_plain(p)) {
        special = true;
        p += *p == '\\' && (p[1] == '"' || p[1] == '\\') ? 2 : 1;
        if (p >= end)
            return damaged(end, "a string has no end");
    }
    return (struct scan){.kind = JSON_STRING, .end = p + 1, .special = special};
}

#define NO_DIGIT "malformed number, a digit is required after the "

static inline struct scan scan_number(const char *p, const char *end)
{
    if (*p == '-' && !is_digit(*++p))
        return damaged(p, NO_DIGIT "minus sign");
    p = *p == '0' ? p + 1 : skip_digits(p + 1);
    if (*p == '.') {
        if (!is_digit(*++p))
            return damaged(p, NO_DIGIT "decimal point");
        p = skip_digits(p + 1);
    }
    if (*p == 'e' || *p == 'E') {
        p += p[1] == '+' || p[1] == '-' ? 2 : 1;
        if (!is_digit(*p))
            return damaged(p, NO_DIGIT "exponent");
        p = skip_digits(p + 1);
    }
    return (struct scan){JSON_NUMBER, p, p == end ? "a number has no end" : NULL, false};
}

static inline struct scan scan_word(const char *p, const char *word, enum json_kind kind)
{
    for (; *word; p++, word++)
        if (*p != *word)
            return damaged(p, "invalid string in json text");
    return (struct scan){.kind = kind, .end = p};
}

static inline struct scan scan_token(const char *p, const char *end)
{
    if (*p == '"')
        return scan_string(p, end);
    if (is_digit(*p) || *p == '-')
        return scan_number(p, end);
    if (*p == '{' || *p == '[')
        return (struct scan){.kind = *p == '{' ? JSON_OBJECT : JSON_ARRAY, .end = p + 1};
    if (*p == '}' || *p == ']')
        return (struct scan){.kind = JSON_CLOSE, .end = p + 1};
    if (*p == 'n')
        return scan_word(p, "null", JSON_NULL);
    if (*p == 't' || *p == 'f')
        return scan_word(p, *p == 't' ? "true" : "false", JSON_BOOLEAN);
    if (*p == ',' || *p == ':')
        return (struct scan){.kind = JSON_END, .end = p + 1};
    return damaged(p, *p == '/' ? "probable comment found in input text, comments "
                                  "are not enabled"
                                : "invalid char in json text");
}

/* The lexer runs ahead of the parser, whose place it must leave as it is. */
static void tolerate(struct json *json, size_t at, const char *what)
{
    struct diag *diag = json->in->diag;
    uint64_t reading = diag->offset;
    diag->offset = json->chunk_offset + at;
    diag_count(diag, what);
    diag->offset = reading;
}

/* Removes \uXXXX from the front of s, if it is there. */
static bool take_code_unit(struct str *s, uint32_t *code)
{
    if (s->len < 6 || !str_starts(*s, STR("\\u")))
        return false;
    *code = 0;
    for (size_t i = 2; i < 6; i++) {
        unsigned char c = (unsigned char)s->ptr[i];
        if (!isxdigit(c))
            return false;
        *code = *code << 4 | (uint32_t)(c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10);
    }
    *s = str_after(*s, 6);
    return true;
}

/* Removes an escape from the front of s. False if the backslash there starts none. */
static bool take_escape(struct str *s, uint32_t *code)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = memchr(letters, s->ptr[1], sizeof letters - 1);
    if (letter) {
        *code = (uint32_t)meanings[letter - letters];
        *s = str_after(*s, 2);
        return true;
    }
    if (!take_code_unit(s, code))
        return false;
    if ((*code & 0xFC00) == 0xD800) {
        struct str rest = *s;
        uint32_t low;
        bool paired = take_code_unit(&rest, &low) && (low & 0xFC00) == 0xDC00;
        *code = paired ? 0x10000 + ((*code & 0x3FF) << 10 | (low & 0x3FF)) : '?';
        *s = paired ? rest : *s;
    }
    return true;
}

/*
 * Decodes a string. One backslash that starts no escape shows that the writer escaped nothing, so
 * such a string stays as it is written: the \n and \t of C:\new\torch\x are not control bytes.
 */
static __attribute__((noinline)) void decode(struct json *json, struct json_token *token)
{
    struct str text = token->text, rest = text;
    for (size_t i = 0; i < text.len; i++) {
        if ((unsigned char)text.ptr[i] < ' ') {
            tolerate(json, token->at + i, "kept JSON strings that hold a raw control byte");
            break;
        }
    }
    json->decoded.count = 0;
    for (const char *backslash; (backslash = memchr(rest.ptr, '\\', rest.len));) {
        strbuf_add(&json->decoded, str_between(rest.ptr, backslash));
        rest = str_between(backslash, text.ptr + text.len);
        uint32_t code;
        if (!take_escape(&rest, &code)) {
            tolerate(json, token->at + (size_t)(backslash - text.ptr),
                     "kept JSON strings with a bare backslash as they are written");
            return;
        }
        utf8_append(&json->decoded, code);
    }
    strbuf_add(&json->decoded, rest);
    token->text.ptr = arena_copy(&json->copies, json->decoded.at, json->decoded.count);
    token->text.len = json->decoded.count;
    token->at += (uint32_t)text.len;
}

/* `at` is the offset of `start`. A string or number is placed at its text, a word at its end. */
static inline struct json_token token_of(struct scan scan, const char *start, uint32_t at)
{
    struct str text = str_between(start, scan.end);
    if (scan.kind == JSON_STRING)
        return (struct json_token){{start + 1, text.len - 2}, at + 1, scan.kind};
    if (scan.kind == JSON_NUMBER)
        return (struct json_token){text, at, scan.kind};
    return (struct json_token){scan.kind == JSON_BOOLEAN ? text : STR(""),
                               at + (uint32_t)text.len - 1, scan.kind};
}

/* Records why the token at `start` cannot come at `place`. Returns where reading stops. */
static const char *refuse(struct json *json, enum place place, const char *start, struct scan scan)
{
    json->state = JSON_DAMAGED;
    json->damage = scan.damage ? scan.damage : grammar[place].complaint;
    if (scan.damage) /* at a stray byte, but just before a comment or a fault within a token */
        return scan.end + (scan.end == start && *start != '/');
    if (place == AFTER_MEMBER) /* where the comma is missing */
        return scan.kind == JSON_STRING ? start + 2 : start;
    return scan.end;
}

static inline enum place enter(struct json *json, enum place place, enum json_kind kind)
{
    VEC_RESERVE(json->outer, json->depth + 1);
    json->outer.at[json->depth++] = grammar[place].next;
    return kind == JSON_OBJECT ? FIRST_KEY : FIRST_ITEM;
}

static inline enum place leave(struct json *json, enum place place, uint32_t at)
{
    if (place == ITEM || place == KEY)
        tolerate(json, at, "ignored commas before a closing bracket in the JSON");
    return json->outer.at[--json->depth];
}

size_t json_lex(struct json *json, struct str text)
{
    VEC_RESERVE(json->tokens, QUEUE);
    struct json_token *token = json->tokens.at, *full = token + QUEUE;
    const char *p = text.ptr, *end = text.ptr + text.len;
    enum place place = json->place;
    while (token < full) {
        p = skip_space(p);
        if (place >= AFTER_KEY && *p == grammar[place].separator) {
            place = grammar[place].next;
            p = skip_space(p + 1);
        }
        struct scan scan = scan_token(p, end);
        bool fits = scan.kind == JSON_CLOSE ? *p == grammar[place].closer
                                            : grammar[place].kinds & 1 << scan.kind;
        if (scan.damage || !fits) {
            if (!scan.damage || scan.end < end)
                p = refuse(json, place, p, scan);
            break;
        }
        *token = token_of(scan, p, (uint32_t)(p - text.ptr));
        p = scan.end;
        if (scan.special)
            decode(json, token);
        if (scan.kind >= JSON_STRING) {
            place = grammar[place].next;
        } else if (scan.kind == JSON_CLOSE) {
            place = leave(json, place, token->at);
            if (!json->depth) {
                json->state = JSON_COMPLETE;
                token++;
                break;
            }
        } else if (json->depth < MAX_JSON_DEPTH) {
            place = enter(json, place, scan.kind);
        } else {
            json->state = JSON_TOO_DEEP;
            break;
        }
        token++;
    }
    json->place = (uint8_t)place;
    json->tokens.count = (size_t)(token - json->tokens.at);
    return (size_t)(p - text.ptr);
}
