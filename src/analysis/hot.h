/* hot.h - the hot path, its forks, and the paths that end in the most self cost. */
#pragma once

#include "src/analysis/outline.h"

/* free(list.at) releases it. */
typedef VEC(uint32_t) id_list;

/* The branches below `from`, stepping to the heaviest child until self outweighs that child. */
id_list hot_path(struct outline *outline, uint32_t from);
/* The least cost that is `percent` of the whole, and not 0. Forks and runs are judged at 1%. */
int64_t share_of(int64_t whole, int percent);
/* It has two or more significant children. */
bool is_fork(struct outline *outline, uint32_t id, int64_t significant);
/* It is no fork, its self is not significant, and it hands significant cost to its first child. */
bool is_pass_through(struct outline *outline, uint32_t id, int64_t significant);
/* Every branch whose total is at least this, parents first. */
id_list branches_from(struct outline *outline, int64_t least);

/* The nodes with the most self cost, most first: `limit` of them, or all for 0. */
id_list hot_nodes(const struct tree *tree, size_t limit);
/* The branches from a root down to `id`. */
id_list path_to(const struct outline *outline, uint32_t id);
