/* Rules on counted calls: call-amplification, overhead and outlier. */
#include "src/analysis/callers.h"
#include "src/analysis/findings/finder.h"

enum {
    AMPLIFIED = 100,        /* calls per call of the parent */
    AMPLIFIED_ONCE = 10000, /* where the parent ran once a thread, as around any main loop */
    SHORT_CALL_NS = 1000,
    MANY_CALLS = 100000,
    ENOUGH_CALLS = 10,
    OUTLIER_FACTOR = 10,
    OUTLIERS_TRIED = 5,
};

static void check_amplification(struct finder *finder, struct edge edge, int64_t parent_calls,
                                bool guessed)
{
    if (parent_calls == UNKNOWN || edge.calls == UNKNOWN || edge.caller == edge.callee ||
        (finder->tree->study->has_own && tree_owner(finder->tree, edge.caller) != OWNER_USER &&
         tree_owner(finder->tree, edge.callee) != OWNER_USER) ||
        !is_at_least(finder, edge.total, HOT_PERCENT) ||
        edge.calls / parent_calls <
            (parent_calls > MAX((int64_t)finder->threads.count, 1) ? AMPLIFIED : AMPLIFIED_ONCE))
        return;
    finder_add(finder, "call-amplification", edge.callee, share(finder, edge.total),
               xformat("%s %scalls %s %s times per call: %s of %s.", name_of(finder, edge.caller),
                       guessed ? "probably (~) " : "", name_after(finder, edge.callee, edge.caller),
                       format_mean(fraction_of(edge.calls, parent_calls), UNIT_COUNT).text,
                       format_percent(share(finder, edge.total)).text, whole_name(finder)));
}

static void find_amplification_in_graph(struct finder *finder)
{
    size_t frame_count = tree_frame_count(finder->tree);
    const struct function **by_frame = xcalloc(frame_count, sizeof *by_frame);
    for (size_t i = 0; i < finder->functions->count; i++)
        by_frame[finder->functions->at[i].frame] = &finder->functions->at[i];
    link_list links = links_of(finder->tree, NULL);
    for (size_t i = 0; i < links.count; i++) {
        struct edge edge = links.at[i].edge;
        const struct function *caller = edge.caller < frame_count ? by_frame[edge.caller] : NULL;
        if (caller && !(caller->flags & NODE_ESTIMATED))
            check_amplification(finder, edge, caller->cost.calls, false);
    }
    free(by_frame);
    free(links.at);
}

static void find_amplification(struct finder *finder)
{
    if (profile_states(finder->tree->profile, RECURSION_IN_ONE_ROW))
        return;
    if (tree_follows_graph(finder->tree))
        find_amplification_in_graph(finder);
    for (size_t i = 0; i < finder->branches.count; i++) {
        uint32_t id = finder->branches.at[i];
        struct branch callee = outline_branch(finder->outline, id);
        struct branch caller = outline_branch(finder->outline, outline_parent(finder->outline, id));
        check_amplification(
            finder, (struct edge){caller.frame, callee.frame, callee.cost.total, callee.cost.calls},
            caller.cost.calls, callee.flags & NODE_GUESSED);
    }
}

static void find_overhead(struct finder *finder)
{
    const struct function *largest = NULL;
    int64_t self = 0, calls = 0;
    size_t count = 0;
    unsigned flags = 0;
    for (size_t i = 0; finder->tree->metric->unit == UNIT_NS && i < finder->functions->count; i++) {
        const struct function *function = &finder->functions->at[i];
        if (function->cost.calls < MANY_CALLS ||
            function->cost.self / function->cost.calls >= SHORT_CALL_NS)
            continue;
        count++;
        self += function->cost.self;
        calls += function->cost.calls;
        flags |= function->flags;
        int sign = largest ? COMPARE(function->cost.self, largest->cost.self) : 1;
        if (sign > 0 || (!sign && frame_compare(tree_frame(finder->tree, function->frame),
                                                tree_frame(finder->tree, largest->frame)) < 0))
            largest = function;
    }
    if (!largest || !is_at_least(finder, self, HOT_PERCENT))
        return;
    char *others = count > 1 ? xformat(" and %zu more", count - 1) : xstrdup("");
    finder_add(
        finder, "overhead", largest->frame, share(finder, self),
        xformat("%s%s of all time is in %s calls of about %s each (%s%s); the profiler's own cost "
                "probably inflates them.",
                flags & NODE_SELF_GUESSED ? "~" : "", format_percent(share(finder, self)).text,
                format_count(calls).text, format_mean(fraction_of(self, calls), UNIT_NS).text,
                name_of(finder, largest->frame), others));
    free(others);
}

static bool recurs(const struct tree *tree, uint32_t frame)
{
    uint32_t covered_to = ROOT;
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        if (tree->nodes.frame[node] != frame)
            continue;
        if (node <= covered_to)
            return true;
        covered_to = tree->nodes.last[node];
    }
    return false;
}

struct outlier {
    const struct function *function;
    struct spread_figures spread;
};

static int compare_outliers(const void *left, const void *right, void *frame_table)
{
    const struct outlier *a = left, *b = right;
    const struct frame *frames = frame_table;
    int sign = COMPARE(b->spread.max, a->spread.max);
    sign = sign ? sign : COMPARE(a->function->cost.self, b->function->cost.self);
    return sign ? sign : frame_compare(&frames[a->function->frame], &frames[b->function->frame]);
}

/* True if `inner` is most of the same slow moment, and so nearer its cause. */
static bool explains(const struct spread_figures *inner, const struct spread_figures *outer)
{
    return inner->slowest_thread == outer->slowest_thread && inner->max >= outer->max / 2 &&
           inner->slowest_start >= outer->slowest_start &&
           (double)inner->slowest_start - (double)outer->slowest_start <= (double)outer->max / 2;
}

static void report_outlier(struct finder *finder, const struct outlier *outlier)
{
    const struct spread_figures *spread = &outlier->spread;
    struct strbuf text = {0};
    strbuf_printf(&text, "The slowest of %s calls of %s took %s, against a median of %s",
                  format_count(spread->calls).text, name_of(finder, outlier->function->frame),
                  format_value(spread->max, UNIT_NS).text,
                  format_value(spread->median, UNIT_NS).text);
    if (spread->slowest_thread != NO_ID)
        strbuf_printf(&text, ", on %s", name_of(finder, spread->slowest_thread));
    if (spread->slowest_start != UNKNOWN)
        strbuf_printf(&text, " at %s", format_value(spread->slowest_start, UNIT_NS).text);
    strbuf_putc(&text, '.');
    struct finding *finding = finder_add(finder, "outlier", outlier->function->frame,
                                         share(finder, spread->max), strbuf_take(&text));
    int64_t start = spread->slowest_start;
    if (start >= 0 && spread->max <= INT64_MAX - start)
        finding->window = (struct window){start, start + spread->max};
}

/* The outermost call of a recursion is always far slower than the median, which is no news. */
static void find_outliers(struct finder *finder)
{
    const struct tree *tree = finder->tree;
    VEC(struct outlier) slow = {0};
    for (size_t i = 0; i < finder->functions->count; i++) {
        const struct function *function = &finder->functions->at[i];
        if (function->cost.calls < ENOUGH_CALLS ||
            !is_at_least(finder, function->cost.total, NOTABLE_PERCENT))
            continue;
        struct spread_figures spread = function_spread(tree, function);
        if (spread.median != UNKNOWN && spread.max / OUTLIER_FACTOR >= spread.median &&
            spread.max >= function->cost.total / 10 &&
            is_at_least(finder, spread.max, NOTABLE_PERCENT / 2))
            VEC_PUSH(slow, (struct outlier){function, spread});
    }
    if (slow.count)
        qsort_r(slow.at, slow.count, sizeof *slow.at, compare_outliers, tree_frames(tree));
    for (size_t i = 0, tried = 0; i < slow.count && tried < OUTLIERS_TRIED; i++) {
        bool explained = false;
        for (size_t j = i + 1; j < slow.count && !explained; j++)
            explained = explains(&slow.at[j].spread, &slow.at[i].spread);
        tried += !explained;
        if (!explained && !recurs(tree, slow.at[i].function->frame))
            report_outlier(finder, &slow.at[i]);
    }
    free(slow.at);
}

void find_in_calls(struct finder *finder)
{
    find_amplification(finder);
    find_overhead(finder);
    find_outliers(finder);
}
