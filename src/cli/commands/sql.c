#include "src/cli/inputs.h"
#include "src/report/header.h"

static void fill_result(const void *context, const void *item, struct row *row)
{
    const struct query_result *result = context;
    const struct query_value *values = item;
    for (size_t i = 0; i < result->columns.count; i++) {
        const char *name = result->columns.at[i];
        if (values[i].type == QUERY_INTEGER) {
            struct cell *cell = row_value(row, name, name, values[i].integer, UNIT_COUNT);
            cell->type = CELL_INTEGER;
            cell->known = true;
        } else if (values[i].type == QUERY_REAL) {
            row_real(row, name, name, CELL_REAL, values[i].real)->all_digits = true;
        } else {
            row_text(row, name, name, values[i].type == QUERY_TEXT ? values[i].text : NULL);
        }
    }
}

/* In a JSON object, a second column of one name would hide the first. */
static void number_repeated_columns(struct query_result *result)
{
    struct interner seen = {0};
    for (size_t i = 0; i < result->columns.count; i++) {
        while (intern(&seen, str_of(result->columns.at[i])) < i) {
            char *name = xformat("%s:%zu", result->columns.at[i], i + 1);
            result->columns.at[i] = arena_copy(&result->text, name, strlen(name));
            free(name);
        }
    }
    interner_free(&seen);
}

/* A name that is taken gives way to the input as it was typed. */
static void add_profile(struct store *into, struct interner *names, struct profile *profile,
                        const char *word)
{
    if (!profile)
        return;
    size_t taken = names->keys.count;
    char *name = xstrdup(input_default_name(profile, word));
    while (intern(names, str_of(name)) < taken) {
        char *longer = strcmp(name, basename(word)) == 0 && strchr(word, '/')
                           ? xstrdup(word)
                           : xformat("%s:%s", word, name);
        free(name);
        name = longer;
    }
    store_save(into, profile, profile_text(profile, str_of(name)));
    profile_free(profile);
    free(name);
}

static void add_input(struct job *job, struct store *into, struct interner *names, const char *word)
{
    struct location location = load_locate(word);
    if (location.is_database && !location.name) {
        struct store *from = store_open(location.path, STORE_READ, &job->diag);
        stored_list stored = from ? store_list(from) : (stored_list){0};
        for (size_t i = 0; i < stored.count; i++)
            add_profile(into, names,
                        load_stored(&job->loader, from, stored.at[i].name, DEPTH_TREE, &job->diag),
                        word);
        stored_list_free(&stored);
        store_close(from);
    } else {
        add_profile(into, names, load_input(&job->loader, word, DEPTH_TREE, &job->diag), word);
    }
    free(location.path);
}

/* One whole database is queried where it is. Anything else is gathered in memory first. */
static struct store *open_inputs(struct job *job)
{
    const struct options *options = &job->options;
    if (job->argument_count == 2 && store_is_database(job->arguments[1]) &&
        !options->reading_words.count && !options->demangle && !options->strict)
        return store_open(job->arguments[1], STORE_READ, &job->diag);
    struct store *store = store_open(NULL, STORE_CREATE, &job->diag);
    struct interner names = {0};
    for (size_t i = 1; i < job->argument_count && !job->diag.failed; i++)
        add_input(job, store, &names, job->arguments[i]);
    interner_free(&names);
    return store;
}

static void run(struct job *job)
{
    struct query_result result = {0};
    struct store *store = open_inputs(job);
    if (store && !job->diag.failed && store_query(store, job->arguments[0], &result)) {
        size_t columns = MAX(result.columns.count, 1);
        struct table table = {.items = result.values.at,
                              .count = result.values.count / columns,
                              .item_size = columns * sizeof *result.values.at,
                              .fill = fill_result,
                              .context = &result,
                              .verbatim = true};
        number_repeated_columns(&result);
        report_begin(&job->report);
        if (job->report.json)
            json_put_texts(job->report.json, "columns", &result.columns);
        report_table(&job->report, "rows", TABLE_MAIN, table);
        report_end(&job->report);
    }
    query_result_free(&result);
    store_close(store);
}

const struct command command_sql = {
    .name = "sql",
    .bit = SQL,
    .arguments = "QUERY INPUT...",
    .fewest = 2,
    .most = ANY_NUMBER,
    .summary = "run a read-only SQL query on files or a database",
    .details =
        "Every profile of a database is seen, and inputs are kept apart by the column 'profile'. "
        "Values are integers in the column 'unit'. REGEXP takes PCRE2 patterns.\nViews: profiles, "
        "functions, tree, callers, threads (all for the primary metric); function_metrics, "
        "metrics, lines, labels, timeline, slow_calls, frame_types, messages, variables, events, "
        "tags, info.",
    .example = "proftree sql 'select name, self from functions order by self desc limit 5' runs.db",
    .needs = {.lines = true, .times = true, .labels = true, .slow_calls = true},
    .run = run,
};
