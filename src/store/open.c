/* Opens a database, after making sure that it is ours and that nothing in it can run. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/store/schema.h"

enum { LOCK_WAIT_MS = 10 * 60 * 1000 };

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

/* True if the file was removed while this connection waited for its lock; see store_close. */
static bool has_moved(struct store *store)
{
    int moved = 0;
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved;
}

/* Readers too ask for write access, which SQLite needs to undo an import that was killed. */
static bool connect(struct store *store, enum store_access access)
{
    /* The prefix keeps SQLite from giving a meaning to names such as ":memory:" or "file:x". */
    char *name = store->path ? xformat("%s%s", *store->path == '/' ? "" : "./", store->path)
                             : xstrdup(":memory:");
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (access == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    sqlite3_close_v2(store->db);
    int status = sqlite3_open_v2(name, &store->db, flags, NULL);
    free(name);
    if (status != SQLITE_OK)
        return db_fail_from_sqlite(store);
    sqlite3_busy_timeout(store->db, LOCK_WAIT_MS);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    return true;
}

static bool begin(struct store *store, enum store_access access)
{
    const char *sql = access == STORE_READ
                          ? "PRAGMA query_only = 1; PRAGMA cell_size_check = 1; BEGIN"
                          : "PRAGMA cell_size_check = 1; PRAGMA page_size = 16384; BEGIN IMMEDIATE";
    while (connect(store, access)) {
        int status = sqlite3_exec(store->db, sql, NULL, NULL, NULL);
        if (!has_moved(store))
            return status == SQLITE_OK || db_fail_from_sqlite(store);
    }
    return false;
}

struct store *store_open(const char *path, enum store_access access, struct diag *diag)
{
    struct store *store = xcalloc(1, sizeof *store);
    struct stat status;
    store->diag = diag;
    store->path = path ? xstrdup(path) : NULL;
    bool exists = path && stat(path, &status) == 0;
    store->created = path && !exists && access == STORE_CREATE;
    /*
     * SQLite would take a device, or a file of one byte, for an empty database, and write over it.
     */
    if (exists && (!S_ISREG(status.st_mode) || status.st_size == 1))
        db_fail(store, "not a proftree database");
    else if (begin(store, access) && schema_admit(store, access))
        return store;
    store_close(store);
    return NULL;
}

bool store_commit(struct store *store)
{
    bool committed = db_execute(store, "COMMIT");
    store->created &= !committed;
    return committed;
}

/* Under the lock, since another import may have opened the new file too. That one starts again. */
static void remove_if_empty(struct store *store)
{
    struct stat status;
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    sqlite3_busy_timeout(store->db, 0);
    if (sqlite3_exec(store->db, "PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE", NULL, NULL,
                     NULL) == SQLITE_OK &&
        !has_moved(store) && stat(store->path, &status) == 0 && !status.st_size)
        unlink(store->path);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    if (store->created)
        remove_if_empty(store);
    sqlite3_close_v2(store->db);
    free(store->path);
    free(store);
}
