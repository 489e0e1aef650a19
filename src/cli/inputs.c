#include "src/cli/inputs.h"

#include "src/report/header.h"

static void tell_warnings(void *bar, const char *word, const struct profile *profile)
{
    progress_bar_end(bar);
    for (size_t i = 0; profile && i < profile->warnings.count; i++)
        tell_user("warning: %s: %s", word, profile->warnings.at[i]);
}

void job_prepare_loader(struct job *job)
{
    const struct options *options = &job->options;
    job->loader = (struct loader){
        .reading = options->reading,
        .file_option = options->reading_words.count ? options->reading_words.at[0] : NULL,
        .demangle = options->demangle,
        .strict = options->strict,
        .loaded = tell_warnings,
    };
    job->loader.reading.progress = progress_bar_start(&job->bar);
}

const char *input_default_name(const struct profile *profile, const char *word)
{
    return profile->name ? profile->name : strcmp(word, "-") == 0 ? "stdin" : profile->source;
}

enum depth inputs_depth_for_functions(const struct options *options)
{
    bool needs_tree =
        options->selection.thread || options->selection.transforms.count || options->by_thread;
    return needs_tree ? DEPTH_TREE : DEPTH_FUNCTIONS;
}

struct tree_form job_form(const struct job *job, struct tree_form form)
{
    if (job->options.by_thread && form.graph == GRAPH_KEPT)
        form.threads = THREADS_SPLIT;
    else if (job->options.by_thread)
        form = (struct tree_form){.threads = THREADS_APART, .graph = form.graph};
    return form;
}

bool subject_open(struct subject *subject, struct job *job, size_t first, struct tree_form form,
                  enum depth depth)
{
    const struct selection *selection = &job->options.selection;
    *subject = (struct subject){0};
    subject->profile = load_merged(&job->loader, job->arguments + first,
                                   job->argument_count - first, depth, &job->diag);
    if (!subject->profile)
        return false;
    subject->study = study_new(subject->profile);
    if (!selection_apply(selection, subject->study, job_form(job, form), &subject->selected,
                         &job->diag))
        return false;
    subject->tree = subject->selected.tree;
    return selection_check(selection, &subject->selected, 1, &job->diag);
}

bool pair_open(struct pair_of_inputs *pair, struct job *job, const char *before, size_t first,
               struct tree_form form)
{
    *pair = (struct pair_of_inputs){0};
    return (pair->profiles[BEFORE] = load_input(&job->loader, before, DEPTH_TREE, &job->diag)) &&
           (pair->profiles[AFTER] =
                load_merged(&job->loader, job->arguments + first, job->argument_count - first,
                            DEPTH_TREE, &job->diag)) &&
           comparison_make(&pair->comparison, pair->profiles, &job->options.selection, form,
                           job->options.normalize, &job->diag);
}

void pair_close(struct pair_of_inputs *pair)
{
    comparison_free(&pair->comparison);
    profile_free(pair->profiles[AFTER]);
    profile_free(pair->profiles[BEFORE]);
}

void job_begin_report(struct job *job, const struct tree *tree)
{
    if (job->report.style == STYLE_CSV && *header_fidelity(tree))
        tell_user("note: %s", header_fidelity(tree));
    report_begin(&job->report);
    report_header(&job->report, tree, &job->options.selection);
}

void subject_close(struct subject *subject, struct job *job)
{
    report_end(&job->report);
    selected_free(&subject->selected);
    study_free(subject->study);
    profile_free(subject->profile);
}
