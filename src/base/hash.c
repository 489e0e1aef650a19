#include "src/base/hash.h"

#ifndef __clang_analyzer__ /* which would report on xxhash's own code */
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

enum { FIRST_SLOTS = 64 };

uint64_t hash_bytes(struct str bytes)
{
    return XXH3_64bits(bytes.ptr, bytes.len);
}

/* The slot that holds the key, or the empty one where it belongs. */
static inline struct key_slot *interner_slot(const struct interner *table, struct str key)
{
    for (size_t i = hash_bytes(key);; i++) {
        struct key_slot *slot = &table->slots[i & table->mask];
        if (!slot->text || str_equal((struct str){slot->text, slot->length}, key))
            return slot;
    }
}

static void interner_grow(struct interner *table)
{
    table->mask = table->slots ? table->mask * 2 + 1 : FIRST_SLOTS - 1;
    free(table->slots);
    table->slots = xcalloc(table->mask + 1, sizeof *table->slots);
    for (uint32_t id = 0; id < table->keys.count; id++) {
        struct str key = table->keys.at[id];
        *interner_slot(table, key) = (struct key_slot){key.ptr, (uint32_t)key.len, id};
    }
}

uint32_t intern(struct interner *table, struct str key)
{
    if (table->keys.count * 2 >= table->mask)
        interner_grow(table);
    struct key_slot *slot = interner_slot(table, key);
    if (!slot->text) {
        *slot = (struct key_slot){arena_copy(&table->text, key.ptr, key.len), (uint32_t)key.len,
                                  (uint32_t)table->keys.count};
        VEC_PUSH(table->keys, (struct str){slot->text, key.len});
    }
    return slot->id;
}

uint32_t intern_find(const struct interner *table, struct str key)
{
    const struct key_slot *slot = table->slots ? interner_slot(table, key) : NULL;
    return slot && slot->text ? slot->id : NO_ID;
}

void interner_free(struct interner *table)
{
    free(table->keys.at);
    free(table->slots);
    arena_free(&table->text);
    *table = (struct interner){0};
}

static void id_map_grow(struct id_map *map)
{
    struct id_map old = *map;
    size_t old_size = old.slots ? old.mask + 1 : 0;
    map->mask = (old_size ? old_size * 2 : FIRST_SLOTS) - 1;
    map->slots = xcalloc(map->mask + 1, sizeof *map->slots);
    for (size_t i = 0; i < old_size; i++)
        if (old.slots[i].used)
            *id_map_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint32_t *id_map_at(struct id_map *map, uint64_t key)
{
    if (!map->slots || map->count * 2 >= map->mask)
        id_map_grow(map);
    struct id_slot *slot = id_map_slot(map, key);
    if (!slot->used) {
        *slot = (struct id_slot){key, NO_ID, true};
        map->count++;
    }
    return &slot->id;
}

void id_map_free(struct id_map *map)
{
    free(map->slots);
    *map = (struct id_map){0};
}
