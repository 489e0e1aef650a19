/* yajl pushes tokens through callbacks; they are queued here a chunk at a time, to be pulled. */
#include "src/input/json.h"

#include <inttypes.h>
#include <malloc.h>
#include <yajl/yajl_parse.h>

#include "src/base/units.h"

enum { CHUNK = 4 << 10 }; /* its tokens stay in the processor's cache */

static inline int push(struct json *json, enum json_kind kind, struct str text, size_t at)
{
    VEC_PUSH(json->tokens, (struct json_token){text, (uint32_t)at, kind});
    return true;
}

/* The last byte that yajl has taken from the chunk. */
static size_t last_byte(const struct json *json)
{
    return MAX(yajl_get_bytes_consumed(json->parser), 1) - 1;
}

/* Text with escapes, or that began in an earlier chunk, is in a buffer that yajl uses again. */
static __attribute__((noinline)) int push_any_text(struct json *json, enum json_kind kind,
                                                   const char *text, size_t length)
{
    size_t at = (uintptr_t)text - (uintptr_t)json->chunk.ptr;
    if (at >= json->chunk.len) {
        text = arena_copy(&json->copies, text, length);
        at = last_byte(json);
    }
    return push(json, kind, (struct str){text, length}, at);
}

/* The usual case calls nothing, and so has no registers to save. */
static inline int push_text(struct json *json, enum json_kind kind, const char *text, size_t length)
{
    size_t at = (uintptr_t)text - (uintptr_t)json->chunk.ptr;
    if (at >= json->chunk.len || json->tokens.count == json->tokens.capacity)
        return push_any_text(json, kind, text, length);
    json->tokens.at[json->tokens.count++] = (struct json_token){{text, length}, (uint32_t)at, kind};
    return true;
}

static int on_null(void *json)
{
    return push(json, JSON_NULL, STR(""), last_byte(json));
}

static int on_boolean(void *json, int value)
{
    return push(json, JSON_BOOLEAN, value ? STR("true") : STR("false"), last_byte(json));
}

static int on_number(void *json, const char *text, size_t length)
{
    return push_text(json, JSON_NUMBER, text, length);
}

static int on_string(void *json, const unsigned char *text, size_t length)
{
    return push_text(json, JSON_STRING, (const char *)text, length);
}

static int push_open(struct json *json, enum json_kind kind)
{
    if (++json->depth <= MAX_JSON_DEPTH)
        return push(json, kind, STR(""), last_byte(json));
    json->state = JSON_TOO_DEEP;
    return false;
}

static int on_object(void *json)
{
    return push_open(json, JSON_OBJECT);
}

static int on_array(void *json)
{
    return push_open(json, JSON_ARRAY);
}

/* Stops yajl at the end of the document: it would pass over an unfinished token behind it. */
static int on_close(void *context)
{
    struct json *json = context;
    push(json, JSON_CLOSE, STR(""), last_byte(json));
    if (!--json->depth)
        json->state = JSON_COMPLETE;
    return json->depth > 0;
}

/* yajl does not test what its allocator returns. */
static void *allocate(void *context, size_t size)
{
    (void)context;
    return xmalloc(size, 1);
}

/* yajl grows its stack by a fixed step, which is quadratic wherever realloc copies. */
static void *reallocate(void *context, void *old, size_t size)
{
    (void)context;
    return malloc_usable_size(old) >= size ? old : xrealloc(old, size + size / 2, 1);
}

static void release(void *context, void *memory)
{
    (void)context;
    free(memory);
}

void json_open(struct json *json, struct input *in)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_string,
        .yajl_end_map = on_close,
        .yajl_start_array = on_array,
        .yajl_end_array = on_close,
    };
    yajl_alloc_funcs memory = {.malloc = allocate, .realloc = reallocate, .free = release};
    *json = (struct json){.in = in};
    json->parser = yajl_alloc(&callbacks, &memory, json);
    yajl_config(json->parser, yajl_dont_validate_strings, 1);
    if (json_peek(json) != JSON_OBJECT && json_peek(json) != JSON_ARRAY)
        input_fail(in, "expected JSON that starts with { or [");
}

/* Queues the tokens that end in the next `size` bytes. False at the end of the input. */
static bool parse_chunk(struct json *json, size_t size)
{
    json->chunk_offset = input_offset(json->in);
    json->chunk = input_peek(json->in, size);
    json->chunk.len = MIN(json->chunk.len, size);
    if (!json->chunk.len)
        return false;
    if (yajl_parse(json->parser, (const unsigned char *)json->chunk.ptr, json->chunk.len)) {
        json->state = json->state == JSON_READING ? JSON_DAMAGED : json->state;
        json->chunk.len = MIN(last_byte(json) + 1, json->chunk.len);
    }
    input_skip(json->in, json->chunk.len);
    return true;
}

static void fail_where_stopped(struct json *json)
{
    json->in->diag->offset = input_offset(json->in) - 1;
    if (json->state == JSON_TOO_DEEP) {
        input_fail(json->in, "the JSON is nested deeper than the limit of %s levels",
                   format_count(MAX_JSON_DEPTH).text);
        return;
    }
    unsigned char *error = yajl_get_error(json->parser, 0, NULL, 0);
    struct str reason = str_trim(str_of((const char *)error));
    str_cut(&reason, ' '); /* "lexical error: " or "parse error: " */
    str_cut(&reason, ' ');
    reason.len -= str_ends(reason, STR("."));
    input_fail(json->in, "not valid JSON: %.*s", (int)reason.len, reason.ptr);
    yajl_free_error(json->parser, error);
}

void json_refill(struct json *json)
{
    json->tokens.count = json->next = 0;
    arena_free(&json->copies);
    uint64_t start = input_offset(json->in);
    while (!json->tokens.count && json->state == JSON_READING && !json->cut && input_ok(json->in)) {
        /* yajl scans an unfinished token again with each chunk, so chunks grow with the token. */
        size_t unfinished = input_offset(json->in) - start;
        if (unfinished > MAX_LINE_BYTES) {
            json->in->diag->offset = start;
            input_fail(json->in, "a JSON value is longer than the limit of %zu MB",
                       MAX_LINE_BYTES >> 20);
        } else {
            json->cut = !parse_chunk(json, MAX(CHUNK, unfinished / 8));
        }
    }
    if (json->tokens.count)
        return;
    if (json->state > JSON_COMPLETE && input_ok(json->in))
        fail_where_stopped(json);
    push(json, JSON_END, STR(""), 0);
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
    yajl_free(json->parser);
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
