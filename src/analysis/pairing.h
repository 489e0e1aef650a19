/* pairing.h - the trees of two sides laid over each other, in one profile with one table of names.
 */
#pragma once

#include "src/analysis/tree.h"

enum side { AFTER, BEFORE, SIDE_COUNT };

/* One recording. Most comparisons have one a side. */
struct paired_run {
    enum side side;
    const struct tree *tree;
    const struct tree *samples; /* the sample counts under the same selection, or NULL */
    uint32_t *frames, *nodes;   /* by its own, those of the pairing; a node may have NO_ID */
};

struct pairing {
    struct profile *profile; /* its metrics are the two sides, in the order of enum side */
    struct tree *tree;       /* costs are the later side's, and baseline the earlier one's */
    struct paired_run *runs; /* the later side's come first */
    size_t count, counts[SIDE_COUNT];
};

/*
 * Functions are matched by name, since modules and files move between runs; namesakes in profiles
 * of one format are matched by module and file too. Costs before are multiplied by `scale`. Each
 * figure of a side is the mean of its runs, rounded; their sum must fit.
 */
struct pairing pairing_of(const struct paired_run *runs, size_t count, long double scale);
void pairing_free(struct pairing *pairing);

static inline bool pairing_has_several_runs(const struct pairing *pairing)
{
    return pairing->count > SIDE_COUNT;
}

/* Rounds to the nearest. UNKNOWN stays. */
static inline int64_t mean_of(int64_t sum, size_t count)
{
    return sum == UNKNOWN ? UNKNOWN : (int64_t)(((__int128)sum + count / 2) / count);
}
