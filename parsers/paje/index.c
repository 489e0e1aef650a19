#include "parsers/paje/index.h"

struct str paje_scoped_key(struct strbuf *scratch, uint64_t scope, struct str token)
{
    VEC_RESERVE(*scratch, sizeof scope + token.len);
    memcpy(scratch->at, &scope, sizeof scope);
    memcpy(scratch->at + sizeof scope, token.ptr, token.len);
    return (struct str){scratch->at, sizeof scope + token.len};
}

uint32_t paje_index_get_text(struct paje_index *index, uint32_t scope, struct str token)
{
    uint32_t at = intern_find(&index->keys, paje_scoped_key(&index->scratch, scope, token));
    return at == NO_ID ? NO_ID : index->ids.at[at];
}

void paje_index_set(struct paje_index *index, uint32_t scope, struct str token, size_t id)
{
    uint32_t number = paje_small_number(token);
    if (number != NO_ID) {
        VEC_EXTEND(index->numbered, (size_t)number + 1);
        struct paje_numbered *slot = &index->numbered.at[number];
        if (!slot->scope || slot->scope == scope + 1) {
            *slot = (struct paje_numbered){scope + 1, (uint32_t)id};
            return;
        }
    }
    uint32_t at = intern(&index->keys, paje_scoped_key(&index->scratch, scope, token));
    VEC_EXTEND(index->ids, (size_t)at + 1);
    index->ids.at[at] = (uint32_t)id;
}

void paje_index_free(struct paje_index *index)
{
    free(index->numbered.at);
    interner_free(&index->keys);
    free(index->ids.at);
    free(index->scratch.at);
}
