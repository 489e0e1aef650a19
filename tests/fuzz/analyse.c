#include "tests/fuzz/analyse.h"

#include "src/analysis/absent.h"
#include "src/analysis/comparison.h"
#include "src/analysis/timeline.h"
#include "src/export/export.h"
#include "src/model/merge.h"
#include "src/report/on_one_profile.h"
#include "src/report/on_pieces.h"
#include "src/report/on_several_profiles.h"
#include "src/store/store.h"
#include "tests/fuzz/choose.h"
#include "tests/fuzz/json.h"

/* One profile in so many gets more than a summary, which leaves most of the time to the parsers. */
enum { THOROUGH_ODDS = 16, STORE_ODDS = 16 };

_Noreturn void fuzz_fault(const char *promise, const char *detail)
{
    fprintf(stderr, "broken promise: %s: %s\n", promise, detail);
    abort();
}

/* A report that is written to memory. */
struct draft_report {
    struct report report;
    char *text;
    size_t size;
};

static struct report *begin(struct draft_report *draft, const struct tree *tree,
                            const struct selection *selection, enum report_style style)
{
    FILE *out = mem_check(open_memstream(&draft->text, &draft->size));
    draft->report = (struct report){.style = style, .out = out, .width = 80};
    report_begin(&draft->report);
    report_header(&draft->report, tree, selection);
    return &draft->report;
}

static void end(struct draft_report *draft)
{
    report_end(&draft->report);
    fclose(draft->report.out);
    if (draft->report.style == STYLE_JSON &&
        !fuzz_json_is_valid((struct str){draft->text, draft->size}))
        fuzz_fault("JSON is valid", draft->text);
    if (memchr(draft->text, '\033', draft->size))
        fuzz_fault("no escape code reaches the terminal", "a report has one");
    free(draft->text);
}

static enum report_style choose_style(uint64_t *choices)
{
    return (enum report_style)fuzz_choose(choices, STYLE_JSON + 1);
}

static void show_summary(struct report *report, const struct tree *tree)
{
    report_summary(report, tree, &(struct selection){0}, false);
}

static void show_tree(struct report *report, const struct tree *tree)
{
    report_tree(report, tree, &(struct tree_request){.fold = true, .min_percent = -1});
}

static void show_inverted(struct report *report, const struct tree *tree)
{
    report_tree(report, tree, &(struct tree_request){.invert = true, .depth = 8});
}

static void show_top(struct report *report, const struct tree *tree)
{
    report_top(report, tree,
               &(struct top_request){.limit = 10, .spread = true, .frame_types = true});
}

static void show_calls(struct report *report, const struct tree *tree)
{
    struct diag diag = {0};
    bool *chosen = frames_matching(tree, "^[a-m]", true, &diag);
    report_calls(report, tree, chosen, 10, false);
    free(chosen);
    diag_clear(&diag);
}

static void show_hot(struct report *report, const struct tree *tree)
{
    report_hot(report, tree, 10);
}

static void show_threads(struct report *report, const struct tree *tree)
{
    report_threads(report, tree, 10);
}

static void show_info(struct report *report, const struct tree *tree)
{
    report_info(report, tree, 10);
}

static void show_lines(struct report *report, const struct tree *tree)
{
    struct sources *sources = sources_new(NULL, 0, &(struct diag){0});
    line_list lines = lines_of(tree, NULL);
    if (sources && lines.count) {
        report_lines(report, tree, &lines, sources, 10);
        free(line_callees(tree, lines.at).at);
    }
    free(lines.at);
    sources_free(sources);
}

static void show_pieces(struct report *report, const struct tree *tree)
{
    if (tree->metric->pieces.timed) {
        struct timeline *timeline = timeline_new(tree, 7);
        int64_t left = tree_total(tree);
        for (uint32_t i = 0; i < timeline->count; i++)
            left -= timeline->totals[i];
        if (left && tree->metric->fidelity == FIDELITY_EXACT)
            fuzz_fault("bins add up to the total", tree->metric->name);
        timeline_free(timeline);
        report_timeline(report, tree,
                        &(struct timeline_request){.bins = 20, .by_thread = tree->nodes.count % 2});
    }
    report_labels(report, tree, 3);
    bool *chosen = frames_matching(tree, ".", false, &(struct diag){0});
    struct slowest slowest = slowest_of(tree, chosen);
    report_slowest(report, tree, &slowest, 3);
    free(slowest.calls.at);
    free(chosen);
}

/* Each with the form of tree that its command asks for. */
static const struct view {
    void (*show)(struct report *report, const struct tree *tree);
    struct tree_form form;
} views[] = {
    {show_summary, {.any_order = true}},
    {show_tree, {0}},
    {show_tree, {.threads = THREADS_APART}},
    {show_inverted, {0}},
    {show_top, {.graph = GRAPH_KEPT, .any_order = true}},
    {show_calls, {.graph = GRAPH_KEPT, .any_order = true}},
    {show_hot, {0}},
    {show_threads, {.any_order = true}},
    {show_info, {.any_order = true}},
    {show_lines, {.graph = GRAPH_KEPT, .any_order = true, .by_line = true}},
    {show_pieces, {.graph = GRAPH_KEPT, .any_order = true, .follows_pieces = true}},
};

static void show(const struct view *view, struct profile *profile,
                 const struct selection *selection, enum report_style style)
{
    struct diag diag = {0};
    struct selected selected;
    struct study *study = study_new(profile);
    if (selection_apply(selection, study, view->form, &selected, &diag)) {
        struct draft_report draft;
        view->show(begin(&draft, selected.tree, selection, style), selected.tree);
        end(&draft);
    }
    selected_free(&selected);
    study_free(study);
    diag_clear(&diag);
}

static void export_as_any(struct profile *profile, const struct selection *selection,
                          uint64_t *choices)
{
    const struct exporter *all[] = {&exporter_folded,    &exporter_pprof, &exporter_speedscope,
                                    &exporter_callgrind, &exporter_svg,   &exporter_html};
    const struct exporter *exporter = all[fuzz_choose(choices, COUNT_OF(all))];
    struct diag diag = {0};
    struct export_job job = {
        .selection = selection,
        .form = {.graph = exporter->picture ? GRAPH_UNFOLDED : GRAPH_UNFOLDED_EXACT_SELF},
        .out = mem_check(fopen("/dev/null", "we")),
        .diag = &diag};
    struct selected selected;
    struct study *study = study_new(profile);
    if (selection_apply(selection, study, job.form, &selected, &diag)) {
        job.tree = selected.tree;
        job.exporter = exporter;
        export_write(&job);
    }
    fclose(job.out);
    selected_free(&selected);
    study_free(study);
    diag_clear(&job.notes);
    diag_clear(&diag);
}

static void compare_with_itself(struct profile *profile, const struct selection *selection,
                                enum report_style style)
{
    struct diag diag = {0};
    struct comparison comparison;
    if (comparison_make(&comparison, (struct profile *[]){profile, profile}, selection, TREE_MERGED,
                        false, &diag)) {
        const struct diff *diff = &comparison.diff;
        if (diff_total_change(diff))
            fuzz_fault("a profile equals itself", "the total changed");
        struct draft_report draft;
        struct report *report = begin(&draft, diff->pairing.tree, selection, style);
        report_verdict(report, diff);
        report_changes(report, diff, 10, false);
        end(&draft);
    }
    comparison_free(&comparison);
    diag_clear(&diag);
}

static void merge_with_itself(const struct profile *profile)
{
    struct diag diag = {0};
    struct merger *merger = merge_begin(ALL_DIMENSIONS, &diag);
    merge_add(merger, profile, "a");
    if (!diag.failed)
        merge_add(merger, profile, "b");
    profile_free(merge_finish(merger));
    diag_clear(&diag);
}

static void save_and_load(struct profile *profile)
{
    struct diag diag = {0};
    struct store *store = store_open(NULL, STORE_CREATE, &diag);
    if (store && store_save(store, profile, "saved"))
        for (enum depth depth = DEPTH_HEADER; depth <= DEPTH_PIECES; depth++)
            profile_free(store_load(store, NULL, depth));
    if (diag.failed)
        fuzz_fault("what was read can be stored and loaded", diag.message);
    store_close(store);
    diag_clear(&diag);
}

static struct selection choose_metric(const struct profile *profile, uint64_t *choices)
{
    return (struct selection){
        .metric = profile->metrics.at[fuzz_choose(choices, profile->metrics.count)].name};
}

void fuzz_analyse_further(struct profile *profile, uint64_t choices)
{
    struct selection selection = choose_metric(profile, &choices);
    if (profile->depth < DEPTH_TREE) {
        show(&(struct view){show_top, TREE_OF_FUNCTIONS}, profile, &selection,
             choose_style(&choices));
        return;
    }
    struct transform transforms[] = {
        {TRANSFORM_FOCUS, "a"},         {TRANSFORM_DROP, "e$"},
        {TRANSFORM_HIDE, "[m-r]"},      {TRANSFORM_COLLAPSE, "^[a-l]"},
        {TRANSFORM_GROUP_BY, "class"},  {TRANSFORM_GROUP_BY, "package"},
        {TRANSFORM_GROUP_BY, "module"}, {TRANSFORM_COLLAPSE_RECURSION, NULL},
    };
    if (!fuzz_choose(&choices, STORE_ODDS)) {
        save_and_load(profile);
        merge_with_itself(profile);
    }
    selection.thread = fuzz_choose(&choices, 4) ? NULL : "[a1]";
    selection.transforms.count = fuzz_choose(&choices, 2);
    selection.transforms.at = &transforms[fuzz_choose(&choices, COUNT_OF(transforms))];
    const struct divisions *divisions = &profile->divisions;
    char *where = xformat("%s=[a-m1]", divisions->labels.count ? divisions->labels.at[0].key : "k");
    selection.wheres = (text_list){(const char *[]){where}, !fuzz_choose(&choices, 4), 1};
    selection.by_label = divisions->labels.count && !fuzz_choose(&choices, 4)
                             ? VEC_LAST(divisions->labels).key
                             : NULL;
    selection.by_time = divisions->axis.step && !fuzz_choose(&choices, 3);
    selection.window = (struct window){divisions->axis.end / 3, divisions->axis.end / 2 + 1};
    enum report_style style = choose_style(&choices);
    show(&views[1 + fuzz_choose(&choices, COUNT_OF(views) - 1)], profile, &selection, style);
    compare_with_itself(profile, &selection, style);
    export_as_any(profile, &selection, &choices);
    free(where);
}

void fuzz_analyse(struct profile *profile, uint64_t choices)
{
    struct selection selection = choose_metric(profile, &choices);
    show(&views[0], profile, &selection, fuzz_choose(&choices, 2) ? STYLE_TEXT : STYLE_JSON);
    if (!fuzz_choose(&choices, THOROUGH_ODDS))
        fuzz_analyse_further(profile, choices);
}

void fuzz_judge(struct profile *profile, const struct budget *budget, uint64_t choices)
{
    struct diag diag = {0};
    struct selection selection = {0};
    struct comparison comparison;
    if (comparison_make(&comparison, (struct profile *[]){profile, profile}, &selection,
                        TREE_OF_FUNCTIONS, false, &diag)) {
        const struct diff *diff = fuzz_choose(&choices, 2) ? &comparison.diff : NULL;
        const struct tree *tree = diff ? diff->pairing.tree : comparison.sides[AFTER].tree;
        verdict_list verdicts = budget_check(budget, tree, diff, &diag);
        if (!diag.failed) {
            struct draft_report draft;
            report_budget(begin(&draft, tree, &selection, choose_style(&choices)), tree, &verdicts);
            end(&draft);
        }
        free(verdicts.at);
    }
    comparison_free(&comparison);
    diag_clear(&diag);
}
