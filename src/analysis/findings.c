#include "src/analysis/findings.h"

#include <math.h>

#include "src/analysis/callers.h"
#include "src/analysis/hot.h"
#include "src/analysis/threads.h"

enum {
    MOST_FINDINGS = 5,
    MOST_OF_A_KIND = 2,
    HOT_PERCENT = 10,
    NOTABLE_PERCENT = 5,
    AMPLIFIED = 100,        /* calls per call of the parent */
    AMPLIFIED_ONCE = 10000, /* where the parent ran once a thread, as around any main loop */
    SHORT_CALL_NS = 1000,
    MANY_CALLS = 100000,
    ENOUGH_CALLS = 10,
    OUTLIER_FACTOR = 10,
    ENOUGH_SAMPLES = 100,
    ENOUGH_SAMPLES_OF_ONE = 10,
};

#define IMBALANCED 1.5

struct finder {
    const struct tree *tree;
    struct outline *outline;
    const function_list *functions;
    thread_list threads;
    id_list branches; /* of 1% or more */
    char *(*label)(const struct frame *);
    VEC(char *) labels;
    finding_list found;
};

static const char *name_of(struct finder *finder, uint32_t frame)
{
    VEC_PUSH(finder->labels, finder->label(tree_frame(finder->tree, frame)));
    return VEC_LAST(finder->labels);
}

static double share(const struct finder *finder, int64_t cost)
{
    return fmin(fraction_of(cost, tree_total(finder->tree)), 1);
}

static bool is_at_least(const struct finder *finder, int64_t cost, int percent)
{
    return cost >= share_of(tree_total(finder->tree), percent);
}

static bool is_function(const struct finder *finder, uint32_t frame)
{
    return tree_frame(finder->tree, frame)->kind == FRAME_FUNCTION;
}

/* The word that ends "91% of ...". */
static const char *whole_name(const struct finder *finder)
{
    return finder->tree->metric->unit == UNIT_NS ? "all time" : "the total";
}

/* The samples behind a cost, or -1 if the metric is not sampled. */
static double samples_in(const struct finder *finder, double cost)
{
    const struct metric *metric = finder->tree->metric;
    if (metric->samples == NO_ID || !metric->costs.total[ROOT])
        return -1;
    return cost * fraction_of(finder->tree->profile->metrics.at[metric->samples].costs.total[ROOT],
                              metric->costs.total[ROOT]);
}

static void add(struct finder *finder, const char *kind, uint32_t frame, double weight, char *text)
{
    VEC_PUSH(finder->found, (struct finding){kind, frame, NULL, weight});
    VEC_LAST(finder->found).text = text;
}

/* Without its class, where the sentence has just named that. */
static const char *name_after(struct finder *finder, uint32_t frame, uint32_t named)
{
    const char *name = name_of(finder, frame), *other = name_of(finder, named);
    const char *dot = strrchr(name, '.'), *other_dot = strrchr(other, '.');
    bool same_class = dot && other_dot && !strchr(name, ' ') &&
                      str_equal(str_between(name, dot), str_between(other, other_dot));
    return same_class ? dot + 1 : name;
}

static void check_amplification(struct finder *finder, struct edge edge, int64_t parent_calls,
                                bool guessed)
{
    if (parent_calls == UNKNOWN || edge.calls == UNKNOWN || edge.caller == edge.callee ||
        !is_at_least(finder, edge.total, HOT_PERCENT) ||
        edge.calls / parent_calls <
            (parent_calls > MAX((int64_t)finder->threads.count, 1) ? AMPLIFIED : AMPLIFIED_ONCE))
        return;
    add(finder, "call-amplification", edge.callee, share(finder, edge.total),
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

/*
 * A path's total is used, not its self, so that the levels of a recursion count as one place. A
 * function in which every stack ends, such as malloc, is just where the profiler was hooked in.
 */
static void find_scattered(struct finder *finder, const struct function *function)
{
    if (tree_is_one_level(finder->tree) || finder->tree->metric->fidelity == FIDELITY_ESTIMATED ||
        !is_at_least(finder, function->cost.self, HOT_PERCENT) ||
        is_at_least(finder, function->cost.self, 99))
        return;
    int64_t heaviest = 0;
    for (size_t i = 0; i < finder->branches.count; i++) {
        struct branch branch = outline_branch(finder->outline, finder->branches.at[i]);
        if (branch.frame == function->frame)
            heaviest = MAX(heaviest, branch.cost.total);
    }
    if (heaviest > function->cost.self / 3)
        return;
    add(finder, "scattered", function->frame, share(finder, function->cost.self),
        xformat("%s takes %s%s of %s itself, but %s %s on any one path; `proftree calls` shows its "
                "callers.",
                name_of(finder, function->frame), function->flags & NODE_SELF_GUESSED ? "~" : "",
                format_percent(share(finder, function->cost.self)).text, whole_name(finder),
                heaviest ? "at most" : "under",
                format_percent(heaviest ? share(finder, heaviest) : 0.01).text));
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
    add(finder, "overhead", largest->frame, share(finder, self),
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
    add(finder, "outlier", outlier->function->frame, share(finder, spread->max),
        strbuf_take(&text));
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
    for (size_t i = 0, tried = 0; i < slow.count && tried < MOST_FINDINGS; i++) {
        bool explained = false;
        for (size_t j = i + 1; j < slow.count && !explained; j++)
            explained = explains(&slow.at[j].spread, &slow.at[i].spread);
        tried += !explained;
        if (!explained && !recurs(tree, slow.at[i].function->frame))
            report_outlier(finder, &slow.at[i]);
    }
    free(slow.at);
}

/* What many peers do as long is their role, and none of them is to blame. */
static void find_imbalance(struct finder *finder)
{
    imbalance_list rows = imbalance_of(finder->tree, &finder->threads);
    for (size_t i = 0; i < rows.count; i++) {
        const struct imbalance *row = &rows.at[i];
        double excess = (double)row->max - row->mean;
        double samples = samples_in(finder, row->mean);
        bool beyond_noise = samples < 0 || samples_in(finder, excess) >
                                               3 * sqrt(samples_in(finder, (double)row->max));
        if (!is_function(finder, row->frame) || row->threads < 2 || row->threads * 2 < row->among ||
            (double)row->max < IMBALANCED * row->mean || excess < (double)row->busiest / 10 ||
            !is_at_least(finder, row->sum, NOTABLE_PERCENT) || !beyond_noise ||
            row->alike > MAX(row->among / 4, 1))
            continue;
        enum unit unit = finder->tree->metric->unit;
        add(finder, "imbalance", row->frame,
            fmin(share(finder, row->sum), excess / (double)row->busiest),
            xformat("%s takes %s on %s, %.1f times its mean of %s over %s threads named alike.",
                    name_of(finder, row->frame), format_value(row->max, unit).text,
                    name_of(finder, row->slowest), (double)row->max / row->mean,
                    format_mean(row->mean, unit).text, format_count(row->among).text));
    }
    free(rows.at);
}

static void find_interpreted(struct finder *finder, const struct function *function)
{
    int64_t by_type[FRAME_TYPE_COUNT];
    if (!is_at_least(finder, function->cost.self, NOTABLE_PERCENT) ||
        !function_frame_types(finder->tree, function, by_type) ||
        by_type[TYPE_INTERPRETED] <= function->cost.self / 2 ||
        samples_in(finder, (double)by_type[TYPE_INTERPRETED]) < ENOUGH_SAMPLES_OF_ONE)
        return;
    add(finder, "interpreted", function->frame, share(finder, by_type[TYPE_INTERPRETED]),
        xformat("%s takes %s of %s, and ran interpreted, not compiled, in %s of its samples.",
                name_of(finder, function->frame),
                format_percent(share(finder, function->cost.self)).text, whole_name(finder),
                format_percent(fraction_of(by_type[TYPE_INTERPRETED], function->cost.self)).text));
}

static void find_few_samples(struct finder *finder)
{
    double samples = round(samples_in(finder, (double)tree_total(finder->tree)));
    if (samples >= 1 && samples < ENOUGH_SAMPLES)
        add(finder, "few-samples", NO_ID, 1,
            xformat("With only %.0f sample%s, a share can be off by %.0f percentage points; record "
                    "for longer.",
                    samples, samples == 1 ? "" : "s", 98 / sqrt(samples)));
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : strcmp(a->text, b->text);
}

static void keep_the_best(finding_list *found)
{
    VEC_SORT(*found, compare_findings);
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        struct finding finding = found->at[i];
        size_t alike = 0;
        for (size_t k = 0; k < kept; k++)
            if (strcmp(found->at[k].kind, finding.kind) == 0)
                alike += found->at[k].frame == finding.frame ? MOST_OF_A_KIND : 1;
        if (kept < MOST_FINDINGS && alike < MOST_OF_A_KIND)
            found->at[kept++] = finding;
        else
            free(finding.text);
    }
    found->count = kept;
}

finding_list findings_of(struct outline *merged, const function_list *functions,
                         char *(*label)(const struct frame *))
{
    struct finder finder = {
        .tree = merged->tree, .outline = merged, .functions = functions, .label = label};
    finder.branches = branches_from(merged, share_of(tree_total(merged->tree), 1));
    finder.threads = threads_of(merged->tree);
    find_few_samples(&finder);
    find_amplification(&finder);
    find_overhead(&finder);
    find_outliers(&finder);
    find_imbalance(&finder);
    for (size_t i = 0; i < functions->count; i++) {
        if (is_function(&finder, functions->at[i].frame)) {
            find_scattered(&finder, &functions->at[i]);
            find_interpreted(&finder, &functions->at[i]);
        }
    }
    keep_the_best(&finder.found);
    for (size_t i = 0; i < finder.labels.count; i++)
        free(finder.labels.at[i]);
    free(finder.labels.at);
    free(finder.branches.at);
    free(finder.threads.at);
    return finder.found;
}

void findings_free(finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        free(findings->at[i].text);
    free(findings->at);
    *findings = (finding_list){0};
}
