#include "src/cli/inputs.h"
#include "src/report/on_pieces.h"

static void write_slowest(struct job *job, const struct tree *tree)
{
    bool *chosen = frames_matching(tree, job->arguments[0], false, &job->diag);
    struct slowest slowest = chosen ? slowest_of(tree, chosen) : (struct slowest){.floor = UNKNOWN};
    if (slowest.calls.count || slowest.floor != UNKNOWN) {
        job_begin_report(job, tree);
        report_slowest(&job->report, tree, &slowest, job_limit(job, SLOW_CALLS_EACH));
    } else {
        diag_fail(&job->diag, "'%s' matches no function with a timed call or wait in '%s'",
                  job->arguments[0], tree->metric->name);
    }
    free(slowest.calls.at);
    free(chosen);
}

static void run(struct job *job)
{
    struct subject subject;
    if (subject_open(&subject, job, 1, TREE_WITH_PIECES, DEPTH_PIECES) &&
        subject_has(&subject, job, NEED_SINGLE_CALLS))
        write_slowest(job, subject.tree);
    subject_close(&subject, job);
}

const struct command command_slowest = {
    .name = "slowest",
    .bit = SLOWEST,
    .arguments = "REGEX INPUT...",
    .fewest = 2,
    .most = ANY_NUMBER,
    .summary = "the longest single calls or waits, with thread and start",
    .details = "A call includes its callees. A wait belongs to every function on its stack, and is "
               "named after the innermost match. It shows 10 unless --limit says otherwise.",
    .example = "proftree slowest 'Ledger' recording.jfr --metric lock",
    .needs = {.slow_calls = true},
    .run = run,
};
