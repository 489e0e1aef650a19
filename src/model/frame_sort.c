#include "src/model/frame_sort.h"

struct sorting {
    struct frame_ordering by;
    const uint32_t *ranks; /* NULL unless every item has one */
};

static uint32_t frame_in(const void *item, const struct frame_ordering *by)
{
    return *(const uint32_t *)((const char *)item + by->frame_at);
}

static int compare_items(const void *a, const void *b, void *context)
{
    const struct frame_ordering *by = &((const struct sorting *)context)->by;
    return by->compare(a, b, by->context);
}

static bool key_of_item(const void *item, size_t level, void *context, uint64_t *key)
{
    const struct sorting *sorting = context;
    const struct frame_ordering *by = &sorting->by;
    if (level < by->figures) {
        *key = by->key(item, level, by->context);
        return true;
    }
    if (by->frames && !sorting->ranks)
        return key_of_text(by->frames->at[frame_in(item, by)].name, level - by->figures, key);
    *key = sorting->ranks ? sorting->ranks[frame_in(item, by)] : 0;
    return sorting->ranks && level == by->figures;
}

void frames_sort(void *items, size_t count, size_t size, struct frame_ordering ordering)
{
    struct sorting sorting = {ordering, ordering.frames ? ordering.frames->ranks.at : NULL};
    for (size_t i = 0; sorting.ranks && i < count; i++)
        if (frame_in((const char *)items + i * size, &ordering) >= ordering.frames->ranks.count)
            sorting.ranks = NULL;
    sort_by_keys(items, count, size, (struct ordering){compare_items, key_of_item, &sorting});
}

static int compare_ids(const void *a, const void *b, void *frames)
{
    const struct frame *at = ((const struct frame_table *)frames)->at;
    return frame_compare(&at[*(const uint32_t *)a], &at[*(const uint32_t *)b]);
}

void frames_rank(struct frame_table *frames)
{
    uint32_t *ids = xmalloc(frames->count, sizeof *ids);
    for (uint32_t id = 0; id < frames->count; id++)
        ids[id] = id;
    frames_sort(ids, frames->count, sizeof *ids,
                (struct frame_ordering){compare_ids, NULL, frames, 0, frames, 0});
    VEC_EXTEND(frames->ranks, frames->count);
    for (uint32_t rank = 0; rank < frames->count; rank++)
        frames->ranks.at[ids[rank]] = rank;
    free(ids);
}
