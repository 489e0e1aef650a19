#include "src/model/definitions.h"

#include <inttypes.h>

static bool take_last_number(struct str *text, int64_t *number)
{
    size_t start = text->len;
    while (start && is_digit(text->ptr[start - 1]))
        start--;
    if (!start || text->ptr[start - 1] != ':' || !str_to_i64(str_after(*text, start), number))
        return false;
    text->len = start - 1;
    return true;
}

bool definition_split_place(struct definition *definition)
{
    int64_t last, before;
    if (!take_last_number(&definition->file, &last))
        return false;
    bool both = take_last_number(&definition->file, &before);
    definition->line = both ? before : last;
    definition->column = both ? last : 0;
    return true;
}

uint32_t definitions_add(struct definitions *all, struct definition definition)
{
    strbuf_truncate(&all->scratch, 0);
    strbuf_add(&all->scratch, definition.name);
    strbuf_putc(&all->scratch, '\0');
    strbuf_add(&all->scratch, definition.module);
    strbuf_putc(&all->scratch, '\0');
    strbuf_add(&all->scratch, definition.file);
    uint32_t name = intern(&all->name_keys, strbuf_str(&all->scratch));
    if (name == all->names.count)
        VEC_PUSH(all->names, (struct defined_name){definition.name.len, definition.module.len, 0});

    struct defined_place place = {name, MAX(definition.line, 0), MAX(definition.column, 0)};
    uint32_t number = intern(&all->place_keys, (struct str){(const char *)&place, sizeof place});
    if (number == all->places.count) {
        VEC_PUSH(all->places, place);
        all->names.at[name].places += place.line > 0;
    }
    return number;
}

uint32_t definitions_frame(struct definitions *all, struct builder *builder, uint32_t number)
{
    struct defined_place place = all->places.at[number];
    struct defined_name parts = all->names.at[place.name];
    struct str key = all->name_keys.keys.at[place.name];
    struct str name = {key.ptr, parts.name_length};
    struct str module = {key.ptr + name.len + 1, parts.module_length};
    strbuf_truncate(&all->scratch, 0);
    strbuf_add(&all->scratch, str_after(key, name.len + module.len + 2));
    if (place.line && (parts.places > 1 || name_is_anonymous(name))) {
        strbuf_printf(&all->scratch, ":%" PRId64, place.line);
        if (place.column)
            strbuf_printf(&all->scratch, ":%" PRId64, place.column);
    }
    return builder_function_in(builder, name.len ? name : STR("(anonymous)"), module,
                               strbuf_str(&all->scratch));
}

void definitions_free(struct definitions *all)
{
    interner_free(&all->name_keys);
    interner_free(&all->place_keys);
    free(all->names.at);
    free(all->places.at);
    free(all->scratch.at);
}
