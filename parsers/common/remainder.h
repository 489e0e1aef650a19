/* remainder.h - what the percents of a pasted part imply, beyond the rows that it has. */
#pragma once

#include "src/model/printed.h"

/* Rows that do not include each other. Starts as all zeros. */
struct remainder {
    double rows, cost, percent;
};

/* `percent` is negative if the row has none. */
void remainder_count(struct remainder *remainder, int64_t cost, double percent);
/* Once the builder has all the rows. `flat` says that they are a list. */
void remainder_add(const struct remainder *remainder, struct builder *builder, uint32_t metric,
                   bool flat);
