/*
 * Reads a profile back. Nothing in the file is trusted: ids are checked here, sums by the
 * validator.
 */
#include <endian.h>
#include <math.h>

#include "src/store/loader.h"

uint32_t loader_damaged(struct loader *loader, const char *what)
{
    return db_fail(loader->store, "the database is damaged: %s", what);
}

static uint32_t index_in(struct loader *loader, struct range range, sqlite3_stmt *row, int column)
{
    return loader_index(loader, range, sqlite3_column_int64(row, column));
}

static uint32_t index_or_none(struct loader *loader, struct range range, sqlite3_stmt *row,
                              int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NO_ID
                                                           : index_in(loader, range, row, column);
}

static const char *text_at(struct loader *loader, sqlite3_stmt *row, int column)
{
    return profile_text(loader->profile, db_column_text(row, column));
}

static sqlite3_stmt *rows_of(struct loader *loader, const char *sql, int64_t owner)
{
    return db_prepare(loader->store, sql, owner, 0, 0);
}

static struct range range_at(struct loader *loader, sqlite3_stmt *row, int column)
{
    struct range range = {sqlite3_column_int64(row, column), sqlite3_column_int64(row, column + 1)};
    if (range.first < 0 || range.last < range.first || range.last - range.first > MAX_NODES)
        loader_damaged(loader, "a profile's range of ids is not valid");
    return range;
}

static void load_header(struct loader *loader)
{
    struct profile *profile = loader->profile;
    sqlite3_stmt *row = rows_of(loader,
                                "SELECT name, source, format, first_frame, last_frame, first_node, "
                                "last_node FROM profile WHERE id = ?1",
                                loader->id);
    while (db_row(loader->store, row)) {
        profile->name = text_at(loader, row, 0);
        profile->source = text_at(loader, row, 1);
        profile->format = text_at(loader, row, 2);
        loader->frames = range_at(loader, row, 3);
        loader->nodes = range_at(loader, row, 5);
    }
    if (!profile->name)
        loader_damaged(loader, "a profile is missing");
    row =
        rows_of(loader, "SELECT kind, key, value FROM meta WHERE profile_id = ?1 ORDER BY position",
                loader->id);
    while (db_row(loader->store, row)) {
        struct str kind = db_column_text(row, 0);
        int64_t number = sqlite3_column_int64(row, 2);
        struct pair pair = {text_at(loader, row, 1), text_at(loader, row, 2)};
        if (str_is(kind, "field"))
            VEC_PUSH(profile->meta, pair);
        else if (str_is(kind, "tag"))
            VEC_PUSH(profile->tags, pair);
        else if (str_is(kind, "count"))
            VEC_PUSH(profile->counts, (struct count){pair.key, number});
        else if (str_is(kind, "warning"))
            VEC_PUSH(profile->warnings, pair.value);
        else
            VEC_PUSH(profile->notes, pair.value);
    }
}

static void load_metrics(struct loader *loader)
{
    struct profile *profile = loader->profile;
    loader->metrics.first =
        db_integer(loader->store, "SELECT min(id) FROM metric WHERE profile_id = ?1", loader->id);
    int64_t count =
        db_integer(loader->store, "SELECT count(*) FROM metric WHERE profile_id = ?1", loader->id);
    if (count < 1 || count > MAX_METRICS || loader->metrics.first < 0 ||
        __builtin_add_overflow(loader->metrics.first, count - 1, &loader->metrics.last))
        loader_damaged(loader, "a profile's metrics are missing");
    profile->primary = NO_ID;
    sqlite3_stmt *row =
        rows_of(loader,
                "SELECT id, name, unit, is_primary, fidelity, about, lacks_total, samples_id, "
                "total FROM metric WHERE profile_id = ?1 ORDER BY id",
                loader->id);
    while (db_row(loader->store, row)) {
        struct metric metric = {.name = text_at(loader, row, 1),
                                .about = text_at(loader, row, 5),
                                .lacks_total = sqlite3_column_int(row, 6),
                                .samples = index_or_none(loader, loader->metrics, row, 7)};
        while (metric.fidelity < FIDELITY_COUNT &&
               !str_is(db_column_text(row, 4), fidelity_name(metric.fidelity)))
            metric.fidelity++;
        struct scale scale = {0};
        if (index_in(loader, loader->metrics, row, 0) != profile->metrics.count ||
            metric.fidelity == FIDELITY_COUNT || !scale_find(db_column_text(row, 2), &scale) ||
            scale.factor != 1)
            loader_damaged(loader, "a metric is not valid");
        metric.unit = scale.unit;
        if (sqlite3_column_int(row, 3))
            profile->primary = (uint32_t)profile->metrics.count;
        VEC_PUSH(profile->metrics, metric);
        VEC_PUSH(loader->totals, sqlite3_column_int64(row, 8));
    }
    if (profile->primary == NO_ID || (int64_t)profile->metrics.count != count)
        loader_damaged(loader, "a profile has no primary metric");
}

static void load_frames(struct loader *loader)
{
    struct frame_table *frames = &loader->profile->frames;
    sqlite3_stmt *row = db_prepare(
        loader->store,
        "SELECT kind, name, module, file FROM frame WHERE id > ?1 AND id <= ?2 ORDER BY id",
        loader->frames.first, loader->frames.last, 0);
    while (db_row(loader->store, row)) {
        int kind = sqlite3_column_int(row, 0);
        size_t expected = frames->count;
        if (kind < FRAME_FUNCTION || kind > FRAME_THREAD ||
            frames_intern(frames, (enum frame_kind)kind, db_column_text(row, 1),
                          db_column_text(row, 2), db_column_text(row, 3)) != expected)
            loader_damaged(loader, "a name is not valid");
    }
    if (!loader->store->diag->failed &&
        (int64_t)frames->count - 1 != loader->frames.last - loader->frames.first)
        loader_damaged(loader, "names are missing");
    frames_find_namesakes(frames);
}

static void load_edges(struct loader *loader, struct metric *metric, int64_t metric_id)
{
    sqlite3_stmt *row =
        rows_of(loader,
                "SELECT caller_id, callee_id, total, calls FROM edge WHERE metric_id = ?1 "
                "ORDER BY caller_id, callee_id",
                metric_id);
    while (db_row(loader->store, row))
        VEC_PUSH(metric->edges,
                 (struct edge){index_in(loader, loader->frames, row, 0),
                               index_in(loader, loader->frames, row, 1),
                               sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3)});
}

static struct spread *spread_at(struct loader *loader, struct metric *metric, sqlite3_stmt *row)
{
    uint32_t frame = index_in(loader, loader->frames, row, 0);
    VEC_EXTEND(metric->spreads, (size_t)frame + 1);
    return &metric->spreads.at[frame];
}

static void load_spreads(struct loader *loader, struct metric *metric, int64_t metric_id)
{
    sqlite3_stmt *row =
        rows_of(loader,
                "SELECT frame_id, calls, min, median, p95, p99, max, slowest_start, "
                "slowest_thread_id FROM spread WHERE metric_id = ?1",
                metric_id);
    while (db_row(loader->store, row)) {
        struct spread_figures *known = &spread_at(loader, metric, row)->known;
        int64_t *const values[] = {&known->calls, &known->min, &known->median,       &known->p95,
                                   &known->p99,   &known->max, &known->slowest_start};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            *values[i] = db_column_or_unknown(row, (int)i + 1);
        known->slowest_thread = index_or_none(loader, loader->frames, row, 8);
    }
}

static void load_tallies(struct loader *loader, struct metric *metric, int64_t metric_id)
{
    sqlite3_stmt *row = rows_of(
        loader, "SELECT frame_id, entries FROM spread_tally WHERE metric_id = ?1", metric_id);
    while (db_row(loader->store, row)) {
        struct tally *tally = &spread_at(loader, metric, row)->durations;
        const char *bytes = sqlite3_column_blob(row, 1);
        tally->count = (size_t)sqlite3_column_bytes(row, 1) / sizeof *tally->at;
        VEC_RESERVE(*tally, tally->count);
        for (size_t i = 0; i < tally->count; i++) {
            memcpy(&tally->at[i], bytes + i * sizeof *tally->at, sizeof *tally->at);
            tally->at[i] = le64toh(tally->at[i]);
        }
    }
}

static void load_frame_types(struct loader *loader, struct metric *metric, int64_t metric_id)
{
    sqlite3_stmt *row = rows_of(
        loader, "SELECT frame_id, type, thread_id, samples FROM frame_type WHERE metric_id = ?1",
        metric_id);
    while (db_row(loader->store, row)) {
        uint32_t frame = index_in(loader, loader->frames, row, 0);
        struct tally_entry entry = {(uint32_t)sqlite3_column_int(row, 1),
                                    index_or_none(loader, loader->frames, row, 2),
                                    sqlite3_column_int64(row, 3)};
        VEC_EXTEND(metric->frame_types, (size_t)frame + 1);
        if (entry.bucket >= FRAME_TYPE_COUNT || entry.count < 0 ||
            entry.count > TALLY_LARGEST_ENTRY)
            loader_damaged(loader, "a frame type is not valid");
        else
            tally_add(&metric->frame_types.at[frame], entry);
    }
}

static void load_costs(struct loader *loader, uint32_t index, enum store_depth depth)
{
    struct metric *metric = &loader->profile->metrics.at[index];
    int64_t id = loader->metrics.first + index;
    if (depth == STORE_FUNCTIONS)
        load_functions(loader, metric, id);
    if (depth != STORE_WHOLE)
        metric->costs.total[ROOT] = loader->totals.at[index];
    if (depth == STORE_HEADER)
        return;
    load_spreads(loader, metric, id);
    load_frame_types(loader, metric, id);
    if (depth == STORE_FUNCTIONS)
        return;
    if (index != loader->profile->primary)
        load_node_values(loader, index);
    if (metric->fidelity == FIDELITY_ESTIMATED)
        load_edges(loader, metric, id);
    load_tallies(loader, metric, id);
    if (metric->costs.total[ROOT] != loader->totals.at[index])
        loader_damaged(loader, "a metric's total is not that of its tree");
}

static double real_at(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN
                                                           : sqlite3_column_double(row, column);
}

static void load_trace_tables(struct loader *loader)
{
    struct profile *profile = loader->profile;
    sqlite3_stmt *row =
        rows_of(loader,
                "SELECT type, sender, receiver, count, bytes, total_latency, max_latency "
                "FROM message WHERE profile_id = ?1 ORDER BY position",
                loader->id);
    while (db_row(loader->store, row))
        VEC_PUSH(profile->messages,
                 (struct message){text_at(loader, row, 0), text_at(loader, row, 1),
                                  text_at(loader, row, 2), db_column_or_unknown(row, 3),
                                  db_column_or_unknown(row, 4), db_column_or_unknown(row, 5),
                                  db_column_or_unknown(row, 6)});
    row = rows_of(loader,
                  "SELECT name, container, updates, min, max, last, mean, integral "
                  "FROM variable WHERE profile_id = ?1 ORDER BY position",
                  loader->id);
    while (db_row(loader->store, row))
        VEC_PUSH(profile->variables,
                 (struct variable){text_at(loader, row, 0), text_at(loader, row, 1),
                                   db_column_or_unknown(row, 2), real_at(row, 3), real_at(row, 4),
                                   real_at(row, 5), real_at(row, 6), real_at(row, 7)});
    row = rows_of(loader,
                  "SELECT type, value, container, count, first, last "
                  "FROM event WHERE profile_id = ?1 ORDER BY position",
                  loader->id);
    while (db_row(loader->store, row))
        VEC_PUSH(profile->events,
                 (struct event){text_at(loader, row, 0), text_at(loader, row, 1),
                                text_at(loader, row, 2), db_column_or_unknown(row, 3),
                                db_column_or_unknown(row, 4), db_column_or_unknown(row, 5)});
}

struct profile *store_load(struct store *store, const char *name, enum store_depth depth)
{
    struct diag *diag = store->diag;
    struct loader loader = {
        .store = store, .profile = profile_new(), .id = db_require_profile(store, name)};
    load_header(&loader);
    load_metrics(&loader);
    if (depth != STORE_HEADER)
        load_frames(&loader);
    if (depth == STORE_WHOLE) {
        load_tree(&loader);
        load_trace_tables(&loader);
    } else {
        load_no_tree(&loader);
    }
    for (uint32_t i = 0; i < loader.totals.count && !diag->failed; i++)
        load_costs(&loader, i, depth);
    free(loader.totals.at);

    struct diag check = {0};
    if (!diag->failed && !profile_validate(loader.profile, &check))
        db_fail(store, "%s", check.message);
    if (!diag->failed)
        return loader.profile;
    profile_free(loader.profile);
    return NULL;
}
