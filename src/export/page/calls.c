/* A sheet's tree, its functions and the calls between them. */
#include "src/analysis/callers.h"
#include "src/export/page/page.h"
#include "src/export/picture.h"

enum { MOST_FUNCTIONS = 20000 };

static int compare_widths(const void *left, const void *right)
{
    return COMPARE(*(const double *)right, *(const double *)left);
}

/*
 * Numbers the widest nodes from 1 in preorder, and leaves 0 for the rest. No node is wider than its
 * parent, and ties go to the earlier one, so they form a tree. The caller frees it.
 */
static uint32_t *choose_nodes(const struct tree *tree, uint32_t most)
{
    uint32_t count = tree->nodes.count, *numbers = xcalloc(count, sizeof *numbers);
    double *widths = picture_widths(tree), least = -1;
    size_t ties = 0;
    if (count > most) {
        double *sorted = memcpy(xmalloc(count, sizeof *sorted), widths, count * sizeof *sorted);
        qsort(sorted, count, sizeof *sorted, compare_widths);
        least = sorted[most - 1];
        for (size_t i = 0; i < most; i++)
            ties += sorted[i] == least;
        free(sorted);
    }
    for (uint32_t node = ROOT, kept = 0; node < count; node++) {
        bool tied = ties && widths[node] == least;
        ties -= tied;
        if (tied || widths[node] > least)
            numbers[node] = ++kept;
    }
    free(widths);
    return numbers;
}

static void put_cost(struct json_writer *json, struct cost cost)
{
    json_put_integer(json, NULL, cost.self);
    json_put_integer(json, NULL, cost.total);
    json_put_integer(json, NULL, cost.calls);
}

static struct cost cost_of_node(const struct tree *tree, const struct costs *side, uint32_t node)
{
    return (struct cost){side->self[node],
                         tree_lacks_total(tree) && node != ROOT ? UNKNOWN : side->total[node],
                         side->calls && side->calls[node] ? side->calls[node] : UNKNOWN};
}

/* One row, with no frame, for all the children that are left out. Returns how many nodes it has. */
static int64_t put_rest(struct sheet *sheet, const uint32_t *numbers, uint32_t parent, uint32_t row)
{
    const struct tree *tree = sheet->tree;
    struct json_writer *json = sheet->page->json;
    int64_t cut = 0, after = 0, before = 0;
    unsigned flags = 0;
    FOR_CHILDREN(child, &tree->nodes, parent) {
        if (numbers[child])
            continue;
        for (uint32_t node = child; node <= tree->nodes.last[child]; node++, cut++)
            sheet->row_of[node] = row;
        flags |= tree->nodes.flags[child] & NODE_ESTIMATED;
        after += picture_cost(tree, &tree->costs, child);
        before += tree->baseline.total ? picture_cost(tree, &tree->baseline, child) : 0;
    }
    if (!cut)
        return 0;
    json_put_integer(json, NULL, numbers[parent] - 1);
    json_put_integer(json, NULL, -1);
    json_put_integer(json, NULL, flags);
    put_cost(json, (struct cost){after, after, UNKNOWN});
    if (tree->baseline.total)
        put_cost(json, (struct cost){before, before, UNKNOWN});
    return cut;
}

/* One flat array, parents first: parent, frame, flags, then self, total and calls of each side. */
void sheet_put_nodes(struct sheet *sheet)
{
    const struct tree *tree = sheet->tree;
    struct json_writer *json = sheet->page->json;
    uint32_t *numbers = choose_nodes(tree, sheet->most_nodes), rows = 0;
    sheet->row_of = xcalloc(tree->nodes.count, sizeof *sheet->row_of);
    json_put_array(json, "nodes");
    for (uint32_t node = ROOT; node < tree->nodes.count; node++) {
        if (!numbers[node])
            continue;
        sheet->row_of[node] = rows++;
        json_put_integer(json, NULL,
                         node == ROOT ? -1 : (int64_t)numbers[tree->nodes.parent[node]] - 1);
        page_put_frame(sheet->page, tree->nodes.frame[node]);
        json_put_integer(json, NULL, tree->nodes.flags[node]);
        put_cost(json, cost_of_node(tree, &tree->costs, node));
        if (tree->baseline.total)
            put_cost(json, cost_of_node(tree, &tree->baseline, node));
    }
    int64_t cut = 0;
    for (uint32_t node = ROOT; node < tree->nodes.count; node++) {
        int64_t held = numbers[node] ? put_rest(sheet, numbers, node, rows) : 0;
        rows += held > 0;
        cut += held;
    }
    json_end_array(json);
    json_put_bool(json, "cut", cut);
    if (cut)
        VEC_PUSH(sheet->omissions,
                 xformat("The page holds the %s largest nodes, and sums the other %s as [smaller]. "
                         "Export with --focus to see them.",
                         format_count(sheet->most_nodes).text, format_count(cut).text));
    free(numbers);
}

/* Starts a function's row, unless it is both far down the list and nowhere in the page's trees. */
static bool begin_function(struct page *page, size_t rank, uint32_t frame, unsigned flags)
{
    if (rank >= MOST_FUNCTIONS && !numbering_has(&page->frames, frame))
        return false;
    json_put_array(page->json, NULL);
    page_put_frame(page, frame);
    json_put_integer(page->json, NULL, flags);
    return true;
}

/* These two return how many they left out. */
static int64_t put_costs(struct page *page, const struct tree *tree)
{
    int64_t cut = 0;
    function_list functions = functions_of(tree);
    functions_sort(&functions, tree, BY_SELF, 0);
    for (size_t i = 0; i < functions.count; i++) {
        if (!begin_function(page, i, functions.at[i].frame, functions.at[i].flags)) {
            cut++;
            continue;
        }
        put_cost(page->json, functions.at[i].cost);
        json_end_array(page->json);
    }
    free(functions.at);
    return cut;
}

static int64_t put_changes(struct page *page, const struct diff *diff)
{
    int64_t cut = 0;
    for (size_t i = 0; i < diff->changes.count; i++) {
        const struct change *change = &diff->changes.at[i];
        if (!begin_function(page, i, change->frame, change->flags)) {
            cut++;
            continue;
        }
        put_cost(page->json, change->costs[AFTER]);
        put_cost(page->json, change->costs[BEFORE]);
        json_put_text(page->json, NULL, cause_name(change->cause));
        json_end_array(page->json);
    }
    return cut;
}

void sheet_put_functions(struct sheet *sheet)
{
    struct page *page = sheet->page;
    json_put_array(page->json, "functions");
    int64_t cut =
        page->job->diff ? put_changes(page, page->job->diff) : put_costs(page, sheet->tree);
    json_end_array(page->json);
    if (cut)
        VEC_PUSH(sheet->omissions,
                 xformat("The page lacks %s small functions.", format_count(cut).text));
}

static int compare_links(const void *left, const void *right)
{
    const struct edge *a = &((const struct link *)left)->edge,
                      *b = &((const struct link *)right)->edge;
    int sign = COMPARE(b->total, a->total);
    return sign ? sign : COMPARE(id_pair(a->caller, a->callee), id_pair(b->caller, b->callee));
}

/* One flat array, heaviest first: caller, callee, flags, total and calls. */
void sheet_put_links(struct sheet *sheet)
{
    struct page *page = sheet->page;
    link_list links = links_of(sheet->tree, NULL);
    VEC_SORT(links, compare_links);
    size_t kept = 0;
    json_put_array(page->json, "links");
    for (size_t i = 0; i < links.count && kept < sheet->most_nodes; i++) {
        struct edge edge = links.at[i].edge;
        if (!numbering_has(&page->frames, edge.caller) ||
            !numbering_has(&page->frames, edge.callee))
            continue;
        kept++;
        page_put_frame(page, edge.caller);
        page_put_frame(page, edge.callee);
        json_put_integer(page->json, NULL, links.at[i].flags);
        json_put_integer(page->json, NULL, edge.total);
        json_put_integer(page->json, NULL, edge.calls);
    }
    json_end_array(page->json);
    if (kept < links.count)
        VEC_PUSH(sheet->omissions, xformat("The page lacks %s small pairs of caller and callee.",
                                           format_count((int64_t)(links.count - kept)).text));
    free(links.at);
}
