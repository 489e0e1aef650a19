/* pairing.h - two trees laid over each other, in one profile with one table of names. */
#pragma once

#include "src/analysis/tree.h"

enum side { AFTER, BEFORE, SIDE_COUNT };

struct pairing {
    struct profile *profile;      /* its metrics are the two sides, in the order of enum side */
    struct tree *tree;            /* costs are the later side's, and baseline the earlier one's */
    uint32_t *frames[SIDE_COUNT]; /* by frame of a side, the frame of the pairing */
};

/*
 * Functions are matched by name, since modules and files move between runs; namesakes in profiles
 * of one format are matched by module and file too. Costs before are multiplied by `scale`.
 */
struct pairing pairing_of(const struct tree *const sides[SIDE_COUNT], long double scale);
void pairing_free(struct pairing *pairing);
