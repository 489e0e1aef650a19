/* stacks.h - follows the references of a pprof file's samples, and builds the tree. */
#pragma once

#include "parsers/pprof/tables.h"

/* Sample type i is metric i, which already exists; its values are multiplied by factors[i]. */
void pprof_add_samples(const struct pprof_tables *tables, const int64_t *factors,
                       struct builder *builder);
