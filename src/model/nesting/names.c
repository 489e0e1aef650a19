#include "src/model/nesting/names.h"

#include <math.h>

static bool is_separator(char c)
{
    return c == '.' || c == ':' || c == '/' || c == '\\' || c == '#';
}

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* Removes and returns the last component of a qualified name. */
static struct str cut_last(struct str *name)
{
    size_t start = name->len;
    while (start && !is_separator(name->ptr[start - 1]))
        start--;
    struct str last = str_after(*name, start);
    while (start && is_separator(name->ptr[start - 1]))
        start--;
    name->len = start;
    return last;
}

static struct str first_component(struct str name)
{
    size_t length = 0;
    while (length < name.len && !is_separator(name.ptr[length]))
        length++;
    return (struct str){name.ptr, length};
}

/* Words are runs of letters, and a capital starts a new one. Short ones say too little. */
static uint64_t word_bits(struct str text)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < text.len;) {
        size_t start = i;
        uint64_t hash = 0;
        do
            hash = hash_u64(hash + (unsigned char)(text.ptr[i++] | ' '));
        while (i < text.len && is_lower(text.ptr[i]) &&
               (is_lower(text.ptr[start]) || is_upper(text.ptr[start])));
        if (i - start > 3)
            bits |= (uint64_t)1 << (hash & 63);
    }
    return bits;
}

static struct name split_name(const struct frame *frame, struct interner *ids, struct strbuf *key)
{
    struct str parts[NAME_PARTS], rest = str_of(frame->name);
    parts[PART_FUNCTION] = rest;
    struct str owner = str_cut(&rest, '(');
    parts[PART_METHOD] = cut_last(&owner);
    if (!owner.len)
        owner = str_of(*frame->file ? frame->file : frame->module);
    parts[PART_PACKAGE] = owner;
    struct name name = {.class_words = word_bits(cut_last(&parts[PART_PACKAGE])),
                        .method_words = word_bits(parts[PART_METHOD])};
    parts[PART_CLASS] = str_cut(&owner, '$');
    parts[PART_VENDOR] = first_component(parts[PART_PACKAGE]);
    for (int part = 0; part < NAME_PARTS; part++) {
        strbuf_truncate(key, 0);
        strbuf_putc(key, (char)('0' + part));
        strbuf_add(key, parts[part]);
        bool present = parts[part].len || part == PART_FUNCTION;
        name.parts[part] = present ? intern(ids, strbuf_str(key)) : NO_ID;
    }
    return name;
}

struct nesting_names nesting_names_split(const struct nesting_constraints *constraints,
                                         const struct frame_table *frames)
{
    struct nesting_names names = {.of_frame = xcalloc(frames->count, sizeof *names.of_frame)};
    bool *seen = xcalloc(frames->count, sizeof *seen);
    struct interner ids = {0};
    struct strbuf key = {0};
    double functions = 0;
    for (uint32_t row = 0; row < constraints->count; row++) {
        uint32_t frame = constraints->rows[row].frame;
        bool first = !seen[frame];
        seen[frame] = true;
        functions += first;
        if (first)
            names.of_frame[frame] = split_name(&frames->at[frame], &ids, &key);
        VEC_EXTEND(names.uses, ids.keys.count);
        for (int part = 0; part < NAME_PARTS; part++) {
            uint32_t id = names.of_frame[frame].parts[part];
            if (id != NO_ID) {
                names.uses.at[id].rows++;
                names.uses.at[id].functions += first;
            }
        }
    }
    for (size_t id = 0; id < names.uses.count; id++)
        names.uses.at[id].rarity = log(functions / names.uses.at[id].functions);
    free(seen);
    free(key.at);
    interner_free(&ids);
    return names;
}

void nesting_names_free(struct nesting_names *names)
{
    free(names->of_frame);
    free(names->uses.at);
}
