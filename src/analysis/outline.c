#include "src/analysis/outline.h"

#include "src/analysis/ancestry.h"
#include "src/model/frame_sort.h"

/* Riders are looked for at every so many levels, in branches of at least so many members. */
enum { RIDING_STEP = 256 };

/* A node that a branch stands for: the one whose cost it carries, and how far along its stack. */
struct member {
    uint32_t origin, at;
};

/*
 * A deep recursion with cost at every level inverts to a long line of branches that lose a member
 * each. Moving all the others at each step would take quadratic time, so those that go the way of
 * the deepest member ride along as a sum, until the level where they part from it.
 */
struct rider {
    struct member member; /* as it is at that level */
    uint32_t level;
    uint32_t count;    /* of the riders from this one on, which get off in order */
    struct branch sum; /* of those */
};

struct made_branch {
    struct branch branch;
    uint32_t parent;
    uint32_t first_member, member_count;
    uint32_t level;
    uint32_t first_rider; /* counted from 1; 0 if there are none */
    uint32_t first_child; /* 0 until the children are made; NO_ID if there are none */
    bool goes_on;         /* it has children */
    bool is_last;
};

static struct cost cost_at(const struct costs *costs, uint32_t node)
{
    if (!costs->total)
        return (struct cost){0};
    return (struct cost){costs->self[node], costs->total[node],
                         costs->calls ? costs->calls[node] : 0};
}

static bool is_empty(const struct tree *tree, uint32_t node, bool by_self)
{
    struct cost a = cost_at(&tree->costs, node), b = cost_at(&tree->baseline, node);
    return !a.calls && !b.calls && (by_self ? !a.self && !b.self : !a.total && !b.total);
}

struct outline *outline_new(const struct tree *tree, enum outline_kind kind)
{
    struct outline *outline = xcalloc(1, sizeof *outline);
    outline->tree = tree;
    outline->kind = kind;
    if (kind != OUTLINE_PLAIN) {
        outline->by_frame = xcalloc(tree_frame_count(tree), sizeof *outline->by_frame);
        struct branch whole = {.cost = cost_at(&tree->costs, ROOT),
                               .baseline = cost_at(&tree->baseline, ROOT)};
        VEC_PUSH(outline->made,
                 (struct made_branch){
                     .branch = whole, .member_count = 1, .goes_on = true, .is_last = true});
        VEC_PUSH(outline->members, (struct member){ROOT, ROOT});
    }
    return outline;
}

void outline_free(struct outline *outline)
{
    if (!outline)
        return;
    free(outline->made.at);
    free(outline->members.at);
    free(outline->scratch.at);
    free(outline->riders.at);
    free(outline->ancestry);
    free(outline->by_frame);
    free(outline);
}

/* The functions that a node calls, looking through threads. */
static void gather_callees(struct outline *outline, uint32_t parent)
{
    const struct tree *tree = outline->tree;
    for (uint32_t node = parent + 1; node <= tree->nodes.last[parent]; node++) {
        if (tree_is_thread(tree, node))
            continue;
        if (!is_empty(tree, node, false))
            VEC_PUSH(outline->scratch, (struct member){node, node});
        node = tree->nodes.last[node];
    }
}

/* Fills the scratch list with the members of all the children of a branch. */
static void gather_members(struct outline *outline, uint32_t id)
{
    const struct tree *tree = outline->tree;
    const struct made_branch *made = &outline->made.at[id];
    outline->scratch.count = 0;
    if (outline->kind == OUTLINE_INVERTED && id == ROOT) {
        for (uint32_t node = 1; node < tree->nodes.count; node++)
            if (!is_empty(tree, node, true))
                VEC_PUSH(outline->scratch, (struct member){node, node});
        return;
    }
    for (uint32_t i = 0; i < made->member_count; i++) {
        struct member member = outline->members.at[made->first_member + i];
        if (outline->kind == OUTLINE_MERGED)
            gather_callees(outline, member.at);
        else if (tree->nodes.parent[member.at] != ROOT)
            VEC_PUSH(outline->scratch,
                     (struct member){member.origin, tree->nodes.parent[member.at]});
    }
}

static void add_cost(struct cost *sum, struct cost cost, bool inverted, bool goes_on)
{
    sum->total += inverted ? cost.self : cost.total;
    sum->self += inverted && goes_on ? 0 : cost.self;
    sum->calls += cost.calls;
}

static void add_member(const struct outline *outline, struct made_branch *made,
                       struct member member)
{
    const struct tree *tree = outline->tree;
    const struct nodes *nodes = &tree->nodes;
    bool inverted = outline->kind == OUTLINE_INVERTED;
    bool goes_on = inverted ? nodes->parent[member.at] != ROOT : nodes->last[member.at] > member.at;
    add_cost(&made->branch.cost, cost_at(&tree->costs, member.origin), inverted, goes_on);
    add_cost(&made->branch.baseline, cost_at(&tree->baseline, member.origin), inverted, goes_on);
    made->goes_on |= goes_on;
    made->member_count++;
    made->branch.flags |= nodes->flags[member.origin] & ~(inverted ? (unsigned)NODE_GUESSED : 0);
}

/* In an inverted outline, a caller is a guess if the frame before it has a guessed parent. */
static void flag_guessed_callers(struct outline *outline, uint32_t id)
{
    const struct nodes *nodes = &outline->tree->nodes;
    const struct made_branch *made = &outline->made.at[id];
    for (uint32_t i = 0; i < made->member_count; i++) {
        uint32_t node = outline->members.at[made->first_member + i].at;
        if (nodes->flags[node] & NODE_GUESSED && nodes->parent[node] != ROOT)
            outline->made.at[outline->by_frame[nodes->frame[nodes->parent[node]]]].branch.flags |=
                NODE_GUESSED;
    }
}

static int compare_riders(const void *a, const void *b)
{
    return COMPARE(((const struct rider *)a)->level, ((const struct rider *)b)->level);
}

static void sum_riders(struct outline *outline, size_t first)
{
    struct rider *riders = outline->riders.at;
    struct made_branch rest = {0};
    qsort(riders + first, outline->riders.count - first, sizeof *riders, compare_riders);
    for (size_t i = outline->riders.count; i-- > first;) {
        add_member(outline, &rest, riders[i].member);
        rest.branch.cost.self = rest.branch.baseline.self = 0; /* no stack ends during its ride */
        riders[i].sum = rest.branch;
        riders[i].count = rest.member_count;
    }
}

static void board_riders(struct outline *outline, struct made_branch *made)
{
    const struct nodes *nodes = &outline->tree->nodes;
    const struct ancestry *all = outline->ancestry =
        outline->ancestry ? outline->ancestry : ancestry_new(nodes);
    struct member *members = &outline->members.at[made->first_member];
    uint32_t deepest = 0, kept = 0;
    for (uint32_t i = 1; i < made->member_count; i++)
        if (all[members[i].at].depth > all[members[deepest].at].depth)
            deepest = i;
    uint32_t leader = members[deepest].at;
    size_t first = outline->riders.count;
    for (uint32_t i = 0; i < made->member_count; i++) {
        struct member member = members[i];
        uint32_t steps = i == deepest ? 0 : ancestry_shared(all, nodes, member.at, leader) - 1;
        member.at = ancestry_above(all, nodes, member.at, steps);
        if (steps)
            VEC_PUSH(outline->riders,
                     (struct rider){.member = member, .level = made->level + steps});
        else
            members[kept++] = member;
    }
    if (kept == made->member_count)
        return;
    made->member_count = kept;
    made->first_rider = (uint32_t)first + 1;
    sum_riders(outline, first);
}

/* Guessed callers are found member by member, so a tree that may have any has no riders. */
static bool is_worth_riding(const struct outline *outline, const struct made_branch *made)
{
    return outline->kind == OUTLINE_INVERTED && made->member_count >= RIDING_STEP &&
           made->level % RIDING_STEP == 0 && !made->first_rider &&
           outline->tree->metric->fidelity < FIDELITY_INFERRED;
}

/* Adds those that get off at the children to the scratch list. Returns the rest, as first_rider. */
static uint32_t let_riders_off(struct outline *outline, const struct made_branch *made)
{
    uint32_t next = made->first_rider;
    while (next && outline->riders.at[next - 1].level == made->level + 1) {
        VEC_PUSH(outline->scratch, outline->riders.at[next - 1].member);
        next = outline->riders.at[next - 1].count > 1 ? next + 1 : 0;
    }
    return next;
}

/* The child that they ride to is there already, since their leader is one of its members. */
static void carry_riders(struct outline *outline, uint32_t first_rider, uint32_t level)
{
    const struct nodes *nodes = &outline->tree->nodes;
    const struct rider *rider = &outline->riders.at[first_rider - 1];
    uint32_t at = ancestry_above(outline->ancestry, nodes, rider->member.origin, level - 1);
    struct made_branch *child = &outline->made.at[outline->by_frame[nodes->frame[at]]];
    add_cost(&child->branch.cost, rider->sum.cost, false, true);
    add_cost(&child->branch.baseline, rider->sum.baseline, false, true);
    child->branch.flags |= rider->sum.flags;
    child->first_rider = first_rider;
}

static int compare_made(const void *left, const void *right, void *frame_table)
{
    const struct branch *a = &((const struct made_branch *)left)->branch;
    const struct branch *b = &((const struct made_branch *)right)->branch;
    const struct frame *frames = frame_table;
    int sign = COMPARE(b->cost.total, a->cost.total);
    return sign ? sign : frame_compare(&frames[a->frame], &frames[b->frame]);
}

static uint64_t key_of_made(const void *item, size_t figure, void *context)
{
    (void)figure, (void)context;
    return key_for_largest_first(((const struct made_branch *)item)->branch.cost.total);
}

/* Deals the scratch list out to the new branches. An inverted branch gives them its own range. */
static void deal_members(struct outline *outline, uint32_t id, uint32_t first_child)
{
    uint32_t next = outline->made.at[id].first_member;
    if (outline->kind == OUTLINE_MERGED || id == ROOT) {
        next = (uint32_t)outline->members.count;
        VEC_EXTEND(outline->members, next + outline->scratch.count);
    }
    for (uint32_t child = first_child; child < outline->made.count; child++) {
        struct made_branch *made = &outline->made.at[child];
        made->first_member = next += made->member_count;
        next += made->first_rider ? outline->riders.at[made->first_rider - 1].count : 0;
    }
    for (size_t i = outline->scratch.count; i-- > 0;) {
        struct member member = outline->scratch.at[i];
        struct made_branch *child =
            &outline->made.at[outline->by_frame[outline->tree->nodes.frame[member.at]]];
        outline->members.at[--child->first_member] = member;
    }
}

static uint32_t make_children(struct outline *outline, uint32_t id)
{
    if (is_worth_riding(outline, &outline->made.at[id]))
        board_riders(outline, &outline->made.at[id]);
    gather_members(outline, id);
    uint32_t level = outline->made.at[id].level + 1;
    uint32_t riding = let_riders_off(outline, &outline->made.at[id]);
    if (!outline->scratch.count)
        return NO_ID;
    uint32_t first = (uint32_t)outline->made.count;
    for (size_t i = 0; i < outline->scratch.count; i++) {
        uint32_t frame = outline->tree->nodes.frame[outline->scratch.at[i].at];
        if (!outline->by_frame[frame]) {
            outline->by_frame[frame] = (uint32_t)outline->made.count;
            VEC_PUSH(outline->made,
                     (struct made_branch){.branch.frame = frame, .parent = id, .level = level});
        }
        add_member(outline, &outline->made.at[outline->by_frame[frame]], outline->scratch.at[i]);
    }
    if (riding)
        carry_riders(outline, riding, level);
    if (outline->kind == OUTLINE_INVERTED)
        flag_guessed_callers(outline, id);
    deal_members(outline, id, first);
    for (uint32_t child = first; child < outline->made.count; child++)
        outline->by_frame[outline->made.at[child].branch.frame] = 0;
    frames_sort(outline->made.at + first, outline->made.count - first, sizeof *outline->made.at,
                (struct frame_ordering){compare_made, key_of_made, tree_frames(outline->tree), 1,
                                        &outline->tree->study->frames,
                                        offsetof(struct made_branch, branch.frame)});
    VEC_LAST(outline->made).is_last = true;
    return first;
}

uint32_t outline_made_first(struct outline *outline, uint32_t id)
{
    if (!outline->made.at[id].first_child) {
        uint32_t first = make_children(outline, id);
        outline->made.at[id].first_child = first;
    }
    return outline->made.at[id].first_child;
}

uint32_t outline_made_next(const struct outline *outline, uint32_t id)
{
    return outline->made.at[id].is_last ? NO_ID : id + 1;
}

void outline_forget_below(struct outline *outline, uint32_t id)
{
    if (outline->kind == OUTLINE_PLAIN)
        return;
    uint32_t first = outline->made.at[id].first_child;
    if (first && first != NO_ID)
        outline->made.count = first;
    outline->made.at[id].first_child = NO_ID;
}

struct branch outline_branch(const struct outline *outline, uint32_t id)
{
    const struct tree *tree = outline->tree;
    struct branch branch =
        outline->kind != OUTLINE_PLAIN
            ? outline->made.at[id].branch
            : (struct branch){tree->nodes.frame[id], tree->nodes.flags[id],
                              cost_at(&tree->costs, id), cost_at(&tree->baseline, id)};
    branch.cost.calls = branch.cost.calls ? branch.cost.calls : UNKNOWN;
    branch.baseline.calls = branch.baseline.calls ? branch.baseline.calls : UNKNOWN;
    return branch;
}

int64_t outline_total(const struct outline *outline, uint32_t id)
{
    return outline->kind == OUTLINE_PLAIN ? outline->tree->costs.total[id]
                                          : outline->made.at[id].branch.cost.total;
}

uint32_t outline_parent(const struct outline *outline, uint32_t id)
{
    return outline->kind == OUTLINE_PLAIN ? outline->tree->nodes.parent[id]
                                          : outline->made.at[id].parent;
}

bool outline_has_children(const struct outline *outline, uint32_t id)
{
    return outline->kind == OUTLINE_PLAIN ? outline->tree->nodes.last[id] > id
                                          : outline->made.at[id].goes_on;
}

uint32_t outline_sole_node(const struct outline *outline, uint32_t id)
{
    const struct made_branch *made = &outline->made.at[id];
    return made->member_count == 1 ? outline->members.at[made->first_member].at : NO_ID;
}
