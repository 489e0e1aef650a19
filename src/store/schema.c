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
    (const char[]){
#include "src/store/schema-2.sql.inc"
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
    for (int64_t version = from; version < MIN(to, SCHEMA_VERSION); version++)
        db_execute(store, scripts[version]);
    return !store->diag->failed;
}

/* An empty database of that version, in memory. The caller closes its connection. */
static struct store model_of(const struct store *store, int64_t version)
{
    struct store model = {.diag = store->diag};
    if (sqlite3_open(":memory:", &model.db) != SQLITE_OK)
        mem_exhausted();
    run_scripts(&model, 0, version);
    return model;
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

    struct store model = model_of(store, version);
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

static bool has_object(struct store *store, struct str name)
{
    char *sql = mem_check(sqlite3_mprintf("SELECT count(*) FROM sqlite_master WHERE type <> "
                                          "'trigger' AND name = '%.*q' COLLATE NOCASE",
                                          (int)name.len, name.ptr));
    bool found = db_integer(store, sql, 0);
    sqlite3_free(sql);
    return found;
}

/* Calls `meet` for each table and view that is newer than the database, with its columns' names. */
static void for_later_objects(struct store *store,
                              void (*meet)(struct store *, struct str name, struct str columns))
{
    struct store old = model_of(store, store->version), latest = model_of(store, SCHEMA_VERSION);
    sqlite3_stmt *row =
        db_prepare(&latest,
                   "SELECT name, (SELECT group_concat('NULL AS ' || c.name) FROM "
                   "pragma_table_info(m.name) c) FROM sqlite_master m WHERE sql NOT NULL",
                   0, 0, 0);
    while (db_row(&latest, row))
        if (!has_object(&old, db_column_text(row, 0)))
            meet(store, db_column_text(row, 0), db_column_text(row, 1));
    sqlite3_close(old.db);
    sqlite3_close(latest.db);
}

static void refuse_clash(struct store *store, struct str name, struct str columns)
{
    (void)columns;
    if (has_object(store, name))
        db_fail(store,
                "to add to it, proftree must bring it to format %d, which needs the name '%.*s'; "
                "rename the table, view or index that has that name",
                SCHEMA_VERSION, STR_SHOWN(name));
}

static bool migrate(struct store *store)
{
    if (store->version == SCHEMA_VERSION)
        return true;
    if (store->version)
        for_later_objects(store, refuse_clash);
    char *stamp = xformat("PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                          SCHEMA_VERSION);
    bool done = db_execute(store, stamp) && run_scripts(store, store->version, SCHEMA_VERSION);
    free(stamp);
    store->version = SCHEMA_VERSION;
    return done;
}

/* One of the user's own keeps its name. */
static void add_stand_in(struct store *store, struct str name, struct str columns)
{
    char *sql = xformat("CREATE TEMP VIEW %s AS SELECT %s WHERE 0", name.ptr, columns.ptr);
    if (!has_object(store, name))
        db_execute(store, sql);
    free(sql);
}

/* A view that a later script defines anew has the same rows, and finds them sooner. */
static void shadow_older_views(struct store *store)
{
    struct store old = model_of(store, store->version), latest = model_of(store, SCHEMA_VERSION);
    sqlite3_stmt *row = db_prepare(&latest,
                                   "SELECT name, 'CREATE TEMP' || substr(sql, length('CREATE ')) "
                                   "FROM sqlite_master WHERE type = 'view'",
                                   0, 0, 0);
    while (db_row(&latest, row))
        if (has_object(&old, db_column_text(row, 0)))
            db_execute(store, db_column_text(row, 1).ptr);
    sqlite3_close(old.db);
    sqlite3_close(latest.db);
}

void schema_add_stand_ins(struct store *store)
{
    if (store->version == SCHEMA_VERSION)
        return;
    db_execute(store, "PRAGMA query_only = 0");
    for_later_objects(store, add_stand_in);
    shadow_older_views(store);
    db_execute(store, "PRAGMA query_only = 1");
}

bool schema_is_absent(struct store *store)
{
    return !db_integer(store, "PRAGMA application_id", 0) &&
           !db_integer(store, "PRAGMA user_version", 0) &&
           !db_integer(store, "SELECT count(*) FROM sqlite_master", 0) && !store->diag->failed;
}

bool schema_create(struct store *store)
{
    store->version = 0;
    return migrate(store);
}

bool schema_admit(struct store *store, enum store_access access)
{
    int64_t application = db_integer(store, "PRAGMA application_id", 0);
    int64_t version = store->version = db_integer(store, "PRAGMA user_version", 0);
    if (application != APPLICATION_ID || version < 1)
        return db_fail(store, "not a proftree database");
    if (version > SCHEMA_VERSION)
        return db_fail(store,
                       "written by a newer proftree (schema version %d; this one reads up to %d)",
                       (int)version, SCHEMA_VERSION);
    return check_objects(store, version, access) && (access != STORE_CREATE || migrate(store));
}
