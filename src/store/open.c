/* Opens a database, after making sure that it is ours and that nothing in it can run. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/database.h"

enum {
    APPLICATION_ID = 0x50725472, /* "PrTr" */
    SCHEMA_VERSION = 1,
    LOCK_WAIT_MS = 10 * 60 * 1000,
};

/* A database is checked against this text, so any change to it needs a new version and a migration.
 */
static const char schema[] = {
#include "src/store/schema.sql.inc"
    '\0'};

bool store_is_database(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char head[sizeof magic];
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    bool is_database =
        fread(head, sizeof head, 1, file) == 1 && memcmp(head, magic, sizeof head) == 0;
    fclose(file);
    return is_database;
}

/* Every table and view must be as we made it. What a user has added is left alone, and never run.
 */
static bool check_schema(struct store *store)
{
    struct interner found = {0};
    sqlite3_stmt *objects = db_prepare(store, "SELECT sql FROM sqlite_master", 0, 0, 0);
    while (db_row(store, objects))
        intern(&found, db_column_text(objects, 0));
    struct str rest = str_of(schema);
    for (struct str wanted; (wanted = str_trim(str_cut(&rest, ';'))).len;) {
        if (intern_find(&found, wanted) == NO_ID) {
            struct str head = str_cut(&wanted, '\n');
            str_skip(&head, STR("CREATE "));
            struct str kind = str_cut(&head, ' '), name = str_cut(&head, ' ');
            db_fail(store, "the database is damaged: %.*s %.*s is missing or altered",
                    STR_SHOWN(kind), STR_SHOWN(name));
        }
    }
    interner_free(&found);
    return !store->diag->failed;
}

static bool create_schema(struct store *store)
{
    char *stamp = xformat("PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                          SCHEMA_VERSION);
    bool created = db_execute(store, stamp) && db_execute(store, schema);
    free(stamp);
    return created;
}

static bool check_or_create(struct store *store, enum store_access access)
{
    int64_t application = db_integer(store, "PRAGMA application_id", 0);
    int64_t version = db_integer(store, "PRAGMA user_version", 0);
    bool empty =
        !application && !version && !db_integer(store, "SELECT count(*) FROM sqlite_master", 0);
    if (empty && access == STORE_CREATE)
        return create_schema(store);
    if (application != APPLICATION_ID || version < 1)
        return db_fail(store, "not a proftree database");
    if (version > SCHEMA_VERSION)
        return db_fail(store,
                       "written by a newer proftree (schema version %d; this one reads up to %d)",
                       (int)version, SCHEMA_VERSION);
    return check_schema(store);
}

/* Readers too ask for write access, which SQLite needs to undo an import that was killed. */
static bool connect(struct store *store, enum store_access access)
{
    /* The prefix keeps SQLite from giving a meaning to names such as ":memory:" or "file:x". */
    char *name = store->path ? xformat("%s%s", *store->path == '/' ? "" : "./", store->path)
                             : xstrdup(":memory:");
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (access == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    int status = sqlite3_open_v2(name, &store->db, flags, NULL);
    free(name);
    if (status != SQLITE_OK)
        return db_fail_from_sqlite(store);
    sqlite3_busy_timeout(store->db, LOCK_WAIT_MS);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    return db_execute(
        store, access == STORE_READ
                   ? "PRAGMA query_only = 1; PRAGMA cell_size_check = 1; BEGIN"
                   : "PRAGMA page_size = 16384; PRAGMA cache_size = -16000; BEGIN IMMEDIATE");
}

struct store *store_open(const char *path, enum store_access access, struct diag *diag)
{
    struct store *store = xcalloc(1, sizeof *store);
    struct stat status;
    store->diag = diag;
    store->path = path ? xstrdup(path) : NULL;
    store->created = path && stat(path, &status) != 0;
    /* SQLite would take a file of one byte for an empty database, and write over it. */
    if (path && !store->created && status.st_size == 1)
        db_fail(store, "not a proftree database");
    else if (connect(store, access) && check_or_create(store, access))
        return store;
    store_close(store);
    return NULL;
}

bool store_commit(struct store *store)
{
    return db_execute(store, "COMMIT");
}

void store_close(struct store *store)
{
    if (!store)
        return;
    sqlite3_close_v2(store->db);
    struct stat status;
    if (store->created && stat(store->path, &status) == 0 && !status.st_size)
        unlink(store->path);
    free(store->path);
    free(store);
}
