#include "src/export/samples.h"

#include "src/analysis/labels.h"
#include "src/analysis/lines.h"
#include "src/export/stacks.h"
#include "src/model/draft.h"

struct gatherer {
    struct samples *samples;
    struct export_job *job;
    struct draft draft;
    struct id_map known; /* from a node of the draft and a set, to an index in `labelled` */
};

static void add_labelled(struct gatherer *g, uint32_t node, uint32_t column,
                         const struct piece *piece)
{
    struct samples *samples = g->samples;
    uint32_t *index = id_map_at(&g->known, id_pair(node, piece->labels));
    if (*index == NO_ID) {
        *index = (uint32_t)samples->labelled.count;
        VEC_PUSH(samples->labelled, (struct labelled){node, piece->labels, samples->values.count});
        VEC_EXTEND(samples->values, samples->values.count + g->draft.columns.count);
    }
    samples->values.at[samples->labelled.at[*index].first + column] += piece->self;
}

/* A tree that follows pieces lacks the leaves of --by-label, so they are added here. */
static void add_pieces(struct gatherer *g, uint32_t column, const struct tree *tree,
                       const uint32_t *copies)
{
    const struct divisions *divisions = &tree->profile->divisions;
    const struct pieces *pieces = &tree->metric->pieces;
    const char *key = g->job->selection->by_label;
    uint32_t *label_of = key ? labels_by_set(divisions, key) : NULL;
    uint32_t *markers = xcalloc(divisions->labels.count, sizeof *markers);
    for (size_t i = 0; i < pieces->list.count; i++) {
        const struct piece *piece = &pieces->list.at[i];
        uint32_t node = tree_node_of(tree, piece), label = key ? label_of[piece->labels] : NO_ID;
        if (node == NO_ID || piece->labels == NO_LABELS || !piece->self)
            continue;
        node = copies[node];
        if (label != NO_ID) {
            if (!markers[label])
                markers[label] = labels_marker(tree, label);
            draft_add(&g->draft, node, column, (struct share){-piece->self, -piece->self, 0, 0});
            node = draft_child(&g->draft, node, markers[label]);
            draft_add(&g->draft, node, column, (struct share){piece->self, piece->self, 0, 0});
        }
        add_labelled(g, node, column, piece);
    }
    free(markers);
    free(label_of);
}

static void add_tree(struct gatherer *g, uint32_t column, const struct tree *tree)
{
    struct export_job *job = g->job;
    uint32_t *copies = xcalloc(tree->nodes.count, sizeof *copies);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        int64_t self = tree->costs.self[node];
        copies[node] =
            draft_child(&g->draft, copies[tree->nodes.parent[node]], tree->nodes.frame[node]);
        draft_add(&g->draft, copies[node], column, (struct share){.self = self, .own = self});
    }
    if (tree->node_of)
        add_pieces(g, column, tree, copies);
    free(copies);
    if (tree->metric == job->tree->metric)
        stacks_note_fidelity(job, job->tree);
    else if (stacks_caveat(tree) && stacks_caveat(tree) != stacks_caveat(job->tree))
        diag_warn(&job->notes, "for %s, %s", tree->metric->name, stacks_caveat(tree));
}

static struct tree_form form_for(struct export_job *job, const struct metric *metric)
{
    const struct profile *profile = job->tree->profile;
    struct tree_form form = job->form;
    bool lines = metric_has_lines(profile, metric), labels = profile->divisions.labels.count > 0;
    if (metric->fidelity != FIDELITY_ESTIMATED || filter_divides_nodes(&job->tree->filter)) {
        form.by_line = lines;
        form.follows_pieces = labels;
    } else if (metric == job->tree->metric) {
        if (lines)
            diag_warn(&job->notes,
                      "the lines of a call graph have no place on estimated paths, and "
                      "are left out; --to callgrind keeps them");
        if (labels)
            diag_warn(&job->notes,
                      "the labels of a call graph have no place on estimated paths, and "
                      "are left out");
    }
    return form;
}

static void add_metric(struct gatherer *g, uint32_t column)
{
    struct export_job *job = g->job;
    const struct metric *metric = &job->tree->profile->metrics.at[column];
    struct tree_form form = form_for(job, metric);
    struct selection selection = *job->selection;
    struct selected selected = {0};
    selection.metric = metric->name;
    if (metric == job->tree->metric && !form.by_line && !form.follows_pieces)
        add_tree(g, column, job->tree);
    else if (selection_apply(&selection, job->tree->study, form, &selected, job->diag))
        add_tree(g, column, selected.tree);
    selected_free(&selected);
}

static int compare_labelled(const void *left, const void *right)
{
    const struct labelled *a = left, *b = right;
    return COMPARE(id_pair(a->node, a->set), id_pair(b->node, b->set));
}

/* Lays every metric's tree over the others, holding one at a time. */
void samples_gather(struct samples *samples, struct export_job *job)
{
    const struct profile *profile = job->tree->profile;
    size_t metrics = profile->metrics.count;
    uint32_t chosen = (uint32_t)(job->tree->metric - profile->metrics.at);
    *samples = (struct samples){.costs = xcalloc(metrics, sizeof *samples->costs)};
    struct gatherer g = {.samples = samples, .job = job};
    draft_init(&g.draft, metrics);
    add_metric(&g, chosen);
    for (uint32_t metric = 0; metric < metrics && !job->diag->failed; metric++)
        if (metric != chosen)
            add_metric(&g, metric);
    id_map_free(&g.known);

    uint32_t *numbers = draft_finish_numbered(&g.draft, &job->tree->study->frames, chosen,
                                              &samples->nodes, samples->costs);
    for (size_t i = 0; i < samples->labelled.count; i++) {
        struct labelled *part = &samples->labelled.at[i];
        part->node = numbers[part->node];
        for (size_t metric = 0; metric < metrics; metric++)
            samples->costs[metric].self[part->node] -= samples->values.at[part->first + metric];
    }
    VEC_SORT(samples->labelled, compare_labelled);
    free(numbers);
}

uint64_t samples_size(const struct samples *samples, size_t metrics)
{
    uint64_t size = stacks_size(&samples->nodes, samples->costs, metrics);
    uint32_t *depths = nodes_depths(&samples->nodes);
    for (size_t i = 0; i < samples->labelled.count; i++)
        size += depths[samples->labelled.at[i].node];
    free(depths);
    return size;
}

void samples_free(struct samples *samples, size_t metrics)
{
    for (size_t i = 0; i < metrics; i++)
        costs_free(&samples->costs[i]);
    free(samples->costs);
    nodes_free(&samples->nodes);
    free(samples->labelled.at);
    free(samples->values.at);
}
