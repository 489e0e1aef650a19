#include "src/cli/inputs.h"

#include "src/base/workers.h"
#include "src/load/batch.h"
#include "src/load/runs.h"
#include "src/report/header.h"

static void tell_warnings(void *bar, const char *word, const text_list *warnings)
{
    progress_bar_end(bar);
    for (size_t i = 0; i < warnings->count; i++)
        tell_user("warning: %s: %s", word, warnings->at[i]);
}

static bool is_database(const char *word)
{
    struct location location = word ? load_locate(word) : (struct location){0};
    free(location.path);
    return location.is_database;
}

/* A file is cut to a window while it is read. A database is loaded whole, and selected from. */
static bool selects_window(const struct job *job, const struct command *command)
{
    if (!window_is_set(job->options.reading.window) || command->bit & (IMPORT | SQL))
        return false;
    bool found = is_database(job->options.baseline);
    for (size_t i = 0; i < job->argument_count; i++)
        found |= is_database(job->arguments[i]);
    for (enum side side = 0; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < job->options.runs[side].count; i++)
            found |= is_database(job->options.runs[side].at[i]);
    return found;
}

void job_prepare_loader(struct job *job, const struct command *command)
{
    struct options *options = &job->options;
    struct selection *selection = &options->selection;
    struct loader *loader = &job->loader;
    selection->by_time = selects_window(job, command);
    selection->window = options->reading.window;
    *loader = (struct loader){.reading = options->reading,
                              .demangle = options->demangle,
                              .strict = options->strict,
                              .threaded = workers_allow((size_t)options->jobs) > 1,
                              .loaded = tell_warnings};
    loader->reading.progress = progress_bar_start(&job->bar);
    loader->reading.dimensions = command->needs;
    loader->reading.dimensions.without_calls &= !selection_divides(selection);
    loader->reading.dimensions.times |= selection->by_time;
    loader->reading.dimensions.labels |= selection->wheres.count || selection->by_label;
    for (size_t i = options->given.count; i-- > 0;) {
        const struct option *option = options->given.at[i];
        bool is_window = strcmp(option->name, "from") == 0 || strcmp(option->name, "until") == 0;
        if (option->group == GROUP_READING && !(is_window && selection->by_time))
            loader->file_option = option->name;
    }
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
    if (form.follows_pieces) /* it keeps its threads in any case */
        return form;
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
    VEC_EXTEND(pair->profiles, SIDE_COUNT);
    if (job->argument_count == first)
        return load_two_parts(&job->loader, before, &pair->profiles.at[BEFORE],
                              &pair->profiles.at[AFTER], &job->diag) &&
               comparison_make(&pair->comparison, pair->profiles.at, &job->options.selection, form,
                               job->options.normalize, &job->diag);
    if (is_folder(before) || is_folder(job->arguments[first]))
        tell_user("warning: the profiles of a folder are added up; to compare them as runs, name "
                  "the sides with --before and --after");
    return (pair->profiles.at[BEFORE] = load_input(&job->loader, before, DEPTH_TREE, &job->diag)) &&
           (pair->profiles.at[AFTER] =
                load_merged(&job->loader, job->arguments + first, job->argument_count - first,
                            DEPTH_TREE, &job->diag)) &&
           comparison_make(&pair->comparison, pair->profiles.at, &job->options.selection, form,
                           job->options.normalize, &job->diag);
}

struct run_taker {
    struct pair_of_inputs *pair;
    struct diag *diag;
};

static void take_run(void *context, size_t index, struct profile *profile, const char *error)
{
    struct run_taker *taker = context;
    taker->pair->profiles.at[index] = profile;
    if (error)
        diag_fail(taker->diag, "%s", error);
}

static void warn_of_repeats(const struct folder_listing *runs, bool strict, struct diag *diag)
{
    struct interner seen = {0};
    for (size_t i = 0; i < runs->paths.count && seen.keys.count == i; i++) {
        if (intern(&seen, str_of(runs->paths.at[i])) == i)
            continue;
        if (strict)
            diag_fail(diag, "stopped by --strict: %s is given twice", runs->paths.at[i]);
        else
            tell_user("warning: %s is given twice, so the runs look more alike than they are",
                      runs->paths.at[i]);
    }
    interner_free(&seen);
}

bool pair_open_runs(struct pair_of_inputs *pair, struct job *job, const text_list words[SIDE_COUNT],
                    struct tree_form form)
{
    const struct options *options = &job->options;
    struct folder_listing runs = {0};
    size_t counts[SIDE_COUNT];
    *pair = (struct pair_of_inputs){0};
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        size_t first = runs.paths.count;
        for (size_t i = 0; i < words[side].count && !job->diag.failed; i++)
            load_list_runs(&job->loader, words[side].at[i], (size_t)options->last, &runs,
                           &job->diag);
        counts[side] = runs.paths.count - first;
    }
    warn_of_repeats(&runs, options->strict, &job->diag);
    VEC_EXTEND(pair->profiles, runs.paths.count);
    if (!job->diag.failed)
        load_each(&job->loader, (const char *const *)runs.paths.at, runs.paths.count, DEPTH_TREE,
                  (struct taker){take_run, &(struct run_taker){pair, &job->diag}}, &job->diag);
    folder_listing_free(&runs);
    return !job->diag.failed &&
           comparison_of_runs(&pair->comparison, pair->profiles.at, counts, &options->selection,
                              form, options->normalize, &job->diag);
}

void pair_close(struct pair_of_inputs *pair)
{
    comparison_free(&pair->comparison);
    for (size_t i = 0; i < pair->profiles.count; i++)
        profile_free(pair->profiles.at[i]);
    free(pair->profiles.at);
}

void job_begin_report(struct job *job, const struct tree *tree)
{
    if (job->report.style == STYLE_CSV && *header_fidelity(tree))
        tell_user("note: %s", header_fidelity(tree));
    report_begin(&job->report);
    report_header(&job->report, tree, &job->options.selection);
}

bool subject_has(const struct subject *subject, struct job *job, enum need need)
{
    const struct metric *metric = subject->tree->metric;
    return metric_has(subject->profile, metric, need) ||
           absent_fail(subject->profile, metric, need, &job->diag);
}

void subject_close(struct subject *subject, struct job *job)
{
    report_end(&job->report);
    selected_free(&subject->selected);
    study_free(subject->study);
    profile_free(subject->profile);
}
