/*
 * draft.h - a tree while it grows: nodes in order of creation, with any number of cost columns.
 *
 * The builder, the transforms and the comparison of two profiles all make their trees here.
 */
#pragma once

#include "src/base/diag.h"
#include "src/base/units.h"
#include "src/model/nodes.h"

struct draft_column {
    int64_t *self;
    int64_t *own; /* NULL while it equals self everywhere */
    int64_t *calls;
    float *rounding;
};

struct draft {
    uint32_t count;
    uint32_t ready, capacity; /* of every array: nodes zeroed, and nodes allocated */
    uint32_t *parent, *frame;
    uint8_t *flags;
    VEC(struct draft_column) columns;
    bool any_order; /* siblings may stay as they came */

    /* A first child that directly follows its parent needs no entry; most nodes are such. */
    uint32_t *slots;
    size_t slot_mask, slots_used;
};

/* Starts with just the root. */
void draft_init(struct draft *draft, size_t columns);
void draft_free(struct draft *draft);
uint32_t draft_add_column(struct draft *draft);
void draft_drop_columns(struct draft *draft);
/* Gives a fresh draft the table of one that is about as large and will grow no more. */
void draft_take_slots(struct draft *draft, struct draft *finished);

uint32_t draft_find_or_add(struct draft *draft, uint32_t parent, uint32_t frame);

/* The child of `parent` with this frame, made if it is new. */
static inline uint32_t draft_child(struct draft *draft, uint32_t parent, uint32_t frame)
{
    uint32_t next = parent + 1;
    if (next < draft->count && draft->frame[next] == frame && draft->parent[next] == parent)
        return next;
    return draft_find_or_add(draft, parent, frame);
}

/* Likewise, for what a file gives. Past MAX_NODES it fails, and returns ROOT. */
static inline uint32_t draft_child_within_limit(struct draft *draft, uint32_t parent,
                                                uint32_t frame, struct diag *diag)
{
    if (draft->count <= MAX_NODES)
        return draft_child(draft, parent, frame);
    diag_fail(diag, "the tree has more than the limit of %s nodes", format_count(MAX_NODES).text);
    return ROOT;
}

/* The caller sees to it that the column's sums fit 63 bits. */
void draft_add(struct draft *draft, uint32_t node, uint32_t column, struct share share);

/* False if the column has none. */
bool draft_forget_calls(struct draft *draft, uint32_t column);

/*
 * Consumes the draft, and fills `nodes` and one `costs` per column. Subtrees with nothing in any
 * column are left out. Siblings are ordered by their total in column `lead`, then by name, so the
 * result does not depend on the order in which the draft grew, unless `any_order` is set.
 */
void draft_finish(struct draft *draft, const struct frame_table *frames, uint32_t lead,
                  struct nodes *nodes, struct costs *costs);
/* Likewise, and returns each old node's new number, or NO_ID. The caller frees them. */
uint32_t *draft_finish_numbered(struct draft *draft, const struct frame_table *frames,
                                uint32_t lead, struct nodes *nodes, struct costs *costs);
