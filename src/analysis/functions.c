#include "src/analysis/functions.h"

const char *function_order_name(enum function_order order)
{
    static const char *const names[ORDER_COUNT] = {"self",     "total", "calls",
                                                   "per-call", "max",   "name"};
    return names[order];
}

const char *frame_type_name(enum frame_type type)
{
    static const char *const names[FRAME_TYPE_COUNT] = {"interpreted", "compiled", "inlined",
                                                        "native"};
    return names[type];
}

static void sum_nodes(const struct nodes *nodes, const struct costs *costs,
                      struct function *by_frame, size_t frame_count)
{
    uint32_t *covered_to = xcalloc(frame_count, sizeof *covered_to);
    for (uint32_t node = 1; node < nodes->count; node++) {
        uint32_t frame = nodes->frame[node];
        struct function *function = &by_frame[frame];
        function->flags |= nodes->flags[node];
        function->cost.self += costs->self[node];
        if (costs->calls)
            function->cost.calls += costs->calls[node];
        if (node > covered_to[frame]) {
            function->cost.total += costs->total[node];
            covered_to[frame] = nodes->last[node];
        }
        if (costs->rounding) {
            function->rounding += costs->rounding[node];
            by_frame[nodes->frame[nodes->parent[node]]].rounding += costs->rounding[node];
        }
    }
    free(covered_to);
}

/* A count that the tree has only a part of is taken from the graph, or else is unknown. */
static void mend_redrawn(const struct tree *tree, struct function *by_frame, size_t frame_count)
{
    for (struct function *function = by_frame; function < by_frame + frame_count; function++) {
        if (function->flags & NODE_LACKS_CALLS)
            function->cost.calls = 0;
        if (function->flags & (NODE_ESTIMATED | NODE_LACKS_COST))
            function->flags |= NODE_ESTIMATED | NODE_SELF_GUESSED;
    }
    const struct nodes *nodes = &tree->profile->nodes;
    if (tree->shape == SHAPE_REDRAWN_SAME_CALLS && tree->metric->costs.calls)
        FOR_CHILDREN(node, nodes, ROOT)
            if (by_frame[nodes->frame[node]].flags & NODE_LACKS_CALLS)
                by_frame[nodes->frame[node]].cost.calls = tree->metric->costs.calls[node];
}

function_list functions_of(const struct tree *tree)
{
    function_list list = {.capacity = tree_frame_count(tree)};
    list.at = xcalloc(list.capacity, sizeof *list.at);
    if (tree_follows_graph(tree))
        sum_nodes(&tree->profile->nodes, &tree->metric->costs, list.at, list.capacity);
    else
        sum_nodes(&tree->nodes, &tree->costs, list.at, list.capacity);
    if (tree_is_redrawn(tree))
        mend_redrawn(tree, list.at, list.capacity);

    bool lacks_total =
        tree_follows_graph(tree) ? tree->metric->lacks_total : tree_lacks_total(tree);
    for (uint32_t frame = ROOT_FRAME + 1; frame < list.capacity; frame++) {
        struct function function = list.at[frame];
        struct cost *cost = &function.cost;
        if (tree_frame(tree, frame)->kind == FRAME_THREAD ||
            !(cost->self || cost->total || cost->calls))
            continue;
        function.frame = frame;
        function.took_self = function.flags & NODE_TOOK_SELF;
        function.flags &= NODE_COLLAPSED | NODE_SELF_GUESSED | NODE_ESTIMATED;
        if (!tree_is_one_level(tree) &&
            !tree_follows_graph(tree)) { /* printed rows can add up to a little over */
            cost->total = MIN(cost->total, tree_total(tree));
            cost->self = MIN(cost->self, tree_total(tree));
        }
        cost->total = lacks_total ? UNKNOWN : cost->total;
        cost->calls = cost->calls ? cost->calls : UNKNOWN;
        list.at[list.count++] = function;
    }
    return list;
}

/* The threads whose calls a function stands for. *scratch is for the caller to free. */
static const bool *threads_behind(const struct tree *tree, const struct frame *frame,
                                  bool **scratch)
{
    *scratch = NULL;
    if (!frame->thread)
        return tree->filter.threads;
    *scratch = xcalloc(tree_frame_count(tree), sizeof **scratch);
    (*scratch)[frame->thread] = true;
    return *scratch;
}

static uint32_t recorded_frame(const struct tree *tree, const struct function *function)
{
    return frames_original(&tree->study->frames, function->frame);
}

struct spread_figures function_spread(const struct tree *tree, const struct function *function)
{
    uint32_t frame = recorded_frame(tree, function);
    if (frame >= tree->metric->spreads.count || !tree->spreads_hold)
        return spread_none();
    bool *scratch;
    struct spread_figures figures =
        spread_figures(&tree->metric->spreads.at[frame],
                       threads_behind(tree, tree_frame(tree, function->frame), &scratch));
    free(scratch);
    /* Transforms add no call, so equal counts mean that none was removed, and all were timed. */
    if (figures.calls != function->cost.calls)
        return spread_none();
    /* Figures taken from buckets must not contradict the exact total. */
    int64_t *const durations[] = {&figures.min, &figures.median, &figures.p95, &figures.p99,
                                  &figures.max};
    for (size_t i = 0; figures.median != UNKNOWN && i < COUNT_OF(durations); i++)
        if (figures.calls == 1 || *durations[i] > function->cost.total)
            *durations[i] = function->cost.total;
    return figures;
}

bool function_frame_types(const struct tree *tree, const struct function *function,
                          int64_t by_type[FRAME_TYPE_COUNT])
{
    uint32_t frame = recorded_frame(tree, function);
    if (frame >= tree->metric->frame_types.count || function->took_self ||
        filter_divides_nodes(&tree->filter))
        return false;
    const struct tally *tally = &tree->metric->frame_types.at[frame];
    bool *scratch;
    const bool *threads = threads_behind(tree, tree_frame(tree, function->frame), &scratch);
    int64_t sum = 0;
    memset(by_type, 0, FRAME_TYPE_COUNT * sizeof *by_type);
    for (size_t i = 0; i < tally->count; i++) {
        struct tally_entry entry = tally_entry(tally, i);
        if (tally_entry_chosen(entry, threads)) {
            by_type[entry.bucket] += entry.count;
            sum += entry.count;
        }
    }
    free(scratch);
    /* It gained nothing, so equal sums mean that it lost nothing, and all samples have a type. */
    return sum && sum == function->cost.self;
}

enum { FEW_WANTED = 50 };

struct ranked {
    long double key;
    const struct frame *frame, *thread;
    struct function function;
};

static long double sort_key(const struct tree *tree, const struct function *function,
                            enum function_order order)
{
    const struct cost *cost = &function->cost;
    switch (order) {
    case BY_SELF:
        return cost->self;
    case BY_TOTAL:
        return cost->total;
    case BY_CALLS:
        return cost->calls;
    case BY_PER_CALL:
        return cost->calls == UNKNOWN
                   ? -1
                   : (long double)(cost->total == UNKNOWN ? cost->self : cost->total) / cost->calls;
    case BY_MAX:
        return function_spread(tree, function).max;
    default:
        return 0;
    }
}

static int compare_ranked(const void *left, const void *right, void *order)
{
    const struct ranked *a = left, *b = right;
    int sign = COMPARE(b->key, a->key);
    if (!sign && *(enum function_order *)order != BY_NAME) {
        sign = COMPARE(b->function.cost.self, a->function.cost.self);
        sign = sign ? sign : COMPARE(b->function.cost.total, a->function.cost.total);
    }
    sign = sign ? sign : frame_compare(a->frame, b->frame);
    return sign ? sign : frame_compare(a->thread, b->thread);
}

/* Keeps the first `wanted` in order while passing over the rest once. */
static void sort_the_first(struct ranked *ranked, size_t count, size_t wanted,
                           enum function_order order)
{
    for (size_t i = 1; i < count; i++) {
        size_t at = MIN(i, wanted);
        if (compare_ranked(&ranked[i], &ranked[at - 1], &order) >= 0)
            continue;
        struct ranked moved = ranked[i];
        ranked[i] = ranked[at];
        for (; at && compare_ranked(&moved, &ranked[at - 1], &order) < 0; at--)
            ranked[at] = ranked[at - 1];
        ranked[at] = moved;
    }
}

void functions_sort(function_list *functions, const struct tree *tree, enum function_order order,
                    size_t wanted)
{
    struct ranked *ranked = xmalloc(functions->count, sizeof *ranked);
    for (size_t i = 0; i < functions->count; i++) {
        const struct frame *frame = tree_frame(tree, functions->at[i].frame);
        ranked[i] = (struct ranked){sort_key(tree, &functions->at[i], order), frame,
                                    tree_frame(tree, frame->thread), functions->at[i]};
    }
    if (wanted && wanted <= FEW_WANTED)
        sort_the_first(ranked, functions->count, wanted, order);
    else
        qsort_r(ranked, functions->count, sizeof *ranked, compare_ranked, &order);
    for (size_t i = 0; i < functions->count; i++)
        functions->at[i] = ranked[i].function;
    free(ranked);
}
