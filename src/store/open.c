/* Opens a database, after making sure that it is ours and that nothing in it can run. */
#include <errno.h>
#include <fcntl.h>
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

/*
 * Whoever has the file open shares a lock on its first byte, which SQLite does not use. A file is
 * removed only by the sole holder, since a connection to a removed file would take the journal of
 * its successor for its own.
 */
static bool lock_first_byte(int descriptor, short type, int how)
{
    return fcntl(descriptor, how, &(struct flock){.l_type = type, .l_len = 1}) == 0;
}

/* If the file cannot be opened, SQLite is left to say why. */
static void hold_file(struct store *store, enum store_access access)
{
    for (struct stat held, named;; close(store->hold)) {
        store->hold = access == STORE_CREATE
                          ? open(store->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0644)
                          : -1;
        store->created = store->hold >= 0;
        bool existed = !store->created && access == STORE_CREATE && errno == EEXIST;
        if (!store->created)
            store->hold = open(store->path, O_RDONLY | O_CLOEXEC);
        if (store->hold < 0 && existed && lstat(store->path, &named) != 0)
            continue;
        if (store->hold < 0 || !lock_first_byte(store->hold, F_RDLCK, F_OFD_SETLKW) ||
            (fstat(store->hold, &held) == 0 && held.st_nlink))
            return;
    }
}

/* Readers too ask for write access, which SQLite needs to undo an import that was killed. */
static bool connect(struct store *store, const char *path, enum store_access access)
{
    /* The prefix keeps SQLite from giving a meaning to names such as ":memory:" or "file:x". */
    char *name = path ? xformat("%s%s", *path == '/' ? "" : "./", path) : xstrdup(":memory:");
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

/*
 * The empty tables are committed by themselves. So whatever ends the first import leaves a sound
 * database, and a file that is still empty reads as one with no profiles.
 */
static bool begin(struct store *store, enum store_access access)
{
    const char *sql =
        access == STORE_READ
            ? "PRAGMA query_only = 1; PRAGMA temp_store = MEMORY; PRAGMA cell_size_check = 1; BEGIN"
            : "PRAGMA cell_size_check = 1; PRAGMA page_size = 16384; BEGIN IMMEDIATE";
    if (!connect(store, store->path, access) || !db_execute(store, sql))
        return false;
    if (schema_is_absent(store)) {
        if (access != STORE_CREATE && connect(store, NULL, access))
            db_execute(store, "BEGIN");
        if (schema_create(store) && db_execute(store, "COMMIT"))
            db_execute(store, sql);
    }
    return schema_admit(store, access);
}

/* A new database that this process is filling, and that nobody else has added to. */
static struct store *volatile unfinished;

static bool has_no_profile(struct store *store)
{
    return !db_integer(store, "SELECT count(*) FROM profile", 0) && !store->diag->failed;
}

struct store *store_open(const char *path, enum store_access access, struct diag *diag)
{
    struct store *store = xmalloc(1, sizeof *store);
    struct stat status;
    *store = (struct store){.diag = diag, .hold = -1, .path = path ? xstrdup(path) : NULL};
    /* SQLite would take a device, or a file of one byte, for empty, and write over it. */
    if (path && stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size == 1))
        db_fail(store, "not a proftree database");
    else if (path)
        hold_file(store, access);
    if (diag->failed || !begin(store, access)) {
        store_close(store);
        return NULL;
    }
    if (store->created && has_no_profile(store)) {
        store->journal = sqlite3_filename_journal(sqlite3_db_filename(store->db, "main"));
        unfinished = store;
    }
    return store;
}

void store_remove_unfinished(void)
{
    struct store *store = unfinished;
    if (store && lock_first_byte(store->hold, F_WRLCK, F_OFD_SETLK)) {
        unlink(store->journal);
        unlink(store->path);
    }
}

bool store_commit(struct store *store)
{
    if (unfinished == store)
        unfinished = NULL;
    bool committed = db_execute(store, "COMMIT");
    store->created &= !committed;
    return committed;
}

/* Another import may have come and gone since this one made the file. */
static void remove_if_empty(struct store *store)
{
    struct diag ignored = {0};
    store->diag = &ignored;
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    sqlite3_busy_timeout(store->db, 0);
    if (lock_first_byte(store->hold, F_WRLCK, F_OFD_SETLK) && db_execute(store, "BEGIN") &&
        (schema_is_absent(store) || has_no_profile(store)))
        unlink(store->path);
    store->diag = NULL;
}

void store_close(struct store *store)
{
    if (!store)
        return;
    if (unfinished == store)
        unfinished = NULL;
    if (store->created && store->db)
        remove_if_empty(store);
    sqlite3_close_v2(store->db);
    if (store->hold >= 0)
        close(store->hold);
    free(store->path);
    free(store);
}
