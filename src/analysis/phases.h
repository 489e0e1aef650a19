/* phases.h - the stretches of time in which a program does different things. */
#pragma once

#include "src/analysis/functions.h"

struct phase {
    struct window window;
    int64_t total;
    uint32_t frame;  /* the function that it is named after; ROOT_FRAME in a lull */
    int64_t cost;    /* of that function in it: with callees if it is `particular`, or else self */
    bool particular; /* the function has at least twice the share that it has at other times */
};

static inline double phase_rate(const struct phase *phase)
{
    return fraction_of(phase->total, phase->window.until - phase->window.from);
}

struct phases {
    VEC(struct phase) list; /* in order, and with no gap; free(list.at) releases them */
    int64_t step;           /* their edges are known to within this */
};

/* Takes a tree that follows pieces, of a timed metric, with its functions in any order. */
struct phases phases_of(const struct tree *tree, const function_list *functions);
