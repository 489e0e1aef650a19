#include "src/analysis/layout.h"

#include "src/analysis/ownership.h"

enum { SHORTEST_FOLD = 2 };

/* A branch that is still to be listed. */
struct pending {
    uint32_t next, outer, indent, depth;
    bool is_last;
};

struct lister {
    struct outline *outline;
    const struct layout_rules *rules;
    layout *rows;
    VEC(struct pending) stack;
    bool cut;
};

bool layout_admits(const struct layout_rules *rules, const struct outline *outline, uint32_t id)
{
    return outline_total(outline, id) >= rules->min_total ||
           outline_branch(outline, id).baseline.total >= rules->min_total;
}

/* The first of `id` and its later siblings that is shown, or NO_ID. */
static inline uint32_t shown_from(struct lister *lister, uint32_t id)
{
    for (; id != NO_ID; id = outline_next(lister->outline, id)) {
        if (lister->rules->min_total && !layout_admits(lister->rules, lister->outline, id))
            lister->cut = true;
        else if (!(layout_state(lister->rules, id) & (BRANCH_SMALL | BRANCH_FILTERED)))
            break;
    }
    return id;
}

static uint32_t fold_length(struct lister *lister, uint32_t id, uint32_t depth)
{
    const struct layout_rules *rules = lister->rules;
    uint32_t length = 0;
    while (layout_state(rules, id) == (BRANCH_OPEN | BRANCH_FOLDED) &&
           (!rules->max_depth || depth + length + 1 < rules->max_depth)) {
        id = outline_first(lister->outline, id);
        if (shown_from(lister, id) != id ||
            shown_from(lister, outline_next(lister->outline, id)) != NO_ID)
            break;
        length++;
    }
    return length >= SHORTEST_FOLD ? length : 0;
}

/* The branch that follows a folded row's run. */
static uint32_t after_fold(struct outline *outline, const struct layout_row *row)
{
    uint32_t id = row->id;
    for (uint32_t i = 0; i < row->folded; i++)
        id = outline_first(outline, id);
    return id;
}

static void add_row(struct lister *lister, struct pending place, uint32_t folded,
                    enum row_link link)
{
    VEC_PUSH(*lister->rows, (struct layout_row){place.next, folded, place.outer,
                                                place.indent & 0x3FFFFFFF, link & 3});
}

static int64_t sort_key(struct cost cost, enum function_order order)
{
    return order == BY_SELF                         ? cost.self
           : order == BY_CALLS                      ? cost.calls
           : order == BY_PER_CALL && cost.calls > 0 ? cost.total / cost.calls
                                                    : 0;
}

static int compare_siblings(const void *left, const void *right, void *context)
{
    const struct lister *lister = context;
    uint32_t first = ((const struct pending *)left)->next,
             second = ((const struct pending *)right)->next;
    struct branch a = outline_branch(lister->outline, first),
                  b = outline_branch(lister->outline, second);
    const struct tree *tree = lister->outline->tree;
    enum function_order order = lister->rules->order;
    int sign = order == BY_NAME
                   ? frame_compare(tree_frame(tree, a.frame), tree_frame(tree, b.frame))
                   : COMPARE(sort_key(b.cost, order), sort_key(a.cost, order));
    return sign ? sign : COMPARE(first, second);
}

/* Leaves place.next and its siblings on the stack, with the first on top. */
static void push_siblings(struct lister *lister, struct pending place)
{
    size_t start = lister->stack.count;
    for (; place.next != NO_ID;
         place.next = shown_from(lister, outline_next(lister->outline, place.next)))
        VEC_PUSH(lister->stack, place);
    struct pending *low = lister->stack.at + start, *high = &VEC_LAST(lister->stack);
    if (lister->rules->sorted)
        qsort_r(low, lister->stack.count - start, sizeof *low, compare_siblings, lister);
    for (high->is_last = true; low < high; low++, high--) {
        place = *low;
        *low = *high;
        *high = place;
    }
}

/* Lists a chain of lone children at once, and leaves several siblings on the stack. */
static void list_below(struct lister *lister, uint32_t id, struct pending place)
{
    const struct layout_rules *rules = lister->rules;
    for (;; id = place.next, place.depth++) {
        if (id != ROOT && !(layout_state(rules, id) & BRANCH_OPEN))
            return;
        if (rules->max_depth && place.depth >= rules->max_depth) {
            lister->cut |= outline_has_children(lister->outline, id);
            return;
        }
        if ((place.next = shown_from(lister, outline_first(lister->outline, id))) == NO_ID)
            return;
        if (shown_from(lister, outline_next(lister->outline, place.next)) != NO_ID) {
            place.indent++;
            place.is_last = false;
            push_siblings(lister, place);
            return;
        }
        uint32_t folded = id == ROOT ? 0 : fold_length(lister, place.next, place.depth);
        if (folded) {
            add_row(lister, place, folded, LINK_LONE);
            place.next = after_fold(lister->outline, &VEC_LAST(*lister->rows));
            place.depth += folded;
        }
        add_row(lister, place, 0, LINK_LONE);
    }
}

bool layout_build(layout *rows, struct outline *outline, const struct layout_rules *rules)
{
    struct lister lister = {.outline = outline, .rules = rules, .rows = rows};
    rows->count = 0;
    list_below(&lister, ROOT, (struct pending){.outer = NO_ID});
    while (lister.stack.count) {
        struct pending place = lister.stack.at[--lister.stack.count];
        add_row(&lister, place, 0, place.is_last ? LINK_LAST : LINK_MORE_FOLLOW);
        place.outer = (uint32_t)rows->count - 1;
        place.depth++;
        list_below(&lister, place.next, place);
    }
    free(lister.stack.at);
    return lister.cut;
}

void layout_mark(struct layout_rules *rules, uint32_t id, unsigned add, unsigned remove)
{
    VEC_EXTEND(rules->states, (size_t)id + 1);
    rules->states.at[id] = (uint8_t)((rules->states.at[id] & ~remove) | add);
}

/*
 * In percent of the path's start: the least that is shown, and that makes a fork which stays
 * unfolded.
 */
struct detail {
    int shown, fork;
};

enum { OPENED_PERCENT = 10 };

/* What is known of a branch while an opening is planned. */
struct plan_of_branch {
    uint8_t above, below; /* the highest owner down to it, and among the wanted under it */
    bool wanted, leads, in_fold;
};

struct opening {
    struct outline *outline;
    uint32_t from;
    id_list wanted; /* the branches to be reached, parents first */
    VEC(struct plan_of_branch) plans;
};

static struct plan_of_branch *plan_of(struct opening *opening, uint32_t id)
{
    VEC_EXTEND(opening->plans, (size_t)id + 1);
    return &opening->plans.at[id];
}

/* Opens one branch. Returns how many of its children are shown. */
static size_t open_branch(struct layout_rules *rules, struct outline *outline, uint32_t id,
                          int64_t significant)
{
    size_t shown = 0;
    for (uint32_t child = outline_first(outline, id); child != NO_ID;
         child = outline_next(outline, child)) {
        bool small = outline_total(outline, child) < significant;
        shown += !small;
        if (rules)
            layout_mark(rules, child, small ? BRANCH_SMALL : 0,
                        BRANCH_SMALL | BRANCH_OPEN | BRANCH_FOLDED);
        else if (small)
            break;
    }
    if (rules)
        layout_mark(rules, id, BRANCH_OPEN, 0);
    return shown;
}

/* The last of the user's functions on a path is the one to change, so it never folds away. */
static bool explains(const struct opening *opening, uint32_t id)
{
    struct plan_of_branch plan = opening->plans.at[id];
    return plan.above >= OWNER_LIBRARY && plan.below < plan.above;
}

/* Returns the rows that it takes. With no rules it only counts them. */
static size_t open_wanted(struct layout_rules *rules, struct opening *opening, struct detail detail)
{
    struct outline *outline = opening->outline;
    int64_t significant = share_of(outline_total(outline, opening->from), detail.shown);
    int64_t forking = share_of(outline_total(outline, opening->from), detail.fork);
    size_t rows = 0;
    for (size_t i = 0; i <= opening->wanted.count; i++) {
        uint32_t id = i ? opening->wanted.at[i - 1] : opening->from;
        uint32_t first = opening->plans.at[id].leads ? outline_first(outline, id) : NO_ID;
        opening->plans.at[id].in_fold = false;
        if (first == NO_ID || outline_total(outline, first) < significant)
            continue;
        rows += open_branch(rules, outline, id, significant);
        if (!i || !is_pass_through(outline, id, significant) || is_fork(outline, id, forking) ||
            explains(opening, id))
            continue;
        uint32_t parent = outline_parent(outline, id);
        if (rules)
            layout_mark(rules, id, BRANCH_FOLDED, 0);
        opening->plans.at[id].in_fold = parent != ROOT && !is_fork(outline, parent, significant);
        rows -= opening->plans.at[id].in_fold && opening->plans.at[parent].in_fold;
    }
    return rows;
}

static int open_to_fit(struct layout_rules *rules, struct opening *opening, size_t max_rows)
{
    static const struct detail details[] = {{1, 1},   {2, 1},   {3, 1},   {4, 1},  {5, 1},
                                            {7, 1},   {2, 2},   {3, 3},   {5, 5},  {7, 7},
                                            {10, 10}, {15, 15}, {20, 20}, {30, 30}};
    struct outline *outline = opening->outline;
    int64_t heaviest =
        opening->wanted.count ? outline_total(outline, outline_first(outline, opening->from)) : 0;
    struct detail chosen = details[0];
    for (size_t i = 1; i < COUNT_OF(details) && open_wanted(NULL, opening, chosen) > max_rows; i++)
        if (share_of(outline_total(outline, opening->from), details[i].shown) <= heaviest)
            chosen = details[i];
    open_wanted(rules, opening, chosen);
    free(opening->wanted.at);
    free(opening->plans.at);
    return chosen.shown;
}

static void want(struct opening *opening, uint32_t id)
{
    if (plan_of(opening, id)->wanted)
        return;
    opening->plans.at[id].wanted = true;
    plan_of(opening, outline_parent(opening->outline, id))->leads = true;
    VEC_PUSH(opening->wanted, id);
}

static void want_all(struct opening *opening, id_list branches)
{
    plan_of(opening, opening->from);
    for (size_t i = 0; i < branches.count; i++)
        want(opening, branches.at[i]);
    free(branches.at);
}

int layout_open_hot_path(struct layout_rules *rules, struct outline *outline, uint32_t from,
                         size_t max_rows)
{
    struct opening opening = {.outline = outline, .from = from};
    want_all(&opening, hot_path(outline, from));
    return open_to_fit(rules, &opening, max_rows);
}

int layout_open_overview(struct layout_rules *rules, struct outline *outline, size_t max_rows)
{
    struct opening opening = {.outline = outline, .from = ROOT};
    want_all(&opening,
             branches_from(outline, share_of(outline_total(outline, ROOT), OPENED_PERCENT)));
    want_all(&opening, hot_path(outline, ROOT));
    for (size_t i = 0, large = opening.wanted.count; i < large; i++) {
        uint32_t id = opening.wanted.at[i];
        int64_t half = outline_total(outline, id) / 2;
        while (!opening.plans.at[id].leads && (id = outline_first(outline, id)) != NO_ID &&
               outline_total(outline, id) > half)
            want(&opening, id);
    }
    struct plan_of_branch *plans = opening.plans.at;
    for (size_t i = opening.wanted.count; i-- > 0;) {
        uint32_t id = opening.wanted.at[i], parent = outline_parent(outline, id);
        plans[id].above = (uint8_t)tree_owner(outline->tree, outline_branch(outline, id).frame);
        plans[parent].below = MAX(plans[parent].below, MAX(plans[id].above, plans[id].below));
    }
    for (size_t i = 0; i < opening.wanted.count; i++) {
        uint32_t id = opening.wanted.at[i], parent = outline_parent(outline, id);
        bool is_called = plans[id].above < plans[parent].above;
        plans[id].above = MAX(plans[id].above, plans[parent].above);
        plans[id].leads &= plans[parent].leads && !(is_called && explains(&opening, id));
    }
    return open_to_fit(rules, &opening, max_rows);
}

void layout_fold_all(struct layout_rules *rules, struct outline *outline)
{
    int64_t significant = share_of(outline_total(outline, ROOT), 1);
    id_list branches = branches_from(outline, significant);
    for (size_t i = 0; i < branches.count; i++)
        if (is_pass_through(outline, branches.at[i], significant))
            layout_mark(rules, branches.at[i], BRANCH_FOLDED, 0);
    free(branches.at);
}
