/* ownership.h - tells the user's own code from the rest. None of it is stored. */
#pragma once

#include "src/analysis/tree.h"

/*
 * Takes the pattern of --app in place of the guess; NULL for none. A study keeps its first.
 * Returns whether it matches any function.
 */
bool study_set_app(struct study *study, const char *pattern, struct diag *diag);
/* Gives a standing to the frames that have none yet. */
void study_class_frames(struct study *study);

/* Whether the path alone shows that a file is not the user's. */
bool file_is_foreign(const char *path);

static inline struct standing tree_standing(const struct tree *tree, uint32_t frame)
{
    if (frame >= tree->study->standings.count)
        study_class_frames(tree->study);
    return tree->study->standings.at[frame];
}

/* Whether it is a function of other code, in a profile that has some of the user's. */
static inline bool tree_is_foreign(const struct tree *tree, uint32_t frame)
{
    return tree_standing(tree, frame).owner != OWNER_USER && tree->study->has_own &&
           tree_frame(tree, frame)->kind == FRAME_FUNCTION;
}

static inline enum owner tree_owner(const struct tree *tree, uint32_t frame)
{
    return (enum owner)tree_standing(tree, frame).owner;
}
