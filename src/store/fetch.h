/* fetch.h - what the files that load a profile share. Nothing in the database is trusted. */
#pragma once

#include "src/store/database.h"

struct range {
    int64_t first, last;
};

struct fetch {
    struct store *store;
    struct profile *profile;
    int64_t id;
    struct range frames, nodes, metrics;
    VEC(int64_t) totals; /* by metric */
};

static inline void fetch_damaged(struct fetch *fetch, const char *what)
{
    db_fail(fetch->store, "the database is damaged: %s", what);
}

/* An id's place in its range. After an error it is the first place, which is safe to use. */
static inline uint32_t fetch_index(struct fetch *fetch, struct range range, int64_t id)
{
    if (id >= range.first && id <= range.last)
        return (uint32_t)(id - range.first);
    fetch_damaged(fetch, "a row refers to one that is missing");
    return 0;
}

static inline uint32_t index_in(struct fetch *fetch, struct range range, sqlite3_stmt *row,
                                int column)
{
    return fetch_index(fetch, range, sqlite3_column_int64(row, column));
}

static inline const char *text_at(struct fetch *fetch, sqlite3_stmt *row, int column)
{
    return profile_text(fetch->profile, db_column_text(row, column));
}

static inline sqlite3_stmt *rows_of(struct fetch *fetch, const char *sql, int64_t owner)
{
    return db_prepare(fetch->store, sql, owner, 0, 0);
}
