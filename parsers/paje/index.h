/*
 * index.h - finds an id by a token of the trace, within a scope such as a type.
 *
 * Most lines are little but four such look-ups, and in the largest traces the tokens are small
 * numbers, which index an array. A token is loaded as one word, so eight bytes must be readable at
 * its start, as they are in any slice of the input.
 */
#pragma once

#include <endian.h>

#include "base/hash.h"

struct paje_numbered {
    uint32_t scope; /* the first to use the number, plus 1; or 0 */
    uint32_t id;
};

/* All zeros is an empty one. */
struct paje_index {
    VEC(struct paje_numbered) numbered;
    struct interner keys; /* of all the rest */
    VEC(uint32_t) ids;
    struct strbuf scratch;
};

/* The eight bytes at `at`, the first of them lowest. */
static inline uint64_t paje_word_at(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/* The value of up to five digits with no zero in front, or NO_ID. */
static inline uint32_t paje_small_number(struct str token)
{
    const uint64_t ones = UINT64_MAX / 0xFF;
    if (token.len - 1 >= 5 || (token.ptr[0] == '0' && token.len > 1))
        return NO_ID;
    uint64_t digits = (paje_word_at(token.ptr) ^ ones * '0') << (64 - 8 * token.len);
    if ((digits | (digits + ones * 6)) & ones * 0xF0)
        return NO_ID;
    uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000FFFF0000FFFF;
    return (uint32_t)(fours * 10000 + (fours >> 32));
}

uint32_t paje_index_get_text(struct paje_index *index, uint32_t scope, struct str token);

/* The id, or NO_ID. */
static inline uint32_t paje_index_get(struct paje_index *index, uint32_t scope, struct str token)
{
    uint32_t number = paje_small_number(token);
    return number < index->numbered.count && index->numbered.at[number].scope == scope + 1
               ? index->numbered.at[number].id
               : paje_index_get_text(index, scope, token);
}

void paje_index_set(struct paje_index *index, uint32_t scope, struct str token, size_t id);
void paje_index_free(struct paje_index *index);
/* The bytes of a scope and then a token, in `scratch`. */
struct str paje_scoped_key(struct strbuf *scratch, uint64_t scope, struct str token);
