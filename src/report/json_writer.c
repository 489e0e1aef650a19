#include "src/report/json_writer.h"

#include <math.h>
#include <yajl/yajl_gen.h>

#include "src/base/bounds.h"
#include "src/base/text.h"

struct json_writer {
    yajl_gen generator;
    FILE *out;
};

/* yajl leaves DEL, C1 controls and reordering marks as they are, and "<" could end a script. */
static void write_escaped(void *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        uint32_t code = (unsigned char)text[i];
        size_t size = code < 0xC2 ? 1 : utf8_decode((struct str){text + i, length - i}, &code);
        bool opens_tag =
            code == '<' && i + 1 < length && (text[i + 1] == '/' || text[i + 1] == '!');
        if (code == 0x7F || opens_tag || (size > 1 && (code < 0xA0 || text_reorders(code)))) {
            fprintf(out, "\\u%04x", code);
            i += size - 1;
        } else {
            putc_unlocked(text[i], out);
        }
    }
}

struct json_writer *json_writer_new(FILE *out)
{
    struct json_writer *json = xmalloc(1, sizeof *json);
    *json = (struct json_writer){mem_check(yajl_gen_alloc(NULL)), out};
    yajl_gen_config(json->generator, yajl_gen_print_callback, write_escaped, out);
    return json;
}

void json_writer_free(struct json_writer *json)
{
    putc('\n', json->out);
    yajl_gen_free(json->generator);
    free(json);
}

static void put_string(struct json_writer *json, const char *text)
{
    struct strbuf clean = {0};
    struct str s = str_of(text);
    if (!utf8_is_clean(s)) {
        utf8_append_clean(&clean, s);
        s = strbuf_str(&clean);
    }
    yajl_gen_string(json->generator, (const unsigned char *)s.ptr, s.len);
    free(clean.at);
}

static yajl_gen after_key(struct json_writer *json, const char *key)
{
    if (key)
        put_string(json, key);
    return json->generator;
}

void json_put_object(struct json_writer *json, const char *key)
{
    yajl_gen_map_open(after_key(json, key));
}

void json_end_object(struct json_writer *json)
{
    yajl_gen_map_close(json->generator);
}

void json_put_array(struct json_writer *json, const char *key)
{
    yajl_gen_array_open(after_key(json, key));
}

void json_end_array(struct json_writer *json)
{
    yajl_gen_array_close(json->generator);
}

void json_put_text(struct json_writer *json, const char *key, const char *text)
{
    after_key(json, key);
    if (text)
        put_string(json, text);
    else
        yajl_gen_null(json->generator);
}

void json_put_integer(struct json_writer *json, const char *key, int64_t value)
{
    if (value == UNKNOWN)
        yajl_gen_null(after_key(json, key));
    else
        yajl_gen_integer(after_key(json, key), value);
}

void json_put_any_integer(struct json_writer *json, const char *key, int64_t value)
{
    yajl_gen_integer(after_key(json, key), value);
}

void json_put_real(struct json_writer *json, const char *key, double value)
{
    char digits[32];
    if (isfinite(value))
        yajl_gen_number(after_key(json, key), digits,
                        (size_t)snprintf(digits, sizeof digits, "%.15g", value));
    else
        yajl_gen_null(after_key(json, key));
}

void json_put_bool(struct json_writer *json, const char *key, bool value)
{
    yajl_gen_bool(after_key(json, key), value);
}
