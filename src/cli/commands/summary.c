#include "src/cli/inputs.h"
#include "src/report/on_one_profile.h"

static char *quote_inputs(const struct job *job)
{
    struct strbuf words = {0};
    const text_list *flags = &job->options.reading_words;
    for (size_t i = 0; i < job->argument_count + flags->count; i++) {
        const char *word =
            i < job->argument_count ? job->arguments[i] : flags->at[i - job->argument_count];
        strbuf_puts(&words, i < job->argument_count && word[0] == '-' && word[1] ? " ./" : " ");
        text_append_shell_word(&words, word);
    }
    strbuf_puts(&words, job->options.demangle ? " --demangle" : "");
    return strbuf_take(&words);
}

static void run(struct job *job)
{
    struct subject subject;
    if (subject_open(&subject, job, 0, TREE_ANY_ORDER, DEPTH_TREE)) {
        job_begin_report(job, subject.tree);
        char *inputs = quote_inputs(job);
        report_summary(
            &job->report, subject.tree,
            &(struct summary_request){&job->options.selection, inputs, job->options.by_thread});
        free(inputs);
    }
    subject_close(&subject, job);
}

const struct command command_summary = {
    .name = "summary",
    .bit = SUMMARY,
    .arguments = "INPUT...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "about one screen on where the cost goes, fit for a ticket",
    .details = "It gives what stands out, the heavy branches down to your own code, the functions "
               "with the most "
               "self cost, the costliest and most frequent calls, and any caveats.",
    .example = "proftree summary recording.jfr --markdown",
    .needs = {.lines = true, .times = true, .labels = true},
    .run = run,
};
