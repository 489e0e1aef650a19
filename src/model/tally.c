#include "src/model/tally.h"

enum { COUNT_BITS = 25, THREAD_BITS = 27, COMPACT_FROM = 4096 };

#define COUNT_MASK ((uint64_t)TALLY_LARGEST_ENTRY)

static int compare_entries(const void *a, const void *b)
{
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

void tally_compact(struct tally *tally)
{
    VEC_SORT(*tally, compare_entries);
    size_t kept = 0;
    for (size_t i = 0; i < tally->count; i++) {
        uint64_t entry = tally->at[i];
        if (kept && tally->at[kept - 1] >> COUNT_BITS == entry >> COUNT_BITS) {
            uint64_t moved = MIN(entry & COUNT_MASK, ~tally->at[kept - 1] & COUNT_MASK);
            tally->at[kept - 1] += moved;
            entry -= moved;
        }
        if (entry & COUNT_MASK)
            tally->at[kept++] = entry;
    }
    tally->count = kept;
}

void tally_add(struct tally *tally, struct tally_entry entry)
{
    uint64_t key = ((uint64_t)entry.bucket << THREAD_BITS | (uint32_t)(entry.thread + 1))
                   << COUNT_BITS;
    for (uint64_t left = (uint64_t)entry.count; left; left -= MIN(left, COUNT_MASK)) {
        if (tally->count == tally->capacity && tally->count >= COMPACT_FROM) {
            tally_compact(tally);
            VEC_RESERVE(*tally, tally->count * 4);
        }
        VEC_PUSH(*tally, key | MIN(left, COUNT_MASK));
    }
}

struct tally_entry tally_entry(const struct tally *tally, size_t i)
{
    uint64_t key = tally->at[i] >> COUNT_BITS;
    return (struct tally_entry){.bucket = (uint32_t)(key >> THREAD_BITS),
                                .thread = (uint32_t)(key & ((1u << THREAD_BITS) - 1)) - 1,
                                .count = (int64_t)(tally->at[i] & COUNT_MASK)};
}

void tally_merge(struct tally *into, const struct tally *from, const uint32_t *frame_map)
{
    for (size_t i = 0; i < from->count; i++) {
        struct tally_entry entry = tally_entry(from, i);
        entry.thread = entry.thread == NO_ID ? NO_ID : frame_map[entry.thread];
        tally_add(into, entry);
    }
}
