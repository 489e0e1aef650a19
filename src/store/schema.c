#include "src/store/schema.h"

#include <ctype.h>

enum { APPLICATION_ID = 0x50725472 }; /* "PrTr" */

/*
 * Script n takes a database from version n - 1 to version n, and an empty one has version 0.
 * A script that was released may change only in its comments and its spacing.
 */
static const char *const scripts[] = {
    (const char[]){
#include "src/store/schema-1.sql.inc"
        '\0'},
};

enum { SCHEMA_VERSION = COUNT_OF(scripts) };

static sqlite3_stmt *ask_pragma(struct store *store, const char *pragma, struct str name)
{
    char *sql = mem_check(sqlite3_mprintf("PRAGMA %s('%.*q')", pragma, (int)name.len, name.ptr));
    sqlite3_stmt *rows = db_prepare(store, sql, 0, 0, 0);
    sqlite3_free(sql);
    return rows;
}

/*
 * Unlike a trigger, an index's expression or WHERE clause cannot be kept from running on a write.
 */
static void check_indexes(struct store *store, struct str table)
{
    enum { INDEX_NAME = 1, INDEX_IS_PARTIAL = 4, KEY_COLUMN = 1, EXPRESSION = -2 };
    for (sqlite3_stmt *index = ask_pragma(store, "index_list", table); db_row(store, index);) {
        struct str name = db_column_text(index, INDEX_NAME);
        bool computes = sqlite3_column_int(index, INDEX_IS_PARTIAL);
        for (sqlite3_stmt *key = ask_pragma(store, "index_info", name); db_row(store, key);)
            computes |= sqlite3_column_int(key, KEY_COLUMN) == EXPRESSION;
        if (computes)
            db_fail(store,
                    "the index %.*s computes an expression, which proftree will not run; "
                    "drop it to change this database",
                    STR_SHOWN(name));
    }
}

/* The tokens of a definition, each followed by a NUL: all but its comments and its spacing. */
static struct str tokens_of(struct str sql, struct strbuf *tokens)
{
    strbuf_truncate(tokens, 0);
    while (sql.len) {
        struct str rest = str_after(sql, 1);
        if (str_skip(&sql, STR("--"))) {
            str_cut(&sql, '\n');
            continue;
        }
        if (sql.ptr[0] == '\'' || sql.ptr[0] == '"')
            str_cut(&rest, sql.ptr[0]);
        else if (isalnum((unsigned char)sql.ptr[0]) || sql.ptr[0] == '_')
            while (rest.len && (isalnum((unsigned char)rest.ptr[0]) || rest.ptr[0] == '_'))
                rest = str_after(rest, 1);
        if (!isspace((unsigned char)sql.ptr[0])) {
            strbuf_add(tokens, str_between(sql.ptr, rest.ptr));
            strbuf_putc(tokens, '\0');
        }
        sql = rest;
    }
    return strbuf_str(tokens);
}

static bool run_scripts(struct store *store, int64_t from, int64_t to)
{
    for (int64_t version = from; version < to; version++)
        db_execute(store, scripts[version]);
    return !store->diag->failed;
}

/*
 * Every table and view must be as the scripts leave it in an empty database, which is made here to
 * compare with. What a user has added is left alone, and never run.
 */
static bool check_objects(struct store *store, int64_t version, enum store_access access)
{
    static const char *const objects =
        "SELECT sql, upper(type), name FROM sqlite_master WHERE sql NOT NULL";
    struct interner found = {0};
    struct strbuf tokens = {0};
    for (sqlite3_stmt *row = db_prepare(store, objects, 0, 0, 0); db_row(store, row);)
        intern(&found, tokens_of(db_column_text(row, 0), &tokens));

    struct store model = {.diag = store->diag};
    if (sqlite3_open(":memory:", &model.db) != SQLITE_OK)
        mem_exhausted();
    run_scripts(&model, 0, version);
    for (sqlite3_stmt *row = db_prepare(&model, objects, 0, 0, 0); db_row(&model, row);) {
        struct str kind = db_column_text(row, 1), name = db_column_text(row, 2);
        if (intern_find(&found, tokens_of(db_column_text(row, 0), &tokens)) == NO_ID)
            db_fail(store, "the database is damaged: %.*s %.*s is missing or altered",
                    STR_SHOWN(kind), STR_SHOWN(name));
        else if (access != STORE_READ)
            check_indexes(store, name);
    }
    sqlite3_close(model.db);
    interner_free(&found);
    free(tokens.at);
    return !store->diag->failed;
}

static bool migrate(struct store *store, int64_t version)
{
    if (version == SCHEMA_VERSION)
        return true;
    char *stamp = xformat("PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                          SCHEMA_VERSION);
    bool done = db_execute(store, stamp) && run_scripts(store, version, SCHEMA_VERSION);
    free(stamp);
    return done;
}

bool schema_is_absent(struct store *store)
{
    return !db_integer(store, "PRAGMA application_id", 0) &&
           !db_integer(store, "PRAGMA user_version", 0) &&
           !db_integer(store, "SELECT count(*) FROM sqlite_master", 0) && !store->diag->failed;
}

bool schema_create(struct store *store)
{
    return migrate(store, 0);
}

bool schema_admit(struct store *store, enum store_access access)
{
    int64_t application = db_integer(store, "PRAGMA application_id", 0);
    int64_t version = db_integer(store, "PRAGMA user_version", 0);
    if (application != APPLICATION_ID || version < 1)
        return db_fail(store, "not a proftree database");
    if (version > SCHEMA_VERSION)
        return db_fail(store,
                       "written by a newer proftree (schema version %d; this one reads up to %d)",
                       (int)version, SCHEMA_VERSION);
    return check_objects(store, version, access) &&
           (access != STORE_CREATE || migrate(store, version));
}
