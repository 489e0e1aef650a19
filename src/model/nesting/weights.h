/*
 * weights.h - each clue's weight with call counts and without, as `make fit-nesting` writes them.
 *
 * The weights were fitted together, by maximum likelihood, to trees whose nesting is known (see
 * docs/nesting.md). Clues overlap, so one weight says little without the others.
 */
#pragma once

#include "src/model/nesting/clues.h"

/* clang-format off */
static const struct nesting_weights shipped_weights = {{
    [SAME_FUNCTION] = {1.23, 1.35},
    [SAME_CLASS] = {0.21, 0.20},
    [SAME_PACKAGE] = {-0.17, 0.07},
    [SAME_METHOD] = {0.19, 0.30},
    [METHOD_WORD] = {0.07, 0.48},
    [CLASS_WORD] = {0.17, 0.34},
    [CALLS_EQUAL] = {0.94, 0.00},
    [CALLS_EQUAL_SIZE] = {0.94, 0.00},
    [CALLS_CLOSE] = {0.62, 0.00},
    [CALLS_FEWER] = {-0.10, 0.00},
    [CALLS_MORE] = {0.32, 0.00},
    [CALLS_MULTIPLE] = {0.31, 0.00},
    [PAIR_SEEN] = {0.10, 0.32},
    [PAIR_COUNT] = {1.13, 1.15},
    [PAIR_USUAL] = {2.07, 0.92},
    [PARENT_KNOWN] = {-0.33, -0.34},
    [CLASS_PAIR_SEEN] = {0.49, 0.73},
    [CALLER] = {1.36, -0.87},
    [CALLER_BY_FUNCTION] = {0.13, 0.32},
    [CALLER_BY_CLASS] = {-0.10, 0.14},
    [CALLER_BY_PACKAGE] = {0.11, 0.28},
    [CALLER_BY_VENDOR] = {1.30, 0.54},
    [CALLER_BY_METHOD] = {0.16, 0.31},
    [FIRST_SLACK] = {-1.11, -0.78},
    [NEXT_SLACK] = {0.22, 0.09},
    [SIBLING_STEP] = {-0.27, -0.19},
    [SIBLING_CALLS] = {0.60, 0.00},
    [SIBLING_CLASS] = {0.11, 0.12},
    [SIBLING_TWIN] = {-1.53, -1.79},
    [EXPLAINED] = {0.63, 0.50},
    [NO_SELF] = {-0.99, 0.35},
    [SELF_IS_OVERHEAD] = {1.36, 0.00},
    [SELF_EXCESS] = {-0.49, 0.00},
    [SELF_SHORT] = {-1.03, 0.00},
    [LEAF_EXCESS] = {1.57, 0.00},
    [LEAF_SIZE] = {0.93, 0.49},
    [OUTERMOST] = {-1.81, -0.66},
    [WRONG_PERCENT] = {-8.00, -8.00},
    [WHOLE_UNFILLED] = {-5.00, -5.00},
    [UNCHECKED_ROOT] = {-2.00, -2.00},
}};
/* clang-format on */
