/* A sheet's cost by time, thread and label. */
#include "src/analysis/labels.h"
#include "src/analysis/phases.h"
#include "src/analysis/threads.h"
#include "src/analysis/timeline.h"
#include "src/export/page/page.h"

enum { MOST_VALUES = 1000 };

bool sheet_is_timed(const struct sheet *sheet)
{
    const struct tree *tree = sheet->threaded;
    return tree->metric->pieces.timed && tree->profile->divisions.axis.step && tree_total(tree);
}

/* Each is: from, until, total, and the function that it is named after, unless it is a lull. */
static void put_phases(struct page *page, const struct tree *tree)
{
    function_list functions = functions_of(tree);
    struct phases phases = phases_of(tree, &functions);
    json_put_array(page->json, "phases");
    for (size_t i = 0; i < phases.list.count; i++) {
        const struct phase *phase = &phases.list.at[i];
        json_put_array(page->json, NULL);
        json_put_integer(page->json, NULL, phase->window.from);
        json_put_integer(page->json, NULL, phase->window.until);
        json_put_integer(page->json, NULL, phase->total);
        if (phase->frame != ROOT_FRAME)
            page_put_frame(page, phase->frame);
        json_end_array(page->json);
    }
    json_end_array(page->json);
    free(phases.list.at);
    free(functions.at);
}

static void put_timeline(struct page *page, const struct tree *tree)
{
    struct timeline *timeline = timeline_new(tree, TIMELINE_COLUMNS);
    json_put_object(page->json, "timeline");
    json_put_integer(page->json, "from", timeline->covered.from);
    json_put_integer(page->json, "until", timeline->covered.until);
    json_put_integer(page->json, "start", timeline->start);
    json_put_integer(page->json, "step", timeline->step);
    json_put_integer(page->json, "early", timeline->early);
    json_put_array(page->json, "totals");
    for (uint32_t column = 0; column < timeline->count; column++)
        json_put_integer(page->json, NULL, timeline->totals[column]);
    json_end_array(page->json);
    json_end_object(page->json);
    timeline_free(timeline);
}

/* One flat array: frame, total, its hottest function, and the self of that. */
static void put_threads(struct page *page, const struct tree *tree)
{
    thread_list threads = threads_of(tree);
    json_put_array(page->json, "threads");
    for (size_t i = 0; i < threads.count; i++) {
        page_put_frame(page, threads.at[i].frame);
        json_put_integer(page->json, NULL, threads.at[i].total);
        page_put_frame(page, threads.at[i].hottest);
        json_put_integer(page->json, NULL, threads.at[i].hottest_self);
    }
    json_end_array(page->json);
    free(threads.at);
}

/* Each is: key, value or null, total. */
static void put_labels(struct sheet *sheet)
{
    struct json_writer *json = sheet->page->json;
    label_list labels = labels_of(sheet->threaded, NULL);
    int64_t cut = 0;
    json_put_array(json, "labels");
    for (size_t i = 0, rank = 0; i < labels.count; i++) {
        const struct label_cost *label = &labels.at[i];
        rank = i && strcmp(label->key, label[-1].key) == 0 ? rank + 1 : 0;
        if (rank >= MOST_VALUES && label->value) {
            cut++;
            continue;
        }
        json_put_array(json, NULL);
        json_put_text(json, NULL, label->key);
        json_put_text(json, NULL, label->value);
        json_put_integer(json, NULL, label->total);
        json_end_array(json);
    }
    json_end_array(json);
    if (cut)
        VEC_PUSH(sheet->omissions,
                 xformat("The page lacks %s small values of labels.", format_count(cut).text));
    free(labels.at);
}

void sheet_put_divisions(struct sheet *sheet)
{
    const struct tree *tree = sheet->threaded;
    if (sheet_is_timed(sheet)) {
        put_timeline(sheet->page, tree);
        put_phases(sheet->page, tree);
    }
    if (nodes_have_threads(&tree->nodes, &tree->study->frames))
        put_threads(sheet->page, tree);
    put_labels(sheet);
}
