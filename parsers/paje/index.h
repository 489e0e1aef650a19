/*
 * index.h - finds an id by a token of the trace, within a scope such as a type.
 *
 * Most lines are little but four such look-ups, and in the largest traces the tokens are small
 * numbers, which index an array. A token is loaded as one word, so eight bytes must be readable at
 * its start, as they are in any slice of the input.
 */
#pragma once

#include "src/base/hash.h"
#include "src/base/word.h"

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

/* The value of up to five digits with no zero in front, or NO_ID. */
static inline uint32_t paje_small_number(struct str token)
{
    if (token.len - 1 < 2) {
        uint32_t tens = (uint32_t)token.ptr[0] - '0',
                 ones = (uint32_t)token.ptr[token.len - 1] - '0';
        uint32_t both = (uint32_t)token.len - 1;
        return ones > 9 || tens > 9 || tens < both ? NO_ID : tens * both * 10 + ones;
    }
    return token.len - 1 >= 5 || token.ptr[0] == '0' ? NO_ID
                                                     : word_number(word_at(token.ptr), token.len);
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
