#include "src/analysis/layout.h"

enum { SHORTEST_FOLD = 2 };

/* Siblings that are still to be listed. */
struct pending {
    uint32_t next, outer, indent, depth;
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
            VEC_PUSH(lister->stack, place);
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
        struct pending place = VEC_LAST(lister.stack);
        uint32_t sibling = shown_from(&lister, outline_next(outline, place.next));
        VEC_LAST(lister.stack).next = sibling;
        lister.stack.count -= sibling == NO_ID;
        add_row(&lister, place, 0, sibling == NO_ID ? LINK_LAST : LINK_MORE_FOLLOW);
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

/* Returns the rows that the path takes. With no rules it only counts them. */
static size_t open_path(struct layout_rules *rules, struct outline *outline, uint32_t from,
                        const id_list *path, struct detail detail)
{
    int64_t significant = share_of(outline_total(outline, from), detail.shown);
    int64_t forking = share_of(outline_total(outline, from), detail.fork);
    size_t rows = 0, run = 0;
    uint32_t id = from;
    for (size_t step = 0; step < path->count; id = path->at[step++]) {
        if (outline_total(outline, path->at[step]) < significant)
            break;
        size_t shown = 0;
        for (uint32_t child = path->at[step]; child != NO_ID;
             child = outline_next(outline, child)) {
            bool small = outline_total(outline, child) < significant;
            shown += !small;
            if (rules)
                layout_mark(rules, child, small ? BRANCH_SMALL : 0,
                            BRANCH_SMALL | BRANCH_OPEN | BRANCH_FOLDED);
            else if (small)
                break;
        }
        bool passes = step + 1 < path->count &&
                      is_pass_through(outline, path->at[step], significant) &&
                      !is_fork(outline, path->at[step], forking);
        if (rules) {
            layout_mark(rules, id, BRANCH_OPEN, 0);
            layout_mark(rules, path->at[step], passes ? BRANCH_FOLDED : 0, 0);
        }
        run = passes && shown == 1 && id != ROOT ? run + 1 : 0;
        rows += run > 1 ? 0 : shown;
    }
    return rows;
}

int layout_open_hot_path(struct layout_rules *rules, struct outline *outline, uint32_t from,
                         size_t max_rows)
{
    static const struct detail details[] = {{1, 1},   {2, 1},   {3, 1},   {4, 1},  {5, 1},
                                            {7, 1},   {2, 2},   {3, 3},   {5, 5},  {7, 7},
                                            {10, 10}, {15, 15}, {20, 20}, {30, 30}};
    id_list path = hot_path(outline, from);
    int64_t heaviest = path.count ? outline_total(outline, path.at[0]) : 0;
    struct detail chosen = details[0];
    for (size_t i = 1;
         i < COUNT_OF(details) && open_path(NULL, outline, from, &path, chosen) > max_rows; i++)
        if (share_of(outline_total(outline, from), details[i].shown) <= heaviest)
            chosen = details[i];
    open_path(rules, outline, from, &path, chosen);
    free(path.at);
    return chosen.shown;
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
