#include "src/model/draft.h"

#include <assert.h>

enum { ZEROED_AT_ONCE = 1024, FIRST_SLOTS = 256, MOVED_AT_ONCE = 64 };

/* Arrays are zeroed a step ahead of use, so that spare capacity takes no memory. */
static void *prepare(void *array, size_t size, const struct draft *draft, uint32_t from, bool grow)
{
    if (grow)
        array = xrealloc(array, draft->capacity, size);
    memset((char *)array + from * size, 0, (draft->ready - from) * size);
    return array;
}

static void make_room(struct draft *draft)
{
    uint32_t from = draft->ready;
    draft->ready += ZEROED_AT_ONCE;
    bool grow = draft->ready > draft->capacity;
    if (grow)
        draft->capacity = draft->ready + draft->ready / 2;
    draft->parent = prepare(draft->parent, sizeof *draft->parent, draft, from, grow);
    draft->frame = prepare(draft->frame, sizeof *draft->frame, draft, from, grow);
    draft->flags = prepare(draft->flags, sizeof *draft->flags, draft, from, grow);
    for (size_t i = 0; i < draft->columns.count; i++) {
        struct draft_column *column = &draft->columns.at[i];
        column->self = prepare(column->self, sizeof *column->self, draft, from, grow);
        if (column->own)
            column->own = prepare(column->own, sizeof *column->own, draft, from, grow);
        if (column->calls)
            column->calls = prepare(column->calls, sizeof *column->calls, draft, from, grow);
        if (column->rounding)
            column->rounding = prepare(column->rounding, sizeof(float), draft, from, grow);
    }
}

void draft_init(struct draft *draft, size_t columns)
{
    *draft = (struct draft){.count = 1, .slot_mask = FIRST_SLOTS - 1};
    draft->slots = xcalloc(FIRST_SLOTS, sizeof *draft->slots);
    make_room(draft);
    while (draft->columns.count < columns)
        draft_add_column(draft);
}

void draft_drop_columns(struct draft *draft)
{
    while (draft->columns.count) {
        struct draft_column *column = &draft->columns.at[--draft->columns.count];
        costs_free(&(struct costs){column->self, column->own, column->calls, column->rounding});
    }
}

void draft_free(struct draft *draft)
{
    draft_drop_columns(draft);
    free(draft->columns.at);
    free(draft->parent);
    free(draft->frame);
    free(draft->flags);
    free(draft->slots);
    *draft = (struct draft){0};
}

uint32_t draft_add_column(struct draft *draft)
{
    VEC_PUSH(draft->columns,
             (struct draft_column){.self = xcalloc(draft->capacity, sizeof(int64_t))});
    return (uint32_t)draft->columns.count - 1;
}

/* A slot holds a node, and above it a few bits of its hash that rule out most others unseen. */
#define SLOT_NODE ((1u << 28) - 1)
_Static_assert(2 * MAX_NODES < SLOT_NODE, "a slot must hold any node of two trees laid together");

static inline uint32_t tag_of(uint64_t hash)
{
    return (uint32_t)(hash >> 32) & ~SLOT_NODE;
}

static inline uint64_t hash_of(const struct draft *draft, uint32_t node)
{
    return hash_u64(id_pair(draft->parent[node], draft->frame[node]));
}

static void grow_slots(struct draft *draft)
{
    free(draft->slots);
    draft->slot_mask = draft->slot_mask * 2 + 1;
    draft->slots = xcalloc(draft->slot_mask + 1, sizeof *draft->slots);
    for (uint32_t node = 1; node < draft->count;) {
        /* Gathered first, so that no wrong guess at a branch holds up the fetching of slots. */
        uint32_t nodes[MOVED_AT_ONCE];
        size_t count = 0;
        for (; count < MOVED_AT_ONCE && node < draft->count; node++) {
            nodes[count] = node;
            count += draft->parent[node] + 1 != node;
        }
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(&draft->slots[hash_of(draft, nodes[i]) & draft->slot_mask], 1);
        for (size_t i = 0; i < count; i++) {
            uint64_t hash = hash_of(draft, nodes[i]);
            size_t at = (uint32_t)hash;
            while (draft->slots[at & draft->slot_mask])
                at++;
            draft->slots[at & draft->slot_mask] = tag_of(hash) | nodes[i];
        }
    }
}

void draft_take_slots(struct draft *draft, struct draft *finished)
{
    assert(draft->count == 1);
    free(draft->slots);
    draft->slot_mask = finished->slot_mask;
    draft->slots = memset(finished->slots, 0, (draft->slot_mask + 1) * sizeof *draft->slots);
    finished->slots = NULL;
}

uint32_t draft_find_or_add(struct draft *draft, uint32_t parent, uint32_t frame)
{
    uint32_t node = draft->count;
    if (parent + 1 != node) {
        if (draft->slots_used * 2 > draft->slot_mask)
            grow_slots(draft);
        uint64_t hash = hash_u64(id_pair(parent, frame));
        uint32_t *slot;
        for (size_t i = (uint32_t)hash; *(slot = &draft->slots[i & draft->slot_mask]); i++) {
            uint32_t found = *slot ^ tag_of(hash);
            if (found <= SLOT_NODE && draft->parent[found] == parent &&
                draft->frame[found] == frame)
                return found;
        }
        *slot = tag_of(hash) | node;
        draft->slots_used++;
    }
    if (node == draft->ready)
        make_room(draft);
    draft->parent[node] = parent;
    draft->frame[node] = frame;
    draft->count++;
    return node;
}

void draft_add(struct draft *draft, uint32_t node, uint32_t column_number, struct share share)
{
    struct draft_column *column = &draft->columns.at[column_number];
    if (share.own != share.self && !column->own) {
        column->own = xmalloc(draft->capacity, sizeof *column->own);
        memcpy(column->own, column->self, draft->ready * sizeof *column->own);
    }
    assert(node < draft->count && share.self <= INT64_MAX - MAX(column->self[node], 0));
    column->self[node] += share.self;
    if (column->own)
        column->own[node] += share.own;
    if (share.calls) {
        if (!column->calls)
            column->calls = xcalloc(draft->capacity, sizeof *column->calls);
        column->calls[node] += share.calls;
    }
    if (share.rounding > 0) {
        if (!column->rounding)
            column->rounding = xcalloc(draft->capacity, sizeof *column->rounding);
        column->rounding[node] += share.rounding;
    }
}

bool draft_forget_calls(struct draft *draft, uint32_t column)
{
    int64_t **calls = &draft->columns.at[column].calls;
    bool had = *calls;
    free(*calls);
    *calls = NULL;
    return had;
}
