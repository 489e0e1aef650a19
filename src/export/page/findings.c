/* The summary's findings, each with the place of its evidence, and what they take for granted. */
#include "src/analysis/stacks.h"
#include "src/export/page/page.h"
#include "src/report/caption.h"
#include "src/report/findings_text.h"

static void put_own_text(struct json_writer *json, const char *key, char *text)
{
    json_put_text(json, key, text);
    free(text);
}

static void put_finding(struct page *page, const struct finding *finding)
{
    struct json_writer *json = page->json;
    json_put_object(json, NULL);
    json_put_text(json, "text", finding->text);
    json_put_text(json, "metric", finding->metric->name);
    if (finding->frame != NO_ID)
        json_put_integer(json, "frame", numbering_add(&page->frames, finding->frame));
    if (finding->line) {
        put_own_text(json, "file",
                     str_dup(str_basename(str_of(finding->file ? finding->file : ""))));
        json_put_integer(json, "line", finding->line);
    }
    if (window_is_set(finding->window)) {
        json_put_integer(json, "from", MAX(finding->window.from, 0));
        json_put_integer(json, "until", finding->window.until);
    }
    if (finding->thread != NO_ID)
        json_put_integer(json, "thread", numbering_add(&page->frames, finding->thread));
    if (finding->label.key) {
        json_put_text(json, "key", finding->label.key);
        json_put_text(json, "value", finding->label.value);
    }
    json_end_object(json);
}

static void put_list(struct page *page, const struct tree *tree, const struct selection *selection)
{
    struct outline *merged = outline_new(tree, OUTLINE_MERGED);
    function_list functions = functions_of(tree);
    finding_list findings =
        findings_of((struct finding_request){merged, &functions, selection, caption_brief});
    json_put_array(page->json, "findings");
    for (size_t i = 0; i < findings.count; i++)
        put_finding(page, &findings.at[i]);
    json_end_array(page->json);
    put_own_text(page->json, "ownCode", describe_own_code(tree));
    findings_free(&findings);
    free(functions.at);
    outline_free(merged);
}

/* Of a comparison: the places in the tree where the change lies. */
static void put_changed_paths(struct page *page, const struct diff *diff)
{
    enum { CALLERS_SHOWN = 3 };
    const struct tree *tree = diff->pairing.tree;
    json_put_array(page->json, "findings");
    for (size_t i = 0; i < diff->paths.count; i++) {
        struct changed_path path = diff->paths.at[i];
        char *name = caption_brief(tree_frame(tree, tree->nodes.frame[path.node])),
             *callers = caption_callers(tree, path.node, CALLERS_SHOWN);
        json_put_object(page->json, NULL);
        put_own_text(page->json, "text",
                     xformat("%s in %s%s", format_change(path.amount, tree->metric->unit).text,
                             name, callers));
        json_put_integer(page->json, "node", page->row_of[path.node]);
        json_end_object(page->json);
        free(callers);
        free(name);
    }
    json_end_array(page->json);
}

void page_put_findings(struct page *page)
{
    if (page->job->diff) {
        put_changed_paths(page, page->job->diff);
        return;
    }
    struct selection selection = page_selection(page->job->selection, false, false);
    selection.metric = page->job->tree->metric->name;
    struct selected whole;
    struct tree *busy = NULL;
    struct diag diag = {0};
    if (selection_apply(&selection, page->study, TREE_ANY_ORDER, &whole, &diag)) {
        if (idle_to_set_aside(whole.tree)) {
            VEC_PUSH(selection.transforms, (struct transform){TRANSFORM_BUSY, NULL});
            busy =
                transform_apply(whole.tree, VEC_LAST(selection.transforms), &(bool){false}, &diag);
        }
        if (busy)
            put_own_text(page->json, "idle", describe_idle(whole.tree, busy));
        put_list(page, busy ? busy : whole.tree, &selection);
    }
    tree_free(busy);
    selected_free(&whole);
    diag_clear(&diag);
    free(selection.transforms.at);
}
