/*
 * database.h - what the files of the store share: statements whose errors land in the diag.
 *
 * After an error every call does nothing, so a sequence of them is checked once, at its end.
 */
#pragma once

#include <sqlite3.h>

#include "src/store/store.h"

/* In node.flags beside enum node_flag: no ancestor has the same frame. */
#define STORED_OUTERMOST 128

struct store {
    sqlite3 *db;
    struct diag *diag;
    char *path;
    const char *journal; /* its path, while the file is unfinished */
    int hold;            /* a descriptor that keeps the file from being removed, or -1 */
    int64_t version;     /* of its format */
    bool (*show)(void *context, const char *path, uint64_t done, uint64_t size);
    void *show_context;
    uint64_t page_size;
    bool created; /* the file did not exist before */
};

/* Records an error that names the database. Always returns false. */
bool db_fail(struct store *store, const char *format, ...) PRINTF_LIKE(2, 3);
/* Records SQLite's own last error. */
bool db_fail_from_sqlite(struct store *store);
/*
 * Prepares a statement, with ?1, ?2 and ?3 bound to as many of these as it uses. NULL after an
 * error.
 */
sqlite3_stmt *db_prepare(struct store *store, const char *sql, int64_t a, int64_t b, int64_t c);
/* True if there is a row. Otherwise the statement is finalized. */
bool db_row(struct store *store, sqlite3_stmt *statement);
bool db_execute(struct store *store, const char *sql);
/* The first column of the first row, or 0. */
int64_t db_integer(struct store *store, const char *sql, int64_t a);
/* The id of a profile, the newest for NULL; 0 if there is none. */
int64_t db_find_profile(struct store *store, const char *name);
/* Likewise, but a missing profile is an error. */
int64_t db_require_profile(struct store *store, const char *name);

/* NULL reads as UNKNOWN, and as "". */
int64_t db_column_or_unknown(sqlite3_stmt *statement, int column);
struct str db_column_text(sqlite3_stmt *statement, int column);
