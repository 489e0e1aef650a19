#include "src/cli/inputs.h"
#include "src/report/on_pieces.h"

static void run(struct job *job)
{
    struct subject subject;
    if (subject_open(&subject, job, 0, TREE_WITH_PIECES, DEPTH_PIECES) &&
        subject_has(&subject, job, NEED_LABELS)) {
        job_begin_report(job, subject.tree);
        report_labels(&job->report, subject.tree,
                      job_limit(job, report_is_for_people(&job->report) ? 10 : 0));
    }
    subject_close(&subject, job);
}

const struct command command_labels = {
    .name = "labels",
    .bit = LABELS,
    .arguments = "INPUT...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "cost by each label's value: a class, a tenant, a process",
    .details = "The rows of each key add up to the total. --where KEY=REGEX keeps some values on "
               "any command, and --by-label KEY keeps them apart. Text shows 10 values of a key "
               "unless --limit says otherwise.",
    .example = "proftree labels recording.jfr --metric alloc",
    .needs = {.labels = true, .without_spreads = true},
    .run = run,
};
