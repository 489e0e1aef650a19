/* fields.h - takes fields off the front of a record, in this machine's byte order. */
#pragma once

#include "src/base/str.h"

/* Once a field is missing, all read as zero or empty, so `overrun` is tested once at the end. */
struct fields {
    struct str rest;
    bool overrun;
};

static inline struct str take_items(struct fields *fields, uint64_t count, size_t size)
{
    uint64_t length;
    if (__builtin_mul_overflow(count, size, &length) || length > fields->rest.len) {
        *fields = (struct fields){STR(""), true};
        return STR("");
    }
    struct str taken = {fields->rest.ptr, (size_t)length};
    fields->rest = str_after(fields->rest, taken.len);
    return taken;
}

/* The 64-bit word with this index, which must be there. */
static inline uint64_t word_at(struct str words, size_t index)
{
    uint64_t value;
    memcpy(&value, words.ptr + index * sizeof value, sizeof value);
    return value;
}

static inline uint64_t take_u64(struct fields *fields)
{
    struct str bytes = take_items(fields, 1, sizeof(uint64_t));
    return bytes.len ? word_at(bytes, 0) : 0;
}

static inline uint32_t take_u32(struct fields *fields)
{
    uint32_t value = 0;
    struct str bytes = take_items(fields, 1, sizeof value);
    memcpy(&value, bytes.ptr, bytes.len);
    return value;
}

/* Texts are padded with NULs. */
static inline struct str unpadded(struct str text)
{
    return str_cut(&text, '\0');
}
