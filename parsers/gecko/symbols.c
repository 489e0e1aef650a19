/*
 * samply's side file: a "string_table", and in "data" one entry per library, whose
 * "known_addresses" pair each address of the profile with an index into its "symbol_table".
 */
#include <ctype.h>
#include <unistd.h>

#include "parsers/gecko/symbols.h"

enum { GUID_DIGITS = 32 };

/* The side file writes an id as a UUID, and the profile as bare digits in upper case. */
static struct strbuf library_key(struct str debug_name, struct str debug_id)
{
    struct strbuf key = {0};
    for (size_t i = 0; i < debug_id.len && key.count < GUID_DIGITS; i++)
        if (debug_id.ptr[i] != '-')
            strbuf_putc(&key, (char)tolower((unsigned char)debug_id.ptr[i]));
    strbuf_add(&key, debug_name);
    return key;
}

static uint32_t read_symbol(struct json *json)
{
    uint32_t name = NO_ID;
    bool entered = json_object(json);
    for (struct str key; entered && json_key(json, &key);) {
        if (str_is(key, "symbol"))
            name = json_index(json);
        else
            json_skip(json);
    }
    return name;
}

static void read_library(struct symbols *symbols, struct json *json)
{
    struct strbuf name = {0}, id = {0};
    VEC(uint32_t) names = {0}, pairs = {0};
    for (struct str key; json_key(json, &key);) {
        if (str_is(key, "debug_name")) {
            json_copy(json, &name);
        } else if (str_is(key, "debug_id")) {
            json_copy(json, &id);
        } else if (str_is(key, "symbol_table")) {
            for (bool listed = json_array(json); listed && json_item(json);)
                VEC_PUSH(names, read_symbol(json));
        } else if (str_is(key, "known_addresses")) {
            for (bool listed = json_array(json); listed && json_item(json);)
                for (bool paired = json_array(json); paired && json_item(json);)
                    VEC_PUSH(pairs, json_index(json));
        } else {
            json_skip(json);
        }
    }
    struct strbuf key = library_key(strbuf_str(&name), strbuf_str(&id));
    uint32_t library = intern(&symbols->libraries, strbuf_str(&key));
    for (size_t i = 0; i + 1 < pairs.count; i += 2)
        if (pairs.at[i + 1] < names.count)
            *id_map_at(&symbols->names, id_pair(library, pairs.at[i])) = names.at[pairs.at[i + 1]];
    free(key.at);
    free(name.at);
    free(id.at);
    free(names.at);
    free(pairs.at);
}

static void read_symbols(struct symbols *symbols, struct input *in)
{
    struct json json;
    json_open(&json, in);
    bool entered = json_object(&json);
    for (struct str key; entered && json_key(&json, &key);) {
        if (str_is(key, "string_table")) {
            for (bool listed = json_array(&json); listed && json_item(&json);) {
                struct str text = json_text(&json);
                text.ptr = arena_copy(&symbols->text, text.ptr, text.len);
                VEC_PUSH(symbols->strings, text);
            }
        } else if (str_is(key, "data")) {
            for (bool listed = json_array(&json); listed && json_item(&json);)
                if (json_object(&json))
                    read_library(symbols, &json);
        } else {
            json_skip(&json);
        }
    }
    json_close(&json);
    if (json.cut)
        input_fail(in, "it is cut short");
}

void symbols_load(struct symbols *symbols, struct builder *builder)
{
    /* samply puts ".syms.json" in place of the profile's last extension. */
    const char *profile = builder_diag(builder)->source;
    const char *dot = profile ? strrchr(basename(profile), '.') : NULL;
    if (!dot)
        return;
    char *path = xformat("%.*s.syms.json", (int)(dot - profile), profile);
    if (access(path, F_OK) == 0) {
        struct diag diag = {.source = path};
        struct input *in = input_open(path, NULL, NULL, &diag);
        if (in && input_next_file(in))
            read_symbols(symbols, in);
        input_close(in);
        if (diag.failed) {
            diag_warn(builder_diag(builder), "the names beside the profile are not used: %s",
                      diag.message);
            id_map_free(&symbols->names);
        } else {
            builder_meta(builder, STR("names from"), str_of(basename(path)));
        }
        diag_clear(&diag);
    }
    free(path);
}

struct str symbols_find(const struct symbols *symbols, struct library library, struct str address)
{
    unsigned long long offset = strtoull(address.ptr, NULL, 16);
    if (!symbols->names.count || offset > UINT32_MAX)
        return address;
    struct strbuf key = library_key(library.debug_name, library.debug_id);
    uint32_t number = intern_find(&symbols->libraries, strbuf_str(&key));
    free(key.at);
    uint32_t name = id_map_get(&symbols->names, id_pair(number, (uint32_t)offset));
    return name < symbols->strings.count ? symbols->strings.at[name] : address;
}

void symbols_free(struct symbols *symbols)
{
    interner_free(&symbols->libraries);
    id_map_free(&symbols->names);
    free(symbols->strings.at);
    arena_free(&symbols->text);
}
