#include "src/model/nesting/rounds.h"

/* The width of the search, and budgets in rows times width. */
#define FULL_WIDTH 96
#define QUICK_BUDGET 200000   /* a larger input gives up what width it can spare */
#define LARGEST_BUDGET 800000 /* and beyond this, width that it cannot */

size_t nesting_rounds_width(size_t rows)
{
    size_t quick = MIN(QUICK_BUDGET / rows, FULL_WIDTH);
    size_t needed = MIN(LARGEST_BUDGET / rows, TRUSTED_WIDTH);
    return MAX(MAX(quick, needed), LEAST_WIDTH);
}

void nesting_rounds_learn(struct nesting_evidence *evidence, size_t width, struct belief *unaided)
{
    const struct nesting_constraints *constraints = evidence->constraints;
    struct nesting_judge judge = nesting_evidence_judge(evidence);
    nesting_search_beliefs(constraints, &judge, width, unaided);
    nesting_evidence_learn(evidence, unaided);
    if (width <= TRUSTED_WIDTH)
        return;
    struct belief *aided = xmalloc(constraints->count, sizeof *aided);
    nesting_search_beliefs(constraints, &judge, width, aided);
    nesting_evidence_learn(evidence, aided);
    free(aided);
}
