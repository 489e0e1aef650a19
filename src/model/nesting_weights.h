/*
 * nesting_weights.h - what each clue adds to a tree's score, in natural log odds for each unit.
 *
 * The weights were fitted together, by maximum likelihood, to trees whose nesting is known (see
 * docs/nesting.md). Clues overlap, so one weight says little without the others.
 */
#pragma once

enum clue {
    /* The names of a row and its parent. Shared parts count by their rarity in the file. */
    SAME_FUNCTION, /* recursion, or an overload */
    SAME_CLASS,
    SAME_PACKAGE,
    SAME_METHOD, /* delegation, or a call to a superclass */
    METHOD_WORD, /* the methods' names share a word */
    CLASS_WORD,  /* the parent's name has a word of the row's class */

    /* The row's call count against its parent's. */
    CALLS_EQUAL,
    CALLS_EQUAL_SIZE, /* by the size of the count */
    CALLS_CLOSE,
    CALLS_FEWER,    /* by the ratio */
    CALLS_MORE,     /* likewise */
    CALLS_MULTIPLE, /* by the size of the parent's count */

    /* The other rows of the same two functions. */
    PAIR_SEEN,       /* the one calls the other elsewhere */
    PAIR_COUNT,      /* how often */
    PAIR_USUAL,      /* in what share of the parent's other rows */
    PARENT_KNOWN,    /* how many of those there are */
    CLASS_PAIR_SEEN, /* other functions of the two classes do */

    /* Having children: at all, and by the odds among like rows, in the order of enum name_part. */
    CALLER,
    CALLER_BY_FUNCTION,
    CALLER_BY_CLASS,
    CALLER_BY_PACKAGE,
    CALLER_BY_VENDOR,
    CALLER_BY_METHOD,

    /* A row as the next child. */
    FIRST_SLACK,   /* how much less than its parent a first child costs */
    NEXT_SLACK,    /* how much less than the room left a later one does */
    SIBLING_STEP,  /* how much less than the sibling before it */
    SIBLING_CALLS, /* it has that sibling's count, and not the parent's */
    SIBLING_CLASS, /* it has that sibling's class */
    SIBLING_TWIN,  /* it has some sibling's name */

    /* The self cost that a row is left with. */
    EXPLAINED,        /* how much less than its total that is */
    NO_SELF,          /* none that the printed digits could show */
    SELF_IS_OVERHEAD, /* just what its calls and its children's should cost */
    SELF_EXCESS,      /* more than that */
    SELF_SHORT,       /* less than that */
    LEAF_EXCESS,      /* more than that, and no children */
    LEAF_SIZE,        /* how costly a row with no children is */

    /* Outermost rows and percents. The last two are set, not fitted. */
    OUTERMOST,
    WRONG_PERCENT,  /* a placing contradicts the printed percents */
    WHOLE_UNFILLED, /* the outermost rows fall short of 100% */

    CLUES
};

/* Instrumented profiles, which count calls, are shaped differently from sampled ones. */
static const struct {
    double with_calls, without_calls;
} clue_weights[CLUES] = {
    [SAME_FUNCTION] = {1.44, 1.34},    [SAME_CLASS] = {0.21, 0.19},
    [SAME_PACKAGE] = {-0.18, 0.06},    [SAME_METHOD] = {0.15, 0.31},
    [METHOD_WORD] = {0.08, 0.48},      [CLASS_WORD] = {0.22, 0.32},

    [CALLS_EQUAL] = {0.95, 0},         [CALLS_EQUAL_SIZE] = {0.88, 0},
    [CALLS_CLOSE] = {0.33, 0},         [CALLS_FEWER] = {-0.24, 0},
    [CALLS_MORE] = {0.28, 0},          [CALLS_MULTIPLE] = {0.34, 0},

    [PAIR_SEEN] = {0.12, 0.35},        [PAIR_COUNT] = {1.18, 1.16},
    [PAIR_USUAL] = {2.34, 0.94},       [PARENT_KNOWN] = {-0.39, -0.34},
    [CLASS_PAIR_SEEN] = {0.56, 0.75},

    [CALLER] = {1.22, -0.78},          [CALLER_BY_FUNCTION] = {0.16, 0.32},
    [CALLER_BY_CLASS] = {-0.14, 0.16}, [CALLER_BY_PACKAGE] = {0.01, 0.24},
    [CALLER_BY_VENDOR] = {1.39, 0.59}, [CALLER_BY_METHOD] = {0.07, 0.33},

    [FIRST_SLACK] = {-1.32, -0.79},    [NEXT_SLACK] = {0.17, 0.1},
    [SIBLING_STEP] = {-0.27, -0.2},    [SIBLING_CALLS] = {0.61, 0},
    [SIBLING_CLASS] = {0.13, 0.12},    [SIBLING_TWIN] = {-1.53, -1.79},

    [EXPLAINED] = {0.59, 0.49},        [NO_SELF] = {-1.04, 0.37},
    [SELF_IS_OVERHEAD] = {1.34, 0},    [SELF_EXCESS] = {-0.51, 0},
    [SELF_SHORT] = {-1.07, 0},         [LEAF_EXCESS] = {1.65, 0},
    [LEAF_SIZE] = {0.58, 0.52},

    [OUTERMOST] = {-1.97, -0.93},      [WRONG_PERCENT] = {-8, -8},
    [WHOLE_UNFILLED] = {-5, -5},
};
