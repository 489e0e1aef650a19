/* Sorting by keys gives the order of its comparison. */
#include "src/model/frame_sort.h"
#include "tests/unit/support.h"

struct item {
    int64_t total;
    uint32_t frame;
};

static int compare_items(const void *left, const void *right, void *table)
{
    const struct item *a = left, *b = right;
    const struct frame *frames = ((const struct frame_table *)table)->at;
    int sign = COMPARE(b->total, a->total);
    return sign ? sign : frame_compare(&frames[a->frame], &frames[b->frame]);
}

static uint64_t key_of_item(const void *item, size_t figure, void *table)
{
    (void)figure, (void)table;
    return key_for_largest_first(((const struct item *)item)->total);
}

/* Names share starts of every length, up to more than the keys look at, and some are namesakes. */
static void add_frames(struct frame_table *frames, uint64_t seed, size_t count)
{
    struct strbuf name = {0};
    for (uint64_t i = seed; i < seed + count; i++) {
        uint64_t chance = hash_u64(i);
        strbuf_truncate(&name, 0);
        strbuf_repeat(&name, chance & 1 ? "a" : "é", (chance >> 1) % (chance & 2 ? 20 : 300));
        strbuf_printf(&name, "%x", (unsigned)(chance >> 20) % 50);
        frames_intern(frames, FRAME_FUNCTION, strbuf_str(&name), chance & 4 ? STR("m") : STR(""),
                      STR(""));
    }
    free(name.at);
}

static void check_order(struct frame_table *frames)
{
    static const int64_t totals[] = {0, 0, 0, 1, 256, 257, -1, UNKNOWN, INT64_MAX, 1 << 30};
    struct item *items = xmalloc(frames->count, sizeof *items);
    uint64_t sum = 0;
    for (uint32_t id = 0; id < frames->count; id++) {
        items[id] = (struct item){totals[hash_u64(id) % COUNT_OF(totals)], id};
        sum += hash_u64(id);
    }
    frames_sort(items, frames->count, sizeof *items,
                (struct frame_ordering){compare_items, key_of_item, frames, 1, frames,
                                        offsetof(struct item, frame)});
    for (size_t i = 0; i < frames->count; i++) {
        assert_true(!i || compare_items(&items[i - 1], &items[i], frames) < 0);
        sum -= hash_u64(items[i].frame);
    }
    assert_int_equal(sum, 0);
    free(items);
}

static void by_names_by_ranks_and_by_both(void **state)
{
    struct frame_table frames;
    (void)state;
    frames_init(&frames);
    add_frames(&frames, 0, 20000);
    assert_true(frames.count > 5000);
    check_order(&frames);
    frames_rank(&frames);
    check_order(&frames);
    add_frames(&frames, 20000, 2000);
    check_order(&frames);
    frames_free(&frames);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(by_names_by_ranks_and_by_both)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
