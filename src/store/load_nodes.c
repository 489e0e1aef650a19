/*
 * Loads nodes and their costs. There are millions, so they come through an aggregate function,
 * which spares a return from SQLite for each row and a call for each column's checks.
 */
#include <math.h>

#include "store/loader.h"

struct reading {
    struct loader *loader;
    struct metric *metric;
    void (*take)(struct reading *reading, sqlite3_value **row, int columns);
    uint32_t rows;
};

static void take_row(sqlite3_context *context, int columns, sqlite3_value **row)
{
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
    profile->nodes = (struct nodes){.count = count,
                                    .parent = xcalloc(count, sizeof(uint32_t)),
                                    .last = xcalloc(count, sizeof(uint32_t)),
                                    .frame = xcalloc(count, sizeof(uint32_t)),
                                    .flags = xcalloc(count, sizeof(uint8_t))};
    for (size_t i = 0; i < profile->metrics.count; i++) {
        profile->metrics.at[i].costs.self = xcalloc(count, sizeof(int64_t));
        profile->metrics.at[i].costs.total = xcalloc(count, sizeof(int64_t));
    }
}

/* Self, total, calls and, if there are four values, rounding. */
static void take_costs(struct reading *reading, uint32_t node, sqlite3_value **values, int count)
{
    struct costs *costs = &reading->metric->costs;
    uint32_t nodes = reading->loader->profile->nodes.count;
    int64_t calls = sqlite3_value_int64(values[2]);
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
    nodes->flags[node] = sqlite3_value_int(row[2]) & NODE_ALL_FLAGS;
    take_costs(reading, node, row + 3, columns - 3);
}

#define NODES(more)                                                                                \
    "SELECT take(last_id, frame_id, flags, self, total, calls" more                                \
    ") FROM node NOT INDEXED WHERE id BETWEEN ?1 AND ?2"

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
    read_rows(&reading,
              reading.metric->fidelity == FIDELITY_EXACT ? NODES("") : NODES(", rounding"),
              loader->nodes.first, loader->nodes.last);
    if (reading.rows != profile->nodes.count)
        loader_damaged(loader, "nodes are missing");
}

static void take_node_value(struct reading *reading, sqlite3_value **row, int columns)
{
    uint32_t node =
        loader_index(reading->loader, reading->loader->nodes, sqlite3_value_int64(row[0]));
    take_costs(reading, node, row + 1, columns - 1);
}

void load_node_values(struct loader *loader, struct metric *metric, int64_t metric_id)
{
    const struct nodes *nodes = &loader->profile->nodes;
    int64_t *total = metric->costs.total;
    read_rows(
        &(struct reading){loader, metric, take_node_value, 0},
        "SELECT take(node_id, self, own, calls, rounding) FROM node_value WHERE metric_id = ?1",
        metric_id, 0);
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
    loader->profile->nodes.flags[node] |= sqlite3_value_int(row[1]) & NODE_ALL_FLAGS;
    take_costs(reading, node, row + 2, columns - 2);
}

void load_functions(struct loader *loader, struct metric *metric, int64_t metric_id)
{
    read_rows(&(struct reading){loader, metric, take_function, 0},
              "SELECT take(frame_id, flags, self, coalesce(total, self), calls) FROM frame_stat "
              "WHERE metric_id = ?1",
              metric_id, 0);
}
