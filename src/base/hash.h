/* hash.h - two hash tables that hand out small ids. All zeros is an empty table of either kind. */
#pragma once

#include "src/base/bounds.h"
#include "src/base/str.h"

/* Numbers byte strings 0, 1, 2, ... in the order they are first seen. */
struct interner {
    VEC(struct str) keys; /* by id; NUL-terminated copies that do not move */
    struct key_slot {
        const char *text; /* NULL in an empty one */
        uint32_t length, id;
    } * slots;
    size_t mask;
    struct arena text;
};

/* The key's id. It is new if it equals keys.count as it was before the call. */
uint32_t intern(struct interner *table, struct str key);
/* The key's id, or NO_ID. */
uint32_t intern_find(const struct interner *table, struct str key);
void interner_free(struct interner *table);

/* Maps any 64-bit key to an id. */
struct id_map {
    struct id_slot {
        uint64_t key;
        uint32_t id;
        bool used;
    } * slots;
    size_t count, mask;
};

/* Where the key's id is kept, NO_ID if the key is new. Valid until the next call. */
uint32_t *id_map_at(struct id_map *map, uint64_t key);

/* Leaves the map empty and ready for use. */
void id_map_free(struct id_map *map);

static inline uint64_t id_pair(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

/* The top bits of its product with a key depend on all of the key. */
#define HASH_FACTOR UINT64_C(0x9E3779B97F4A7C15)

/* Spreads a key over all 64 bits. */
static inline uint64_t hash_u64(uint64_t key)
{
    key = (key ^ key >> 32) * HASH_FACTOR;
    key = (key ^ key >> 29) * 0xBF58476D1CE4E5B9u;
    return key ^ key >> 32;
}

/* The slot that holds the key, or the empty one where it belongs. The map has slots. */
static inline struct id_slot *id_map_slot(const struct id_map *map, uint64_t key)
{
    for (size_t i = hash_u64(key);; i++) {
        struct id_slot *slot = &map->slots[i & map->mask];
        if (!slot->used || slot->key == key)
            return slot;
    }
}

/* The key's id, or NO_ID. */
static inline uint32_t id_map_get(const struct id_map *map, uint64_t key)
{
    const struct id_slot *slot = map->slots ? id_map_slot(map, key) : NULL;
    return slot && slot->used ? slot->id : NO_ID;
}

uint64_t hash_bytes(struct str bytes);
