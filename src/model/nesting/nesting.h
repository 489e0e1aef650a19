/* nesting.h - recovers the depth of rows that were printed depth first and lost their indent. */
#pragma once

#include "src/base/diag.h"
#include "src/model/frame.h"

struct nesting_row {
    uint32_t frame;
    int64_t total;
    int64_t rounding; /* what the total's last digit is worth, or 0 if it is exact */
    bool cut;         /* the digits beyond are known to be cut off; otherwise they may be rounded */
    int64_t calls;    /* or UNKNOWN */
    double percent;   /* as printed, or negative */

    /* Filled in: */
    uint32_t depth;
    bool guessed;      /* its parent is not certain */
    bool self_guessed; /* its children are not certain */
};

/* Gives every row a depth. No total may be negative. Warns if the rows fit no tree. */
void nesting_recover(struct nesting_row *rows, size_t count, const struct frame_table *frames,
                     struct diag *diag);

struct nesting_weights;

/* Likewise, with other weights than those of weights.h. */
void nesting_recover_with(const struct nesting_weights *weights, struct nesting_row *rows,
                          size_t count, const struct frame_table *frames, struct diag *diag);
