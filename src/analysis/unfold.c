/*
 * Each node takes a part of its function's cost, and deals it out among the function's self and
 * calls, in proportion to what earlier nodes left of each. So nothing is lost to rounding, and a
 * tree that is drawn in full gives every function exactly its self.
 *
 * Paths multiply at every shared function, so they are drawn heaviest first, within limits.
 */
#include "src/analysis/unfold.h"

#include "src/analysis/flow.h"
#include "src/base/heap.h"

/* The limits on nodes that hold only a part of an arc. The others are no more than the arcs. */
enum {
    MAX_PARTS = 50000,
    SMALLEST_PART = 1000000, /* as a fraction of the total */
    MAX_ARCS_DEALT = 4000000,
};

struct unfolding {
    struct flow flow; /* its selfs and totals go down as they are dealt out */
    struct groups out;
    int64_t *whole_arc;  /* the totals as they were at the start */
    int64_t *left;       /* by vertex */
    struct heap waiting; /* by parent node and arc */
    struct draft *draft;
    enum remainder_place place;
    uint32_t remainder; /* the marker's frame */
    int64_t cut_off;
    int64_t calls; /* in the tree */
    size_t parts, arcs_dealt;
};

static void add_self(struct draft *draft, uint32_t node, int64_t self)
{
    draft_add(draft, node, 0, (struct share){.self = self, .own = self});
}

static uint32_t estimated_child(struct draft *draft, uint32_t parent, uint32_t frame)
{
    uint32_t node = draft_child(draft, parent, frame);
    draft->flags[node] |= NODE_ESTIMATED;
    return node;
}

static void cut(struct unfolding *work, uint32_t parent, int64_t amount)
{
    if (amount && work->place == REMAINDER_IN_PLACE)
        add_self(work->draft, estimated_child(work->draft, parent, work->remainder), amount);
}

static bool is_drawn(const struct unfolding *work, uint32_t arc, int64_t amount)
{
    if (work->draft->count >= MAX_STACK_DEPTH)
        return false;
    return amount == work->whole_arc[arc] ||
           (amount > work->cut_off && work->parts < MAX_PARTS && work->arcs_dealt < MAX_ARCS_DEALT);
}

static void deal_out(struct unfolding *work, uint32_t node, uint32_t vertex, int64_t amount)
{
    struct deal deal = {amount, work->left[vertex]};
    work->left[vertex] -= amount;
    int64_t self = deal_share(&deal, work->flow.self[vertex]), too_small = 0;
    work->flow.self[vertex] -= self;
    add_self(work->draft, node, self);
    FOR_GROUP(arc, work->out, vertex) {
        int64_t share = deal_share(&deal, work->flow.arcs.at[*arc].total);
        work->flow.arcs.at[*arc].total -= share;
        work->arcs_dealt++;
        if (is_drawn(work, *arc, share))
            heap_push(&work->waiting, (struct heap_item){share, id_pair(node, *arc)});
        else
            too_small += share;
    }
    cut(work, node, too_small);
}

static void draw(struct unfolding *work, uint32_t parent, uint32_t arc, int64_t amount)
{
    struct draft *draft = work->draft;
    const struct edge *call = &work->flow.arcs.at[arc];
    uint32_t node = draft_child(draft, parent, work->flow.frame[call->callee]);
    bool whole = amount == work->whole_arc[arc];
    work->parts += !whole;
    if (!whole || work->flow.estimated.at[arc]) {
        draft->flags[node] |= NODE_ESTIMATED;
    } else if (call->calls <= INT64_MAX - work->calls) {
        work->calls += call->calls;
        draft_add(draft, node, 0, (struct share){.calls = call->calls});
    }
    deal_out(work, node, call->callee, amount);
}

static void list_what_was_cut(struct unfolding *work)
{
    for (uint32_t vertex = 0; vertex < work->flow.vertex_count; vertex++) {
        if (!work->flow.self[vertex])
            continue;
        uint32_t root = estimated_child(work->draft, ROOT, work->remainder);
        add_self(work->draft, estimated_child(work->draft, root, work->flow.frame[vertex]),
                 work->flow.self[vertex]);
    }
}

/* Calls are lost where a function is divided or recurs, and cost where a path is cut. */
static void flag_what_is_lacking(const struct unfolding *work, const struct study *study,
                                 const int64_t *graph_calls)
{
    const struct profile *profile = study->profile;
    struct draft *draft = work->draft;
    const int64_t *drawn_calls = draft->columns.at[0].calls;
    struct {
        int64_t calls;
        bool cost;
    } *lacking = xcalloc(study->frames.count, sizeof *lacking);
    FOR_CHILDREN(node, &profile->nodes, ROOT)
        lacking[profile->nodes.frame[node]].calls += graph_calls ? graph_calls[node] : 0;
    for (uint32_t vertex = 0; vertex < work->flow.vertex_count; vertex++)
        lacking[work->flow.frame[vertex]].cost |= work->left[vertex] > 0;
    for (uint32_t node = 1; drawn_calls && node < draft->count; node++)
        lacking[draft->frame[node]].calls -= drawn_calls[node];
    for (uint32_t node = 1; node < draft->count; node++)
        draft->flags[node] |= (uint8_t)((lacking[draft->frame[node]].calls ? NODE_LACKS_CALLS : 0) |
                                        (lacking[draft->frame[node]].cost ? NODE_LACKS_COST : 0));
    free(lacking);
}

void unfold_graph(struct study *study, uint32_t metric, enum remainder_place place,
                  struct draft *draft)
{
    struct unfolding work = {.draft = draft, .place = place};
    const struct profile *profile = study->profile;
    work.remainder = frames_marker(&study->frames, "[remainder]");
    work.flow = flow_from_graph(profile, metric);
    struct graph graph = {work.flow.vertex_count, work.flow.arcs.at, work.flow.arcs.count};
    work.out = graph_edges(&graph, BY_CALLER);
    work.whole_arc = xcalloc(graph.edge_count, sizeof *work.whole_arc);
    work.left = xcalloc(graph.vertex_count, sizeof *work.left);
    memcpy(work.left, work.flow.self, graph.vertex_count * sizeof *work.left);
    for (size_t arc = 0; arc < graph.edge_count; arc++)
        work.left[graph.edges[arc].caller] += work.whole_arc[arc] = graph.edges[arc].total;
    work.cut_off = work.left[FLOW_SOURCE] / SMALLEST_PART;

    deal_out(&work, ROOT, FLOW_SOURCE, work.left[FLOW_SOURCE]);
    while (work.waiting.count) {
        struct heap_item item = heap_pop(&work.waiting);
        uint32_t parent = (uint32_t)(item.key >> 32), arc = (uint32_t)item.key;
        if (is_drawn(&work, arc, item.weight))
            draw(&work, parent, arc, item.weight);
        else
            cut(&work, parent, item.weight);
    }
    if (place == REMAINDER_BY_FUNCTION)
        list_what_was_cut(&work);
    flag_what_is_lacking(&work, study, profile->metrics.at[metric].costs.calls);

    flow_free(&work.flow);
    groups_free(&work.out);
    free(work.whole_arc);
    free(work.left);
    free(work.waiting.at);
}
