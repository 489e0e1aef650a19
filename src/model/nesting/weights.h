/*
 * weights.h - what each clue adds to a tree's score, in natural log odds for each unit.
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

    /* Outermost rows and percents. The last three are set, not fitted. */
    OUTERMOST,
    WRONG_PERCENT,  /* a placing contradicts the printed percents */
    WHOLE_UNFILLED, /* the outermost rows fall short of 100% */
    UNCHECKED_ROOT, /* a further one, with no percents to vouch for it */

    CLUES
};

/* Instrumented profiles, which count calls, are shaped differently from sampled ones. */
static const struct {
    double with_calls, without_calls;
} clue_weights[CLUES] = {
    [SAME_FUNCTION] = {1.23, 1.35},   [SAME_CLASS] = {0.21, 0.2},
    [SAME_PACKAGE] = {-0.17, 0.07},   [SAME_METHOD] = {0.19, 0.3},
    [METHOD_WORD] = {0.07, 0.48},     [CLASS_WORD] = {0.17, 0.34},

    [CALLS_EQUAL] = {0.94, 0},        [CALLS_EQUAL_SIZE] = {0.94, 0},
    [CALLS_CLOSE] = {0.62, 0},        [CALLS_FEWER] = {-0.1, 0},
    [CALLS_MORE] = {0.32, 0},         [CALLS_MULTIPLE] = {0.31, 0},

    [PAIR_SEEN] = {0.1, 0.32},        [PAIR_COUNT] = {1.13, 1.15},
    [PAIR_USUAL] = {2.07, 0.92},      [PARENT_KNOWN] = {-0.33, -0.34},
    [CLASS_PAIR_SEEN] = {0.49, 0.73},

    [CALLER] = {1.36, -0.87},         [CALLER_BY_FUNCTION] = {0.13, 0.32},
    [CALLER_BY_CLASS] = {-0.1, 0.14}, [CALLER_BY_PACKAGE] = {0.11, 0.28},
    [CALLER_BY_VENDOR] = {1.3, 0.54}, [CALLER_BY_METHOD] = {0.16, 0.31},

    [FIRST_SLACK] = {-1.11, -0.78},   [NEXT_SLACK] = {0.22, 0.09},
    [SIBLING_STEP] = {-0.27, -0.19},  [SIBLING_CALLS] = {0.6, 0},
    [SIBLING_CLASS] = {0.11, 0.12},   [SIBLING_TWIN] = {-1.53, -1.79},

    [EXPLAINED] = {0.63, 0.5},        [NO_SELF] = {-0.99, 0.35},
    [SELF_IS_OVERHEAD] = {1.36, 0},   [SELF_EXCESS] = {-0.49, 0},
    [SELF_SHORT] = {-1.03, 0},        [LEAF_EXCESS] = {1.57, 0},
    [LEAF_SIZE] = {0.93, 0.49},

    [OUTERMOST] = {-1.81, -0.66},     [WRONG_PERCENT] = {-8, -8},
    [WHOLE_UNFILLED] = {-5, -5},      [UNCHECKED_ROOT] = {-2, -2},
};
