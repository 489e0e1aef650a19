/* transform.h - focus, drop, hide, collapse and the like: each makes a new tree from a tree. */
#pragma once

#include "src/analysis/tree.h"

enum transform_kind {
    TRANSFORM_FOCUS,
    TRANSFORM_DROP,
    TRANSFORM_HIDE,
    TRANSFORM_COLLAPSE,
    TRANSFORM_HIDE_FILE,
    TRANSFORM_HIDE_MODULE,
    /* The rest have no pattern. */
    TRANSFORM_COLLAPSE_RECURSION,
    TRANSFORM_GROUP_BY,
    TRANSFORM_MINE,
    TRANSFORM_BUSY,
};

struct transform {
    enum transform_kind kind;
    const char *argument; /* a pattern; "class", "package" or "module"; or NULL */
};

/* The flag that asks for it, without dashes. */
const char *transform_flag(enum transform_kind kind);
/*
 * NULL after an error. Sets *matched if it has no pattern, or the profile has a name that matches.
 */
struct tree *transform_apply(const struct tree *tree, struct transform transform, bool *matched,
                             struct diag *diag);

/* By frame, the functions whose names match. NULL after an error; the caller frees it. */
bool *frames_matching(const struct tree *tree, const char *pattern, bool any_case,
                      struct diag *diag);
