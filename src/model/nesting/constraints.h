/*
 * constraints.h - what the printed values allow, before anything is guessed.
 *
 * Rows are numbered from 1 here. Row 0 is the top: it stands above the outermost rows.
 */
#pragma once

#include "src/model/nesting/nesting.h"

#define NESTING_TOP 0

struct bounded_row {
    uint32_t frame;
    /*
     * The parent in the tree that nests every row as deep as it fits. That choice uses up nothing
     * that a later row could need, so this tree exists if any does, and a row's ancestors in any
     * other tree are among its ancestors in this one.
     */
    uint32_t deepest;
    bool out_of_order;        /* it is larger than every row that it could follow as a sibling */
    int64_t total, low, high; /* as printed, and the range of the true value */
    int64_t calls;
    double percent;
};

enum percent_base { PERCENT_UNUSABLE, PERCENT_OF_WHOLE, PERCENT_OF_PARENT };

struct nesting_constraints {
    struct bounded_row *rows; /* with PERCENT_OF_WHOLE, the top has the whole's range */
    uint32_t count;           /* the top included */
    uint32_t out_of_order;    /* how many rows are */
    enum percent_base percent_base;
    double percent_step;
};

/* A row with the children that it has taken so far. */
struct family {
    uint32_t parent;
    uint32_t last;      /* the latest child, or NO_ID */
    int64_t room;       /* the most that can be left of the parent's total */
    double child_calls; /* summed */
    uint64_t children;  /* a Bloom filter of their frames */
};

/* The caller frees `rows` of the result. */
struct nesting_constraints nesting_constraints_find(const struct nesting_row *rows, size_t count);
/* Whether the row's percent can be its share of `base`. */
bool nesting_percent_fits(const struct nesting_constraints *constraints, uint32_t row,
                          uint32_t base);

struct family family_begin(const struct nesting_constraints *constraints, uint32_t parent);
struct family family_with(const struct nesting_constraints *constraints, struct family family,
                          uint32_t row);
/* Whether a child has this frame. Errs towards true in a large family. */
bool family_may_have(const struct family *family, uint32_t frame);

/* The hard rules: children fit their parent, and come largest first. */
static inline bool family_admits(const struct nesting_constraints *constraints,
                                 const struct family *family, uint32_t row)
{
    const struct bounded_row *child = &constraints->rows[row];
    return (child->low <= family->room || family->parent == NESTING_TOP) &&
           (family->last == NO_ID || child->total <= constraints->rows[family->last].high ||
            child->out_of_order);
}
