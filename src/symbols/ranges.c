#include "src/symbols/ranges.h"

void ranges_add(struct ranges *ranges, uint64_t start, uint64_t end, uint32_t id)
{
    if (start < end)
        VEC_PUSH(*ranges, (struct address_range){start, end, id, NO_ID});
}

static int by_start(const void *left, const void *right)
{
    const struct address_range *a = left, *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->id, b->id);
}

/* The kernel lists its 100,000 symbols in order already. */
static void sort(struct ranges *ranges)
{
    size_t sorted = 1;
    while (sorted < ranges->count && by_start(&ranges->at[sorted - 1], &ranges->at[sorted]) <= 0)
        sorted++;
    if (sorted < ranges->count)
        VEC_SORT(*ranges, by_start);
}

void ranges_end_at_next(struct ranges *ranges, bool (*chosen)(const void *context, uint32_t id),
                        const void *context)
{
    sort(ranges);
    uint64_t next = UINT64_MAX;
    for (size_t i = ranges->count; i-- > 0;) {
        struct address_range *range = &ranges->at[i];
        if (i + 1 < ranges->count && range[1].start > range->start)
            next = range[1].start;
        if (!chosen || chosen(context, range->id))
            range->end = MIN(range->end, next);
    }
}

void ranges_finish(struct ranges *ranges)
{
    sort(ranges);
    for (uint32_t i = 1; i < ranges->count; i++) {
        uint32_t outer = i - 1;
        while (outer != NO_ID && ranges->at[outer].end <= ranges->at[i].end)
            outer = ranges->at[outer].outer;
        ranges->at[i].outer = outer;
    }
}

const struct address_range *ranges_find(const struct ranges *ranges, uint64_t address)
{
    size_t low = 0, high = ranges->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (ranges->at[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t found = low ? (uint32_t)low - 1 : NO_ID;
    while (found != NO_ID && ranges->at[found].end <= address)
        found = ranges->at[found].outer;
    return found == NO_ID ? NULL : &ranges->at[found];
}
