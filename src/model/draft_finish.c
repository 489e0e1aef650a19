/* Lays a draft out in preorder, one column at a time so that little is held twice. */
#include "src/model/draft.h"

#include "src/model/frame_sort.h"

/*
 * Turns each node's own part into its total, in place. Parents precede their children. Rounding
 * can leave a total below 0; that is shown as 0, but passed up as it is, to conserve the whole.
 */
static void sum_upwards(int64_t *values, const uint32_t *parent, uint32_t count)
{
    for (uint32_t node = count - 1; node > ROOT; node--) {
        values[parent[node]] += values[node];
        values[node] = MAX(values[node], 0);
    }
    values[ROOT] = MAX(values[ROOT], 0);
}

/* `room` becomes the result, unless it is NULL. */
static int64_t *totals_from_self(const int64_t *self, const uint32_t *parent, uint32_t count,
                                 void *room)
{
    int64_t *total = memcpy(xrealloc(room, count, sizeof *total), self, count * sizeof *total);
    sum_upwards(total, parent, count);
    return total;
}

static bool holds_something(const struct draft *draft, uint32_t node)
{
    for (size_t i = 0; i < draft->columns.count; i++) {
        const struct draft_column *column = &draft->columns.at[i];
        if (column->self[node] || (column->own && column->own[node]) ||
            (column->calls && column->calls[node]) ||
            (column->rounding && column->rounding[node] > 0))
            return true;
    }
    return false;
}

/* The number of nodes that each subtree keeps; 0 if it is left out. */
static uint32_t *subtree_sizes(const struct draft *draft)
{
    uint32_t *size = xcalloc(draft->count, sizeof *size);
    for (uint32_t node = draft->count - 1; node > ROOT; node--)
        if (size[node] || holds_something(draft, node))
            size[draft->parent[node]] += ++size[node];
    size[ROOT]++;
    return size;
}

struct sibling {
    int64_t total;
    uint32_t frame, node;
};

static int compare_siblings(const void *left, const void *right, void *frame_array)
{
    const struct sibling *a = left, *b = right;
    const struct frame *frames = frame_array;
    return a->total != b->total ? COMPARE(b->total, a->total)
                                : frame_compare(&frames[a->frame], &frames[b->frame]);
}

static uint64_t key_of_sibling(const void *item, size_t level, void *context)
{
    (void)level, (void)context;
    return key_for_largest_first(((const struct sibling *)item)->total);
}

static void sort_siblings(struct sibling *siblings, size_t count, const struct frame_table *frames)
{
    enum { FEW = 12 };
    if (count > FEW) {
        frames_sort(siblings, count, sizeof *siblings,
                    (struct frame_ordering){compare_siblings, key_of_sibling, frames->at, 1, frames,
                                            offsetof(struct sibling, frame)});
        return;
    }
    for (size_t i = 1; i < count; i++) {
        struct sibling moved = siblings[i];
        size_t at = i;
        for (; at && compare_siblings(&moved, &siblings[at - 1], frames->at) < 0; at--)
            siblings[at] = siblings[at - 1];
        siblings[at] = moved;
    }
}

/* Each node's number in preorder, or NO_ID if it is left out. `first_child` is all zeros. */
static uint32_t *number_nodes(const struct draft *draft, const struct frame_table *frames,
                              const int64_t *total, const uint32_t *size, uint32_t *first_child)
{
    /* Until a node is numbered, its entry links to its next sibling. */
    uint32_t *number = xmalloc(draft->count, sizeof *number);
    for (uint32_t node = draft->count - 1; node > ROOT; node--) {
        number[node] = size[node] ? first_child[draft->parent[node]] : NO_ID;
        if (size[node])
            first_child[draft->parent[node]] = node;
    }

    VEC(struct sibling) siblings = {0};
    number[ROOT] = ROOT;
    for (uint32_t node = ROOT; node < draft->count; node++) {
        uint32_t first = first_child[node];
        if (!first)
            continue;
        if (!number[first]) {
            number[first] = number[node] + 1;
            continue;
        }
        siblings.count = 0;
        for (uint32_t child = first; child; child = number[child])
            VEC_PUSH(siblings, (struct sibling){total[child], draft->frame[child], child});
        sort_siblings(siblings.at, siblings.count, frames);
        uint32_t next = number[node] + 1;
        for (size_t i = 0; i < siblings.count; i++) {
            number[siblings.at[i].node] = next;
            next += size[siblings.at[i].node];
        }
    }
    free(siblings.at);
    return number;
}

/* Likewise, with siblings as they came. `next` is scratch: by node, the number of its next child.
 */
static uint32_t *number_unsorted(const struct draft *draft, const uint32_t *size, uint32_t *next)
{
    uint32_t *number = xmalloc(draft->count, sizeof *number);
    number[ROOT] = ROOT;
    next[ROOT] = 1;
    for (uint32_t node = 1; node < draft->count; node++) {
        uint32_t given = next[draft->parent[node]];
        next[draft->parent[node]] = given + size[node];
        next[node] = given + 1;
        number[node] = size[node] ? given : NO_ID;
    }
    return number;
}

struct renumbering {
    const uint32_t *number;
    uint32_t old_count, new_count;
    void *spare; /* the array last done with, or NULL; fresh memory costs more than filling it */
};

/* Returns the values of `old`, which may be NULL, in the new order. `old` becomes the spare. */
static inline void *reorder(void *old, size_t size, struct renumbering *order)
{
    if (!old)
        return NULL;
    const uint32_t *number = order->number;
    char *moved = xrealloc(order->spare, order->new_count, size);
    for (uint32_t node = 0, count = order->old_count; node < count; node++)
        if (number[node] != NO_ID)
            memcpy(moved + number[node] * size, (char *)old + node * size, size);
    order->spare = old;
    return moved;
}

static void finish(struct draft *draft, const struct frame_table *frames, uint32_t lead,
                   struct nodes *nodes, struct costs *costs, uint32_t **numbers)
{
    free(draft->slots);
    uint32_t *size = subtree_sizes(draft);
    for (size_t i = 0; i < draft->columns.count; i++)
        if (draft->columns.at[i].own)
            sum_upwards(draft->columns.at[i].own, draft->parent, draft->count);

    const struct draft_column *leader = &draft->columns.at[lead];
    int64_t *summed = leader->own || draft->any_order
                          ? NULL
                          : totals_from_self(leader->self, draft->parent, draft->count, NULL);
    uint32_t *scratch = xcalloc(draft->count, sizeof *scratch);
    uint32_t *number = draft->any_order ? number_unsorted(draft, size, scratch)
                                        : number_nodes(draft, frames, summed ? summed : leader->own,
                                                       size, scratch);

    struct renumbering order = {number, draft->count, size[ROOT], scratch};
    for (uint32_t node = 0; node < draft->count; node++) {
        draft->parent[node] = number[draft->parent[node]];
        size[node] += number[node] - 1;
    }
    nodes->count = order.new_count;
    nodes->last = reorder(size, sizeof *nodes->last, &order);
    nodes->parent = reorder(draft->parent, sizeof *nodes->parent, &order);
    nodes->frame = reorder(draft->frame, sizeof *nodes->frame, &order);
    for (size_t i = 0; i < draft->columns.count; i++)
        costs[i].rounding = reorder(draft->columns.at[i].rounding, sizeof(float), &order);
    nodes->flags = reorder(draft->flags, sizeof *nodes->flags, &order);
    free(order.spare);
    order.spare = summed;
    for (size_t i = 0; i < draft->columns.count; i++) {
        const struct draft_column *column = &draft->columns.at[i];
        costs[i].self = reorder(column->self, sizeof(int64_t), &order);
        costs[i].total = reorder(column->own, sizeof(int64_t), &order);
        costs[i].calls = reorder(column->calls, sizeof(int64_t), &order);
    }
    if (numbers)
        *numbers = number;
    else
        free(number);
    for (size_t i = 0; i < draft->columns.count; i++) {
        if (costs[i].total)
            continue;
        costs[i].total = totals_from_self(costs[i].self, nodes->parent, nodes->count, order.spare);
        order.spare = NULL;
    }
    free(order.spare);
    free(draft->columns.at);
    *draft = (struct draft){0};
}

void draft_finish(struct draft *draft, const struct frame_table *frames, uint32_t lead,
                  struct nodes *nodes, struct costs *costs)
{
    finish(draft, frames, lead, nodes, costs, NULL);
}

uint32_t *draft_finish_numbered(struct draft *draft, const struct frame_table *frames,
                                uint32_t lead, struct nodes *nodes, struct costs *costs)
{
    uint32_t *numbers;
    finish(draft, frames, lead, nodes, costs, &numbers);
    return numbers;
}
