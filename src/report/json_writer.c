#include "src/report/json_writer.h"

#include <inttypes.h>
#include <math.h>

#include "src/base/bounds.h"
#include "src/base/text.h"

struct json_writer {
    FILE *out;
    bool after_value; /* so the next one needs a comma */
};

struct json_writer *json_writer_new(FILE *out)
{
    struct json_writer *json = xmalloc(1, sizeof *json);
    *json = (struct json_writer){.out = out};
    return json;
}

void json_writer_free(struct json_writer *json)
{
    putc('\n', json->out);
    free(json);
}

/* Beyond what JSON demands: DEL, C1 controls, reordering marks, and a "<" that could end a script.
 */
static void write_escaped(FILE *out, struct str s)
{
    static const char letters['\\' + 1] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                           ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    for (size_t i = 0; i < s.len; i++) {
        uint32_t code = (unsigned char)s.ptr[i];
        size_t size = code < 0xC2 ? 1 : utf8_decode(str_after(s, i), &code);
        bool opens_tag =
            code == '<' && i + 1 < s.len && (s.ptr[i + 1] == '/' || s.ptr[i + 1] == '!');
        if (code < sizeof letters && letters[code]) {
            putc_unlocked('\\', out);
            putc_unlocked(letters[code], out);
        } else if (code < ' ') {
            fprintf(out, "\\u%04X", code);
        } else if (code == 0x7F || opens_tag ||
                   (size > 1 && (code < 0xA0 || text_reorders(code)))) {
            fprintf(out, "\\u%04x", code);
            i += size - 1;
        } else {
            putc_unlocked(s.ptr[i], out);
        }
    }
}

static void write_string(FILE *out, const char *text)
{
    struct strbuf clean = {0};
    struct str s = str_of(text);
    if (!utf8_is_clean(s)) {
        utf8_append_clean(&clean, s);
        s = strbuf_str(&clean);
    }
    putc_unlocked('"', out);
    write_escaped(out, s);
    putc_unlocked('"', out);
    free(clean.at);
}

/* Writes what precedes a value, and returns where the value goes. */
static FILE *after_key(struct json_writer *json, const char *key)
{
    if (json->after_value)
        putc_unlocked(',', json->out);
    json->after_value = true;
    if (key) {
        write_string(json->out, key);
        putc_unlocked(':', json->out);
    }
    return json->out;
}

static void put_open(struct json_writer *json, const char *key, char bracket)
{
    putc_unlocked(bracket, after_key(json, key));
    json->after_value = false;
}

static void put_close(struct json_writer *json, char bracket)
{
    putc_unlocked(bracket, json->out);
    json->after_value = true;
}

void json_put_object(struct json_writer *json, const char *key)
{
    put_open(json, key, '{');
}

void json_end_object(struct json_writer *json)
{
    put_close(json, '}');
}

void json_put_array(struct json_writer *json, const char *key)
{
    put_open(json, key, '[');
}

void json_end_array(struct json_writer *json)
{
    put_close(json, ']');
}

void json_put_text(struct json_writer *json, const char *key, const char *text)
{
    if (text)
        write_string(after_key(json, key), text);
    else
        fputs("null", after_key(json, key));
}

void json_put_integer(struct json_writer *json, const char *key, int64_t value)
{
    if (value == UNKNOWN)
        fputs("null", after_key(json, key));
    else
        json_put_any_integer(json, key, value);
}

void json_put_any_integer(struct json_writer *json, const char *key, int64_t value)
{
    fprintf(after_key(json, key), "%" PRId64, value);
}

void json_put_real(struct json_writer *json, const char *key, double value)
{
    if (isfinite(value))
        fprintf(after_key(json, key), "%.15g", value);
    else
        fputs("null", after_key(json, key));
}

void json_put_bool(struct json_writer *json, const char *key, bool value)
{
    fputs(value ? "true" : "false", after_key(json, key));
}
