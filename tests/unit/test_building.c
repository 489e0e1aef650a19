/* Threads merged in both ways and tallies, on seeded random calls; and the limit on nodes. */
#include "tests/unit/support.h"

#include "src/analysis/join_threads.h"
#include "src/analysis/rebuild.h"
#include "src/model/builder.h"
#include "src/model/builder_state.h"

enum { SEEDS = 200, NAMES = 5, THREADS = 4, MOST_STACKS = 40, DEEPEST = 7 };

static uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    return (uint32_t)(hash_u64(++*seed) % limit);
}

/* On no thread, on one, or on one inside another. Small weights make many ties. */
static void add_stack(struct builder *builder, uint64_t *seed, bool with_calls)
{
    uint32_t node = ROOT;
    for (uint32_t left = random_below(seed, 3); left; left--)
        node = builder_thread(builder, node, (struct str){&"wxyz"[random_below(seed, THREADS)], 1},
                              STR(""));
    for (uint32_t left = 1 + random_below(seed, DEEPEST); left; left--)
        node = builder_child(
            builder, node,
            builder_function(builder, (struct str){&"edcba"[random_below(seed, NAMES)], 1}));
    builder_add_calls(builder, node, 0, 1 + random_below(seed, 3),
                      with_calls ? random_below(seed, 3) : 0);
    builder_flag(builder, node, random_below(seed, 4) ? 0 : NODE_COLLAPSED);
}

#define ASSERT_SAME(a, b, column)                                                                  \
    assert_memory_equal((a)->column, (b)->column, (a)->nodes.count * sizeof *(a)->column)

static void copying_subtrees_merges_threads_as_rebuilding_does(void **state)
{
    (void)state;
    for (uint64_t number = 0; number < SEEDS; number++) {
        uint64_t seed = number << 32;
        struct diag diag = {0};
        struct builder *builder = builder_new("", WHOLE_RECORDING, ALL_DIMENSIONS, &diag);
        builder_metric(builder, STR("time"), UNIT_NS);
        for (uint32_t left = 1 + random_below(&seed, MOST_STACKS); left; left--)
            add_stack(builder, &seed, number % 2);
        struct profile *profile = builder_finish(builder);
        struct study *study = study_new(profile);
        struct tree *apart = tree_of(study, 0, NULL, TREE_BY_THREAD);
        struct tree *joined = join_threads(apart);
        struct tree *rebuilt = rebuild(apart, &(struct plan){.merge_threads = true});
        assert_int_equal(joined->nodes.count, rebuilt->nodes.count);
        ASSERT_SAME(joined, rebuilt, nodes.parent);
        ASSERT_SAME(joined, rebuilt, nodes.last);
        ASSERT_SAME(joined, rebuilt, nodes.frame);
        ASSERT_SAME(joined, rebuilt, nodes.flags);
        ASSERT_SAME(joined, rebuilt, costs.self);
        ASSERT_SAME(joined, rebuilt, costs.total);
        assert_int_equal(!joined->costs.calls, !rebuilt->costs.calls);
        if (joined->costs.calls)
            ASSERT_SAME(joined, rebuilt, costs.calls);
        tree_free(rebuilt);
        tree_free(joined);
        tree_free(apart);
        study_free(study);
        profile_free(profile);
    }
}

static void a_tally_keeps_every_count_when_it_is_compacted(void **state)
{
    (void)state;
    enum { BUCKET_STEP = 700, THREAD_STEP = 30000000, ADDED = 20000 };
    int64_t expected[NAMES][THREADS] = {{0}};
    struct tally tally = {0};
    uint64_t seed = 0;
    for (int i = 0; i < ADDED; i++) {
        uint32_t bucket = random_below(&seed, NAMES), thread = random_below(&seed, THREADS);
        int64_t count = 1 + random_below(&seed, 9);
        expected[bucket][thread] += count;
        tally_add(&tally, (struct tally_entry){bucket * BUCKET_STEP, thread * THREAD_STEP, count});
    }
    tally_compact(&tally);
    assert_int_equal(tally.count, NAMES * THREADS);
    for (size_t i = 0; i < tally.count; i++) {
        struct tally_entry entry = tally_entry(&tally, i);
        assert_int_equal(entry.bucket, i / THREADS * BUCKET_STEP);
        assert_int_equal(entry.thread, i % THREADS * THREAD_STEP);
        assert_int_equal(entry.count, expected[i / THREADS][i % THREADS]);
    }
    free(tally.at);
}

/* The count is set, as that many real nodes would take gigabytes. It includes the root. */
static void a_node_past_the_limit_is_an_error(void **state)
{
    (void)state;
    struct diag diag = {.source = "big", .line = 7};
    struct builder *builder = builder_new("", WHOLE_RECORDING, ALL_DIMENSIONS, &diag);
    builder->draft.count = 1 + MAX_NODES;
    assert_int_equal(builder_child(builder, ROOT, builder_function(builder, STR("f"))), ROOT);
    assert_null(builder_finish(builder));
    assert_string_equal(diag.message,
                        "big:7: the tree has more than the limit of 100,000,000 nodes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copying_subtrees_merges_threads_as_rebuilding_does),
        cmocka_unit_test(a_tally_keeps_every_count_when_it_is_compacted),
        cmocka_unit_test(a_node_past_the_limit_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
