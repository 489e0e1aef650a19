#include "src/analysis/labels.h"

#include "src/model/draft.h"

static int64_t *sum_by_set(const struct tree *tree, const bool *within)
{
    const struct pieces *pieces = &tree->metric->pieces;
    int64_t *sums = xcalloc(tree->profile->divisions.sets.count, sizeof *sums);
    bool *inside = xcalloc(tree->nodes.count, sizeof *inside);
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        inside[node] =
            !within || inside[tree->nodes.parent[node]] || within[tree->nodes.frame[node]];
    for (size_t i = 0; i < pieces->list.count; i++) {
        uint32_t node = tree_node_of(tree, &pieces->list.at[i]);
        if (node != NO_ID && inside[node])
            sums[pieces->list.at[i].labels] += pieces->list.at[i].self;
    }
    free(inside);
    return sums;
}

static void add_key(label_list *rows, const struct divisions *divisions, const char *key,
                    const int64_t *by_set)
{
    uint32_t *label_of = labels_by_set(divisions, key);
    int64_t *by_label = xcalloc(divisions->labels.count, sizeof *by_label), without = 0;
    size_t first = rows->count;
    for (size_t set = 0; set < divisions->sets.count; set++)
        *(label_of[set] == NO_ID ? &without : &by_label[label_of[set]]) += by_set[set];
    for (size_t label = 0; label < divisions->labels.count; label++)
        if (by_label[label])
            VEC_PUSH(*rows,
                     (struct label_cost){key, divisions->labels.at[label].value, by_label[label]});
    if (without && rows->count > first)
        VEC_PUSH(*rows, (struct label_cost){key, NULL, without});
    free(by_label);
    free(label_of);
}

static int compare_rows(const void *left, const void *right)
{
    const struct label_cost *a = left, *b = right;
    int sign = strcmp(a->key, b->key);
    sign = sign ? sign : COMPARE(!a->value, !b->value);
    sign = sign ? sign : COMPARE(b->total, a->total);
    return sign || !a->value ? sign : strcmp(a->value, b->value);
}

label_list labels_of(const struct tree *tree, const bool *within)
{
    const struct divisions *divisions = &tree->profile->divisions;
    label_list rows = {0};
    if (!divisions->labels.count)
        return rows;
    int64_t *by_set = sum_by_set(tree, within);
    struct interner keys = {0};
    for (size_t i = 0; i < divisions->labels.count; i++) {
        size_t known = keys.keys.count;
        if (intern(&keys, str_of(divisions->labels.at[i].key)) == known)
            add_key(&rows, divisions, divisions->labels.at[i].key, by_set);
    }
    interner_free(&keys);
    free(by_set);
    VEC_SORT(rows, compare_rows);
    return rows;
}

uint32_t labels_marker(const struct tree *tree, uint32_t label)
{
    const struct label *texts = &tree->profile->divisions.labels.at[label];
    char *name = xformat("[%s=%s]", texts->key, texts->value);
    uint32_t frame = frames_marker(&tree->study->frames, name);
    free(name);
    return frame;
}

struct tree *labels_as_leaves(const struct tree *tree, const char *key)
{
    const struct nodes *nodes = &tree->nodes;
    const struct pieces *pieces = &tree->metric->pieces;
    uint32_t *label_of = labels_by_set(&tree->profile->divisions, key);
    uint32_t *markers = xcalloc(tree->profile->divisions.labels.count, sizeof *markers);
    struct draft draft;
    draft_init(&draft, 1);
    for (uint32_t node = ROOT; node < nodes->count; node++) { /* each keeps its number */
        if (node != ROOT)
            draft_child(&draft, nodes->parent[node], nodes->frame[node]);
        draft.flags[node] = nodes->flags[node];
        draft_add(&draft, node, 0, costs_share(&tree->costs, nodes, node));
    }
    for (size_t i = 0; i < pieces->list.count; i++) {
        const struct piece *piece = &pieces->list.at[i];
        uint32_t node = tree_node_of(tree, piece), label = label_of[piece->labels];
        if (node == NO_ID || label == NO_ID || !piece->self)
            continue;
        if (!markers[label])
            markers[label] = labels_marker(tree, label);
        draft_add(&draft, node, 0, (struct share){-piece->self, -piece->self, 0, 0});
        draft_add(&draft, draft_child(&draft, node, markers[label]), 0,
                  (struct share){piece->self, piece->self, 0, 0});
    }
    struct tree *result = xmalloc(1, sizeof *result);
    *result = *tree;
    result->node_of = NULL;
    draft_finish(&draft, &tree->study->frames, 0, &result->nodes, &result->costs);
    free(markers);
    free(label_of);
    return result;
}
