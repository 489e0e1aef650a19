/*
 * A tree's score is linear in the weights, so the slope of the log likelihood along a weight is the
 * amount of its clue in the true tree, less the amount that the search expects. Adam climbs that
 * slope. The likelihood is that of the last search, with its habits taken as given.
 */
#include "tests/nesting/train.h"

#include <math.h>

#include "src/model/nesting/rounds.h"

#define PRIOR_VARIANCE 1.0 /* of a weight about its start */
#define FIRST_RATE 0.2     /* about how far a weight moves in a pass; it falls to 0 */
#define SLOPE_MEMORY 0.8
#define SQUARE_MEMORY 0.9
#define PASSES_PER_HABITS 5 /* finding habits costs two searches, and they change slowly */

struct example {
    const struct known_tree *tree;
    struct nesting_constraints constraints;
    struct nesting_evidence evidence; /* all zeros before the first pass */
};

static struct example example_of(const struct known_tree *tree, bool keep_calls)
{
    struct nesting_row *rows = known_rows(tree, keep_calls);
    struct example example = {.tree = tree,
                              .constraints = nesting_constraints_find(rows, tree->rows.count)};
    free(rows);
    return example;
}

static bool has_calls(const struct known_tree *tree)
{
    for (size_t i = 0; i < tree->rows.count; i++)
        if (tree->rows.at[i].calls > 0)
            return true;
    return false;
}

static void find_habits(struct example *example, const struct nesting_weights *weights)
{
    const struct nesting_constraints *constraints = &example->constraints;
    struct belief *unaided = xmalloc(constraints->count, sizeof *unaided);
    nesting_evidence_free(&example->evidence);
    nesting_evidence_init(&example->evidence, constraints, &example->tree->frames, weights);
    nesting_rounds_learn(&example->evidence, nesting_rounds_width(constraints->count), unaided);
    free(unaided);
}

static void list_true_steps(const struct example *example, struct nesting_steps *steps)
{
    const struct nesting_constraints *constraints = &example->constraints;
    struct family *families = xmalloc(constraints->count, sizeof *families);
    uint32_t *path = xcalloc(constraints->count, sizeof *path);
    families[NESTING_TOP] = family_begin(constraints, NESTING_TOP);
    for (uint32_t row = 1; row < constraints->count; row++) {
        uint32_t depth = example->tree->rows.at[row - 1].depth;
        struct family *family = &families[path[depth]];
        VEC_PUSH(*steps, (struct nesting_step){*family, row, 1});
        *family = family_with(constraints, *family, row);
        families[row] = family_begin(constraints, row);
        path[depth + 1] = row;
    }
    for (uint32_t row = 0; row < constraints->count; row++)
        VEC_PUSH(*steps, (struct nesting_step){families[row], NO_ID, 1});
    free(path);
    free(families);
}

static double expected_score(const struct nesting_judge *judge, const struct nesting_steps *steps)
{
    double sum = 0;
    for (size_t i = 0; i < steps->count; i++) {
        const struct nesting_step *step = &steps->at[i];
        sum += step->chance * (step->row == NO_ID
                                   ? judge->close(judge->context, &step->family)
                                   : judge->pair(judge->context, step->family.parent, step->row) +
                                         judge->join(judge->context, &step->family, step->row));
    }
    return sum;
}

static void add_slopes(struct example *example, const struct nesting_weights *weights,
                       struct nesting_weights *slopes)
{
    struct nesting_evidence *evidence = &example->evidence;
    struct nesting_judge judge = nesting_evidence_judge(evidence);
    struct nesting_steps truth = {0}, expected = {0};
    list_true_steps(example, &truth);
    nesting_evidence_reweigh(evidence, weights);
    nesting_search_steps(&example->constraints, &judge,
                         nesting_rounds_width(example->constraints.count), &expected);
    /* With one weight at 1 and the rest at 0, the judge's score is the amount of that clue. */
    for (enum clue clue = 0; clue < FITTED_CLUES; clue++) {
        struct nesting_weights alone = {0};
        alone.of[clue][evidence->kind] = 1;
        nesting_evidence_reweigh(evidence, &alone);
        slopes->of[clue][evidence->kind] +=
            expected_score(&judge, &truth) - expected_score(&judge, &expected);
    }
    free(truth.at);
    free(expected.at);
}

/* Running means of one weight's slope, and of its square. */
struct momentum {
    double slope, square;
};

/* Which way to move, and how steadily the slopes have said so: about -1 to 1. */
static double heading(struct momentum *past, double slope, int pass)
{
    past->slope += (1 - SLOPE_MEMORY) * (slope - past->slope);
    past->square += (1 - SQUARE_MEMORY) * (slope * slope - past->square);
    return past->slope / (1 - pow(SLOPE_MEMORY, pass + 1)) /
           (sqrt(past->square / (1 - pow(SQUARE_MEMORY, pass + 1))) + 1e-3);
}

struct nesting_weights train_weights(const struct known_tree *const *trees, size_t count,
                                     const struct nesting_weights *start, int passes)
{
    VEC(struct example) examples = {0};
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH(examples, example_of(trees[i], false));
        if (has_calls(trees[i]))
            VEC_PUSH(examples, example_of(trees[i], true));
    }
    struct nesting_weights weights = *start;
    struct momentum past[CLUES][ROW_KINDS] = {0};
    for (int pass = 0; pass < passes; pass++) {
        struct nesting_weights slopes = {0};
        for (size_t i = 0; i < examples.count; i++) {
            if (pass % PASSES_PER_HABITS == 0)
                find_habits(&examples.at[i], &weights);
            add_slopes(&examples.at[i], &weights, &slopes);
        }
        double rate = FIRST_RATE * (passes - pass) / passes;
        for (enum clue clue = 0; clue < FITTED_CLUES; clue++)
            for (enum row_kind kind = 0; kind < ROW_KINDS; kind++) {
                double *weight = &weights.of[clue][kind];
                double pull = (start->of[clue][kind] - *weight) / PRIOR_VARIANCE;
                *weight += rate * heading(&past[clue][kind], slopes.of[clue][kind] + pull, pass);
            }
    }
    for (size_t i = 0; i < examples.count; i++) {
        nesting_evidence_free(&examples.at[i].evidence);
        free(examples.at[i].constraints.rows);
    }
    free(examples.at);
    return weights;
}
