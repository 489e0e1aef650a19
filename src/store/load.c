/*
 * Reads a profile back. Nothing in the file is trusted: ids are checked here, sums by the
 * validator.
 */
#include <endian.h>
#include <math.h>

#include "src/store/fetch_nodes.h"
#include "src/store/fetch_pieces.h"

static uint32_t index_or_none(struct fetch *fetch, struct range range, sqlite3_stmt *row,
                              int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NO_ID
                                                           : index_in(fetch, range, row, column);
}

static struct range range_at(struct fetch *fetch, sqlite3_stmt *row, int column)
{
    struct range range = {sqlite3_column_int64(row, column), sqlite3_column_int64(row, column + 1)};
    if (range.first < 0 || range.last < range.first || range.last - range.first > MAX_NODES)
        fetch_damaged(fetch, "a profile's range of ids is not valid");
    return range;
}

static void load_header(struct fetch *fetch)
{
    struct profile *profile = fetch->profile;
    sqlite3_stmt *row = rows_of(fetch,
                                "SELECT name, source, format, first_frame, last_frame, first_node, "
                                "last_node FROM profile WHERE id = ?1",
                                fetch->id);
    while (db_row(fetch->store, row)) {
        profile->name = text_at(fetch, row, 0);
        profile->source = text_at(fetch, row, 1);
        profile->format = text_at(fetch, row, 2);
        fetch->frames = range_at(fetch, row, 3);
        fetch->nodes = range_at(fetch, row, 5);
    }
    if (!profile->name)
        fetch_damaged(fetch, "a profile is missing");
    row =
        rows_of(fetch, "SELECT kind, key, value FROM meta WHERE profile_id = ?1 ORDER BY position",
                fetch->id);
    while (db_row(fetch->store, row)) {
        struct str kind = db_column_text(row, 0);
        int64_t number = sqlite3_column_int64(row, 2);
        struct pair pair = {text_at(fetch, row, 1), text_at(fetch, row, 2)};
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

static void load_metrics(struct fetch *fetch)
{
    struct profile *profile = fetch->profile;
    fetch->metrics.first =
        db_integer(fetch->store, "SELECT min(id) FROM metric WHERE profile_id = ?1", fetch->id);
    int64_t count =
        db_integer(fetch->store, "SELECT count(*) FROM metric WHERE profile_id = ?1", fetch->id);
    if (count < 1 || count > MAX_METRICS || fetch->metrics.first < 0 ||
        __builtin_add_overflow(fetch->metrics.first, count - 1, &fetch->metrics.last))
        fetch_damaged(fetch, "a profile's metrics are missing");
    profile->primary = NO_ID;
    sqlite3_stmt *row =
        rows_of(fetch,
                "SELECT id, name, unit, is_primary, fidelity, about, lacks_total, samples_id, "
                "total FROM metric WHERE profile_id = ?1 ORDER BY id",
                fetch->id);
    while (db_row(fetch->store, row)) {
        struct metric metric = {.name = text_at(fetch, row, 1),
                                .about = text_at(fetch, row, 5),
                                .lacks_total = sqlite3_column_int(row, 6),
                                .samples = index_or_none(fetch, fetch->metrics, row, 7)};
        while (metric.fidelity < FIDELITY_COUNT &&
               !str_is(db_column_text(row, 4), fidelity_name(metric.fidelity)))
            metric.fidelity++;
        struct scale scale = {0};
        if (index_in(fetch, fetch->metrics, row, 0) != profile->metrics.count ||
            metric.fidelity == FIDELITY_COUNT || !scale_find(db_column_text(row, 2), &scale) ||
            scale.factor != 1)
            fetch_damaged(fetch, "a metric is not valid");
        metric.unit = scale.unit;
        if (sqlite3_column_int(row, 3))
            profile->primary = (uint32_t)profile->metrics.count;
        VEC_PUSH(profile->metrics, metric);
        VEC_PUSH(fetch->totals, sqlite3_column_int64(row, 8));
    }
    if (profile->primary == NO_ID || (int64_t)profile->metrics.count != count)
        fetch_damaged(fetch, "a profile has no primary metric");
}

static void load_frames(struct fetch *fetch)
{
    struct frame_table *frames = &fetch->profile->frames;
    sqlite3_stmt *row = db_prepare(
        fetch->store,
        "SELECT kind, name, module, file FROM frame WHERE id > ?1 AND id <= ?2 ORDER BY id",
        fetch->frames.first, fetch->frames.last, 0);
    while (db_row(fetch->store, row)) {
        int kind = sqlite3_column_int(row, 0);
        size_t expected = frames->count;
        if (kind < FRAME_FUNCTION || kind > FRAME_THREAD ||
            frames_intern(frames, (enum frame_kind)kind, db_column_text(row, 1),
                          db_column_text(row, 2), db_column_text(row, 3)) != expected)
            fetch_damaged(fetch, "a name is not valid");
    }
    if (!fetch->store->diag->failed &&
        (int64_t)frames->count - 1 != fetch->frames.last - fetch->frames.first)
        fetch_damaged(fetch, "names are missing");
    frames_find_namesakes(frames);
}

static void load_edges(struct fetch *fetch, struct metric *metric, int64_t metric_id)
{
    sqlite3_stmt *row =
        rows_of(fetch,
                "SELECT caller_id, callee_id, total, calls FROM edge WHERE metric_id = ?1 "
                "ORDER BY caller_id, callee_id",
                metric_id);
    while (db_row(fetch->store, row))
        VEC_PUSH(metric->edges,
                 (struct edge){index_in(fetch, fetch->frames, row, 0),
                               index_in(fetch, fetch->frames, row, 1), sqlite3_column_int64(row, 2),
                               sqlite3_column_int64(row, 3)});
}

static struct spread *spread_at(struct fetch *fetch, struct metric *metric, sqlite3_stmt *row)
{
    uint32_t frame = index_in(fetch, fetch->frames, row, 0);
    VEC_EXTEND(metric->spreads, (size_t)frame + 1);
    return &metric->spreads.at[frame];
}

static void load_spreads(struct fetch *fetch, struct metric *metric, int64_t metric_id)
{
    sqlite3_stmt *row =
        rows_of(fetch,
                "SELECT frame_id, calls, min, median, p95, p99, max, slowest_start, "
                "slowest_thread_id FROM spread WHERE metric_id = ?1",
                metric_id);
    while (db_row(fetch->store, row)) {
        struct spread_figures *known = &spread_at(fetch, metric, row)->known;
        int64_t *const values[] = {&known->calls, &known->min, &known->median,       &known->p95,
                                   &known->p99,   &known->max, &known->slowest_start};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            *values[i] = db_column_or_unknown(row, (int)i + 1);
        known->slowest_thread = index_or_none(fetch, fetch->frames, row, 8);
    }
}

static void load_tallies(struct fetch *fetch, struct metric *metric, int64_t metric_id)
{
    sqlite3_stmt *row = rows_of(
        fetch, "SELECT frame_id, entries FROM spread_tally WHERE metric_id = ?1", metric_id);
    while (db_row(fetch->store, row)) {
        struct tally *tally = &spread_at(fetch, metric, row)->durations;
        const char *bytes = sqlite3_column_blob(row, 1);
        tally->count = (size_t)sqlite3_column_bytes(row, 1) / sizeof *tally->at;
        VEC_RESERVE(*tally, tally->count);
        for (size_t i = 0; i < tally->count; i++) {
            memcpy(&tally->at[i], bytes + i * sizeof *tally->at, sizeof *tally->at);
            tally->at[i] = le64toh(tally->at[i]);
        }
    }
}

static void load_frame_types(struct fetch *fetch, struct metric *metric, int64_t metric_id)
{
    sqlite3_stmt *row = rows_of(
        fetch, "SELECT frame_id, type, thread_id, samples FROM frame_type WHERE metric_id = ?1",
        metric_id);
    while (db_row(fetch->store, row)) {
        uint32_t frame = index_in(fetch, fetch->frames, row, 0);
        struct tally_entry entry = {(uint32_t)sqlite3_column_int(row, 1),
                                    index_or_none(fetch, fetch->frames, row, 2),
                                    sqlite3_column_int64(row, 3)};
        VEC_EXTEND(metric->frame_types, (size_t)frame + 1);
        if (entry.bucket >= FRAME_TYPE_COUNT || entry.count < 0 ||
            entry.count > TALLY_LARGEST_ENTRY)
            fetch_damaged(fetch, "a frame type is not valid");
        else
            tally_add(&metric->frame_types.at[frame], entry);
    }
}

static void load_costs(struct fetch *fetch, uint32_t index, enum depth depth)
{
    struct metric *metric = &fetch->profile->metrics.at[index];
    int64_t id = fetch->metrics.first + index;
    if (depth == DEPTH_FUNCTIONS)
        fetch_functions(fetch, metric, id);
    if (depth < DEPTH_TREE)
        metric->costs.total[ROOT] = fetch->totals.at[index];
    if (depth == DEPTH_HEADER)
        return;
    load_spreads(fetch, metric, id);
    load_frame_types(fetch, metric, id);
    if (depth == DEPTH_FUNCTIONS)
        return;
    if (index != fetch->profile->primary)
        fetch_node_values(fetch, index);
    if (metric->fidelity == FIDELITY_ESTIMATED)
        load_edges(fetch, metric, id);
    load_tallies(fetch, metric, id);
    if (metric->costs.total[ROOT] != fetch->totals.at[index])
        fetch_damaged(fetch, "a metric's total is not that of its tree");
}

static double real_at(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN
                                                           : sqlite3_column_double(row, column);
}

static void load_trace_tables(struct fetch *fetch)
{
    struct profile *profile = fetch->profile;
    sqlite3_stmt *row =
        rows_of(fetch,
                "SELECT type, sender, receiver, count, bytes, total_latency, max_latency "
                "FROM message WHERE profile_id = ?1 ORDER BY position",
                fetch->id);
    while (db_row(fetch->store, row))
        VEC_PUSH(profile->messages,
                 (struct message){text_at(fetch, row, 0), text_at(fetch, row, 1),
                                  text_at(fetch, row, 2), db_column_or_unknown(row, 3),
                                  db_column_or_unknown(row, 4), db_column_or_unknown(row, 5),
                                  db_column_or_unknown(row, 6)});
    row = rows_of(fetch,
                  "SELECT name, container, updates, min, max, last, mean, integral "
                  "FROM variable WHERE profile_id = ?1 ORDER BY position",
                  fetch->id);
    while (db_row(fetch->store, row))
        VEC_PUSH(profile->variables,
                 (struct variable){text_at(fetch, row, 0), text_at(fetch, row, 1),
                                   db_column_or_unknown(row, 2), real_at(row, 3), real_at(row, 4),
                                   real_at(row, 5), real_at(row, 6), real_at(row, 7)});
    row = rows_of(fetch,
                  "SELECT type, value, container, count, first, last "
                  "FROM event WHERE profile_id = ?1 ORDER BY position",
                  fetch->id);
    while (db_row(fetch->store, row))
        VEC_PUSH(profile->events,
                 (struct event){text_at(fetch, row, 0), text_at(fetch, row, 1),
                                text_at(fetch, row, 2), db_column_or_unknown(row, 3),
                                db_column_or_unknown(row, 4), db_column_or_unknown(row, 5)});
}

struct profile *store_load(struct store *store, const char *name, enum depth depth)
{
    struct diag *diag = store->diag;
    struct fetch fetch = {
        .store = store, .profile = profile_new(), .id = db_require_profile(store, name)};
    fetch.profile->depth = depth;
    load_header(&fetch);
    load_metrics(&fetch);
    if (depth != DEPTH_HEADER)
        load_frames(&fetch);
    if (depth >= DEPTH_TREE) {
        fetch_tree(&fetch);
        load_trace_tables(&fetch);
    } else {
        fetch_no_tree(&fetch);
    }
    for (uint32_t i = 0; i < fetch.totals.count && !diag->failed; i++)
        load_costs(&fetch, i, depth);
    if (depth >= DEPTH_TREE)
        fetch_modules(&fetch);
    if (depth == DEPTH_PIECES)
        fetch_pieces(&fetch);
    free(fetch.totals.at);

    struct diag check = {0};
    if (!diag->failed && !profile_validate(fetch.profile, &check))
        db_fail(store, "%s", check.message);
    if (!diag->failed)
        return fetch.profile;
    profile_free(fetch.profile);
    return NULL;
}

/* One profile is an unknown part of the file, so no size is given. */
static int tell_progress(void *context)
{
    struct store *store = context;
    int pages = 0, most = 0;
    sqlite3_db_status(store->db, SQLITE_DBSTATUS_CACHE_MISS, &pages, &most, false);
    if (store->show(store->show_context, store->path, (uint64_t)pages * store->page_size, 0))
        return 0;
    db_fail(store, "interrupted");
    return 1;
}

void store_watch(struct store *store,
                 bool (*show)(void *context, const char *path, uint64_t done, uint64_t size),
                 void *context)
{
    enum { STEPS_BETWEEN = 500 };
    store->show = show;
    store->show_context = context;
    store->page_size = (uint64_t)db_integer(store, "PRAGMA page_size", 0);
    sqlite3_progress_handler(store->db, STEPS_BETWEEN, tell_progress, store);
}
