/* The tree, and its hot paths. */
#include <math.h>

#include "src/report/caption.h"
#include "src/report/cost_tables.h"
#include "src/report/on_one_profile.h"
#include "src/report/tree_table.h"

enum { ROWS_SHOWN_WHOLE = 1000, CALLERS_SHOWN = 12 };

#define DEFAULT_MIN_PERCENT 0.1

static int64_t least_shown(const struct tree *tree, double percent)
{
    int64_t whole = MAX(tree_total(tree), tree->baseline.total ? tree->baseline.total[ROOT] : 0);
    /* The margin keeps a row that is exactly at the limit, whatever the decimal's binary form. */
    return (int64_t)MIN(ceill((long double)whole * percent / 100 * (1 - 1e-14L)), whole);
}

bool tree_is_large(const struct tree *tree)
{
    return tree->nodes.count > ROWS_SHOWN_WHOLE;
}

void report_tree(struct report *report, const struct tree *tree, const struct tree_request *request)
{
    double percent = request->min_percent;
    bool large = tree_is_large(tree) && !request->depth;
    if (percent < 0)
        percent = large && report_is_for_people(report) ? DEFAULT_MIN_PERCENT : 0;
    struct outline *outline = outline_new(tree, request->invert ? OUTLINE_INVERTED : OUTLINE_PLAIN);
    struct layout_rules rules = {
        .all_open = true, .min_total = least_shown(tree, percent), .max_depth = request->depth};
    layout rows = {0};
    struct tree_columns columns = {outline,
                                   request->invert ? "function, then its callers" : "function",
                                   &rows, .of_parent = request->of_parent};
    if (report_is_for_people(report)) {
        if (request->fold)
            layout_fold_all(&rules, outline);
        bool cut = layout_build(&rows, outline, &rules);
        report_gap(report);
        report_table(report, NULL, TABLE_MAIN, TABLE_OF(rows, fill_tree_row, &columns));
        if (cut && percent > 0)
            report_sentence(report, TONE_FAINT,
                            "Rows under %g%% are left out; --min-percent 0 shows them.", percent);
        if (cut && request->depth)
            report_sentence(report, TONE_FAINT, "Rows below level %zu are left out.",
                            request->depth);
    } else {
        struct node_walk walk = {outline, &rules, {ROOT, 0}};
        report_table(report, "nodes", TABLE_MAIN,
                     (struct table){.item_size = sizeof walk.at,
                                    .fill = fill_node,
                                    .context = &columns,
                                    .next = node_walk_next,
                                    .source = &walk});
    }
    free(rows.at);
    free(rules.states.at);
    outline_free(outline);
}

/* A hot path for people: the node that ends it, then its callers on a row of their own. */
struct path_row {
    uint32_t node;
    bool callers;
};

static char *join_path(const struct outline *outline, uint32_t node)
{
    id_list path = path_to(outline, node);
    struct strbuf text = {0};
    for (size_t i = 0; i < path.count; i++)
        strbuf_printf(&text, "%s%s", i ? ";" : "",
                      tree_frame(outline->tree, outline->tree->nodes.frame[path.at[i]])->name);
    free(path.at);
    return strbuf_take(&text);
}

static bool path_is_guessed(const struct nodes *nodes, uint32_t node)
{
    for (; node != ROOT; node = nodes->parent[node])
        if (nodes->flags[node] & NODE_GUESSED)
            return true;
    return false;
}

struct path_columns {
    const struct outline *outline;
    bool with_path;
};

static void fill_path(const void *context, const void *item, struct row *row)
{
    const struct path_columns *columns = context;
    const struct path_row *path = item;
    const struct tree *tree = columns->outline->tree;
    struct branch branch = outline_branch(columns->outline, path->node);
    row_function(row, tree, "function, and its callers", branch.frame,
                 branch.flags & ~(unsigned)NODE_GUESSED);
    row_percent(row, "self%", branch.cost.self, tree_total(tree))->tone =
        heat_of(branch.cost.self, tree_total(tree));
    row_value(row, "self", "self", branch.cost.self, tree->metric->unit)->guessed =
        branch.flags & (NODE_SELF_GUESSED | NODE_ESTIMATED);
    struct cell *calls =
        row_value(row, "calls", tree->costs.calls ? "calls" : NULL, branch.cost.calls, UNIT_COUNT);
    calls->guessed = branch.flags & NODE_ESTIMATED;
    calls->spare = 1;
    if (columns->with_path) {
        row_text(row, "path", NULL, row_own(row, join_path(columns->outline, path->node)));
        row_flag(row, "guessed", path_is_guessed(&tree->nodes, path->node));
        row_marks(row, branch.flags);
    }
    if (!path->callers)
        return;
    for (size_t i = 1; i < row->cells.count; i++)
        row->cells.at[i].blank = true;
    strbuf_truncate(&row->suffix, 0);
    row->cells.at[0].frame = NULL;
    row->cells.at[0].tone = TONE_FAINT;
    row->cells.at[0].text = row_own(row, caption_callers(tree, path->node, CALLERS_SHOWN));
}

void json_put_path(struct json_writer *json, const struct tree *tree, uint32_t node)
{
    id_list path = path_to(&(struct outline){.tree = tree}, node);
    json_put_array(json, "frames");
    for (size_t i = 0; i < path.count; i++)
        json_put_text(json, NULL, tree_frame(tree, tree->nodes.frame[path.at[i]])->name);
    json_end_array(json);
    free(path.at);
}

static void put_path(struct json_writer *json, const struct outline *outline, uint32_t node)
{
    const struct tree *tree = outline->tree;
    struct branch branch = outline_branch(outline, node);
    json_put_object(json, NULL);
    json_put_path(json, tree, node);
    json_put_integer(json, "self", branch.cost.self);
    json_put_integer(json, "calls", branch.cost.calls);
    json_put_bool(json, "guessed", path_is_guessed(&tree->nodes, node));
    json_put_bool(json, "self_guessed", branch.flags & NODE_SELF_GUESSED);
    json_put_bool(json, "collapsed", branch.flags & NODE_COLLAPSED);
    json_put_bool(json, "estimated", branch.flags & NODE_ESTIMATED);
    json_end_object(json);
}

void report_hot(struct report *report, const struct tree *tree, size_t limit)
{
    struct outline *outline = outline_new(tree, OUTLINE_PLAIN);
    id_list nodes = hot_nodes(tree, limit);
    VEC(struct path_row) rows = {0};
    int64_t shown = 0;
    if (report->json)
        json_put_array(report->json, "paths");
    for (size_t i = 0; i < nodes.count; i++) {
        shown += tree->costs.self[nodes.at[i]];
        if (report->json)
            put_path(report->json, outline, nodes.at[i]);
        VEC_PUSH(rows, (struct path_row){nodes.at[i], false});
        if (report_is_for_people(report) && tree->nodes.parent[nodes.at[i]] != ROOT)
            VEC_PUSH(rows, (struct path_row){nodes.at[i], true});
    }
    if (report->json)
        json_end_array(report->json);
    struct path_columns columns = {outline, report->style == STYLE_CSV};
    report_gap(report);
    report_table(report, NULL, TABLE_MAIN, TABLE_OF(rows, fill_path, &columns));
    if (limit && nodes.count == limit && shown < tree_total(tree))
        report_sentence(report, TONE_FAINT,
                        "These paths hold %s of the total; --limit 0 shows all.",
                        format_percent(fraction_of(shown, tree_total(tree))).text);
    free(rows.at);
    free(nodes.at);
    outline_free(outline);
}
