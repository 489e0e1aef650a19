/*
 * One page that needs no other file and no network: page.html, its style and scripts, and the
 * profile as JSON. Names reach the page only through that JSON, and the scripts treat them as text.
 */
#include "src/analysis/names.h"
#include "src/export/picture.h"
#include "src/report/header.h"

enum { MOST_NODES = 200000, MOST_FUNCTIONS = 20000 };

static const char style[] = {
#include "src/export/page.css.inc"
    '\0'};
static const char body[] = {
#include "src/export/page.html.inc"
    '\0'};
static const char script[] = {
#include "src/export/page_model.js.inc"

#include "src/export/page_flame.js.inc"

#include "src/export/page_tables.js.inc"

#include "src/export/page_main.js.inc"
    '\0'};

struct page {
    struct json_writer *json;
    const struct tree *tree;
    uint32_t *numbers;    /* by frame: its place in `frames`, counted from 1 */
    VEC(uint32_t) frames; /* those that the page mentions */
    int64_t cut_nodes, cut_functions;
};

static int compare_widths(const void *left, const void *right)
{
    return COMPARE(*(const double *)right, *(const double *)left);
}

/*
 * Numbers the widest nodes from 1 in preorder, and leaves 0 for the rest. No node is wider than its
 * parent, and ties go to the earlier one, so they form a tree. The caller frees it.
 */
static uint32_t *choose_nodes(const struct tree *tree)
{
    uint32_t count = tree->nodes.count, *numbers = xcalloc(count, sizeof *numbers);
    double *widths = picture_widths(tree), least = -1;
    size_t ties = 0;
    if (count > MOST_NODES) {
        double *sorted = memcpy(xmalloc(count, sizeof *sorted), widths, count * sizeof *sorted);
        qsort(sorted, count, sizeof *sorted, compare_widths);
        least = sorted[MOST_NODES - 1];
        for (size_t i = 0; i < MOST_NODES; i++)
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

static int64_t number_frame(struct page *page, uint32_t frame)
{
    if (!page->numbers[frame]) {
        VEC_PUSH(page->frames, frame);
        page->numbers[frame] = (uint32_t)page->frames.count;
    }
    return page->numbers[frame] - 1;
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

/* One row, with no frame, for all the children that are left out. */
static void put_rest(struct page *page, const uint32_t *numbers, uint32_t parent)
{
    const struct tree *tree = page->tree;
    int64_t cut = 0, after = 0, before = 0;
    FOR_CHILDREN(child, &tree->nodes, parent) {
        if (!numbers[child]) {
            cut += tree->nodes.last[child] - child + 1;
            after += picture_cost(tree, &tree->costs, child);
            before += tree->baseline.total ? picture_cost(tree, &tree->baseline, child) : 0;
        }
    }
    if (!cut)
        return;
    page->cut_nodes += cut;
    json_put_integer(page->json, NULL, numbers[parent] - 1);
    json_put_integer(page->json, NULL, -1);
    json_put_integer(page->json, NULL, 0);
    put_cost(page->json, (struct cost){after, after, UNKNOWN});
    if (tree->baseline.total)
        put_cost(page->json, (struct cost){before, before, UNKNOWN});
}

/* One flat array, parents first: parent, frame, flags, then self, total and calls of each side. */
static void put_nodes(struct page *page)
{
    const struct tree *tree = page->tree;
    uint32_t *numbers = choose_nodes(tree);
    json_put_array(page->json, "nodes");
    for (uint32_t node = ROOT; node < tree->nodes.count; node++) {
        if (!numbers[node])
            continue;
        json_put_integer(page->json, NULL,
                         node == ROOT ? -1 : (int64_t)numbers[tree->nodes.parent[node]] - 1);
        json_put_integer(page->json, NULL, number_frame(page, tree->nodes.frame[node]));
        json_put_integer(page->json, NULL, tree->nodes.flags[node]);
        put_cost(page->json, cost_of_node(tree, &tree->costs, node));
        if (tree->baseline.total)
            put_cost(page->json, cost_of_node(tree, &tree->baseline, node));
    }
    for (uint32_t node = ROOT; node < tree->nodes.count; node++)
        if (numbers[node])
            put_rest(page, numbers, node);
    json_end_array(page->json);
    free(numbers);
}

/* Starts a function's row, unless it is both far down the list and nowhere in the page's tree. */
static bool begin_function(struct page *page, size_t rank, uint32_t frame, unsigned flags)
{
    if (rank >= MOST_FUNCTIONS && !page->numbers[frame]) {
        page->cut_functions++;
        return false;
    }
    json_put_array(page->json, NULL);
    json_put_integer(page->json, NULL, number_frame(page, frame));
    json_put_integer(page->json, NULL, flags);
    return true;
}

static void put_functions(struct page *page)
{
    function_list functions = functions_of(page->tree);
    functions_sort(&functions, page->tree, BY_SELF, 0);
    for (size_t i = 0; i < functions.count; i++) {
        if (begin_function(page, i, functions.at[i].frame, functions.at[i].flags)) {
            put_cost(page->json, functions.at[i].cost);
            json_end_array(page->json);
        }
    }
    free(functions.at);
}

static void put_changes(struct page *page, const struct diff *diff)
{
    for (size_t i = 0; i < diff->changes.count; i++) {
        const struct change *change = &diff->changes.at[i];
        if (begin_function(page, i, change->frame, change->flags)) {
            put_cost(page->json, change->costs[AFTER]);
            put_cost(page->json, change->costs[BEFORE]);
            json_put_text(page->json, NULL, cause_name(change->cause));
            json_end_array(page->json);
        }
    }
}

static void put_part(struct json_writer *json, const char *start, const char *end)
{
    char *part = str_dup(str_between(start, end));
    json_put_text(json, NULL, part);
    free(part);
}

/* As three texts that join to the whole: up to the class, up to the method, and the rest. */
static void put_name(struct json_writer *json, const char *name, bool has_parts)
{
    struct name_parts parts = name_split(name);
    const char *brief = name, *method = name;
    if (has_parts && parts.class.len) {
        brief = parts.brief.ptr;
        method = MAX(parts.class.ptr + parts.class.len, brief);
        method += strspn(method, ".:#");
    }
    put_part(json, name, brief);
    put_part(json, brief, method);
    json_put_text(json, NULL, method);
}

/* Each is: name, place, enum frame_kind, hue. */
static void put_frames(struct page *page)
{
    json_put_array(page->json, "frames");
    for (size_t i = 0; i < page->frames.count; i++) {
        const struct frame *frame = tree_frame(page->tree, page->frames.at[i]);
        json_put_array(page->json, NULL);
        put_name(page->json, page->frames.at[i] == ROOT_FRAME ? "all" : frame->name,
                 frame->kind == FRAME_FUNCTION);
        json_put_text(page->json, NULL, *frame->file ? frame->file : frame->module);
        json_put_integer(page->json, NULL, frame->kind);
        json_put_integer(page->json, NULL, picture_hue(frame));
        json_end_array(page->json);
    }
    json_end_array(page->json);
}

static char *describe_cut(const struct page *page)
{
    struct strbuf text = {0};
    strbuf_printf(&text, "The page holds the %s largest nodes, and sums the other %s as [smaller].",
                  format_count(MOST_NODES).text, format_count(page->cut_nodes).text);
    if (page->cut_functions)
        strbuf_printf(&text, " Its table lacks %s small functions.",
                      format_count(page->cut_functions).text);
    strbuf_puts(&text, " Export with --focus to see them.");
    return strbuf_take(&text);
}

static void put_heading(struct page *page, struct export_job *job)
{
    const struct tree *tree = page->tree;
    struct heading heading = picture_heading(job);
    char *cut = describe_cut(page);
    if (page->cut_nodes) {
        VEC_PUSH(heading.caveats, cut);
        diag_warn(&job->notes, "%s", cut);
    }
    json_put_text(page->json, "title", tree->profile->source);
    json_put_text(page->json, "facts", heading.facts);
    json_put_text(page->json, "selection", heading.selection);
    json_put_texts(page->json, "caveats", &heading.caveats);
    json_put_text(page->json, "unit", unit_name(tree->metric->unit));
    json_put_bool(page->json, "compared", job->diff);
    json_put_bool(page->json, "flat", tree_is_one_level(tree) && !job->diff);
    json_put_bool(page->json, "graph", tree_follows_graph(tree));
    json_put_bool(page->json, "cut", page->cut_nodes);
    free(cut);
    picture_free_heading(&heading);
}

static void put_data(struct export_job *job)
{
    struct page page = {.json = json_writer_new(job->out),
                        .tree = job->tree,
                        .numbers = xcalloc(tree_frame_count(job->tree), sizeof(uint32_t))};
    json_put_object(page.json, NULL);
    put_nodes(&page);
    json_put_array(page.json, "functions");
    if (job->diff)
        put_changes(&page, job->diff);
    else
        put_functions(&page);
    json_end_array(page.json);
    put_frames(&page);
    put_heading(&page, job);
    json_end_object(page.json);
    json_writer_free(page.json);
    free(page.numbers);
    free(page.frames.at);
}

static void write_html(struct export_job *job)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
          "script-src 'unsafe-inline'; style-src 'unsafe-inline'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
          "<meta name=\"generator\" content=\"proftree " VERSION "\">\n<title>",
          job->out);
    picture_put_text(job->out, str_of(job->tree->profile->source));
    fprintf(job->out, "</title>\n<style>\n%s</style>\n%s", style, body);
    fputs("<script id=\"data\" type=\"application/json\">", job->out);
    put_data(job);
    fprintf(job->out, "</script>\n<script>\n%s</script>\n</html>\n", script);
}

const struct exporter exporter_html = {
    .name = "html",
    .extensions = {".html", ".htm"},
    .picture = true,
    .write = write_html,
};
