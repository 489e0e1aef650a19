#include "src/store/database.h"

#include <stdarg.h>
#include <stdio.h>

bool db_fail(struct store *store, const char *format, ...)
{
    char text[sizeof store->diag->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return store->path ? diag_fail(store->diag, "%s: %s", store->path, text)
                       : diag_fail(store->diag, "%s", text);
}

bool db_fail_from_sqlite(struct store *store)
{
    int code = sqlite3_errcode(store->db), cause = sqlite3_system_errno(store->db);
    if (code == SQLITE_NOMEM)
        mem_exhausted();
    if (code == SQLITE_NOTADB)
        return db_fail(store, "not a proftree database");
    if (code == SQLITE_CORRUPT)
        return db_fail(store, "the database is damaged (%s)", sqlite3_errmsg(store->db));
    if (sqlite3_extended_errcode(store->db) == SQLITE_READONLY_ROLLBACK)
        return db_fail(store,
                       "an import into it was stopped half way, and undoing that needs write "
                       "access; run `proftree list` on it as a user who has that");
    if (cause && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN))
        return db_fail(store, "%s: %s", sqlite3_errmsg(store->db), strerror(cause));
    /* A commit that fails does not keep the system's reason. */
    if (sqlite3_extended_errcode(store->db) == SQLITE_IOERR_WRITE)
        return db_fail(store, "cannot write to it: the disk may be full, or the file too large for "
                              "a quota or ulimit");
    return db_fail(store, "%s", sqlite3_errmsg(store->db));
}

sqlite3_stmt *db_prepare(struct store *store, const char *sql, int64_t a, int64_t b, int64_t c)
{
    sqlite3_stmt *statement = NULL;
    if (store->diag->failed)
        return NULL;
    if (sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) != SQLITE_OK) {
        db_fail_from_sqlite(store);
        return NULL;
    }
    const int64_t values[] = {a, b, c};
    for (int i = 0; i < 3 && i < sqlite3_bind_parameter_count(statement); i++)
        sqlite3_bind_int64(statement, i + 1, values[i]);
    return statement;
}

bool db_row(struct store *store, sqlite3_stmt *statement)
{
    int status = store->diag->failed ? SQLITE_DONE : sqlite3_step(statement);
    if (status == SQLITE_ROW)
        return true;
    if (status != SQLITE_DONE)
        db_fail_from_sqlite(store);
    sqlite3_finalize(statement);
    return false;
}

bool db_execute(struct store *store, const char *sql)
{
    return !store->diag->failed && (sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK ||
                                    db_fail_from_sqlite(store));
}

static int64_t first_integer(struct store *store, sqlite3_stmt *statement)
{
    if (!db_row(store, statement))
        return 0;
    int64_t value = sqlite3_column_int64(statement, 0);
    sqlite3_finalize(statement);
    return value;
}

int64_t db_integer(struct store *store, const char *sql, int64_t a)
{
    return first_integer(store, db_prepare(store, sql, a, 0, 0));
}

int64_t db_find_profile(struct store *store, const char *name)
{
    if (!name)
        return db_integer(store, "SELECT max(id) FROM profile", 0);
    sqlite3_stmt *statement = db_prepare(store, "SELECT id FROM profile WHERE name = ?1", 0, 0, 0);
    if (statement)
        sqlite3_bind_text(statement, 1, name, -1, SQLITE_STATIC);
    return first_integer(store, statement);
}

int64_t db_require_profile(struct store *store, const char *name)
{
    int64_t id = db_find_profile(store, name);
    if (!id && name)
        db_fail(store, "no profile is named '%s'; `proftree list` shows the names", name);
    else if (!id)
        db_fail(store, "the database holds no profiles");
    return id;
}

int64_t db_column_or_unknown(sqlite3_stmt *statement, int column)
{
    int64_t value = sqlite3_column_int64(statement, column);
    return !value && sqlite3_column_type(statement, column) == SQLITE_NULL ? UNKNOWN : value;
}

struct str db_column_text(sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text ? (struct str){text, (size_t)sqlite3_column_bytes(statement, column)} : STR("");
}
