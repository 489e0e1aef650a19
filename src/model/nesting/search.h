/* search.h - weighs the trees that the constraints allow against each other. */
#pragma once

#include "src/model/nesting/constraints.h"

/* A tree's score is the sum of these over its rows, and its weight is e to that power. */
struct nesting_judge {
    const void *context;
    /* For a row under a parent, whatever its siblings are. */
    double (*pair)(const void *context, uint32_t parent, uint32_t row);
    /* For a row as the family's next child. May be NULL. */
    double (*join)(const void *context, const struct family *family, uint32_t row);
    /* For a family that takes no more children. May be NULL. */
    double (*close)(const void *context, const struct family *family);
};

#define BELIEF_PARENTS 5

/* What the weighted trees say about one row. */
struct belief {
    struct {
        uint32_t row;
        float chance;
    } parents[BELIEF_PARENTS]; /* the likeliest first; spare ones have no chance */
    float children;            /* how many to expect */
};

double belief_in_parent(const struct belief *belief, uint32_t parent);

/* One step in the making of a tree: a family takes a row, or ends. */
struct nesting_step {
    struct family family;
    uint32_t row;  /* or NO_ID if it ends */
    double chance; /* that the tree has this step */
};

struct nesting_steps {
    struct nesting_step *at;
    size_t count, capacity;
};

/* Both fill one element for each row, and follow at most `width` placings of a row. */
void nesting_search_beliefs(const struct nesting_constraints *constraints,
                            const struct nesting_judge *judge, size_t width,
                            struct belief *beliefs);
/* The tree of about the best score. It obeys the constraints. */
void nesting_search_tree(const struct nesting_constraints *constraints,
                         const struct nesting_judge *judge, size_t width, uint32_t *parents);
/* Appends the steps of the weighted trees, but for the least likely. Fitting needs them. */
void nesting_search_steps(const struct nesting_constraints *constraints,
                          const struct nesting_judge *judge, size_t width,
                          struct nesting_steps *steps);
