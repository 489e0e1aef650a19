/* Invariants of the analysis, on seeded random profiles whose answers are summed here by stack. */
#include "tests/unit/support.h"

#include "src/analysis/callers.h"
#include "src/analysis/layout.h"
#include "src/analysis/transform.h"
#include "src/store/store.h"

enum { SEEDS = 150, NAMES = 12, MOST_STACKS = 60, DEEPEST = 10 };

struct sample {
    struct profile *profile;
    struct tree *tree;
    int64_t total, self[NAMES], through[NAMES];
    int64_t pair[NAMES][NAMES];
};

static uint32_t random_below(uint64_t *seed, uint32_t limit)
{
    return (uint32_t)(hash_u64(++*seed) % limit);
}

/* Function n is called pP.CC.fN, so that it has a package and a class. */
static void add_stack(struct sample *sample, struct strbuf *text, uint64_t *seed)
{
    int64_t weight = 1 + random_below(seed, 1000);
    bool seen[NAMES] = {0}, paired[NAMES][NAMES] = {{0}};
    uint32_t name = 0;
    for (uint32_t depth = 0, length = 1 + random_below(seed, DEEPEST); depth < length; depth++) {
        uint32_t caller = name;
        name = random_below(seed, MIN(depth * 2 + 2, NAMES));
        strbuf_printf(text, "%sp%u.C%u.f%u", depth ? ";" : "", name % 2, name % 4, name);
        sample->through[name] += seen[name] ? 0 : weight;
        sample->pair[caller][name] += !depth || paired[caller][name] ? 0 : weight;
        paired[caller][name] |= depth > 0;
        seen[name] = true;
    }
    strbuf_printf(text, " %d\n", (int)weight);
    sample->self[name] += weight;
    sample->total += weight;
}

static void for_each_sample(void (*check)(const struct sample *sample))
{
    for (uint64_t number = 0; number < SEEDS; number++) {
        uint64_t seed = number << 32;
        struct sample sample = {0};
        struct strbuf text = {0};
        for (uint32_t left = 2 + random_below(&seed, MOST_STACKS); left; left--)
            add_stack(&sample, &text, &seed);
        sample.profile = profile_from_text(strbuf_text(&text));
        sample.tree = tree_of(study_new(sample.profile), 0, NULL, TREE_MERGED);
        check(&sample);
        study_free(sample.tree->study);
        tree_free(sample.tree);
        profile_free(sample.profile);
        free(text.at);
    }
}

static long number_of(const struct tree *tree, uint32_t frame)
{
    return strtol(strrchr(tree_frame(tree, frame)->name, 'f') + 1, NULL, 10);
}

static void assert_sums_to(const struct tree *tree, int64_t total)
{
    int64_t self = 0;
    for (uint32_t node = 0; node < tree->nodes.count; node++) {
        self += tree->costs.self[node];
        assert_int_equal(costs_share(&tree->costs, &tree->nodes, node).own, tree->costs.self[node]);
        uint32_t next = tree->nodes.last[node] + 1;
        if (next < tree->nodes.count && tree->nodes.parent[next] == tree->nodes.parent[node])
            assert_true(tree->costs.total[node] >= tree->costs.total[next]);
    }
    assert_int_equal(self, total);
    assert_int_equal(tree_total(tree), total);
}

static void check_functions(const struct sample *sample)
{
    assert_sums_to(sample->tree, sample->total);
    function_list functions = functions_of(sample->tree);
    int64_t self = 0;
    for (size_t i = 0; i < functions.count; i++) {
        long name = number_of(sample->tree, functions.at[i].frame);
        assert_int_equal(functions.at[i].cost.self, sample->self[name]);
        assert_int_equal(functions.at[i].cost.total, sample->through[name]);
        self += functions.at[i].cost.self;
    }
    assert_int_equal(self, sample->total);
    free(functions.at);
}

static void check_links(const struct sample *sample)
{
    link_list links = links_of(sample->tree, NULL);
    size_t pairs = 0;
    for (size_t i = 0; i < (size_t)NAMES * NAMES; i++)
        pairs += sample->pair[i / NAMES][i % NAMES] > 0;
    assert_int_equal(links.count, pairs);
    for (size_t i = 0; i < links.count; i++) {
        const struct edge *edge = &links.at[i].edge;
        assert_int_equal(edge->total, sample->pair[number_of(sample->tree, edge->caller)]
                                                  [number_of(sample->tree, edge->callee)]);
    }
    free(links.at);
}

static void assert_transform_leaves(const struct sample *sample, enum transform_kind kind,
                                    const char *argument, int64_t total)
{
    struct diag diag = {0};
    struct tree *result =
        transform_apply(sample->tree, (struct transform){kind, argument}, &(bool){false}, &diag);
    assert_sums_to(result, total);
    bool *outermost = nodes_outermost(&result->nodes, tree_frame_count(result));
    for (uint32_t node = 1; kind == TRANSFORM_COLLAPSE_RECURSION && node < result->nodes.count;
         node++)
        assert_true(outermost[node]);
    free(outermost);
    tree_free(result);
}

static void check_transforms(const struct sample *sample)
{
    assert_transform_leaves(sample, TRANSFORM_HIDE, "f[035]$", sample->total);
    assert_transform_leaves(sample, TRANSFORM_HIDE, ".", sample->total);
    assert_transform_leaves(sample, TRANSFORM_COLLAPSE, "f[23]$", sample->total);
    assert_transform_leaves(sample, TRANSFORM_COLLAPSE_RECURSION, NULL, sample->total);
    assert_transform_leaves(sample, TRANSFORM_GROUP_BY, "class", sample->total);
    assert_transform_leaves(sample, TRANSFORM_GROUP_BY, "package", sample->total);
    assert_transform_leaves(sample, TRANSFORM_GROUP_BY, "module", sample->total);
    assert_transform_leaves(sample, TRANSFORM_FOCUS, "f3$", sample->through[3]);
    assert_transform_leaves(sample, TRANSFORM_DROP, "f3$", sample->total - sample->through[3]);
}

static void check_inverted(const struct sample *sample)
{
    struct outline *outline = outline_new(sample->tree, OUTLINE_INVERTED);
    id_list all = branches_from(outline, 1);
    int64_t self = 0, roots = 0;
    for (size_t i = 0; i < all.count; i++) {
        struct branch branch = outline_branch(outline, all.at[i]);
        int64_t children = 0;
        for (uint32_t id = outline_first(outline, all.at[i]); id != NO_ID;
             id = outline_next(outline, id))
            children += outline_total(outline, id);
        assert_int_equal(branch.cost.total, branch.cost.self + children);
        self += branch.cost.self;
        if (outline_parent(outline, all.at[i]) == ROOT) {
            assert_int_equal(branch.cost.total,
                             sample->self[number_of(sample->tree, branch.frame)]);
            roots += branch.cost.total;
        }
    }
    assert_int_equal(self, sample->total);
    assert_int_equal(roots, sample->total);
    free(all.at);
    outline_free(outline);
}

static void check_merged_outline(const struct sample *sample)
{
    struct outline *plain = outline_new(sample->tree, OUTLINE_PLAIN),
                   *merged = outline_new(sample->tree, OUTLINE_MERGED);
    layout a = {0}, b = {0};
    layout_build(&a, plain, &(struct layout_rules){.all_open = true});
    layout_build(&b, merged, &(struct layout_rules){.all_open = true});
    assert_int_equal(a.count, sample->tree->nodes.count - 1);
    assert_int_equal(b.count, a.count);
    for (size_t i = 0; i < a.count; i++) {
        assert_int_equal(a.at[i].id, i + 1);
        assert_int_equal(outline_branch(plain, a.at[i].id).frame,
                         outline_branch(merged, b.at[i].id).frame);
        assert_int_equal(outline_total(plain, a.at[i].id), outline_total(merged, b.at[i].id));
    }
    free(a.at);
    free(b.at);
    outline_free(plain);
    outline_free(merged);
}

static void check_store(const struct sample *sample)
{
    struct diag diag = {0};
    struct store *store = store_open(NULL, STORE_CREATE, &diag);
    assert_true(store_save(store, sample->profile, "p"));
    struct sample loaded = *sample;
    loaded.profile = store_load(store, NULL, DEPTH_TREE);
    loaded.tree = tree_of(study_new(loaded.profile), 0, NULL, TREE_MERGED);
    check_functions(&loaded);
    check_links(&loaded);
    study_free(loaded.tree->study);
    tree_free(loaded.tree);
    profile_free(loaded.profile);
    store_close(store);
}

#define PROPERTY(name, check)                                                                      \
    static void name(void **state)                                                                 \
    {                                                                                              \
        (void)state;                                                                               \
        for_each_sample(check);                                                                    \
    }

PROPERTY(self_sums_to_the_total_and_a_stack_counts_once, check_functions)
PROPERTY(a_pair_of_caller_and_callee_counts_once_in_a_stack, check_links)
PROPERTY(transforms_conserve_cost, check_transforms)
PROPERTY(inverting_conserves_cost, check_inverted)
PROPERTY(the_lazy_outline_is_the_tree, check_merged_outline)
PROPERTY(the_store_gives_back_what_it_took, check_store)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(self_sums_to_the_total_and_a_stack_counts_once),
        cmocka_unit_test(a_pair_of_caller_and_callee_counts_once_in_a_stack),
        cmocka_unit_test(transforms_conserve_cost),
        cmocka_unit_test(inverting_conserves_cost),
        cmocka_unit_test(the_lazy_outline_is_the_tree),
        cmocka_unit_test(the_store_gives_back_what_it_took),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
