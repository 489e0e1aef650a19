#include "tests/fuzz/json.h"

#include <inttypes.h>

#include "src/input/json.h"
#include "tests/fuzz/analyse.h"
#include "tests/fuzz/choose.h"

struct slices {
    struct str left;
    size_t size;
};

static size_t produce_piece(struct stream *stream, char *out, size_t room)
{
    struct slices *pieces = stream->state;
    size_t count = MIN(MIN(room, pieces->size), pieces->left.len);
    if (count) {
        memcpy(out, pieces->left.ptr, count);
        pieces->left = str_after(pieces->left, count);
    }
    return count;
}

static struct input *input_in_pieces(struct str bytes, size_t size, struct diag *diag)
{
    static const struct producer producer = {.produce = produce_piece, .release = free};
    struct slices *pieces = xmalloc(1, sizeof *pieces);
    *pieces = (struct slices){bytes, size};
    struct input *in = xmalloc(1, sizeof *in);
    *in = (struct input){.diag = diag, .top = stream_new(&producer, pieces, NULL, diag)};
    return in;
}

static void describe_token(struct strbuf *out, const struct json_token *token, uint64_t offset)
{
    static const char *const kinds[] = {"end",    "close",  "object",  "array",
                                        "string", "number", "boolean", "null"};
    strbuf_printf(out, "token %s %" PRIu64 " ", kinds[token->kind], offset);
    for (size_t i = 0; i < token->text.len; i++) {
        strbuf_putc(out, "0123456789abcdef"[(unsigned char)token->text.ptr[i] >> 4]);
        strbuf_putc(out, "0123456789abcdef"[token->text.ptr[i] & 15]);
    }
    strbuf_putc(out, '\n');
}

char *fuzz_json_describe(struct str bytes, size_t piece)
{
    struct strbuf out = {0};
    struct diag diag = {.source = "json"};
    struct json json;
    json_open(&json, input_in_pieces(bytes, piece, &diag));
    bool opened = !diag.failed;
    for (const struct json_token *token; (token = json_next(&json))->kind != JSON_END;)
        describe_token(&out, token, diag.offset);
    json_close(&json);
    input_close(json.in);
    /* How far the lexer had run ahead of a refusal to open depends on the pieces. */
    for (size_t i = 0; opened && i < diag.warnings.count; i++) {
        char *text = diag_warning_text(&diag.warnings.at[i]);
        strbuf_printf(&out, "warning %s\n", text);
        free(text);
    }
    if (diag.failed)
        strbuf_printf(&out, "error %s\n", diag.message);
    diag_clear(&diag);
    return strbuf_take(&out);
}

void fuzz_json_compare(struct str bytes, size_t piece, const char *whole)
{
    char *split = fuzz_json_describe(bytes, piece);
    if (strcmp(split, whole) != 0)
        fuzz_fault("JSON reads the same however it arrives",
                   xformat("whole:\n%sin pieces of %zu:\n%s", whole, piece, split));
    free(split);
}

bool fuzz_json_is_valid(struct str bytes)
{
    struct diag diag = {0};
    struct json json;
    json_open(&json, input_from_memory(bytes, &diag));
    json_skip(&json);
    json_close(&json);
    input_close(json.in);
    bool valid = !diag.failed && !diag.warnings.count;
    diag_clear(&diag);
    return valid;
}

bool fuzz_json(struct str bytes, uint64_t choices)
{
    char *whole = fuzz_json_describe(bytes, SIZE_MAX);
    fuzz_json_compare(bytes, 1 + fuzz_choose(&choices, 64), whole);
    bool accepted = !strstr(whole, "error json:");
    free(whole);
    return accepted;
}
