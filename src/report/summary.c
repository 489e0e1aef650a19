/* About one screen that says where the cost goes, fit for a ticket. */
#include "src/analysis/stacks.h"
#include "src/report/caption.h"
#include "src/report/cost_tables.h"
#include "src/report/findings_text.h"
#include "src/report/on_one_profile.h"
#include "src/report/tree_table.h"

enum { MOST_LINES = 50, FUNCTIONS_FOR_PROGRAMS = 10, METRICS_LISTED = 8 };

/* Rows given to each part. The roomiest that fits MOST_LINES is used. */
static const struct sizes {
    size_t hot_path, functions, calls;
} choices[] = {{24, 10, 3}, {22, 8, 3}, {20, 6, 3}, {20, 5, 2},
               {18, 5, 2},  {14, 5, 2}, {10, 5, 1}, {7, 4, 1}};

struct summary {
    struct selection selection;      /* the user's, and --busy if idle threads are set aside */
    const struct tree *whole, *tree; /* with those threads, and without */
    struct outline *outline;
    function_list by_self, by_calls, by_cost_per_call;
    finding_list findings;
    char *own_code; /* or NULL */
};

struct notable_call {
    const char *why;
    struct function function;
};

static void fill_notable_call(const void *context, const void *item, struct row *row)
{
    const struct tree *tree = context;
    const struct notable_call *call = item;
    const struct cost *cost = &call->function.cost;
    bool guessed = self_is_guessed(tree, call->function.flags);
    row_function(row, tree, "function", call->function.frame, call->function.flags);
    row_text(row, NULL, "", call->why);
    row_value(row, NULL, "calls", cost->calls, UNIT_COUNT);
    row_per_call(row, NULL, "self/call", cost->self, cost->calls, tree->metric->unit)->guessed =
        guessed;
    row_value(row, NULL, "self", cost->self, tree->metric->unit)->guessed = guessed;
}

static function_list copy_of(const function_list *functions, bool only_called)
{
    function_list copy = {0};
    for (size_t i = 0; i < functions->count; i++)
        if (!only_called || functions->at[i].cost.calls != UNKNOWN)
            VEC_PUSH(copy, functions->at[i]);
    return copy;
}

/* Calls are ranked by their own cost: by total, the wrappers above main would always lead. */
static void rank_functions(struct summary *summary)
{
    const struct tree *tree = summary->tree;
    summary->by_calls = copy_of(&summary->by_self, true);
    summary->by_cost_per_call = copy_of(&summary->by_self, true);
    for (size_t i = 0; i < summary->by_cost_per_call.count; i++) {
        struct cost *cost = &summary->by_cost_per_call.at[i].cost;
        cost->total = cost->self;
    }
    functions_sort(&summary->by_self, tree, BY_SELF, FUNCTIONS_FOR_PROGRAMS);
    functions_sort(&summary->by_calls, tree, BY_CALLS, choices[0].calls);
    functions_sort(&summary->by_cost_per_call, tree, BY_PER_CALL, choices[0].calls);
}

static void write_other_metrics(struct report *report, const struct tree *tree)
{
    const struct profile *profile = tree->profile;
    struct strbuf text = {0};
    size_t others = 0;
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const struct metric *metric = &profile->metrics.at[i];
        if (metric != tree->metric && others++ < METRICS_LISTED)
            strbuf_printf(&text, "%s%s %s", text.count ? ", " : "", metric->name,
                          format_value(metric->costs.total[ROOT], metric->unit).text);
    }
    if (others > METRICS_LISTED)
        strbuf_printf(&text, " and %zu more", others - METRICS_LISTED);
    if (*tree->metric->about)
        report_sentence(report, TONE_FAINT, "%s: %s", tree->metric->name, tree->metric->about);
    if (others)
        report_sentence(report, TONE_FAINT, "Other metrics, for --metric NAME: %s", text.at);
    free(text.at);
}

static void write_hot_path(struct report *report, const struct summary *summary, size_t max_rows)
{
    uint32_t heaviest = outline_first(summary->outline, ROOT);
    if (heaviest == NO_ID) /* a rounded thread can have a total although its functions have none */
        return;
    struct layout_rules rules = {0};
    layout rows = {0};
    int percent = layout_open_overview(&rules, summary->outline, max_rows);
    if (!rules.states.count) /* no root is large enough to follow */
        rules.min_total = MAX(1, outline_total(summary->outline, heaviest) / 2);
    layout_build(&rows, summary->outline, &rules);
    if (rules.states.count && rows.count <= max_rows)
        report_heading(report, "Hot path, with its branches of %d%% or more", percent);
    else
        report_heading(report, "The heaviest roots; no one path stands out");
    rows.count = MIN(rows.count, max_rows);
    struct tree_columns columns = {summary->outline, "function", &rows, .shift = 0};
    report_table(report, NULL, TABLE_EXTRA, TABLE_OF(rows, fill_tree_row, &columns));
    free(rows.at);
    free(rules.states.at);
}

static void write_functions(struct report *report, const struct summary *summary, size_t limit)
{
    function_list top = summary->by_self;
    top.count = MIN(top.count, limit);
    while (top.count && !VEC_LAST(top).cost.self)
        top.count--;
    report_heading(report, "Functions by self cost");
    report_table(report, "functions", TABLE_MAIN,
                 TABLE_OF(top, fill_function, &(struct function_columns){.tree = summary->tree}));
}

static void write_calls(struct report *report, const struct summary *summary, size_t limit)
{
    VEC(struct notable_call) calls = {0};
    limit = MIN(limit, summary->by_calls.count);
    for (size_t i = 0; i < limit; i++)
        VEC_PUSH(calls,
                 (struct notable_call){i ? "" : "costliest", summary->by_cost_per_call.at[i]});
    for (size_t i = 0; i < limit; i++)
        VEC_PUSH(calls, (struct notable_call){i ? "" : "most frequent", summary->by_calls.at[i]});
    if (calls.count) {
        report_heading(report, "Calls");
        report_table(report, NULL, TABLE_EXTRA, TABLE_OF(calls, fill_notable_call, summary->tree));
    }
    free(calls.at);
}

static void write_for_people(struct report *report, const struct summary *summary,
                             struct sizes sizes)
{
    const struct tree *tree = summary->tree;
    write_other_metrics(report, tree);
    if (tree != summary->whole) {
        char *idle = describe_idle(summary->whole, tree);
        report_sentence(report, TONE_PLAIN, "%s", idle);
        free(idle);
    }
    report_findings(report, &summary->findings, tree, &summary->selection);
    if (summary->own_code)
        report_sentence(report, TONE_FAINT, "%s", summary->own_code);
    if (tree_total(tree)) {
        if (!tree_is_one_level(tree))
            write_hot_path(report, summary, sizes.hot_path);
        write_functions(report, summary,
                        sizes.functions + (tree_is_one_level(tree) ? sizes.hot_path / 2 : 0));
        write_calls(report, summary, sizes.calls);
        report_trace_in_brief(report, tree->profile);
    } else {
        report_gap(report);
        report_sentence(report, TONE_PLAIN, "Nothing here has any cost in '%s'.",
                        tree->metric->name);
        report_trace_tables(report, tree->profile, sizes.functions);
    }
    text_list caveats = header_caveats(tree);
    if (caveats.count)
        report_heading(report, "Caveats");
    for (size_t i = 0; i < caveats.count; i++)
        report_item(report, caveats.at[i]);
    free(caveats.at);
}

static void discard_line(void *taker, const struct line *line)
{
    (void)taker, (void)line;
}

/* Counted as text of a fixed width, so that every style and terminal shows the same rows. */
static size_t count_lines(const struct report *report, const struct summary *summary,
                          struct sizes sizes)
{
    struct report trial = {.style = STYLE_TEXT,
                           .width = 100,
                           .take_line = discard_line,
                           .lines = report->style == STYLE_TEXT ? report->lines : 1};
    write_for_people(&trial, summary, sizes);
    return trial.lines;
}

static void write_for_programs(struct report *report, const struct summary *summary)
{
    id_list path = hot_path(summary->outline, ROOT);
    VEC(struct node_row) nodes = {0};
    for (uint32_t depth = 0; depth < path.count; depth++)
        VEC_PUSH(nodes, (struct node_row){path.at[depth], depth});
    report_table(report, "hot_path", TABLE_EXTRA,
                 TABLE_OF(nodes, fill_node, &(struct tree_columns){.outline = summary->outline}));
    write_functions(report, summary, FUNCTIONS_FOR_PROGRAMS);
    report_findings(report, &summary->findings, summary->tree, &summary->selection);
    free(nodes.at);
    free(path.at);
}

static void summary_look_at(struct summary *summary, const struct tree *tree)
{
    outline_free(summary->outline);
    free(summary->by_self.at);
    summary->tree = tree;
    summary->outline = outline_new(tree, OUTLINE_MERGED);
    summary->by_self = functions_of(tree);
}

/* It decides something only where the user's code, or a library, calls other code. */
static bool rests_on_the_guess(const struct summary *summary)
{
    const struct tree *tree = summary->tree;
    if (selection_has(&summary->selection, TRANSFORM_MINE)) /* the header tells it */
        return false;
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        enum owner caller = tree_owner(tree, tree->nodes.frame[tree->nodes.parent[node]]),
                   callee = tree_owner(tree, tree->nodes.frame[node]);
        if (callee != OWNER_UNKNOWN && caller > callee && caller >= OWNER_LIBRARY)
            return true;
    }
    return false;
}

void report_summary(struct report *report, const struct tree *tree,
                    const struct selection *selection, bool by_thread)
{
    struct summary summary = {.selection = *selection, .whole = tree};
    summary.selection.transforms = (transform_list){0};
    for (size_t i = 0; i < selection->transforms.count; i++)
        VEC_PUSH(summary.selection.transforms, selection->transforms.at[i]);
    struct tree *busy = NULL;
    if (idle_to_set_aside(tree)) {
        VEC_PUSH(summary.selection.transforms, (struct transform){TRANSFORM_BUSY, NULL});
        busy = transform_apply(tree, VEC_LAST(summary.selection.transforms), &(bool){false},
                               &(struct diag){0});
    }
    summary_look_at(&summary, busy ? busy : tree);
    summary.findings = findings_of((struct finding_request){summary.outline, &summary.by_self,
                                                            &summary.selection, caption_brief});
    if (busy && !report_is_for_people(report)) /* these tables go with "total" */
        summary_look_at(&summary, tree);
    if (by_thread) {
        outline_free(summary.outline);
        summary.outline = outline_new(summary.tree, OUTLINE_PLAIN);
    }
    rank_functions(&summary);
    if (report_is_for_people(report)) {
        size_t choice = 0;
        summary.own_code = rests_on_the_guess(&summary) ? describe_own_code(summary.tree) : NULL;
        while (choice + 1 < COUNT_OF(choices) &&
               count_lines(report, &summary, choices[choice]) > MOST_LINES)
            choice++;
        write_for_people(report, &summary, choices[choice]);
    } else {
        write_for_programs(report, &summary);
        if (report->json)
            json_put_integer(report->json, "idle", busy ? tree_total(tree) - tree_total(busy) : 0);
    }
    findings_free(&summary.findings);
    free(summary.own_code);
    free(summary.by_self.at);
    free(summary.by_calls.at);
    free(summary.by_cost_per_call.at);
    free(summary.selection.transforms.at);
    outline_free(summary.outline);
    tree_free(busy);
}
