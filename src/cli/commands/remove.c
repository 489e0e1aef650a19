#include "src/cli/inputs.h"

static void run(struct job *job)
{
    struct location location = load_locate(job->arguments[0]);
    if (!location.name) {
        diag_fail(&job->diag, "%s: %s", job->arguments[0],
                  location.is_database ? "name the profile to remove, as DATABASE:NAME"
                                       : "not a proftree database and a name, as in DATABASE:NAME");
    } else {
        struct store *store = store_open(location.path, STORE_CHANGE, &job->diag);
        if (store && store_remove(store, location.name))
            store_commit(store);
        store_close(store);
    }
    free(location.path);
}

const struct command command_remove = {
    .name = "remove",
    .bit = REMOVE,
    .arguments = "DATABASE:NAME",
    .fewest = 1,
    .most = 1,
    .summary = "remove a profile from a database",
    .details = "The space is used again by later imports.",
    .example = "proftree remove runs.db:nightly-12",
    .run = run,
};
