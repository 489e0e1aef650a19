/* score.h - how much of a known tree some weights recover. docs/nesting.md defines the scores. */
#pragma once

#include "tests/nesting/known.h"

/* Sums over trees. All zeros is an empty one. */
struct score {
    double trees, pairs, misplaced, sure;
    double sure_rows, sure_right_rows;
};

struct score score_tree(const struct known_tree *tree, const struct nesting_weights *weights,
                        bool keep_calls);
void score_add(struct score *sum, struct score more);
void score_print(const char *label, struct score score);
