/*
 * Loads nodes and their costs. There are millions, so they come through an aggregate function,
 * which spares a return from SQLite for each row and a call for each column's checks. It is given
 * the columns last first, so that SQLite parses the header of a row in one go.
 */
#include <math.h>

#include "src/store/fetch_nodes.h"

enum { MOST_COLUMNS = 7 };

struct reading {
    struct fetch *fetch;
    struct metric *metric;
    void (*take)(struct reading *reading, sqlite3_value **row, int columns);
    uint32_t rows;
};

static void take_row(sqlite3_context *context, int columns, sqlite3_value **backwards)
{
    sqlite3_value *row[MOST_COLUMNS] = {0};
    for (int i = 0; i < columns; i++)
        row[i] = backwards[columns - 1 - i];
    struct reading *reading = sqlite3_user_data(context);
    reading->take(reading, row, columns);
    reading->rows++;
    if (reading->fetch->store->diag->failed)
        sqlite3_result_error(context, "stopped", -1);
}

static void end_rows(sqlite3_context *context)
{
    sqlite3_result_null(context);
}

/* `sql` hands each row to take(...). */
static void read_rows(struct reading *reading, const char *sql, int64_t a, int64_t b)
{
    struct store *store = reading->fetch->store;
    sqlite3_create_function(store->db, "take", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, reading, NULL,
                            take_row, end_rows);
    for (sqlite3_stmt *statement = db_prepare(store, sql, a, b, 0); db_row(store, statement);)
        continue;
    sqlite3_create_function(store->db, "take", -1, SQLITE_UTF8, NULL, NULL, NULL, NULL);
}

static void allocate_nodes(struct profile *profile, uint32_t count)
{
    profile->nodes = nodes_allocate(count);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        profile->metrics.at[i].costs.self = xcalloc(count, sizeof(int64_t));
        profile->metrics.at[i].costs.total = xcalloc(count, sizeof(int64_t));
    }
}

/* Self and total, then as many of calls and rounding as there are values. */
static void take_costs(struct reading *reading, uint32_t node, sqlite3_value **values, int count)
{
    struct costs *costs = &reading->metric->costs;
    uint32_t nodes = reading->fetch->profile->nodes.count;
    int64_t calls = count > 2 ? sqlite3_value_int64(values[2]) : 0;
    double rounding = count > 3 ? sqlite3_value_double(values[3]) : 0;
    costs->self[node] = sqlite3_value_int64(values[0]);
    costs->total[node] = sqlite3_value_int64(values[1]);
    if (calls && !costs->calls)
        costs->calls = xcalloc(nodes, sizeof *costs->calls);
    if (calls)
        costs->calls[node] = calls;
    if (rounding != 0 && !costs->rounding)
        costs->rounding = xcalloc(nodes, sizeof *costs->rounding);
    if (rounding != 0)
        costs->rounding[node] = fabs(rounding) < 1e30 ? (float)rounding : -1;
}

/* Rows come in the order of their ids, which is preorder; the validator refuses any other. */
static void take_node(struct reading *reading, sqlite3_value **row, int columns)
{
    struct fetch *fetch = reading->fetch;
    struct nodes *nodes = &fetch->profile->nodes;
    uint32_t node = reading->rows, parent = node ? node - 1 : ROOT;
    if (node == nodes->count) {
        fetch_damaged(fetch, "there are too many nodes");
        return;
    }
    while (parent != ROOT && nodes->last[parent] < node)
        parent = nodes->parent[parent];
    nodes->parent[node] = parent;
    nodes->last[node] = fetch_index(fetch, fetch->nodes, sqlite3_value_int64(row[0]));
    nodes->frame[node] = fetch_index(fetch, fetch->frames, sqlite3_value_int64(row[1]));
    nodes->flags[node] = sqlite3_value_int(row[2]) & NODE_STORED_FLAGS;
    take_costs(reading, node, row + 3, columns - 3);
}

/* Each column takes a tenth of the time, so one that the metric does not use is left out. */
static const char *optional_columns(struct fetch *fetch, uint32_t metric)
{
    if (fetch->profile->metrics.at[metric].fidelity != FIDELITY_EXACT)
        return "rounding, calls, ";
    return db_integer(fetch->store,
                      "SELECT 1 FROM frame_stat WHERE metric_id = ?1 AND calls NOT NULL",
                      fetch->metrics.first + metric)
               ? "calls, "
               : "";
}

void fetch_tree(struct fetch *fetch)
{
    struct profile *profile = fetch->profile;
    /* No row takes less than a byte, so a count past the file's size is never allocated. */
    int64_t size = db_integer(fetch->store, "PRAGMA page_count", 0) *
                   db_integer(fetch->store, "PRAGMA page_size", 0);
    if (fetch->store->diag->failed || fetch->nodes.last - fetch->nodes.first > size) {
        fetch_damaged(fetch, "nodes are missing");
        return;
    }
    allocate_nodes(profile, (uint32_t)(fetch->nodes.last - fetch->nodes.first) + 1);
    struct reading reading = {fetch, &profile->metrics.at[profile->primary], take_node, 0};
    char *sql = xformat("SELECT take(%stotal, self, flags, frame_id, last_id) "
                        "FROM node NOT INDEXED WHERE id BETWEEN ?1 AND ?2",
                        optional_columns(fetch, profile->primary));
    read_rows(&reading, sql, fetch->nodes.first, fetch->nodes.last);
    free(sql);
    if (reading.rows != profile->nodes.count)
        fetch_damaged(fetch, "nodes are missing");
}

static void take_node_value(struct reading *reading, sqlite3_value **row, int columns)
{
    uint32_t node = fetch_index(reading->fetch, reading->fetch->nodes, sqlite3_value_int64(row[0]));
    take_costs(reading, node, row + 1, columns - 1);
}

void fetch_node_values(struct fetch *fetch, uint32_t index)
{
    const struct nodes *nodes = &fetch->profile->nodes;
    struct metric *metric = &fetch->profile->metrics.at[index];
    int64_t *total = metric->costs.total;
    char *sql = xformat("SELECT take(%sown, self, node_id) FROM node_value WHERE metric_id = ?1",
                        optional_columns(fetch, index));
    read_rows(&(struct reading){fetch, metric, take_node_value, 0}, sql,
              fetch->metrics.first + index, 0);
    free(sql);
    for (uint32_t node = nodes->count - 1; node > ROOT; node--)
        if (__builtin_add_overflow(total[nodes->parent[node]], total[node],
                                   &total[nodes->parent[node]]))
            fetch_damaged(fetch, "a sum passes 2^63");
}

void fetch_no_tree(struct fetch *fetch)
{
    struct profile *profile = fetch->profile;
    uint32_t count = (uint32_t)profile->frames.count;
    allocate_nodes(profile, count);
    for (uint32_t node = 0; node < count; node++)
        profile->nodes.frame[node] = profile->nodes.last[node] = node;
    profile->nodes.last[ROOT] = count - 1;
}

static void take_function(struct reading *reading, sqlite3_value **row, int columns)
{
    struct fetch *fetch = reading->fetch;
    uint32_t node = fetch_index(fetch, fetch->frames, sqlite3_value_int64(row[0]));
    fetch->profile->nodes.flags[node] |= sqlite3_value_int(row[1]) & NODE_STORED_FLAGS;
    take_costs(reading, node, row + 2, columns - 2);
}

void fetch_functions(struct fetch *fetch, struct metric *metric, int64_t metric_id)
{
    read_rows(&(struct reading){fetch, metric, take_function, 0},
              "SELECT take(calls, coalesce(total, self), self, flags, frame_id) FROM frame_stat "
              "WHERE metric_id = ?1",
              metric_id, 0);
}
