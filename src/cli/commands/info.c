#include "src/cli/inputs.h"
#include "src/report/on_one_profile.h"

static void run(struct job *job)
{
    struct subject subject;
    if (subject_open(&subject, job, 0, TREE_ANY_ORDER, DEPTH_TREE)) {
        job_begin_report(job, subject.tree);
        report_info(&job->report, subject.tree, job_limit(job, 20));
    }
    subject_close(&subject, job);
}

const struct command command_info = {
    .name = "info",
    .bit = INFO,
    .arguments = "INPUT...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "header fields, metrics, warnings, and a trace's messages, variables and events",
    .details = "As text, each table of a trace shows 20 rows unless --limit says otherwise.",
    .example = "proftree info recording.jfr",
    .run = run,
};
