/* A sheet's pieces, which let the page filter by time, thread and label. */
#include "src/analysis/timeline.h"
#include "src/export/page/page.h"

enum { PIECES_PER_NODE = 3 };

/* A piece as the page has it. Its context is a thread with a set of labels. */
struct grain {
    uint32_t row, trail, context, slot;
    int64_t self, begun, ended;
};

struct grains {
    VEC(struct grain) list;
    VEC(uint64_t) contexts; /* each is a pair of a thread's frame and a set */
    struct id_map context_of;
    bool count_calls;
};

static int compare_grains(const void *left, const void *right)
{
    const struct grain *a = left, *b = right;
    int sign = COMPARE(id_pair(a->row, a->trail), id_pair(b->row, b->trail));
    return sign ? sign : COMPARE(id_pair(a->context, a->slot), id_pair(b->context, b->slot));
}

static void merge_equal_grains(struct grains *grains)
{
    VEC_SORT(grains->list, compare_grains);
    struct grain *all = grains->list.at;
    size_t kept = 0;
    for (size_t i = 0; i < grains->list.count; i++) {
        if (!kept || compare_grains(&all[kept - 1], &all[i]) != 0) {
            all[kept++] = all[i];
            continue;
        }
        all[kept - 1].self += all[i].self;
        all[kept - 1].begun += all[i].begun;
        all[kept - 1].ended += all[i].ended;
    }
    grains->list.count = kept;
}

static uint32_t number_context(struct grains *grains, uint32_t thread, uint32_t set)
{
    uint32_t *number = id_map_at(&grains->context_of, id_pair(thread, set) + 1);
    if (*number == NO_ID) {
        *number = (uint32_t)grains->contexts.count;
        VEC_PUSH(grains->contexts, id_pair(thread, set));
    }
    return *number;
}

/* `slots` is NULL where there is no time. A metric with no pieces has one for each node. */
static void collect_grains(struct grains *grains, const struct sheet *sheet,
                           const struct timeline *slots)
{
    const struct tree *tree = sheet->tree;
    const struct nodes *nodes = &tree->profile->nodes;
    const struct pieces *pieces = &tree->metric->pieces;
    uint32_t *thread_of = xcalloc(nodes->count, sizeof *thread_of);
    for (uint32_t node = 1; node < nodes->count; node++)
        thread_of[node] = tree_frame(tree, nodes->frame[node])->kind == FRAME_THREAD
                              ? nodes->frame[node]
                              : thread_of[nodes->parent[node]];
    grains->list.count = 0;
    for (size_t i = 0; i < pieces->list.count; i++) {
        const struct piece *piece = &pieces->list.at[i];
        uint32_t node = tree_node_of(tree, piece);
        if (node == NO_ID || !(piece->self || grains->count_calls))
            continue;
        uint32_t trail = sheet->lines ? tree_node_of(sheet->lines, piece) : ROOT,
                 thread = thread_of[trail_node(&tree->profile->divisions, piece->trail)],
                 context = number_context(grains, thread, piece->labels);
        VEC_PUSH(grains->list, (struct grain){sheet->row_of[node], trail == NO_ID ? ROOT : trail,
                                              context, slots ? slots->column_of[piece->bin] : 0,
                                              piece->self, piece->begun, piece->ended});
    }
    for (uint32_t node = ROOT; !pieces->list.count && node < nodes->count; node++) {
        int64_t self = tree->metric->costs.self[node],
                calls = grains->count_calls ? tree->metric->costs.calls[node] : 0;
        if (!(self || calls) || tree->node_of[node] == NO_ID)
            continue;
        uint32_t context = number_context(grains, thread_of[node], NO_LABELS);
        VEC_PUSH(grains->list, (struct grain){sheet->row_of[tree->node_of[node]], ROOT, context, 0,
                                              self, calls, 0});
    }
    free(thread_of);
    merge_equal_grains(grains);
}

/* Each is a thread's frame and then places in "labelTexts"; of two for one key, the first holds. */
static void put_contexts(struct page *page, const struct grains *grains)
{
    const struct divisions *divisions = &page->study->profile->divisions;
    struct numbering labels = {0};
    json_put_array(page->json, "contexts");
    for (size_t i = 0; i < grains->contexts.count; i++) {
        json_put_array(page->json, NULL);
        page_put_frame(page, (uint32_t)(grains->contexts.at[i] >> 32));
        for (uint32_t set = (uint32_t)grains->contexts.at[i]; set != NO_LABELS;
             set = divisions->sets.at[set].rest)
            json_put_integer(page->json, NULL,
                             numbering_add(&labels, divisions->sets.at[set].label));
        json_end_array(page->json);
    }
    json_end_array(page->json);
    json_put_array(page->json, "labelTexts");
    for (size_t i = 0; i < labels.ids.count; i++) {
        json_put_array(page->json, NULL);
        json_put_text(page->json, NULL, divisions->labels.at[labels.ids.at[i]].key);
        json_put_text(page->json, NULL, divisions->labels.at[labels.ids.at[i]].value);
        json_end_array(page->json);
    }
    json_end_array(page->json);
    numbering_free(&labels);
}

/* One flat array: row, trail, context, slot of time, self, and any calls begun and ended. */
static void put_grains(struct page *page, const struct grains *grains, const struct timeline *slots)
{
    json_put_bool(page->json, "piecesCountCalls", grains->count_calls);
    json_put_array(page->json, "pieces");
    for (size_t i = 0; i < grains->list.count; i++) {
        struct grain grain = grains->list.at[i];
        const int64_t values[] = {grain.row,  grain.trail, grain.context, grain.slot,
                                  grain.self, grain.begun, grain.ended};
        for (size_t k = 0; k < COUNT_OF(values) - (grains->count_calls ? 0 : 2); k++)
            json_put_integer(page->json, NULL, values[k]);
    }
    json_end_array(page->json);
    put_contexts(page, grains);
    if (slots) {
        json_put_object(page->json, "slots");
        json_put_integer(page->json, "start", slots->start);
        json_put_integer(page->json, "step", slots->step);
        json_end_object(page->json);
    }
}

/* A transform may move a node's self without its calls, and a window hides where those began. */
static bool can_count_calls(const struct sheet *sheet)
{
    const struct pieces *pieces = &sheet->tree->metric->pieces;
    return sheet->tree->costs.calls && (pieces->counts_calls || !pieces->list.count) &&
           !sheet->selection->transforms.count && !sheet->selection->by_time;
}

/* Time has the profile's own bins if there is room, else the columns of the chart, else none. */
void sheet_put_pieces(struct sheet *sheet)
{
    const struct tree *tree = sheet->threaded;
    bool timed = sheet_is_timed(sheet);
    if (!sheet->tree->node_of || !(timed || tree->profile->divisions.labels.count ||
                                   nodes_have_threads(&tree->nodes, &tree->study->frames)))
        return;
    size_t most = (size_t)PIECES_PER_NODE * sheet->most_nodes;
    struct grains grains = {.count_calls = can_count_calls(sheet)};
    const size_t most_slots[] = {MAX_BINS, TIMELINE_COLUMNS, 0};
    struct timeline *slots = NULL;
    for (size_t i = 0; i < COUNT_OF(most_slots); i++) {
        timeline_free(slots);
        slots = timed && most_slots[i] ? timeline_new(tree, most_slots[i]) : NULL;
        collect_grains(&grains, sheet, slots);
        if (!slots || grains.list.count <= most)
            break;
    }
    if (grains.list.count > most)
        VEC_PUSH(sheet->omissions,
                 xstrdup("The page is too large to filter by time, thread or label; export with "
                         "--from, --until, --thread or --where."));
    else
        put_grains(sheet->page, &grains, slots);
    if (grains.list.count <= most && timed && !slots)
        VEC_PUSH(
            sheet->omissions,
            xstrdup("The page is too large to filter by time; export with --from and --until."));
    timeline_free(slots);
    id_map_free(&grains.context_of);
    free(grains.contexts.at);
    free(grains.list.at);
}
