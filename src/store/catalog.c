/* Lists and removes the profiles of a database. */
#include "src/store/database.h"

stored_list store_list(struct store *store)
{
    stored_list list = {0};
    sqlite3_stmt *row = db_prepare(
        store, "SELECT name, imported_at, last_node - first_node FROM profile ORDER BY id", 0, 0,
        0);
    while (db_row(store, row))
        VEC_PUSH(list,
                 (struct stored){str_dup(db_column_text(row, 0)), str_dup(db_column_text(row, 1)),
                                 sqlite3_column_int64(row, 2)});
    return list;
}

void stored_list_free(stored_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->at[i].name);
        free(list->at[i].imported_at);
    }
    free(list->at);
    *list = (stored_list){0};
}

#define OF_METRICS(table)                                                                          \
    "DELETE FROM " table " WHERE metric_id IN (SELECT id FROM metric WHERE profile_id = ?1)"
#define OF_PROFILE(table) "DELETE FROM " table " WHERE profile_id = ?1"
#define IN_RANGE(table)                                                                            \
    "DELETE FROM " table " WHERE id BETWEEN (SELECT first_" table " FROM profile WHERE id = ?1) "  \
    "AND (SELECT last_" table " FROM profile WHERE id = ?1)"

bool store_remove(struct store *store, const char *name)
{
    static const char *const steps[] = {
        OF_METRICS("node_value"), OF_METRICS("frame_stat"),
        OF_METRICS("spread"),     OF_METRICS("spread_tally"),
        OF_METRICS("frame_type"), OF_METRICS("edge"),
        OF_PROFILE("meta"),       OF_PROFILE("message"),
        OF_PROFILE("variable"),   OF_PROFILE("event"),
        OF_PROFILE("metric"),     IN_RANGE("node"),
        IN_RANGE("frame"),        "DELETE FROM profile WHERE id = ?1",
    };
    static const char *const since_2[] = {
        OF_METRICS("metric_division"), OF_METRICS("piece_block"),
        OF_METRICS("call_line_block"), OF_METRICS("slow_call"),
        OF_METRICS("line_stat"),       OF_METRICS("label_stat"),
        OF_METRICS("bin_stat"),        OF_PROFILE("division"),
        OF_PROFILE("module"),          OF_PROFILE("site"),
        OF_PROFILE("label"),           OF_PROFILE("trail_block"),
        OF_PROFILE("label_set_block"),
    };
    int64_t id = db_require_profile(store, name);
    for (size_t i = 0; store->version >= 2 && i < COUNT_OF(since_2); i++)
        db_integer(store, since_2[i], id);
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        db_integer(store, steps[i], id);
    return !store->diag->failed;
}
