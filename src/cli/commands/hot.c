#include "src/cli/inputs.h"
#include "src/report/on_one_profile.h"

static void run(struct job *job)
{
    struct subject subject;
    if (subject_open(&subject, job, 0, TREE_MERGED, DEPTH_TREE)) {
        job_begin_report(job, subject.tree);
        report_hot(&job->report, subject.tree, job_limit(job, 10));
    }
    subject_close(&subject, job);
}

const struct command command_hot = {
    .name = "hot",
    .bit = HOT,
    .arguments = "INPUT...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "paths from a root, ranked by the self cost at their end",
    .details = "It shows 10 unless --limit says otherwise.",
    .example = "proftree hot cpu.pprof --limit 5",
    .run = run,
};
