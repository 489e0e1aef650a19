#include "tests/nesting/score.h"

#include <math.h>
#include <stdio.h>

/* The frame of each row's caller. The caller frees them. */
static uint32_t *callers_of(const struct nesting_row *rows, size_t count)
{
    uint32_t *callers = xmalloc(count, sizeof *callers), *path = xmalloc(count + 1, sizeof *path);
    path[0] = ROOT_FRAME;
    for (size_t i = 0; i < count; i++) {
        callers[i] = path[rows[i].depth];
        path[rows[i].depth + 1] = rows[i].frame;
    }
    free(path);
    return callers;
}

static void score_pairs(struct score *score, const struct nesting_row *rows, size_t count,
                        const uint32_t *wanted, const uint32_t *found)
{
    struct id_map true_pairs = {0}, found_pairs = {0};
    for (size_t i = 0; i < count; i++)
        *id_map_at(&true_pairs, id_pair(wanted[i], rows[i].frame)) = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t pair = id_pair(found[i], rows[i].frame);
        bool right = id_map_get(&true_pairs, pair) != NO_ID;
        if (right)
            *id_map_at(&found_pairs, pair) = 0;
        score->sure_rows += !rows[i].guessed;
        score->sure_right_rows += !rows[i].guessed && right;
    }
    score->pairs = (double)found_pairs.count / (double)true_pairs.count;
    score->sure = score->sure_rows / (double)count;
    id_map_free(&true_pairs);
    id_map_free(&found_pairs);
}

static double misplaced(const struct known_tree *tree, const uint32_t *wanted,
                        const uint32_t *found)
{
    double *errors = xcalloc(tree->frames.count, sizeof *errors), whole = 0, sum = 0;
    for (size_t i = 0; i < tree->rows.count; i++) {
        double total = (double)tree->rows.at[i].total;
        errors[wanted[i]] += total;
        errors[found[i]] -= total;
        whole += wanted[i] == ROOT_FRAME ? total : 0;
    }
    for (size_t frame = 0; frame < tree->frames.count; frame++)
        sum += fabs(errors[frame]);
    free(errors);
    return sum / 2 / whole;
}

struct score score_tree(const struct known_tree *tree, const struct nesting_weights *weights,
                        bool keep_calls)
{
    size_t count = tree->rows.count;
    struct nesting_row *rows = known_rows(tree, keep_calls);
    struct diag diag = {0};
    nesting_recover_with(weights, rows, count, &tree->frames, &diag);
    uint32_t *wanted = callers_of(tree->rows.at, count), *found = callers_of(rows, count);
    struct score score = {.trees = 1, .misplaced = misplaced(tree, wanted, found)};
    score_pairs(&score, rows, count, wanted, found);
    diag_clear(&diag);
    free(found);
    free(wanted);
    free(rows);
    return score;
}

void score_add(struct score *sum, struct score more)
{
    sum->trees += more.trees;
    sum->pairs += more.pairs;
    sum->misplaced += more.misplaced;
    sum->sure += more.sure;
    sum->sure_rows += more.sure_rows;
    sum->sure_right_rows += more.sure_right_rows;
}

void score_print(const char *label, struct score score)
{
    printf("%-30s pairs %5.1f%%  misplaced %5.2f%%  sure %5.1f%%  sure right %5.1f%%\n", label,
           100 * score.pairs / score.trees, 100 * score.misplaced / score.trees,
           100 * score.sure / score.trees, 100 * score.sure_right_rows / MAX(score.sure_rows, 1));
    fflush(stdout);
}
