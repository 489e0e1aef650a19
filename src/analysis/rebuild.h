/* rebuild.h - the one loop that makes a tree from a tree, following a verdict for each frame. */
#pragma once

#include "src/analysis/tree.h"

enum verdict {
    VERDICT_KEEP,
    VERDICT_FOCUS,    /* becomes a root; with plan.focusing, all outside such nodes goes */
    VERDICT_DROP,     /* goes, with everything below it */
    VERDICT_HIDE,     /* its self goes to its caller, and so do its callees */
    VERDICT_COLLAPSE, /* everything below it becomes its self */
};

/* All zeros copies the tree. The arrays may be NULL, and are by frame unless they say. */
struct plan {
    const uint8_t *verdicts;
    bool focusing;
    const uint32_t *groups;        /* the frame that replaces each; calls within a group vanish */
    const struct standing *stacks; /* by node; says what a stack that is all hidden is called */
    bool drop_idle;                /* needs those */
    bool collapse_recursion;
    const bool *threads; /* only work on these is kept */
    bool merge_threads;
    bool split_by_thread; /* each function gets a frame per thread */
    bool sparse;          /* many subtrees hold nothing, so it pays to look before copying one */
};

struct tree *rebuild(const struct tree *source, const struct plan *plan);
