/* Chooses the sheets that a page has, and writes each one's document. */
#include "src/analysis/lines.h"
#include "src/analysis/stacks.h"
#include "src/export/page/page.h"
#include "src/export/picture.h"
#include "src/report/header.h"

enum { MOST_NODES = 200000, MOST_NODES_OF_OTHERS = 50000, MOST_METRICS = 12 };

struct selection page_selection(const struct selection *selection, bool busy, bool mine)
{
    struct selection copy = *selection;
    copy.transforms = (transform_list){0};
    for (size_t i = 0; i < selection->transforms.count; i++)
        VEC_PUSH(copy.transforms, selection->transforms.at[i]);
    if (busy)
        VEC_PUSH(copy.transforms, (struct transform){TRANSFORM_BUSY, NULL});
    if (mine)
        VEC_PUSH(copy.transforms, (struct transform){TRANSFORM_MINE, NULL});
    return copy;
}

void page_begin_document(struct page *page, const char *id)
{
    fprintf(page->job->out, "<script id=\"%s\" type=\"application/json\">", id);
    page->json = json_writer_new(page->job->out);
    json_put_object(page->json, NULL);
}

void page_end_document(struct page *page)
{
    json_end_object(page->json);
    json_writer_free(page->json);
    page->json = NULL;
    fputs("</script>\n", page->job->out);
}

/* NULL where the selection does not fit the metric, or the form. `out` must be freed either way. */
static const struct tree *try_selection(const struct sheet *sheet, struct tree_form form,
                                        struct selected *out)
{
    struct diag diag = {0};
    bool fits = selection_apply(sheet->selection, sheet->page->study, form, out, &diag);
    diag_clear(&diag);
    return fits ? out->tree : NULL;
}

static void put_heading(const struct sheet *sheet)
{
    const struct tree *tree = sheet->tree;
    struct json_writer *json = sheet->page->json;
    struct export_job job = {
        .tree = tree, .selection = sheet->selection, .diff = sheet->page->job->diff};
    struct heading heading = picture_heading(&job);
    json_put_text(json, "facts", heading.facts);
    json_put_text(json, "about", tree->metric->about);
    json_put_text(json, "selection", heading.selection);
    json_put_texts(json, "caveats", &heading.caveats);
    json_put_text(json, "unit", unit_name(tree->metric->unit));
    json_put_bool(json, "flat", tree_is_one_level(tree) && !job.diff);
    json_put_bool(json, "graph", tree_follows_graph(tree));
    json_put_bool(json, "redrawn", tree_is_redrawn(tree));
    json_put_bool(json, "part", !job.diff && tree_total(tree) != tree->metric->costs.total[ROOT]);
    json_put_bool(json, "onlyOwn", selection_has(sheet->selection, TRANSFORM_MINE));
    json_put_bool(json, "rounded",
                  tree->metric->fidelity == FIDELITY_ROUNDED ||
                      tree->metric->fidelity == FIDELITY_INFERRED);
    picture_free_heading(&heading);
}

static void put_dimensions(struct sheet *sheet)
{
    struct selected by_line = {0}, threaded = {0};
    struct tree_form form = TREE_BY_LINE;
    form.follows_pieces = sheet->tree->node_of;
    if (metric_has_lines(sheet->tree->profile, sheet->tree->metric) &&
        try_selection(sheet, form, &by_line))
        sheet_put_lines(sheet, by_line.tree);
    form = TREE_WITH_PIECES;
    form.threads = THREADS_APART;
    sheet->threaded = try_selection(sheet, form, &threaded);
    if (sheet->threaded) {
        sheet_put_divisions(sheet);
        sheet_put_pieces(sheet);
    }
    sheet->lines = sheet->threaded = NULL;
    selected_free(&by_line);
    selected_free(&threaded);
}

static void write_sheet(struct sheet *sheet, size_t number)
{
    struct page *page = sheet->page;
    char id[32];
    snprintf(id, sizeof id, "sheet-%zu", number);
    sheet->most_nodes = number ? MOST_NODES_OF_OTHERS : MOST_NODES;
    page_begin_document(page, id);
    put_heading(sheet);
    sheet_put_nodes(sheet);
    sheet_put_functions(sheet);
    if (!page->job->diff) {
        sheet_put_links(sheet);
        put_dimensions(sheet);
    }
    json_put_array(page->json, "omissions");
    for (size_t i = 0; i < sheet->omissions.count; i++) {
        json_put_text(page->json, NULL, sheet->omissions.at[i]);
        if (!number)
            diag_warn(&page->job->notes, "%s", sheet->omissions.at[i]);
        free(sheet->omissions.at[i]);
    }
    json_end_array(page->json);
    page_end_document(page);
    free(sheet->omissions.at);
    if (number)
        free(sheet->row_of);
    else
        page->row_of = sheet->row_of;
}

static bool mixes_own_and_other_code(const struct tree *tree)
{
    bool own = false, other = false;
    for (uint32_t node = 1; node < tree->nodes.count && !(own && other); node++) {
        own |= tree_owner(tree, tree->nodes.frame[node]) == OWNER_USER;
        other |= tree_is_foreign(tree, tree->nodes.frame[node]);
    }
    return own && other && !tree_is_one_level(tree);
}

/* The switches that would change a sheet. */
struct offers {
    bool busy, mine;
};

static struct offers add_sheet(struct page *page, sheet_list *sheets, struct sheet_key key)
{
    const struct export_job *job = page->job;
    struct selection selection = page_selection(job->selection, key.busy, key.mine);
    selection.metric = key.metric->name;
    struct tree_form form = {
        .threads = nodes_have_threads(&job->tree->nodes, &job->tree->study->frames)
                       ? THREADS_APART
                       : THREADS_MERGED,
        .follows_pieces = !fidelity_is_one_level(key.metric->fidelity) && !selection.by_label};
    struct sheet sheet = {.page = page, .selection = &selection};
    struct selected selected, threaded = {0};
    struct offers offers = {0};
    const struct tree *tree = sheet.tree = try_selection(&sheet, form, &selected);
    if (tree && (!sheets->count || tree_total(tree))) {
        offers.mine = !selection_has(&selection, TRANSFORM_MINE) && mixes_own_and_other_code(tree);
        offers.busy = !key.busy && !key.mine && try_selection(&sheet, TREE_ANY_ORDER, &threaded) &&
                      idle_to_set_aside(threaded.tree);
        write_sheet(&sheet, sheets->count);
        VEC_PUSH(*sheets, key);
    }
    selected_free(&threaded);
    selected_free(&selected);
    free(selection.transforms.at);
    return offers;
}

static void add_metric(struct page *page, sheet_list *sheets, const struct metric *metric)
{
    struct offers offers = add_sheet(page, sheets, (struct sheet_key){.metric = metric});
    if (offers.mine)
        add_sheet(page, sheets, (struct sheet_key){metric, .mine = true});
    if (offers.busy && add_sheet(page, sheets, (struct sheet_key){metric, .busy = true}).mine)
        add_sheet(page, sheets, (struct sheet_key){metric, .busy = true, .mine = true});
}

sheet_list page_write_sheets(struct page *page, size_t *metrics_left_out)
{
    const struct export_job *job = page->job;
    const struct profile *profile = job->tree->profile;
    sheet_list sheets = {0};
    if (job->diff) {
        write_sheet(&(struct sheet){.page = page, .selection = job->selection, .tree = job->tree},
                    0);
        VEC_PUSH(sheets, (struct sheet_key){.metric = job->tree->metric});
        return sheets;
    }
    add_metric(page, &sheets, job->tree->metric);
    for (size_t i = 0, metrics = 1; i < profile->metrics.count; i++) {
        const struct metric *metric = &profile->metrics.at[i];
        size_t before = sheets.count;
        if (metric == job->tree->metric || !metric->costs.total[ROOT])
            continue;
        if (metrics < MOST_METRICS)
            add_metric(page, &sheets, metric);
        metrics += sheets.count > before;
        *metrics_left_out += sheets.count == before;
    }
    return sheets;
}
