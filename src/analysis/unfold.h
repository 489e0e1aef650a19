/* unfold.h - draws an estimated tree from a call graph. */
#pragma once

#include "src/analysis/study.h"
#include "src/model/draft.h"

/* Paths too small or too many to draw are cut. Their cost goes to a "[remainder]" marker. */
enum remainder_place {
    /* A leaf under each caller that lost some. Callers' totals stay right. */
    REMAINDER_IN_PLACE,
    /*
     * One root, with a child for each function that lost some. Every function's self stays right.
     */
    REMAINDER_BY_FUNCTION,
};

/*
 * Fills column 0 of a fresh draft from a metric whose fidelity is FIDELITY_ESTIMATED. The selfs
 * sum to the metric's total. Nodes whose share was apportioned are flagged NODE_ESTIMATED.
 * The marker is added to the study's frames.
 */
void unfold_graph(struct study *study, uint32_t metric, enum remainder_place place,
                  struct draft *draft);
