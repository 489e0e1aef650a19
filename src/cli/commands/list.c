#include "src/cli/command.h"
#include "src/store/store.h"

struct entry {
    struct stored stored;
    struct profile *header;
};

static void fill_entry(const void *context, const void *item, struct row *row)
{
    const struct entry *entry = item;
    const struct profile *header = entry->header;
    const struct metric *metric =
        header ? &header->metrics.at[header->primary] : &(struct metric){0};
    (void)context;
    row_text(row, "name", "name", entry->stored.name);
    row_text(row, "source", NULL, header ? header->source : NULL);
    row_text(row, "format", "format", header ? header->format : NULL);
    row_text(row, "metric", "metric", metric->name);
    row_text(row, "unit", NULL, unit_name(metric->unit));
    row_value(row, "total", "total", header ? metric->costs.total[ROOT] : 0, metric->unit);
    row_text(row, "fidelity", "fidelity", fidelity_name(metric->fidelity));
    row_value(row, "nodes", NULL, entry->stored.nodes, UNIT_COUNT);
    row_text(row, "imported_at", "imported", entry->stored.imported_at);
    row_pairs(row, "tags", "tags", header ? &header->tags : &(pair_list){0});
}

static void run(struct job *job)
{
    struct store *store = store_open(job->arguments[0], STORE_READ, &job->diag);
    stored_list stored = store ? store_list(store) : (stored_list){0};
    VEC(struct entry) entries = {0};
    for (size_t i = 0; i < stored.count && !job->diag.failed; i++)
        VEC_PUSH(entries,
                 (struct entry){stored.at[i], store_load(store, stored.at[i].name, DEPTH_HEADER)});
    store_close(store);
    if (!job->diag.failed) {
        struct table table = TABLE_OF(entries, fill_entry, NULL);
        table.verbatim = true;
        report_begin(&job->report);
        report_table(&job->report, "profiles", TABLE_MAIN, table);
        report_end(&job->report);
    }
    for (size_t i = 0; i < entries.count; i++)
        profile_free(entries.at[i].header);
    free(entries.at);
    stored_list_free(&stored);
}

const struct command command_list = {
    .name = "list",
    .bit = LIST,
    .arguments = "DATABASE",
    .fewest = 1,
    .most = 1,
    .summary = "the profiles in a database, oldest first",
    .details = "Any of them can be given to a command as DATABASE:NAME.",
    .example = "proftree list runs.db",
    .run = run,
};
