/* comparison.h - one selection applied to the profiles of two sides, and the diff between the
 * results. */
#pragma once

#include "src/analysis/diff.h"
#include "src/analysis/selection.h"

/* The arrays are by run, the later side's first; with one run a side, that is by side. */
struct comparison {
    size_t count;
    struct study **studies;
    struct selected *sides, *samples;
    struct diff diff;
};

/*
 * With no metric chosen it takes the later profile's primary one, on both sides if both have it.
 * A pattern need only match on one side. False after an error; it must be freed either way.
 */
bool comparison_make(struct comparison *comparison, struct profile *const profiles[SIDE_COUNT],
                     const struct selection *selection, struct tree_form form, bool normalize,
                     struct diag *diag);
/* Likewise for `counts[AFTER]` profiles, followed by `counts[BEFORE]`. */
bool comparison_of_runs(struct comparison *comparison, struct profile *const *profiles,
                        const size_t counts[SIDE_COUNT], const struct selection *selection,
                        struct tree_form form, bool normalize, struct diag *diag);
void comparison_free(struct comparison *comparison);
