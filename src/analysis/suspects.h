/* suspects.h - every function's cost in each run, held against the rest of that run. */
#pragma once

#include "src/analysis/diff.h"
#include "src/analysis/effect.h"

/* Which of a function's costs. */
enum reach {
    REACH_SELF,
    REACH_OWN, /* of one of the user's: with all other code that it calls, as --mine has it */
    REACH_TOTAL,
    REACH_COUNT
};

struct suspect {
    uint32_t frame; /* of the pairing */
    enum reach reach;
    struct effect effect;
    double risk; /* its part of RISK_OF_FUNCTIONS; 0 if it leaves no rest to be held against */
};

typedef VEC(struct suspect) suspect_list;

/* The runs of a diff, laid on its tree. A set of nodes is an array of bool. */
struct lineup {
    const struct diff *diff;
    const struct tree *tree;
    double scale;        /* by which costs before are multiplied */
    double *selfs;       /* by run, then by node */
    double *grains;      /* by run */
    uint32_t *answering; /* by node, the last of the user's frames on its stack, or ROOT_FRAME */
    bool *outermost;
};

struct lineup lineup_of(const struct diff *diff, bool is_steady);
void lineup_free(struct lineup *lineup);

/* The nodes whose selfs make up that cost, of those `among` (NULL for all). The caller frees it. */
bool *lineup_nodes(const struct lineup *lineup, uint32_t frame, enum reach reach,
                   const bool *among);
/* Of the nodes in `part`, against those of `among` that are not in it. */
struct effect lineup_effect(const struct lineup *lineup, enum effect_scale scale, const bool *part,
                            const bool *among);
/* By frame and reach, the change in the mean cost of some nodes, the later one times `speed`. */
double *lineup_changes(const struct lineup *lineup, const bool *nodes, double speed);
/*
 * Each distinct cost of each function, within `among`. The risk is shared out between those that
 * are large enough to change by `margin`, which is in the metric's unit.
 */
suspect_list lineup_suspects(const struct lineup *lineup, const bool *among, double margin);
