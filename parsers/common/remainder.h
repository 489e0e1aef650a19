/* remainder.h - what the percents of a pasted part imply, beyond the rows that it has. */
#pragma once

#include "src/model/printed.h"

/* A cost, and its percent of the whole, give or take `rounding`. Starts as all zeros. */
struct remainder {
    double cost, percent, rounding;
};

/* For rows that do not include each other. `percent` is negative if the row has none. */
void remainder_count(struct remainder *remainder, int64_t cost, double percent);
/* For rows that may: the largest tells the whole best. */
void remainder_consider(struct remainder *remainder, struct remainder row);
/* Once the builder has all the rows. `flat` says that they are a list. */
void remainder_add(const struct remainder *remainder, struct builder *builder, uint32_t metric,
                   bool flat);
