/*
 * Works from callees to callers, one strongly connected component at a time. A component needs its
 * members' self and what they pass on, and its callers supply that by the weights of their edges.
 * So a cycle is one function to those outside it, and their totals stay right.
 *
 * Inside, the members are ranked by following the heaviest calls from the main entry, the head.
 * Each draws what it needs from its callers of earlier rank. Another entry may be supplied with
 * more than it needs, since it calls back into the cycle; that surplus travels to the head.
 */
#include "src/analysis/flow.h"

#include "src/base/heap.h"

struct member {
    int64_t total;      /* the graph's figure */
    int64_t need;       /* its self, and the arcs from it so far */
    int64_t supplied;   /* from outside its component */
    int64_t in_transit; /* the surplus of others that passes through it */
    bool reached;
    uint32_t rank;
    uint32_t reached_from;
};

struct solver {
    struct flow flow;
    uint32_t count; /* the source and the functions; vertex count + v is the second vertex of v */
    struct member *members;
    VEC(struct edge) edges;
    struct groups by_end[2];
    uint32_t *component;
    VEC(uint32_t) ranked;
    struct heap frontier;
};

static int compare_frames(const void *a, const void *b)
{
    return frame_compare(*(const struct frame *const *)a, *(const struct frame *const *)b);
}

static int compare_edges(const void *left, const void *right)
{
    const struct edge *a = left, *b = right;
    return a->caller != b->caller   ? COMPARE(a->caller, b->caller)
           : a->callee != b->callee ? COMPARE(a->callee, b->callee)
                                    : COMPARE(a->total, b->total);
}

/* Makes a vertex of every frame, in the order of their names. Returns each frame's vertex. */
static uint32_t *number_vertices(struct solver *solver, const struct frame_table *frames)
{
    const struct frame **sorted = xmalloc(frames->count, sizeof *sorted);
    for (size_t frame = 0; frame < frames->count; frame++)
        sorted[frame] = &frames->at[frame];
    qsort(sorted + 1, frames->count - 1, sizeof *sorted, compare_frames);

    solver->count = (uint32_t)frames->count;
    solver->flow.vertex_count = 2 * solver->count;
    solver->flow.frame = xcalloc(solver->flow.vertex_count, sizeof *solver->flow.frame);
    uint32_t *vertex_of = xcalloc(frames->count, sizeof *vertex_of);
    for (uint32_t vertex = 0; vertex < solver->count; vertex++) {
        uint32_t frame = (uint32_t)(sorted[vertex] - frames->at);
        solver->flow.frame[vertex] = solver->flow.frame[solver->count + vertex] = frame;
        vertex_of[frame] = vertex;
    }
    free(sorted);
    return vertex_of;
}

static void load_graph(struct solver *solver, const struct profile *profile,
                       const struct metric *metric)
{
    uint32_t *vertex_of = number_vertices(solver, &profile->frames);
    solver->flow.self = xcalloc(solver->flow.vertex_count, sizeof *solver->flow.self);
    solver->members = xcalloc(solver->count, sizeof *solver->members);
    FOR_CHILDREN(node, &profile->nodes, ROOT) {
        uint32_t vertex = vertex_of[profile->nodes.frame[node]];
        solver->members[vertex].need = solver->flow.self[vertex] += metric->costs.self[node];
        solver->members[vertex].total = metric->costs.total[node];
    }
    for (size_t i = 0; i < metric->edges.count; i++) {
        struct edge edge = metric->edges.at[i];
        if (edge.total && edge.caller != edge.callee)
            VEC_PUSH(solver->edges, (struct edge){vertex_of[edge.caller], vertex_of[edge.callee],
                                                  edge.total, edge.calls});
    }
    VEC_SORT(solver->edges, compare_edges);
    free(vertex_of);
}

static void add_arc(struct solver *solver, struct edge arc, bool estimated)
{
    if (arc.total) {
        VEC_PUSH(solver->flow.arcs, arc);
        VEC_PUSH(solver->flow.estimated, estimated);
    }
}

static bool is_inside(const struct solver *solver, const struct edge *edge)
{
    return solver->component[edge->caller] == solver->component[edge->callee];
}

/* Supplies a component from its callers. Returns what they leave for the source to supply. */
static int64_t supply(struct solver *solver, struct groups components, uint32_t component)
{
    struct deal deal = {0};
    size_t callers = 0;
    FOR_GROUP(vertex, components, component) {
        deal.amount += solver->members[*vertex].need;
        FOR_GROUP(index, solver->by_end[BY_CALLEE], *vertex) {
            const struct edge *edge = &solver->edges.at[*index];
            deal.weights += is_inside(solver, edge) ? 0 : edge->total;
            callers += !is_inside(solver, edge);
        }
    }
    /* A small gap is the profiler's own overhead. A large one is cost that had no caller. */
    bool is_root = deal.amount - deal.weights > deal.amount / 100;
    int64_t uncalled = is_root ? deal.amount - (int64_t)deal.weights : 0;
    deal.amount -= uncalled;

    FOR_GROUP(vertex, components, component) {
        FOR_GROUP(index, solver->by_end[BY_CALLEE], *vertex) {
            struct edge arc = solver->edges.at[*index];
            if (is_inside(solver, &arc))
                continue;
            int64_t recorded = arc.total;
            arc.total = deal_share(&deal, recorded);
            solver->members[arc.caller].need += arc.total;
            solver->members[arc.callee].supplied += arc.total;
            add_arc(solver, arc, arc.total != recorded && callers > 1);
        }
    }
    return uncalled;
}

/* The member that is supplied with most. The source supplies the one with the largest total. */
static uint32_t choose_head(const struct solver *solver, struct groups components,
                            uint32_t component, int64_t uncalled)
{
    uint32_t entry = components.at[components.first[component]], largest = entry;
    FOR_GROUP(vertex, components, component) {
        if (solver->members[*vertex].supplied > solver->members[entry].supplied)
            entry = *vertex;
        if (solver->members[*vertex].total > solver->members[largest].total)
            largest = *vertex;
    }
    return uncalled > solver->members[entry].supplied ? largest : entry;
}

/* Ranks the head's component, always by the heaviest edge that has a ranked member at `end`. */
static void rank_members(struct solver *solver, uint32_t head, enum edge_end end)
{
    solver->ranked.count = 0;
    heap_push(&solver->frontier, (struct heap_item){0, id_pair(head, head)});
    while (solver->frontier.count) {
        uint64_t pair = heap_pop(&solver->frontier).key;
        uint32_t vertex = (uint32_t)pair;
        struct member *member = &solver->members[vertex];
        if (member->reached)
            continue;
        member->reached = true;
        member->reached_from = (uint32_t)(pair >> 32);
        member->rank = (uint32_t)solver->ranked.count;
        VEC_PUSH(solver->ranked, vertex);
        FOR_GROUP(index, solver->by_end[end], vertex) {
            const struct edge *edge = &solver->edges.at[*index];
            uint32_t other = end == BY_CALLER ? edge->callee : edge->caller;
            if (is_inside(solver, edge) && !solver->members[other].reached)
                heap_push(&solver->frontier,
                          (struct heap_item){edge->total, id_pair(vertex, other)});
        }
    }
    for (size_t i = 0; i < solver->ranked.count; i++)
        solver->members[solver->ranked.at[i]].reached = false;
}

static bool leads_on(const struct solver *solver, const struct edge *edge)
{
    return is_inside(solver, edge) &&
           solver->members[edge->caller].rank < solver->members[edge->callee].rank;
}

static void draw_from_earlier_members(struct solver *solver, uint32_t head)
{
    rank_members(solver, head, BY_CALLER);
    for (size_t rank = solver->ranked.count; rank-- > 1;) {
        uint32_t vertex = solver->ranked.at[rank];
        struct deal deal = {MAX(solver->members[vertex].need - solver->members[vertex].supplied, 0),
                            0};
        FOR_GROUP(index, solver->by_end[BY_CALLEE], vertex)
            if (leads_on(solver, &solver->edges.at[*index]))
                deal.weights += solver->edges.at[*index].total;
        FOR_GROUP(index, solver->by_end[BY_CALLEE], vertex) {
            struct edge arc = solver->edges.at[*index];
            if (!leads_on(solver, &arc))
                continue;
            arc.total = deal_share(&deal, arc.total);
            solver->members[arc.caller].need += arc.total;
            add_arc(solver, arc, true);
        }
    }
}

/*
 * A member with a surplus draws nothing from the others, and the surplus passes through second
 * vertices only, so these arcs close no cycle.
 */
static void send_surplus_to_head(struct solver *solver, uint32_t head)
{
    rank_members(solver, head, BY_CALLEE);
    for (size_t rank = solver->ranked.count; rank-- > 1;) {
        uint32_t vertex = solver->ranked.at[rank];
        const struct member *member = &solver->members[vertex];
        uint32_t next = member->reached_from, target = next == head ? head : solver->count + next;
        int64_t surplus = MAX(member->supplied - member->need, 0);
        add_arc(solver, (struct edge){vertex, target, surplus, 0}, true);
        add_arc(solver, (struct edge){solver->count + vertex, target, member->in_transit, 0}, true);
        solver->members[next].in_transit += surplus + member->in_transit;
    }
}

struct flow flow_from_graph(const struct profile *profile, uint32_t metric)
{
    struct solver solver = {0};
    load_graph(&solver, profile, &profile->metrics.at[metric]);
    struct graph graph = {solver.count, solver.edges.at, solver.edges.count};
    solver.by_end[BY_CALLER] = graph_edges(&graph, BY_CALLER);
    solver.by_end[BY_CALLEE] = graph_edges(&graph, BY_CALLEE);
    solver.component = graph_components(&graph);
    struct groups components = groups_by_key(solver.component, solver.count, solver.count);

    for (uint32_t component = 0; components.first[component] < solver.count; component++) {
        int64_t uncalled = supply(&solver, components, component);
        uint32_t head = choose_head(&solver, components, component, uncalled);
        add_arc(&solver, (struct edge){FLOW_SOURCE, head, uncalled, 0}, false);
        draw_from_earlier_members(&solver, head);
        send_surplus_to_head(&solver, head);
    }
    groups_free(&components);
    groups_free(&solver.by_end[BY_CALLER]);
    groups_free(&solver.by_end[BY_CALLEE]);
    free(solver.members);
    free(solver.edges.at);
    free(solver.component);
    free(solver.ranked.at);
    free(solver.frontier.at);
    return solver.flow;
}

void flow_free(struct flow *flow)
{
    free(flow->frame);
    free(flow->self);
    free(flow->arcs.at);
    free(flow->estimated.at);
}
