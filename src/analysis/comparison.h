/* comparison.h - one selection applied to two profiles, and the diff between the results. */
#pragma once

#include "src/analysis/diff.h"
#include "src/analysis/selection.h"

struct comparison {
    struct study *studies[SIDE_COUNT];
    struct selected sides[SIDE_COUNT], samples[SIDE_COUNT];
    struct diff diff;
};

/*
 * With no metric chosen it takes the later profile's primary one, on both sides if both have it.
 * A pattern need only match on one side. False after an error; it must be freed either way.
 */
bool comparison_make(struct comparison *comparison, struct profile *const profiles[SIDE_COUNT],
                     const struct selection *selection, struct tree_form form, bool normalize,
                     struct diag *diag);
void comparison_free(struct comparison *comparison);
