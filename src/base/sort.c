/* A radix sort by one level of keys, then by the next among those that tie. */
#include "src/base/sort.h"

#include <endian.h>
#include <string.h>

enum { WORTH_KEYS = 1000, FEW = 24, MOST_LEVELS = 32, DIGITS = 256 };

struct keyed {
    uint64_t key;
    const char *item;
};

struct run {
    size_t first, count, level;
};

bool key_of_text(const char *text, size_t level, uint64_t *key)
{
    size_t start = level * sizeof *key, length = strnlen(text, start + sizeof *key);
    *key = 0;
    if (length > start)
        memcpy(key, text + start, length - start);
    *key = be64toh(*key);
    return length > start;
}

static int compare_keyed(const void *left, const void *right, void *context)
{
    const struct ordering *ordering = context;
    return ordering->compare(((const struct keyed *)left)->item,
                             ((const struct keyed *)right)->item, ordering->context);
}

static void sort_few(struct keyed *keyed, size_t count)
{
    for (size_t i = 1, at; i < count; i++) {
        struct keyed moved = keyed[i];
        for (at = i; at && moved.key < keyed[at - 1].key; at--)
            keyed[at] = keyed[at - 1];
        keyed[at] = moved;
    }
}

/* From the lowest byte up, passing over those that no key differs in. */
static void sort_many(struct keyed *keyed, struct keyed *spare, size_t count, uint64_t differing)
{
    struct keyed *from = keyed, *to = spare;
    for (int shift = 0; shift < 64; shift += 8) {
        if (!(uint8_t)(differing >> shift))
            continue;
        size_t next[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            next[(uint8_t)(from[i].key >> shift) + 1]++;
        for (size_t digit = 1; digit < DIGITS; digit++)
            next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[next[(uint8_t)(from[i].key >> shift)]++] = from[i];
        to = from;
        from = from == keyed ? spare : keyed;
    }
    if (from != keyed)
        memcpy(keyed, from, count * sizeof *keyed);
}

/* False if no item has a key at that level. */
static bool sort_level(struct keyed *keyed, struct keyed *spare, struct run run,
                       struct ordering ordering)
{
    uint64_t differing = 0;
    bool any = false;
    for (size_t i = 0; i < run.count; i++) {
        any |= ordering.key(keyed[i].item, run.level, ordering.context, &keyed[i].key);
        differing |= keyed[i].key ^ keyed[0].key;
    }
    if (run.count <= FEW)
        sort_few(keyed, run.count);
    else
        sort_many(keyed, spare, run.count, differing);
    return any;
}

void sort_by_keys(void *items, size_t count, size_t size, struct ordering ordering)
{
    if (count < WORTH_KEYS) {
        if (count)
            qsort_r(items, count, size, ordering.compare, ordering.context);
        return;
    }
    struct keyed *all = xmalloc(count, sizeof *all), *spare = xmalloc(count, sizeof *spare);
    for (size_t i = 0; i < count; i++)
        all[i].item = (const char *)items + i * size;
    VEC(struct run) runs = {0};
    VEC_PUSH(runs, (struct run){0, count, 0});
    while (runs.count) {
        struct run run = runs.at[--runs.count];
        struct keyed *keyed = all + run.first;
        if (run.level == MOST_LEVELS || !sort_level(keyed, spare, run, ordering)) {
            qsort_r(keyed, run.count, sizeof *keyed, compare_keyed, &ordering);
            continue;
        }
        for (size_t start = 0, end = 1; end <= run.count; end++) {
            if (end < run.count && keyed[end].key == keyed[start].key)
                continue;
            if (end - start > 1)
                VEC_PUSH(runs, (struct run){run.first + start, end - start, run.level + 1});
            start = end;
        }
    }
    char *sorted = xrealloc(spare, count, size);
    for (size_t i = 0; i < count; i++)
        memcpy(sorted + i * size, all[i].item, size);
    memcpy(items, sorted, count * size);
    free(sorted);
    free(runs.at);
    free(all);
}
