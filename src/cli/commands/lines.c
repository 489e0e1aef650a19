#include "src/cli/inputs.h"
#include "src/report/on_pieces.h"

static void write_lines(struct job *job, const struct tree *tree, struct sources *sources)
{
    bool *chosen = frames_matching(tree, job->arguments[0], false, &job->diag);
    line_list lines = chosen ? lines_of(tree, chosen) : (line_list){0};
    if (lines.count) {
        job_begin_report(job, tree);
        report_lines(&job->report, tree, &lines, sources,
                     job_limit(job, report_is_for_people(&job->report) ? 20 : 0));
    } else {
        diag_fail(&job->diag, "'%s' matches no function with any cost in '%s'", job->arguments[0],
                  tree->metric->name);
    }
    free(lines.at);
    free(chosen);
}

static void run(struct job *job)
{
    struct sources *sources =
        sources_new(job->options.sources.at, job->options.sources.count, &job->diag);
    struct subject subject = {0};
    if (sources && subject_open(&subject, job, 1, TREE_BY_LINE, DEPTH_PIECES) &&
        subject_has(&subject, job, NEED_LINES))
        write_lines(job, subject.tree, sources);
    subject_close(&subject, job);
    sources_free(sources);
}

const struct command command_lines = {
    .name = "lines",
    .bit = SOURCE_LINES,
    .arguments = "REGEX INPUT...",
    .fewest = 2,
    .most = ANY_NUMBER,
    .summary = "cost by source line of the matching functions, with their source",
    .details =
        "A line's self is the cost whose top frame is there. Its total counts once each stack that "
        "passes through it, so a line that calls something slow stands out. Source is looked for "
        "under the working directory, or under each --source, and nowhere else.",
    .example = "proftree lines 'Pricing\\.discount' recording.jfr --source src",
    .needs = {.lines = true, .without_spreads = true},
    .run = run,
};
