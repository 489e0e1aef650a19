/*
 * Recovers lost nesting in four steps: find what the values allow, weigh the allowed trees by the
 * evidence, pick the tree with the most rows likely to be right, and mark what stays in doubt.
 * docs/nesting.md describes the method.
 */
#include "src/model/nesting/nesting.h"

#include "src/base/units.h"
#include "src/model/nesting/rounds.h"
#include "src/model/nesting/weights.h"

/* The chance that a row's parent needs to lose its mark: in the end, and in the first search. */
#define SURE 0.995
#define SURE_UNAIDED 0.8
#define STRAY_CHILDREN 0.02 /* a row that can expect more keeps the mark on its self cost */

#define SCORE_PER_ROW 8.0 /* for a row that is right, when the tree is picked */

struct verdicts {
    struct belief *unaided; /* of the first search, which knows no habits */
    struct belief *final;
};

static struct verdicts weigh_trees(const struct nesting_constraints *constraints,
                                   const struct frame_table *frames,
                                   const struct nesting_weights *weights, size_t width)
{
    struct verdicts verdicts = {xmalloc(constraints->count, sizeof(struct belief)),
                                xmalloc(constraints->count, sizeof(struct belief))};
    struct nesting_evidence evidence;
    nesting_evidence_init(&evidence, constraints, frames, weights);
    nesting_rounds_learn(&evidence, width, verdicts.unaided);
    struct nesting_judge judge = nesting_evidence_judge(&evidence);
    nesting_search_beliefs(constraints, &judge, width, verdicts.final);
    nesting_evidence_free(&evidence);
    return verdicts;
}

static double score_by_belief(const void *beliefs, uint32_t parent, uint32_t row)
{
    return SCORE_PER_ROW * belief_in_parent((const struct belief *)beliefs + row, parent);
}

/*
 * Copies of one subtree make the same mistake and then vouch for each other, so the row's own
 * evidence must lean the same way.
 */
static bool parent_is_sure(const struct verdicts *verdicts, uint32_t row, uint32_t parent)
{
    return belief_in_parent(&verdicts->final[row], parent) >= SURE &&
           belief_in_parent(&verdicts->unaided[row], parent) >= SURE_UNAIDED;
}

static void mark_guesses(struct nesting_row *rows, uint32_t count, const uint32_t *parents,
                         const struct verdicts *verdicts)
{
    /* For each row, how many children it may have besides those that it was given. */
    double *strays = xmalloc(count, sizeof *strays);
    for (uint32_t row = 0; row < count; row++)
        strays[row] = verdicts->final[row].children;
    for (uint32_t row = 1; row < count; row++)
        strays[parents[row]] -= belief_in_parent(&verdicts->final[row], parents[row]);
    for (uint32_t row = 1; row < count; row++) {
        rows[row - 1].guessed = !parent_is_sure(verdicts, row, parents[row]);
        rows[row - 1].self_guessed = strays[row] > STRAY_CHILDREN;
        if (rows[row - 1].guessed && parents[row] != NESTING_TOP)
            rows[parents[row] - 1].self_guessed = true;
    }
    free(strays);
}

static void warn_of_misfits(const struct nesting_constraints *constraints,
                            const struct frame_table *frames, struct diag *diag)
{
    uint32_t row = 1;
    while (!constraints->rows[row].out_of_order)
        row++;
    diag_warn(diag,
              "the rows fit no tree with siblings largest first: row %s (%.*s) is too large for "
              "its place (%s such in all); if rows were edited, cut out or sorted otherwise, the "
              "nesting may be far off",
              format_count(row).text,
              STR_SHOWN(str_of(frames->at[constraints->rows[row].frame].name)),
              format_count(constraints->out_of_order).text);
}

void nesting_recover(struct nesting_row *rows, size_t count, const struct frame_table *frames,
                     struct diag *diag)
{
    nesting_recover_with(&shipped_weights, rows, count, frames, diag);
}

void nesting_recover_with(const struct nesting_weights *weights, struct nesting_row *rows,
                          size_t count, const struct frame_table *frames, struct diag *diag)
{
    struct nesting_constraints constraints = nesting_constraints_find(rows, count);
    size_t width = nesting_rounds_width(constraints.count);
    struct verdicts verdicts = weigh_trees(&constraints, frames, weights, width);
    uint32_t *parents = xcalloc(constraints.count, sizeof *parents);
    struct nesting_judge judge = {.context = verdicts.final, .pair = score_by_belief};
    nesting_search_tree(&constraints, &judge, MAX(width / 4, LEAST_WIDTH), parents);

    for (uint32_t row = 1; row < constraints.count; row++) {
        rows[row - 1].depth = parents[row] == NESTING_TOP ? 0 : rows[parents[row] - 1].depth + 1;
        rows[row - 1].guessed = row > 1;
        rows[row - 1].self_guessed = true;
    }
    if (constraints.out_of_order)
        warn_of_misfits(&constraints, frames, diag);
    else if (width >= TRUSTED_WIDTH)
        mark_guesses(rows, constraints.count, parents, &verdicts);
    free(parents);
    free(verdicts.unaided);
    free(verdicts.final);
    free(constraints.rows);
}
