/* The lexer queues tokens a chunk at a time; here they are pulled, and read as values. */
#include "src/input/json.h"

#include <inttypes.h>

#include "src/base/units.h"
#include "src/input/json_lexer.h"

void json_open(struct json *json, struct input *in)
{
    *json = (struct json){.in = in};
    if (json_peek(json) != JSON_OBJECT && json_peek(json) != JSON_ARRAY)
        input_fail(in, "expected JSON that starts with { or [");
}

/*
 * Queues tokens, if more has come than the `unfinished` bytes that the lexer left last time.
 * Returns how many it leaves now.
 */
static size_t lex_chunk(struct json *json, size_t unfinished)
{
    /* An unfinished token is scanned again each time, so chunks grow with it. */
    struct str chunk = input_peek(json->in, MIN(2 * unfinished, MAX_LINE_BYTES) + 1);
    json->cut = chunk.len <= unfinished;
    json->chunk_offset = input_offset(json->in) + (json->cut ? chunk.len : 0);
    size_t done = json->cut ? chunk.len : json_lex(json, chunk);
    input_skip(json->in, done);
    return chunk.len - done;
}

static void fail_where_stopped(struct json *json)
{
    json->in->diag->offset = MAX(input_offset(json->in), 1) - 1;
    if (json->state == JSON_TOO_DEEP)
        input_fail(json->in, "the JSON is nested deeper than the limit of %s levels",
                   format_count(MAX_JSON_DEPTH).text);
    else
        input_fail(json->in, "not valid JSON: %s", json->damage);
}

void json_refill(struct json *json)
{
    json->tokens.count = json->next = 0;
    arena_free(&json->copies);
    uint64_t start = input_offset(json->in);
    size_t unfinished = 0;
    while (!json->tokens.count && json->state == JSON_READING && !json->cut && input_ok(json->in)) {
        if (input_offset(json->in) - start + unfinished > MAX_LINE_BYTES) {
            json->in->diag->offset = start;
            input_fail(json->in, "a JSON value is longer than the limit of %zu MB",
                       MAX_LINE_BYTES >> 20);
        } else {
            unfinished = lex_chunk(json, unfinished);
        }
    }
    if (json->tokens.count)
        return;
    if (json->state > JSON_COMPLETE && input_ok(json->in))
        fail_where_stopped(json);
    VEC_PUSH(json->tokens, (struct json_token){STR(""), 0, JSON_END});
}

static void warn_of_trailing_content(struct input *in)
{
    for (struct str rest; (rest = input_peek(in, 1)).len; input_skip(in, rest.len)) {
        struct str content = str_trim(rest);
        if (content.len) {
            diag_warn(in->diag,
                      "more follows the JSON document, at offset %" PRIu64 ", and is not read",
                      input_offset(in) + (uint64_t)(content.ptr - rest.ptr));
            return;
        }
    }
}

void json_close(struct json *json)
{
    if (json->cut)
        diag_warn(json->in->diag,
                  "the file is cut short: it ends at offset %" PRIu64 ", inside the JSON document",
                  input_offset(json->in));
    else if (json->state == JSON_COMPLETE)
        warn_of_trailing_content(json->in);
    diag_leave_place(json->in->diag);
    free(json->outer.at);
    free(json->decoded.at);
    arena_free(&json->copies);
    free(json->tokens.at);
}

void json_lacks(const struct json *json, const char *what)
{
    if (json->cut)
        input_fail(json->in, "it is cut short at offset %" PRIu64 ", before any %s",
                   input_offset(json->in), what);
    else
        input_fail(json->in, "this JSON has no %s", what);
}

void json_unexpected(struct json *json, const struct json_token *token, const char *expected)
{
    if (token->kind == JSON_OBJECT || token->kind == JSON_ARRAY)
        input_fail(json->in, "expected %s, found an %s", expected,
                   token->kind == JSON_OBJECT ? "object" : "array");
    else if (token->kind != JSON_END && token->kind != JSON_NULL)
        input_fail(json->in, "expected %s, found '%.*s'", expected, STR_SHOWN(token->text));
}

void json_not_a_number(struct json *json, const struct json_token *token)
{
    json_unexpected(json, token,
                    token->kind == JSON_NUMBER ? "a number within the limit of 2^63" : "a number");
}

void json_skip(struct json *json)
{
    size_t depth = 0;
    enum json_kind kind;
    do {
        kind = json_next(json)->kind;
        depth += kind == JSON_OBJECT || kind == JSON_ARRAY;
        depth -= kind == JSON_CLOSE;
    } while (depth && kind != JSON_END);
}

static bool enter(struct json *json, enum json_kind kind, const char *expected)
{
    const struct json_token *token = json_next(json);
    if (token->kind != kind)
        json_unexpected(json, token, expected);
    return token->kind == kind;
}

bool json_object(struct json *json)
{
    return enter(json, JSON_OBJECT, "an object");
}

bool json_array(struct json *json)
{
    return enter(json, JSON_ARRAY, "an array");
}

bool json_enter_if(struct json *json, enum json_kind kind)
{
    if (json_peek(json) == kind)
        return json_next(json);
    json_skip(json);
    return false;
}

struct str json_scalar(struct json *json)
{
    if (json_peek(json) >= JSON_STRING)
        return json_text(json);
    json_skip(json);
    return STR("");
}

void json_copy(struct json *json, struct strbuf *buffer)
{
    buffer->count = 0;
    strbuf_add(buffer, json_text(json));
}

int64_t json_scaled(struct json *json, int power)
{
    const struct json_token *token = json_next(json);
    int64_t value;
    if (str_to_scaled(token->text, power, &value))
        return value;
    json_not_a_number(json, token);
    return UNKNOWN;
}

static struct str without_zero_fraction(struct str number)
{
    number.len -= str_ends(number, STR(".0")) ? 2 : 0;
    return number;
}

struct str json_id(struct json *json)
{
    return json_peek(json) == JSON_NUMBER ? without_zero_fraction(json_text(json))
                                          : json_text(json);
}

uint32_t json_index(struct json *json)
{
    const struct json_token *token = json_next(json);
    int64_t value;
    if (str_to_i64(without_zero_fraction(token->text), &value) && value >= 0 && value < NO_ID)
        return (uint32_t)value;
    json_unexpected(json, token, "an index or id");
    return NO_ID;
}

static uint32_t matching_paths(struct str path, const char *const *paths, size_t count)
{
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++)
        found |= (uint32_t)str_is(path, paths[i]) << i;
    return found;
}

uint32_t json_find_paths(struct str head, const char *const *paths, size_t count)
{
    enum { DEEPEST = 5, LONGEST = 100 };
    struct str start = str_trim(head);
    if (!str_starts(start, STR("{")) && !str_starts(start, STR("[")))
        return 0;
    struct diag diag = {0};
    struct json json;
    json_open(&json, input_from_memory(head, &diag));
    struct {
        bool is_array;
        size_t path_length;
    } open[DEEPEST];
    struct strbuf path = {0};
    size_t depth = 0;
    uint32_t found = 0;
    do {
        enum json_kind kind = json_peek(&json);
        if ((kind == JSON_OBJECT || kind == JSON_ARRAY) && depth < DEEPEST) {
            json_next(&json);
            open[depth].is_array = kind == JSON_ARRAY;
            open[depth++].path_length = path.count;
        } else if (kind == JSON_STRING && depth == 1) {
            strbuf_putc(&path, '=');
            strbuf_add(&path, json_text(&json));
            found |= matching_paths(strbuf_str(&path), paths, count);
        } else {
            json_skip(&json);
        }
        struct str key = STR("");
        while (depth && !(open[depth - 1].is_array ? json_item(&json) : json_key(&json, &key)))
            depth--;
        if (depth) {
            strbuf_truncate(&path, open[depth - 1].path_length);
            strbuf_puts(&path, open[depth - 1].is_array ? "[]" : depth > 1 ? "." : "");
            strbuf_add(&path, (struct str){key.ptr, MIN(key.len, LONGEST)});
            found |= matching_paths(strbuf_str(&path), paths, count);
        }
    } while (depth);
    free(path.at);
    json_close(&json);
    input_close(json.in);
    diag_clear(&diag);
    return found;
}

void json_blame_damage(struct str head, struct diag *diag)
{
    /* A bracket alone proves little: lines of logs start with one. */
    struct str rest = str_trim(head);
    if (str_skip(&rest, STR("[")))
        rest = str_trim(rest);
    if (!str_skip(&rest, STR("{")) || !str_starts(str_trim(rest), STR("\"")))
        return;
    struct diag own = {0};
    struct json json;
    json_open(&json, input_from_memory(head, &own));
    json_skip(&json);
    json_close(&json);
    if (own.failed) {
        diag->offset = input_offset(json.in) - 1;
        diag_fail(diag, "%s", own.message);
    }
    input_close(json.in);
    diag_clear(&own);
}
