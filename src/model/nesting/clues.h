/* clues.h - the things about a placing that count for or against it. */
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

/* The clues before this one have fitted weights. */
#define FITTED_CLUES WRONG_PERCENT

/* Instrumented profiles, which count calls, are shaped differently from sampled ones. */
enum row_kind { WITH_CALLS, WITHOUT_CALLS, ROW_KINDS };

/* What each clue adds to a tree's score, in natural log odds for each unit. */
struct nesting_weights {
    double of[CLUES][ROW_KINDS];
};
