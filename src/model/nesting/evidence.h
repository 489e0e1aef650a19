/* evidence.h - scores a placing by the rows' values, call counts, names and habits. */
#pragma once

#include "src/model/nesting/clues.h"
#include "src/model/nesting/habits.h"

struct nesting_evidence {
    const struct nesting_constraints *constraints;
    struct nesting_names names;
    double trust;     /* scales every score */
    double grain;     /* a cost too small to tell from none */
    double call_cost; /* what the cheapest calls cost, or 0 without call counts */
    enum row_kind kind;
    double weights[CLUES]; /* for that kind */
    struct row_facts *facts;
    bool has_habits;
    struct nesting_habits habits;
};

void nesting_evidence_init(struct nesting_evidence *evidence,
                           const struct nesting_constraints *constraints,
                           const struct frame_table *frames, const struct nesting_weights *weights);
/* From now on the judge uses these weights. */
void nesting_evidence_reweigh(struct nesting_evidence *evidence,
                              const struct nesting_weights *weights);
/* From now on the judge also counts what these beliefs say of each function's other rows. */
void nesting_evidence_learn(struct nesting_evidence *evidence, const struct belief *beliefs);
struct nesting_judge nesting_evidence_judge(const struct nesting_evidence *evidence);
void nesting_evidence_free(struct nesting_evidence *evidence);
