/* stacks.h - follows the references of a pprof file's samples, and builds the tree. */
#pragma once

#include "parsers/pprof/tables.h"

/* Where the values of a sample type go. */
struct pprof_column {
    uint32_t metric; /* NO_ID if the type is refused */
    int64_t factor;
};

/* There is a column for each sample type. */
void pprof_add_samples(const struct pprof_tables *tables, const struct pprof_column *columns,
                       struct builder *builder);
