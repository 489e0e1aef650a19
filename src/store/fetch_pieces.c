#include "src/store/fetch_pieces.h"

#include "src/store/blocks.h"

void fetch_modules(struct fetch *fetch)
{
    if (fetch->store->version < 2)
        return;
    sqlite3_stmt *row = rows_of(
        fetch, "SELECT name, path FROM module WHERE profile_id = ?1 ORDER BY position", fetch->id);
    while (db_row(fetch->store, row))
        VEC_PUSH(fetch->profile->modules,
                 (struct pair){text_at(fetch, row, 0), text_at(fetch, row, 1)});
}

static uint32_t number_at(struct fetch *fetch, sqlite3_stmt *row, int column, int64_t most)
{
    return index_in(fetch, (struct range){0, most}, row, column);
}

static void fetch_divisions(struct fetch *fetch)
{
    struct divisions *all = &fetch->profile->divisions;
    sqlite3_stmt *row = rows_of(
        fetch, "SELECT frame_id, line, file FROM site WHERE profile_id = ?1 ORDER BY position",
        fetch->id);
    while (db_row(fetch->store, row))
        VEC_PUSH(all->sites, (struct site){index_in(fetch, fetch->frames, row, 0),
                                           number_at(fetch, row, 1, UINT32_MAX),
                                           divisions_text(all, db_column_text(row, 2))});
    row = rows_of(fetch, "SELECT key, value FROM label WHERE profile_id = ?1 ORDER BY position",
                  fetch->id);
    while (db_row(fetch->store, row))
        VEC_PUSH(all->labels, (struct label){divisions_text(all, db_column_text(row, 0)),
                                             divisions_text(all, db_column_text(row, 1))});
    blocks_load_divisions(fetch->store, fetch->id, all);
}

static void fetch_metric(struct fetch *fetch, int64_t id, struct pieces *pieces)
{
    sqlite3_stmt *row = rows_of(
        fetch, "SELECT timed, counts_calls, of_waits FROM metric_division WHERE metric_id = ?1",
        id);
    while (db_row(fetch->store, row)) {
        pieces->timed = sqlite3_column_int(row, 0);
        pieces->counts_calls = sqlite3_column_int(row, 1);
        pieces->of_waits = sqlite3_column_int(row, 2);
    }
    blocks_load_pieces(fetch->store, id, pieces);
    row = rows_of(fetch,
                  "SELECT trail, label_set, is_last, start, duration FROM slow_call WHERE "
                  "metric_id = ?1 ORDER BY position",
                  id);
    while (db_row(fetch->store, row))
        VEC_PUSH(pieces->slow,
                 (struct slow_call){number_at(fetch, row, 0, UINT32_MAX),
                                    number_at(fetch, row, 1, INT32_MAX) & INT32_MAX,
                                    sqlite3_column_int(row, 2) != 0, sqlite3_column_int64(row, 3),
                                    sqlite3_column_int64(row, 4)});
}

void fetch_pieces(struct fetch *fetch)
{
    struct profile *profile = fetch->profile;
    profile->predates_pieces = true;
    if (fetch->store->version < 2)
        return;
    sqlite3_stmt *row =
        rows_of(fetch, "SELECT step, start, finish FROM division WHERE profile_id = ?1", fetch->id);
    while (db_row(fetch->store, row)) {
        profile->predates_pieces = false;
        profile->divisions.axis =
            (struct axis){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                          sqlite3_column_int64(row, 2)};
    }
    fetch_divisions(fetch);
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        fetch_metric(fetch, fetch->metrics.first + i, &profile->metrics.at[i].pieces);
}
