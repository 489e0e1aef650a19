#include "src/base/outfile.h"
#include "src/cli/inputs.h"
#include "src/load/batch.h"

struct imported {
    char *name, *format;
    int64_t total;
    enum unit unit;
    enum fidelity fidelity;
};

static void fill_imported(const void *database, const void *item, struct row *row)
{
    const struct imported *imported = item;
    row_text(row, "name", NULL, imported->name);
    row_text(row, NULL, "stored as",
             imported->name ? row_own(row, xformat("%s:%s", (const char *)database, imported->name))
                            : NULL);
    row_text(row, "format", "format", imported->format);
    row_text(row, "unit", NULL, unit_name(imported->unit));
    row_value(row, "total", "total", imported->total, imported->unit);
    row_text(row, "fidelity", "fidelity", fidelity_name(imported->fidelity));
}

/* A later tag replaces an earlier one of the same key. */
static void add_tags(struct profile *profile, const text_list *tags)
{
    for (size_t i = 0; i < tags->count; i++) {
        struct str value = str_of(tags->at[i]);
        const char *key = profile_text(profile, str_cut(&value, '='));
        size_t at = 0;
        while (at < profile->tags.count && profile->tags.at[at].key != key)
            at++;
        VEC_EXTEND(profile->tags, at + 1);
        profile->tags.at[at] = (struct pair){key, profile_text(profile, value)};
    }
}

struct import {
    struct job *job;
    struct store *store; /* the first input is read before the database is locked, or made */
    VEC(struct imported) done;
};

static void save(void *context, size_t index, struct profile *profile, const char *error)
{
    struct import *import = context;
    struct job *job = import->job;
    const struct options *options = &job->options;
    if (error)
        diag_fail(&job->diag, "%s", error);
    if (profile && !import->store)
        import->store = store_open(options->database, STORE_CREATE, &job->diag);
    if (profile && import->store) {
        const char *name = options->name    ? profile_text(profile, str_of(options->name))
                           : options->merge ? "merged"
                                            : input_default_name(profile, job->arguments[index]);
        const struct metric *metric = &profile->metrics.at[profile->primary];
        add_tags(profile, &options->tags);
        store_save(import->store, profile, name);
        VEC_PUSH(import->done,
                 (struct imported){xstrdup(name), xstrdup(profile->format),
                                   metric->costs.total[ROOT], metric->unit, metric->fidelity});
    }
    profile_free(profile);
}

static void run(struct job *job)
{
    const struct options *options = &job->options;
    if (!options->database)
        diag_fail(&job->diag, "import needs --db FILE");
    if (options->name && job->argument_count > 1 && !options->merge)
        diag_fail(&job->diag,
                  "--name can name only one input; import them one by one, or --merge them");
    outfile_clean_up_on_signals(store_remove_unfinished);
    struct import import = {.job = job};
    job->loader.always_merges = options->merge;
    if (options->merge && !job->diag.failed)
        save(&import, 0,
             load_merged(&job->loader, job->arguments, job->argument_count, DEPTH_TREE, &job->diag),
             NULL);
    else
        load_each(&job->loader, job->arguments, job->argument_count, DEPTH_TREE,
                  (struct taker){save, &import}, &job->diag);
    if (import.store && store_commit(import.store)) {
        job_commit(job);
        struct table table = TABLE_OF(import.done, fill_imported, options->database);
        table.verbatim = true;
        report_begin(&job->report);
        report_table(&job->report, "profiles", TABLE_MAIN, table);
        report_end(&job->report);
    }
    store_close(import.store);
    for (size_t i = 0; i < import.done.count; i++) {
        free(import.done.at[i].name);
        free(import.done.at[i].format);
    }
    free(import.done.at);
}

const struct command command_import = {
    .name = "import",
    .bit = IMPORT,
    .arguments = "INPUT... --db FILE",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "store profiles in a SQLite database",
    .details = "Each input becomes a profile of its own, unless --merge is given. Either all "
               "are stored or none. The database is then an input to every command.",
    .example = "proftree import recording.jfr --db runs.db --name nightly-12 --tag commit=4f2a",
    .needs = {.lines = true, .times = true, .labels = true, .slow_calls = true},
    .run = run,
};
