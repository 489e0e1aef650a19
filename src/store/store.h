/* store.h - profiles in a SQLite file. docs/schema.md describes the tables and views. */
#pragma once

#include "src/model/profile.h"

struct store;

enum store_access {
    STORE_READ,   /* sees the file as it was when opened */
    STORE_CHANGE, /* nothing is kept until store_commit */
    STORE_CREATE, /* likewise, and a missing or empty file is a new database */
};

/* True if the file starts as a SQLite database does. */
bool store_is_database(const char *path);
/* A NULL path makes one in memory. NULL after an error; later errors go to the same diag. */
struct store *store_open(const char *path, enum store_access access, struct diag *diag);
bool store_commit(struct store *store);
/* Removes a new database that nothing was committed to yet. Safe in a signal handler. */
void store_remove_unfinished(void);
/* Drops whatever was not committed. */
void store_close(struct store *store);

/* Stores a profile and its tags. A name that is taken is an error. */
bool store_save(struct store *store, const struct profile *profile, const char *name);
bool store_remove(struct store *store, const char *name);

/* Tells `show` how many bytes have been read, for as long as it returns true. */
void store_watch(struct store *store,
                 bool (*show)(void *context, const char *path, uint64_t done, uint64_t size),
                 void *context);
/* The profile of that name, or the newest for NULL. NULL after an error. */
struct profile *store_load(struct store *store, const char *name, enum depth depth);

struct stored {
    char *name, *imported_at;
    int64_t nodes;
};

/* Oldest first. */
typedef VEC(struct stored) stored_list;

stored_list store_list(struct store *store);
void stored_list_free(stored_list *list);

struct query_value {
    enum { QUERY_NULL, QUERY_INTEGER, QUERY_REAL, QUERY_TEXT } type;
    union {
        int64_t integer;
        double real;
        const char *text; /* clean UTF-8; a blob is given in hex */
    };
};

struct query_result {
    text_list columns;
    VEC(struct query_value) values; /* row after row */
    struct arena text;
};

/* Runs one statement that only reads. REGEXP is PCRE2. The result must be freed either way. */
bool store_query(struct store *store, const char *sql, struct query_result *result);
void query_result_free(struct query_result *result);
