/* Runs the rules, and keeps the best of what they say. */
#include "src/analysis/findings/finder.h"

enum { MOST_FINDINGS = 5, MOST_OF_A_KIND = 2, LEAST_DELAY_NS = 1000000000 };

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : strcmp(a->text, b->text);
}

static bool is_kind(const struct finding *finding, const char *kind)
{
    return strcmp(finding->kind, kind) == 0;
}

/* Whether `fuller` says what `finding` does, and more. */
static bool covers(const struct finding *fuller, const struct finding *finding)
{
    static const struct {
        const char *fuller, *covered;
    } pairs[] = {{"straggler", "imbalance"}, {"straggler", "own-code"},  {"outlier", "spike"},
                 {"spike", "own-code"},      {"contention", "own-code"}, {"scattered", "own-code"},
                 {"deadlock", "own-code"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (fuller->frame == finding->frame && is_kind(fuller, pairs[i].fuller) &&
            is_kind(finding, pairs[i].covered))
            return true;
    return false;
}

static finding_list keep_the_best(finding_list found)
{
    finding_list kept = {0};
    VEC_SORT(found, compare_findings);
    for (size_t i = 0; i < found.count; i++) {
        struct finding finding = found.at[i];
        size_t alike = 0;
        for (size_t k = 0; k < kept.count; k++)
            if (is_kind(&kept.at[k], finding.kind))
                alike += kept.at[k].frame == finding.frame ? MOST_OF_A_KIND : 1;
        bool wanted = kept.count < MOST_FINDINGS && alike < MOST_OF_A_KIND;
        for (size_t k = 0; wanted && k < found.count; k++)
            wanted = !covers(&found.at[k], &finding);
        if (wanted)
            VEC_PUSH(kept, finding);
        else
            free(finding.text);
    }
    free(found.at);
    return kept;
}

static int64_t duration_of(const struct tree *tree)
{
    struct axis axis = tree->profile->divisions.axis;
    struct window chosen =
        tree->filter.by_time && axis.step ? axis_round(axis, tree->filter.asked) : WHOLE_RECORDING;
    return axis.step ? MAX(MIN(chosen.until, axis.end) - MAX(chosen.from, axis.from), 0) : 0;
}

/* Go's mutex and block profiles have only the waits, and do not say how long the program ran. */
static bool is_delay(const struct metric *metric)
{
    return strcmp(metric->name, "delay") == 0 && metric->unit == UNIT_NS;
}

static void run_rules(struct finder *finder)
{
    const struct metric *metric = finder->tree->metric;
    if (!is_delay(metric))
        find_gc(finder);
    if (count_dumps(finder->tree->profile))
        find_in_dumps(finder);
    else
        find_contention(finder);
    size_t of_the_run = finder->found.count;
    find_own_code(finder);
    find_spike(finder);
    find_labels(finder);
    find_in_threads(finder);
    find_in_calls(finder);
    find_in_samples(finder);
    for (size_t i = of_the_run; i < finder->found.count; i++)
        finder->found.at[i].weight *= finder->found.at[i].metric == metric ? finder->running : 1;
}

finding_list findings_of(struct finding_request request)
{
    const struct tree *tree = request.merged->tree;
    struct finder finder = {.tree = tree,
                            .outline = request.merged,
                            .functions = request.functions,
                            .selection = request.selection,
                            .threads = threads_of(tree),
                            .branches =
                                branches_from(request.merged, share_of(tree_total(tree), 1)),
                            .duration = duration_of(tree),
                            .running = 1,
                            .name = request.name};
    scope_open(&finder.shown, &finder, tree->metric);
    if (!is_delay(tree->metric) || tree_total(tree) >= LEAST_DELAY_NS)
        run_rules(&finder);
    scope_close(&finder.shown);
    for (size_t i = 0; i < finder.texts.count; i++)
        free(finder.texts.at[i]);
    free(finder.texts.at);
    free(finder.branches.at);
    free(finder.threads.at);
    return keep_the_best(finder.found);
}

void findings_free(finding_list *findings)
{
    for (size_t i = 0; i < findings->count; i++)
        free(findings->at[i].text);
    free(findings->at);
    *findings = (finding_list){0};
}
