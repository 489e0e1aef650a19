#include "src/analysis/functions.h"

#include "src/model/frame_sort.h"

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

struct ranking {
    const struct tree *tree;
    enum function_order order;
    int64_t *longest; /* by frame, for BY_MAX */
};

static long double figure_of(const struct ranking *ranking, const struct function *function)
{
    const struct cost *cost = &function->cost;
    switch (ranking->order) {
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
        return ranking->longest[function->frame];
    default:
        return 0;
    }
}

static int compare_functions(const void *left, const void *right, void *context)
{
    const struct function *a = left, *b = right;
    const struct ranking *ranking = context;
    long double first = figure_of(ranking, a), second = figure_of(ranking, b);
    int sign = COMPARE(second, first);
    if (!sign && ranking->order != BY_NAME) {
        sign = COMPARE(b->cost.self, a->cost.self);
        sign = sign ? sign : COMPARE(b->cost.total, a->cost.total);
    }
    if (sign)
        return sign;
    const struct frame *frames = tree_frames(ranking->tree);
    sign = frame_compare(&frames[a->frame], &frames[b->frame]);
    return sign ? sign
                : frame_compare(&frames[frames[a->frame].thread], &frames[frames[b->frame].thread]);
}

static uint64_t key_of_function(const void *item, size_t figure, void *context)
{
    const struct function *function = item;
    const struct ranking *ranking = context;
    if (figure)
        return key_for_largest_first(figure == 1 ? function->cost.self : function->cost.total);
    union {
        double real; /* its bits rise with it, from 0 up */
        int64_t bits;
    } quotient = {(double)figure_of(ranking, function) + 1};
    return key_for_largest_first(
        ranking->order == BY_PER_CALL ? quotient.bits : (int64_t)figure_of(ranking, function));
}

/* Keeps the first `wanted` in order while passing over the rest once. */
static void sort_the_first(function_list *functions, size_t wanted, struct ranking *ranking)
{
    struct function *all = functions->at;
    for (size_t i = 1; i < functions->count; i++) {
        size_t at = MIN(i, wanted);
        if (compare_functions(&all[i], &all[at - 1], ranking) >= 0)
            continue;
        struct function moved = all[i];
        all[i] = all[at];
        for (; at && compare_functions(&moved, &all[at - 1], ranking) < 0; at--)
            all[at] = all[at - 1];
        all[at] = moved;
    }
}

void functions_sort(function_list *functions, const struct tree *tree, enum function_order order,
                    size_t wanted)
{
    struct ranking ranking = {
        tree, order, order == BY_MAX ? xmalloc(tree_frame_count(tree), sizeof(int64_t)) : NULL};
    for (size_t i = 0; order == BY_MAX && i < functions->count; i++)
        ranking.longest[functions->at[i].frame] = function_spread(tree, &functions->at[i]).max;
    bool rounds = order == BY_PER_CALL && tree_has_calls(tree);
    if (wanted && wanted <= FEW_WANTED)
        sort_the_first(functions, wanted, &ranking);
    else
        frames_sort(functions->at, functions->count, sizeof *functions->at,
                    (struct frame_ordering){compare_functions, key_of_function, &ranking,
                                            order == BY_NAME ? 0
                                            : rounds         ? 1
                                                             : 3,
                                            rounds ? NULL : &tree->study->frames,
                                            offsetof(struct function, frame)});
    free(ranking.longest);
}
