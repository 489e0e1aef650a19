/*
 * json.h - the one JSON reader. It streams, and parsers pull values from it in the file's order:
 *
 *     if (json_object(json))
 *         for (struct str key; json_key(json, &key);)
 *             if (str_is(key, "weights") && json_array(json))
 *                 while (json_item(json))
 *                     ... one call that consumes a value ...
 *
 * A slice lasts until the next call. Strings are not checked to be UTF-8; the builder does that.
 * A comma before a closing bracket, and a control byte or bare backslash in a string, are warnings.
 * A value of the wrong kind is an error at its offset, except that null stands for any absent
 * value. After an error, or where the file is cut short, everything is absent and every loop ends.
 */
#pragma once

#include "src/base/bounds.h"
#include "src/input/input.h"

/* Room for a call tree that is written as nested objects, at two levels a frame. */
#define MAX_JSON_DEPTH 1000000

enum json_kind {
    JSON_END,   /* of the document, or of what can be read of it */
    JSON_CLOSE, /* of an object or array */
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_STRING, /* also a key */
    JSON_NUMBER,
    JSON_BOOLEAN,
    JSON_NULL,
};

struct json_token {
    struct str text;
    uint32_t at; /* in the chunk */
    enum json_kind kind;
};

struct json {
    struct input *in;
    bool cut;     /* the input ended before the value that was last asked for */
    size_t depth; /* objects and arrays that are open at the end of the chunk */

    VEC(struct json_token) tokens; /* of one chunk of the input */
    size_t next;
    uint64_t chunk_offset;
    struct arena copies; /* text that is not in the chunk as it stands */
    struct strbuf decoded;
    uint8_t place;      /* in the lexer's grammar */
    VEC(uint8_t) outer; /* for each of `depth`, the place that follows its end */
    const char *damage;
    enum { JSON_READING, JSON_COMPLETE, JSON_TOO_DEEP, JSON_DAMAGED } state;
};

/* Starts on a document, which is an object or an array. `json` may not move until it is closed. */
void json_open(struct json *json, struct input *in);
/* Warns if the document was cut short, or if more follows it. Leaves `cut` as it is. */
void json_close(struct json *json);
/* Fails because there is no `what`, and blames the cut if there was one. For after json_close. */
void json_lacks(const struct json *json, const char *what);

/* For json_peek. */
void json_refill(struct json *json);
/* Each fails over a token that was consumed, unless it stands for an absent value. */
void json_not_a_number(struct json *json, const struct json_token *token);
void json_unexpected(struct json *json, const struct json_token *token, const char *expected);

/* What comes next, which is not consumed. */
static inline enum json_kind json_peek(struct json *json)
{
    if (json->next == json->tokens.count || !input_ok(json->in))
        json_refill(json);
    return json->tokens.at[json->next].kind;
}

/* Consumes one token, and makes it the place of any error. */
static inline const struct json_token *json_next(struct json *json)
{
    json_peek(json);
    const struct json_token *token = &json->tokens.at[json->next++];
    json->in->diag->offset = json->chunk_offset + token->at;
    return token;
}

/* Consumes a value of any kind and size, and keeps none of it. */
void json_skip(struct json *json);

/* Each consumes the start of a value. False if it is absent. */
bool json_object(struct json *json);
bool json_array(struct json *json);
/* For free-form data: enters a value of this kind, and skips any other. */
bool json_enter_if(struct json *json, enum json_kind kind);

/* The object's next key, whose value must then be consumed. False at its end. */
static inline bool json_key(struct json *json, struct str *key)
{
    const struct json_token *token = json_next(json);
    *key = token->text;
    return token->kind == JSON_STRING;
}

/* Whether the array has another value, which must then be consumed. */
static inline bool json_item(struct json *json)
{
    if (json_peek(json) > JSON_CLOSE)
        return true;
    json_next(json);
    return false;
}

/* A string, or a number or boolean as it is written. Empty if it is absent. */
static inline struct str json_text(struct json *json)
{
    const struct json_token *token = json_next(json);
    if (token->kind == JSON_OBJECT || token->kind == JSON_ARRAY)
        json_unexpected(json, token, "a string or a number");
    return token->text;
}

/* For free-form data: the same, but an object or array is skipped and counts as absent. */
struct str json_scalar(struct json *json);
/* Replaces the buffer's content with json_text. */
void json_copy(struct json *json, struct strbuf *buffer);
/* A number, or a string that holds one, times 10^power and rounded. UNKNOWN if it is absent. */
int64_t json_scaled(struct json *json, int power);
/* As json_text, to look a key up by: the number 2.0 refers to "2". */
struct str json_id(struct json *json);
/* A whole number from 0 up, to look something up by. NO_ID if it is absent. */
uint32_t json_index(struct json *json);

/*
 * For sniffers: which of up to 32 paths occur in the start of a document, as bit i for paths[i].
 * A path names a key by the way to it: "meta", "meta.interval", "nodes[].id", "[].ph". One such
 * as "type=cpu" also gives the value of a top-level string.
 */
uint32_t json_find_paths(struct str head, const char *const *paths, size_t count);
/* For a file that no format took: fails, with the place, if it starts as JSON and goes wrong. */
void json_blame_damage(struct str head, struct diag *diag);
