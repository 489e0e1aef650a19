/* Fits the weights of the nesting recovery to known trees, and says how well they do. */
#include <getopt.h>
#include <stdio.h>

#include "src/model/nesting/weights.h"
#include "tests/nesting/header.h"
#include "tests/nesting/score.h"
#include "tests/nesting/train.h"

static const char usage[] =
    "usage: fit [--from zero|shipped] [--passes N] [--folds N] OUTPUT.h TREE.tsv...\n";

struct job {
    struct nesting_weights start;
    int passes, folds;
    VEC(struct known_tree) trees;
};

static struct nesting_weights zero_weights(void)
{
    struct nesting_weights weights = shipped_weights;
    memset(weights.of, 0, FITTED_CLUES * sizeof weights.of[0]);
    return weights;
}

static bool read_count(const char *text, int *count)
{
    int64_t value;
    if (!str_to_i64(str_of(text), &value) || value < 0 || value > INT32_MAX)
        return false;
    *count = (int)value;
    return true;
}

static bool read_options(struct job *job, int argc, char **argv)
{
    static const struct option options[] = {{"from", required_argument, NULL, 's'},
                                            {"passes", required_argument, NULL, 'p'},
                                            {"folds", required_argument, NULL, 'f'},
                                            {0}};
    bool valid = true;
    for (int key; valid && (key = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (key == 's' && strcmp(optarg, "shipped") == 0)
            job->start = shipped_weights;
        else if (key == 's' && strcmp(optarg, "zero") == 0)
            job->start = zero_weights();
        else
            valid = (key == 'p' && read_count(optarg, &job->passes)) ||
                    (key == 'f' && read_count(optarg, &job->folds));
    }
    return valid && argc - optind >= 2;
}

/* Trees are dealt to the folds in turn. With no folds, none is left out. */
static struct nesting_weights fit_without(const struct job *job, size_t fold, size_t folds)
{
    VEC(const struct known_tree *) trees = {0};
    for (size_t i = 0; i < job->trees.count; i++)
        if (!folds || i % folds != fold)
            VEC_PUSH(trees, &job->trees.at[i]);
    struct nesting_weights weights = train_weights(trees.at, trees.count, &job->start, job->passes);
    free(trees.at);
    return header_round(weights);
}

struct scores {
    struct score whole, without_calls;
};

/* Returns the score of the tree as it is. */
static struct score add_tree(struct scores *scores, const struct known_tree *tree,
                             const struct nesting_weights *weights)
{
    struct score whole = score_tree(tree, weights, true);
    score_add(&scores->whole, whole);
    score_add(&scores->without_calls, score_tree(tree, weights, false));
    return whole;
}

static void print_scores(const char *label, const struct scores *scores)
{
    char *other = xformat("%s, no calls", label);
    score_print(label, scores->whole);
    score_print(other, scores->without_calls);
    free(other);
}

static void report(const struct job *job, const char *label, const struct nesting_weights *weights)
{
    struct scores scores = {0};
    for (size_t i = 0; i < job->trees.count; i++)
        add_tree(&scores, &job->trees.at[i], weights);
    print_scores(label, &scores);
}

static void report_held_out(const struct job *job)
{
    size_t folds = MIN((size_t)job->folds, job->trees.count);
    if (folds < 2)
        return;
    struct scores scores = {0};
    for (size_t fold = 0; fold < folds; fold++) {
        struct nesting_weights weights = fit_without(job, fold, folds);
        for (size_t i = fold; i < job->trees.count; i += folds) {
            const struct known_tree *tree = &job->trees.at[i];
            char *label =
                xformat("  %zu: %.*s", fold + 1, STR_SHOWN(str_basename(str_of(tree->path))));
            score_print(label, add_tree(&scores, tree, &weights));
            free(label);
        }
    }
    print_scores("held out", &scores);
}

static void run(const struct job *job, const char *output, struct diag *diag)
{
    report(job, "shipped", &shipped_weights);
    report(job, "start", &job->start);
    struct nesting_weights weights = fit_without(job, 0, 0);
    report(job, "fitted", &weights);
    if (!header_write(output, &weights, diag))
        return;
    report_held_out(job);
    printf("wrote %s\n", output);
}

int main(int argc, char **argv)
{
    struct job job = {.start = zero_weights(), .passes = 60, .folds = 3};
    if (!read_options(&job, argc, argv)) {
        fputs(usage, stderr);
        return 2;
    }
    const char *output = argv[optind];
    struct diag diag = {0};
    /* Otherwise `fit *.tsv` would write over the first tree. */
    if (!str_ends(str_of(output), STR(".h")))
        diag_fail(&diag, "the output comes first, and its name must end in .h");
    for (int i = optind + 1; i < argc && !diag.failed; i++) {
        VEC_PUSH(job.trees, (struct known_tree){0});
        known_read(&VEC_LAST(job.trees), argv[i], &diag);
    }
    if (!diag.failed)
        run(&job, output, &diag);
    int status = diag.failed ? 2 : 0;
    if (diag.failed)
        fprintf(stderr, "fit: %s\n", diag.message);
    for (size_t i = 0; i < job.trees.count; i++)
        known_free(&job.trees.at[i]);
    free(job.trees.at);
    diag_clear(&diag);
    return status;
}
