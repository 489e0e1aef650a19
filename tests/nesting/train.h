/* train.h - finds the weights under which known trees are likeliest. */
#pragma once

#include "src/model/nesting/clues.h"
#include "tests/nesting/known.h"

/* A weight that the trees say little about stays near its start. */
struct nesting_weights train_weights(const struct known_tree *const *trees, size_t count,
                                     const struct nesting_weights *start, int passes);
