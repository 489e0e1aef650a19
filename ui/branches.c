#include "ui/branches.h"

enum { MOST_OPENED_AT_ONCE = 2000 }; /* of an inverted tree, which can be vast */

void branches_free(struct branches *branches)
{
    outline_free(branches->outline);
    free(branches->rules.states.at);
    free(branches->rows.at);
    list_free(&branches->list);
}

uint32_t branches_cursor(const struct branches *branches)
{
    return branches->list.cursor < branches->rows.count
               ? branches->rows.at[branches->list.cursor].id
               : ROOT;
}

static size_t row_of(const struct branches *branches, uint32_t id)
{
    const struct layout_row *rows = branches->rows.at;
    size_t low = 0, high = branches->rows.count;
    /* A plain outline's rows are in the order of their ids. */
    while (branches->outline->kind == OUTLINE_PLAIN && high - low > 1)
        *(rows[(low + high) / 2].id <= id ? &low : &high) = (low + high) / 2;
    for (; low < high; low++)
        if (rows[low].id == id)
            return low;
    return SIZE_MAX;
}

static void move_to(struct branches *branches, uint32_t id)
{
    size_t row = SIZE_MAX;
    for (; id != ROOT && (row = row_of(branches, id)) == SIZE_MAX;)
        id = outline_parent(branches->outline, id);
    list_jump(&branches->list, id == ROOT ? 0 : row);
}

void branches_refresh(struct branches *branches, uint32_t id)
{
    layout_build(&branches->rows, branches->outline, &branches->rules);
    move_to(branches, id);
}

/* Returns whether any child had one of the states that it removes. */
static bool clear_children(struct branches *branches, uint32_t id, unsigned states)
{
    bool any = false;
    for (uint32_t child = outline_first(branches->outline, id); child != NO_ID;
         child = outline_next(branches->outline, child)) {
        any |= (layout_state(&branches->rules, child) & states) != 0;
        layout_mark(&branches->rules, child, 0, states);
    }
    return any;
}

/* A branch opened only to pass through it shows just its significant children. */
static void open_on_the_way(struct branches *branches, uint32_t id)
{
    struct outline *outline = branches->outline;
    int64_t significant = share_of(outline_total(outline, ROOT), 1);
    for (uint32_t child = outline_first(outline, id); child != NO_ID;
         child = outline_next(outline, child))
        layout_mark(&branches->rules, child,
                    outline_total(outline, child) < significant ? BRANCH_SMALL : 0, 0);
    layout_mark(&branches->rules, id,
                BRANCH_OPEN | (is_pass_through(outline, id, significant) ? BRANCH_FOLDED : 0), 0);
}

void branches_reveal(struct branches *branches, uint32_t target)
{
    for (uint32_t id = target, parent; id != ROOT; id = parent) {
        parent = outline_parent(branches->outline, id);
        if (parent != ROOT && !(layout_state(&branches->rules, parent) & BRANCH_OPEN))
            open_on_the_way(branches, parent);
        layout_mark(&branches->rules, id, 0, BRANCH_SMALL | BRANCH_FILTERED);
    }
    layout_mark(&branches->rules, target, 0, BRANCH_FOLDED);
    branches_refresh(branches, target);
}

/* To the first fork of the hot path, or as far as that is open. */
static void go_down_hot_path(struct branches *branches, uint32_t from)
{
    struct outline *outline = branches->outline;
    if (from == ROOT) /* roots have no parent row to open */
        clear_children(branches, ROOT, BRANCH_SMALL);
    id_list path = hot_path(outline, from);
    int64_t significant = share_of(outline_total(outline, from), 1);
    uint32_t target = from;
    for (size_t i = 0; i < path.count &&
                       (target == from || (!is_fork(outline, target, significant) &&
                                           layout_state(&branches->rules, target) & BRANCH_OPEN));
         i++)
        target = path.at[i];
    free(path.at);
    layout_mark(&branches->rules, target, 0, BRANCH_FOLDED);
    branches_refresh(branches, target);
}

/* Opens the hot path below a branch so that it fits, and moves to its first fork or its end. */
static void open_hot_path(struct branches *branches, uint32_t from, size_t max_rows)
{
    layout_open_hot_path(&branches->rules, branches->outline, from, max_rows);
    go_down_hot_path(branches, from);
}

void branches_open_overview(struct branches *branches, size_t max_rows)
{
    layout_open_overview(&branches->rules, branches->outline, max_rows);
    go_down_hot_path(branches, ROOT);
}

static void filter_top_down(struct branches *branches, const bool *frames)
{
    const struct nodes *nodes = &branches->outline->tree->nodes;
    VEC_EXTEND(branches->rules.states, nodes->count);
    uint8_t *states = branches->rules.states.at;
    for (uint32_t node = 1; node < nodes->count; node++) {
        if (!frames[nodes->frame[node]]) {
            states[node] = BRANCH_FILTERED;
            continue;
        }
        for (uint32_t up = nodes->parent[node]; states[up] == BRANCH_FILTERED;
             up = nodes->parent[up])
            states[up] = BRANCH_OPEN;
        node = nodes->last[node];
    }
}

void branches_filter(struct branches *branches, const bool *frames)
{
    struct outline *outline = branches->outline;
    if (outline->kind == OUTLINE_PLAIN)
        filter_top_down(branches, frames);
    else
        for (uint32_t id = outline_first(outline, ROOT); id != NO_ID;
             id = outline_next(outline, id))
            layout_mark(&branches->rules, id,
                        frames[outline_branch(outline, id).frame] ? 0 : BRANCH_FILTERED, 0);
    branches_refresh(branches, ROOT);
}

/* Breadth first, so that a stop leaves the nearest levels open. Returns whether it finished. */
static bool open_all_below(struct branches *branches, uint32_t id)
{
    struct outline *outline = branches->outline;
    if (outline->kind == OUTLINE_PLAIN) {
        VEC_EXTEND(branches->rules.states, outline->tree->nodes.count);
        VEC_RESERVE(branches->rows, outline->tree->nodes.count); /* spares growing it in steps */
        uint8_t *states = branches->rules.states.at;
        for (uint32_t node = id, last = outline->tree->nodes.last[id]; node <= last; node++)
            states[node] = (states[node] & BRANCH_FILTERED) | BRANCH_OPEN;
        return true;
    }
    id_list queue = {0};
    VEC_PUSH(queue, id);
    size_t done = 0;
    for (; done < queue.count && queue.count < MOST_OPENED_AT_ONCE; done++) {
        layout_mark(&branches->rules, queue.at[done], BRANCH_OPEN, BRANCH_FOLDED);
        clear_children(branches, queue.at[done], BRANCH_SMALL);
        for (uint32_t child = outline_first(outline, queue.at[done]); child != NO_ID;
             child = outline_next(outline, child))
            VEC_PUSH(queue, child);
    }
    free(queue.at);
    return done == queue.count;
}

static void close_all(struct branches *branches)
{
    for (size_t id = 0; id < branches->rules.states.count; id++)
        branches->rules.states.at[id] &= BRANCH_FILTERED;
}

/* One step at a time: unfold a run, open a row, show its small children, then go into it. */
static uint32_t open_further(struct branches *branches, struct layout_row row)
{
    uint32_t id = row.id;
    if (row.folded) {
        for (uint32_t i = 0; i < row.folded; i++, id = outline_first(branches->outline, id))
            layout_mark(&branches->rules, id, 0, BRANCH_FOLDED);
        return row.id;
    }
    bool was_open = layout_state(&branches->rules, id) & BRANCH_OPEN;
    bool had_small = clear_children(branches, id, BRANCH_SMALL);
    layout_mark(&branches->rules, id, BRANCH_OPEN, BRANCH_FOLDED);
    uint32_t first = outline_first(branches->outline, id);
    return was_open && !had_small && first != NO_ID ? first : id;
}

bool branches_act(struct branches *branches, enum action action, bool *stopped)
{
    if (list_move(&branches->list, action, branches->rows.count))
        return true;
    if (!branches->rows.count)
        return false;
    struct layout_row row = branches->rows.at[branches->list.cursor];
    bool is_open = !row.folded && layout_state(&branches->rules, row.id) & BRANCH_OPEN &&
                   outline_has_children(branches->outline, row.id);
    uint32_t parent = outline_parent(branches->outline, row.id), target = row.id;
    if (action == ACT_TOGGLE)
        action = is_open ? ACT_CLOSE : ACT_OPEN;
    if (action == ACT_CLOSE && !is_open) {
        move_to(branches, parent == ROOT ? row.id : parent);
        return true;
    }
    if (action == ACT_HOT_PATH) {
        open_hot_path(branches, row.id, MAX(branches->list.drawn.height, 8) - 2);
        return true;
    }
    if (action == ACT_OPEN)
        target = open_further(branches, row);
    else if (action == ACT_CLOSE)
        layout_mark(&branches->rules, row.id, 0, BRANCH_OPEN | BRANCH_FOLDED);
    else if (action == ACT_OPEN_ALL)
        *stopped = !open_all_below(branches, row.id);
    else if (action == ACT_CLOSE_ALL)
        close_all(branches);
    else
        return false;
    branches_refresh(branches, target);
    return true;
}
