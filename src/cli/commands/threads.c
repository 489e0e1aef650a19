#include "src/cli/inputs.h"
#include "src/report/on_one_profile.h"

static void run(struct job *job)
{
    struct subject subject;
    if (subject_open(&subject, job, 0, TREE_ANY_ORDER, DEPTH_TREE)) {
        job_begin_report(job, subject.tree);
        report_threads(&job->report, subject.tree,
                       job_limit(job, report_is_for_people(&job->report) ? 20 : 0));
    }
    subject_close(&subject, job);
}

const struct command command_threads = {
    .name = "threads",
    .bit = THREADS,
    .arguments = "INPUT...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "cost by thread or rank, and each function's imbalance across them",
    .details = "Imbalance is a function's largest self cost on one thread, over its mean on that "
               "thread's peers: those whose names differ from its own only in digits.",
    .example = "proftree threads mpi.trace --thread '^rank'",
    .run = run,
};
