#include "src/cli/inputs.h"
#include "src/report/on_one_profile.h"

static bool *choose_functions(const struct tree *tree, const char *pattern, struct diag *diag)
{
    bool *chosen = frames_matching(tree, pattern, false, diag);
    function_list functions = functions_of(tree);
    bool any = false;
    for (size_t i = 0; chosen && i < functions.count; i++)
        any |= chosen[functions.at[i].frame];
    free(functions.at);
    if (any)
        return chosen;
    diag_fail(diag, "'%s' matches no function with any cost in '%s'", pattern, tree->metric->name);
    free(chosen);
    return NULL;
}

static void run(struct job *job)
{
    struct subject subject;
    bool *chosen = NULL;
    if (subject_open(&subject, job, 1, TREE_OF_FUNCTIONS, DEPTH_TREE) &&
        (chosen = choose_functions(subject.tree, job->arguments[0], &job->diag))) {
        job_begin_report(job, subject.tree);
        report_calls(&job->report, subject.tree, chosen,
                     job_limit(job, report_is_for_people(&job->report) ? 10 : 0),
                     job->options.by_thread);
    }
    free(chosen);
    subject_close(&subject, job);
}

const struct command command_calls = {
    .name = "calls",
    .bit = CALLS,
    .arguments = "REGEX INPUT...",
    .fewest = 2,
    .most = ANY_NUMBER,
    .summary = "each matching function, with its callers above and its callees below",
    .details =
        "The row of a caller or callee gives the cost and count of the calls between the two, from "
        "everywhere in the tree. Text shows the 10 heaviest matches unless --limit says otherwise.",
    .example = "proftree calls 'HashMap\\.get' recording.jfr",
    .run = run,
};
