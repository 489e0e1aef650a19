/* merge_pieces.h - the costs of one part of a merge, with their lines, times and labels. */
#pragma once

#include "src/model/builder.h"

/* From the ids of a part to those of the builder. */
struct part_map {
    const struct profile *part;
    uint32_t *frames, *nodes;
    uint32_t *sites, *trails, *sets;
};

/* Fills the last three. All of the part's cost gets the labels of `set`, unless it has those keys.
 */
void merge_divisions(struct builder *builder, struct part_map *map, uint32_t set);
/* Adds the costs of all nodes to `metric`. */
void merge_costs(struct builder *builder, const struct part_map *map, uint32_t metric,
                 const struct metric *from);
void part_map_free(struct part_map *map);
