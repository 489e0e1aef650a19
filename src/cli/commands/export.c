#include "src/export/export.h"

#include <sys/stat.h>
#include <unistd.h>

#include "src/base/outfile.h"
#include "src/cli/inputs.h"

/* NULL for standard output. */
static const char *output_path(const struct options *options)
{
    return options->output && strcmp(options->output, "-") != 0 ? options->output : NULL;
}

static bool is_input(const struct job *job, const char *path, const char *word)
{
    if (!word)
        return false;
    struct location location = load_locate(word);
    bool same = same_file(path, strcmp(word, "-") == 0 ? "/dev/stdin" : location.path);
    free(location.path);
    return same || folder_holds(word, &job->options.reading, path);
}

static bool overwrites_input(const struct job *job, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false; /* a terminal can be both read and written */
    bool found = is_input(job, path, job->options.baseline) ||
                 is_input(job, path, job->options.reading.rules);
    for (size_t i = 0; i < job->argument_count; i++)
        found |= is_input(job, path, job->arguments[i]);
    return found;
}

/* All that can be known before the inputs are read. */
static bool check_request(struct job *job, const struct exporter *exporter)
{
    const struct options *options = &job->options;
    const char *path = output_path(options);
    if (options->baseline && !exporter->picture)
        return diag_fail(&job->diag, "%s holds one profile; --baseline needs --to svg or --to html",
                         exporter->name);
    if (options->sources.count && exporter != &exporter_html)
        return diag_fail(&job->diag, "%s holds no source text; --source needs --to html",
                         exporter->name);
    if (options->sources.count && options->baseline)
        return diag_fail(&job->diag, "a comparison has no lines, so --source has nothing to show");
    if (options->normalize && !options->baseline)
        return diag_fail(&job->diag, "--normalize needs --baseline");
    if (!path && exporter->binary && isatty(STDOUT_FILENO))
        return diag_fail(&job->diag, "%s is binary, so not for a terminal; give -o FILE",
                         exporter->name);
    if (path && overwrites_input(job, path))
        return diag_fail(&job->diag, "%s is an input, and would be overwritten", path);
    return true;
}

static void deliver(struct job *job, struct export_job *export)
{
    const char *path = output_path(&job->options);
    if (path) {
        outfile_clean_up_on_signals(NULL);
        export_to_file(export, path);
    } else {
        export->out = stdout;
        export_write(export);
    }
    bool written = !job->diag.failed && fflush(stdout) == 0 && !ferror(stdout);
    for (size_t i = 0; written && i < export->notes.warnings.count; i++)
        tell_user("note: %s", export->notes.warnings.at[i].text);
    diag_clear(&export->notes);
}

static void run(struct job *job)
{
    const struct options *options = &job->options;
    const struct exporter *exporter =
        exporter_choose(options->export_to, output_path(options), &job->diag);
    if (!exporter || !check_request(job, exporter))
        return;
    struct sources *sources =
        options->sources.count
            ? sources_new(options->sources.at, options->sources.count, &job->diag)
            : NULL;
    if (job->diag.failed)
        return;
    if (!options->baseline) {
        job->loader.reading.dimensions.lines |= exporter->keeps.lines;
        job->loader.reading.dimensions.times |= exporter->keeps.times;
        job->loader.reading.dimensions.labels |= exporter->keeps.labels;
    }
    struct export_job export = {
        .exporter = exporter,
        .selection = &options->selection,
        .form = {.threads = options->by_thread ? THREADS_APART : THREADS_MERGED,
                 .graph = exporter->picture ? GRAPH_UNFOLDED : GRAPH_UNFOLDED_EXACT_SELF},
        .sources = sources,
        .diag = &job->diag,
    };
    if (options->baseline) {
        struct pair_of_inputs pair;
        if (pair_open(&pair, job, options->baseline, 0, export.form)) {
            export.diff = &pair.comparison.diff;
            export.tree = export.diff->pairing.tree;
            deliver(job, &export);
        }
        pair_close(&pair);
    } else {
        struct subject subject;
        if (subject_open(&subject, job, 0, export.form, DEPTH_TREE)) {
            export.tree = subject.tree;
            deliver(job, &export);
        }
        subject_close(&subject, job);
    }
    sources_free(sources);
}

const struct command command_export = {
    .name = "export",
    .bit = EXPORT,
    .arguments = "INPUT...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "write a flame graph, a web page, or a file for another viewer",
    .details = "It writes the profile as the options select and transform it. Without --to, the "
               "end of the name after -o tells the format: .folded, .pb.gz, .speedscope.json, "
               ".callgrind, .svg or .html. An input is never overwritten. The last two formats "
               "take --baseline. The page quotes source text only with --source.",
    .example = "proftree export app.jfr --to html -o app.html",
    .run = run,
};
