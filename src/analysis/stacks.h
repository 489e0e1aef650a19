/* stacks.h - who answers for each stack, and whether it works, waits or idles. */
#pragma once

#include "src/analysis/ownership.h"

/*
 * By node: the highest owner on its stack, and what it does below the last of the user's frames.
 * Where cost can be time off the processor, a wait for work is ACTIVITY_IDLE, and so is a plain
 * wait that the user's code is not in. Elsewhere both are work. The caller frees it.
 */
struct standing *stacks_of(const struct tree *tree);
int64_t cost_of_activity(const struct tree *tree, const struct standing *stacks,
                         enum activity activity);
/*
 * By node, the one that answers for its self: the last of the user's on its stack, or with none,
 * the last of a library's, or else ROOT. The caller frees it.
 */
uint32_t *answering_nodes(const struct tree *tree);
/* The idle cost, if a first screen does better without it; otherwise 0. */
int64_t idle_to_set_aside(const struct tree *tree);

/* A package, file or module of the user's, with the cost that it answers for. */
struct own_place {
    char *name;
    int64_t cost;
};

typedef VEC(struct own_place) own_place_list;

/* Heaviest first. */
own_place_list own_places(const struct tree *tree);
void own_places_free(own_place_list *places);
