#include "src/cli/inputs.h"
#include "src/report/on_one_profile.h"

static void run(struct job *job)
{
    const struct options *options = &job->options;
    struct tree_request request = {options->invert, options->fold, options->of_parent,
                                   (size_t)options->depth, options->min_percent};
    struct subject subject;
    if (subject_open(&subject, job, 0, TREE_MERGED, DEPTH_TREE)) {
        job_begin_report(job, subject.tree);
        report_tree(&job->report, subject.tree, &request);
    }
    subject_close(&subject, job);
}

const struct command command_tree = {
    .name = "tree",
    .bit = TREE,
    .arguments = "INPUT...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "the call tree, heaviest branch first",
    .details = "Only siblings are indented: a row with no line to its left is the one callee of "
               "the row above it.",
    .example = "proftree tree app.folded --focus parse --min-percent 1",
    .run = run,
};
