/* culprits.h - the few functions whose change explains how the mix of a profile moved. */
#pragma once

#include "src/analysis/suspects.h"

enum { MOST_CULPRITS = 6 };

struct culprit {
    struct suspect suspect;
    bool *nodes;     /* that make up its cost */
    bool is_partial; /* some of that cost belongs to another one, and is left out here */

    /* For the gate to fill: where in the user's code to look. */
    uint32_t own;     /* a frame; the suspect's, unless that is foreign and has such a caller */
    const char *file; /* or NULL */
    uint32_t line;    /* or 0 */
};

typedef VEC(struct culprit) culprit_list;

struct inquiry {
    culprit_list culprits;
    bool *rest;     /* the nodes that they were held against */
    uint32_t moved; /* a frame that gained or lost cost only from its neighbours, or ROOT_FRAME */
};

/* Finds changes beyond noise, and over `margin` in the metric's unit. */
struct inquiry inquiry_of(const struct lineup *lineup, double margin);
void inquiry_free(struct inquiry *inquiry);

/* Whether it changed beyond noise, by more than the margin. */
bool suspect_is_guilty(const struct suspect *suspect, double margin);
