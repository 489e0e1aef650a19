#include "src/analysis/rebuild.h"

#include "src/model/draft.h"

/* What is known of each node on the path to the current one. */
struct step {
    uint32_t last;   /* the end of its subtree in the source */
    uint32_t target; /* the new node that its children go under */
    uint32_t thread; /* the frame of the thread that it runs on, or NO_ID */
    uint8_t doubt;   /* NODE_GUESSED, if its children take its place and so its doubt */
    bool in_focus;
};

struct first_visit {
    uint32_t last, target;
};

struct rebuilder {
    const struct tree *source;
    const struct plan *plan;
    struct frame_table *frames;
    struct draft draft;
    struct first_visit *visits; /* by frame, for recursion */
    uint32_t *charged;          /* by node of the source, where its self went, from 1; or NULL */
};

enum addition { ADD_NODE, ADD_TO_CALLER, ADD_SUBTREE };

static void add_costs(struct rebuilder *r, uint32_t node, uint32_t target, enum addition how)
{
    for (uint32_t at = node;
         r->charged && at <= (how == ADD_SUBTREE ? r->source->nodes.last[node] : node); at++)
        r->charged[at] = target + 1;
    for (uint32_t side = 0; side < r->draft.columns.count; side++) {
        const struct costs *costs = side ? &r->source->baseline : &r->source->costs;
        struct share share = r->source->metric->fidelity == FIDELITY_EXACT
                                 ? costs_share_if_exact(costs, node)
                                 : costs_share(costs, &r->source->nodes, node);
        if (how == ADD_SUBTREE)
            share.self = share.own = costs->total[node];
        if (how == ADD_TO_CALLER)
            share = (struct share){.self = share.self, .own = share.own};
        if (how != ADD_NODE && share.self > (how == ADD_SUBTREE ? costs->self[node] : 0))
            r->draft.flags[target] |= NODE_TOOK_SELF;
        draft_add(&r->draft, target, side, share);
    }
}

static bool is_function_node(const struct rebuilder *r, uint32_t target)
{
    return target != ROOT && !r->frames->is_thread.at[r->draft.frame[target]];
}

static bool is_chosen(const struct plan *plan, uint32_t thread)
{
    return !plan->threads || (thread != NO_ID && plan->threads[thread]);
}

static bool is_idle(const struct plan *plan, uint32_t node)
{
    return plan->stacks && plan->stacks[node].activity == ACTIVITY_IDLE;
}

static const char *name_for_hidden(const struct plan *plan, uint32_t node)
{
    static const char *const owners[] = {"[unknown]", "[runtime]", "[kernel]", "[library]",
                                         "[hidden]"};
    return is_idle(plan, node) ? "[idle]"
                               : owners[plan->stacks ? plan->stacks[node].owner : OWNER_USER];
}

static void charge_to_caller(struct rebuilder *r, uint32_t node, struct step *step)
{
    uint8_t flags = r->source->nodes.flags[node];
    uint32_t target = step->target;
    if (!is_function_node(r, target))
        target = draft_child(&r->draft, target,
                             frames_marker(r->frames, name_for_hidden(r->plan, node)));
    add_costs(r, node, target, ADD_TO_CALLER);
    step->doubt |= flags & NODE_GUESSED;
    r->draft.flags[target] |= (uint8_t)((flags & (NODE_COLLAPSED | NODE_SELF_GUESSED)) |
                                        (step->doubt ? NODE_SELF_GUESSED : 0));
}

/* Returns whether the node's subtree is still to be visited. */
static bool place_function(struct rebuilder *r, uint32_t node, struct step *step)
{
    const struct plan *plan = r->plan;
    uint32_t frame = r->source->nodes.frame[node];
    uint8_t flags = r->source->nodes.flags[node] | step->doubt;
    enum verdict verdict = plan->verdicts ? plan->verdicts[frame] : VERDICT_KEEP;
    if (verdict == VERDICT_DROP || !is_chosen(plan, step->thread))
        return false;
    if (!step->in_focus) {
        if (verdict != VERDICT_FOCUS)
            return true;
        step->in_focus = true;
        flags &= (uint8_t)~NODE_GUESSED;
    }
    if (plan->groups)
        frame = plan->groups[frame];
    if (verdict == VERDICT_HIDE || (plan->groups && r->draft.frame[step->target] == frame)) {
        charge_to_caller(r, node, step);
        return true;
    }
    step->doubt = 0;
    struct first_visit *visit = r->visits ? &r->visits[frames_original(r->frames, frame)] : NULL;
    if (visit && node <= visit->last) {
        /* Beside the first visit, which is the same node unless it is at another line. */
        step->target = r->draft.frame[visit->target] == frame
                           ? visit->target
                           : draft_child(&r->draft, r->draft.parent[visit->target], frame);
    } else {
        uint32_t shown = plan->split_by_thread && step->thread != NO_ID
                             ? frames_split(r->frames, frame, step->thread)
                             : frame;
        step->target = draft_child(&r->draft, step->target, shown);
        if (visit)
            *visit = (struct first_visit){step->last, step->target};
    }
    if (verdict == VERDICT_COLLAPSE)
        flags &= (uint8_t) ~(NODE_COLLAPSED | NODE_SELF_GUESSED);
    r->draft.flags[step->target] |= flags;
    if (!plan->drop_idle || !is_idle(plan, node))
        add_costs(r, node, step->target, verdict == VERDICT_COLLAPSE ? ADD_SUBTREE : ADD_NODE);
    return verdict != VERDICT_COLLAPSE;
}

/* The root and threads have no cost of their own, but may carry what rounding left over. */
static void carry_rounding(struct rebuilder *r, uint32_t node, const struct step *step)
{
    if (step->in_focus && is_chosen(r->plan, step->thread))
        add_costs(r, node, step->target, ADD_TO_CALLER);
}

/* The first node from this one on that has a self or a call. All before it can be passed over. */
static uint32_t next_with_cost(const struct tree *tree, uint32_t node)
{
    while (node < tree->nodes.count && !tree->costs.self[node] &&
           !(tree->costs.calls && tree->costs.calls[node]))
        node++;
    return node;
}

static void place_nodes(struct rebuilder *r)
{
    const struct nodes *nodes = &r->source->nodes;
    VEC(struct step) path = {0};
    VEC_PUSH(path, (struct step){nodes->last[ROOT], ROOT, NO_ID, 0, !r->plan->focusing});
    carry_rounding(r, ROOT, path.at);
    for (uint32_t node = 1, wanted = 0; node < nodes->count; node++) {
        if (r->plan->sparse && wanted < node)
            wanted = next_with_cost(r->source, node);
        if (wanted > nodes->last[node]) {
            node = nodes->last[node];
            continue;
        }
        while (VEC_LAST(path).last < node)
            path.count--;
        struct step step = VEC_LAST(path);
        step.last = nodes->last[node];
        if (tree_is_thread(r->source, node)) {
            step.thread = nodes->frame[node];
            if (!r->plan->merge_threads)
                step.target = draft_child(&r->draft, step.target, step.thread);
            carry_rounding(r, node, &step);
        } else if (!place_function(r, node, &step)) {
            node = step.last;
        }
        VEC_PUSH(path, step);
    }
    free(path.at);
}

/* Takes `numbers`. */
static void follow_nodes(struct rebuilder *r, struct tree *tree, uint32_t *numbers)
{
    const struct profile *profile = tree->profile;
    size_t count = tree->of_trails ? profile->divisions.trails.count : profile->nodes.count;
    tree->node_of = xmalloc(count, sizeof *tree->node_of);
    for (size_t node = 0; node < count; node++) {
        uint32_t before = r->source->node_of[node];
        tree->node_of[node] =
            before == NO_ID || !r->charged[before] ? NO_ID : numbers[r->charged[before] - 1];
    }
    free(r->charged);
    free(numbers);
}

struct tree *rebuild(const struct tree *source, const struct plan *plan)
{
    struct rebuilder r = {.source = source, .plan = plan, .frames = &source->study->frames};
    draft_init(&r.draft, source->baseline.total ? 2 : 1);
    if (plan->collapse_recursion)
        r.visits = xcalloc(r.frames->count, sizeof *r.visits);
    if (source->node_of)
        r.charged = xcalloc(source->nodes.count, sizeof *r.charged);
    place_nodes(&r);
    free(r.visits);

    struct tree *tree = xmalloc(1, sizeof *tree);
    struct costs costs[2] = {{0}};
    *tree = *source;
    if (source->node_of)
        follow_nodes(&r, tree, draft_finish_numbered(&r.draft, r.frames, 0, &tree->nodes, costs));
    else
        draft_finish(&r.draft, r.frames, 0, &tree->nodes, costs);
    for (size_t side = 0; tree_is_one_level(tree) && side < COUNT_OF(costs) && costs[side].total;
         side++)
        costs_total_from_selfs(&costs[side], tree->nodes.count);
    tree->costs = costs[0];
    tree->baseline = costs[1];
    return tree;
}
