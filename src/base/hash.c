#include "base/hash.h"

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
static inline uint64_t *interner_slot(const struct interner *table, struct str key, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        uint64_t *slot = &table->slots[i & table->mask];
        if (!*slot || (*slot >> 32 == hash && str_equal(table->keys.at[(uint32_t)*slot - 1], key)))
            return slot;
    }
}

static void interner_grow(struct interner *table)
{
    size_t old_size = table->slots ? table->mask + 1 : 0;
    size_t size = old_size ? old_size * 2 : FIRST_SLOTS;
    uint64_t *slots = xcalloc(size, sizeof *slots);
    for (size_t old = 0; old < old_size; old++) {
        if (!table->slots[old])
            continue;
        size_t i = table->slots[old] >> 32;
        while (slots[i & (size - 1)])
            i++;
        slots[i & (size - 1)] = table->slots[old];
    }
    free(table->slots);
    table->slots = slots;
    table->mask = size - 1;
}

uint32_t intern(struct interner *table, struct str key)
{
    if (table->keys.count * 2 >= table->mask)
        interner_grow(table);
    uint32_t hash = (uint32_t)hash_bytes(key);
    uint64_t *slot = interner_slot(table, key, hash);
    if (!*slot) {
        VEC_PUSH(table->keys, (struct str){arena_copy(&table->text, key.ptr, key.len), key.len});
        *slot = id_pair(hash, (uint32_t)table->keys.count);
    }
    return (uint32_t)*slot - 1;
}

uint32_t intern_find(const struct interner *table, struct str key)
{
    if (!table->slots)
        return NO_ID;
    return (uint32_t)*interner_slot(table, key, (uint32_t)hash_bytes(key)) - 1;
}

void interner_free(struct interner *table)
{
    free(table->keys.at);
    free(table->slots);
    arena_free(&table->text);
    *table = (struct interner){0};
}

static inline struct id_slot *id_map_slot(const struct id_map *map, uint64_t key)
{
    for (size_t i = hash_u64(key);; i++) {
        struct id_slot *slot = &map->slots[i & map->mask];
        if (!slot->used || slot->key == key)
            return slot;
    }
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
    if (!map->slots || map->count * 3 >= map->mask * 2)
        id_map_grow(map);
    struct id_slot *slot = id_map_slot(map, key);
    if (!slot->used) {
        *slot = (struct id_slot){key, NO_ID, true};
        map->count++;
    }
    return &slot->id;
}

uint32_t id_map_get(const struct id_map *map, uint64_t key)
{
    const struct id_slot *slot = map->slots ? id_map_slot(map, key) : NULL;
    return slot && slot->used ? slot->id : NO_ID;
}

void id_map_free(struct id_map *map)
{
    free(map->slots);
    *map = (struct id_map){0};
}
