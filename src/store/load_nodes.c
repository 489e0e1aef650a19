/*
 * Loads nodes and their costs. There are millions, so they come through an aggregate function,
 * which spares a return from SQLite for each row and a call for each column's checks. It is given
 * the columns last first, so that SQLite parses the header of a row in one go.
 */
#include <math.h>

#include "src/store/loader.h"

enum { MOST_COLUMNS = 7 };

struct reading {
    struct loader *loader;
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
    if (reading->loader->store->diag->failed)
        sqlite3_result_error(context, "stopped", -1);
}

static void end_rows(sqlite3_context *context)
{
    sqlite3_result_null(context);
}

/* `sql` hands each row to take(...). */
static void read_rows(struct reading *reading, const char *sql, int64_t a, int64_t b)
{
    struct store *store = reading->loader->store;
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
    uint32_t nodes = reading->loader->profile->nodes.count;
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
    struct loader *loader = reading->loader;
    struct nodes *nodes = &loader->profile->nodes;
    uint32_t node = reading->rows, parent = node ? node - 1 : ROOT;
    if (node == nodes->count) {
        loader_damaged(loader, "there are too many nodes");
        return;
    }
    while (parent != ROOT && nodes->last[parent] < node)
        parent = nodes->parent[parent];
    nodes->parent[node] = parent;
    nodes->last[node] = loader_index(loader, loader->nodes, sqlite3_value_int64(row[0]));
    nodes->frame[node] = loader_index(loader, loader->frames, sqlite3_value_int64(row[1]));
    nodes->flags[node] = sqlite3_value_int(row[2]) & NODE_STORED_FLAGS;
    take_costs(reading, node, row + 3, columns - 3);
}

/* Each column takes a tenth of the time, so one that the metric does not use is left out. */
static const char *optional_columns(struct loader *loader, uint32_t metric)
{
    if (loader->profile->metrics.at[metric].fidelity != FIDELITY_EXACT)
        return "rounding, calls, ";
    return db_integer(loader->store,
                      "SELECT 1 FROM frame_stat WHERE metric_id = ?1 AND calls NOT NULL",
                      loader->metrics.first + metric)
               ? "calls, "
               : "";
}

void load_tree(struct loader *loader)
{
    struct profile *profile = loader->profile;
    /* No row takes less than a byte, so a count past the file's size is never allocated. */
    int64_t size = db_integer(loader->store, "PRAGMA page_count", 0) *
                   db_integer(loader->store, "PRAGMA page_size", 0);
    if (loader->store->diag->failed || loader->nodes.last - loader->nodes.first > size) {
        loader_damaged(loader, "nodes are missing");
        return;
    }
    allocate_nodes(profile, (uint32_t)(loader->nodes.last - loader->nodes.first) + 1);
    struct reading reading = {loader, &profile->metrics.at[profile->primary], take_node, 0};
    char *sql = xformat("SELECT take(%stotal, self, flags, frame_id, last_id) "
                        "FROM node NOT INDEXED WHERE id BETWEEN ?1 AND ?2",
                        optional_columns(loader, profile->primary));
    read_rows(&reading, sql, loader->nodes.first, loader->nodes.last);
    free(sql);
    if (reading.rows != profile->nodes.count)
        loader_damaged(loader, "nodes are missing");
}

static void take_node_value(struct reading *reading, sqlite3_value **row, int columns)
{
    uint32_t node =
        loader_index(reading->loader, reading->loader->nodes, sqlite3_value_int64(row[0]));
    take_costs(reading, node, row + 1, columns - 1);
}

void load_node_values(struct loader *loader, uint32_t index)
{
    const struct nodes *nodes = &loader->profile->nodes;
    struct metric *metric = &loader->profile->metrics.at[index];
    int64_t *total = metric->costs.total;
    char *sql = xformat("SELECT take(%sown, self, node_id) FROM node_value WHERE metric_id = ?1",
                        optional_columns(loader, index));
    read_rows(&(struct reading){loader, metric, take_node_value, 0}, sql,
              loader->metrics.first + index, 0);
    free(sql);
    for (uint32_t node = nodes->count - 1; node > ROOT; node--)
        if (__builtin_add_overflow(total[nodes->parent[node]], total[node],
                                   &total[nodes->parent[node]]))
            loader_damaged(loader, "a sum passes 2^63");
}

void load_no_tree(struct loader *loader)
{
    struct profile *profile = loader->profile;
    uint32_t count = (uint32_t)profile->frames.count;
    allocate_nodes(profile, count);
    for (uint32_t node = 0; node < count; node++)
        profile->nodes.frame[node] = profile->nodes.last[node] = node;
    profile->nodes.last[ROOT] = count - 1;
    profile->functions_only = true;
}

static void take_function(struct reading *reading, sqlite3_value **row, int columns)
{
    struct loader *loader = reading->loader;
    uint32_t node = loader_index(loader, loader->frames, sqlite3_value_int64(row[0]));
    loader->profile->nodes.flags[node] |= sqlite3_value_int(row[1]) & NODE_STORED_FLAGS;
    take_costs(reading, node, row + 2, columns - 2);
}

void load_functions(struct loader *loader, struct metric *metric, int64_t metric_id)
{
    read_rows(&(struct reading){loader, metric, take_function, 0},
              "SELECT take(calls, coalesce(total, self), self, flags, frame_id) FROM frame_stat "
              "WHERE metric_id = ?1",
              metric_id, 0);
}
