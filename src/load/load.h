/*
 * load.h - from the name of an input to its profile, be it a file, a folder or in a database.
 *
 * It prints nothing and shares nothing, so each thread can run a loader of its own.
 */
#pragma once

#include "src/load/folder.h"
#include "src/store/store.h"

/* Where an input is: a file, "-", a database, or DATABASE:NAME. */
struct location {
    char *path;       /* the caller frees it */
    const char *name; /* of a profile in the database, or NULL */
    bool is_database;
};

struct location load_locate(const char *word);

/* All zeros, with WHOLE_RECORDING, loads as if no option was given. */
struct loader {
    struct read_options reading;
    const char *file_option; /* one that was given and cannot act on a database, or NULL */
    bool demangle;
    bool always_merges; /* even one file, so that its cost gets the label "input" */
    bool strict;        /* a warning is an error */
    bool threaded;      /* several inputs may be read at once */
    /* Called after inputs, even failed ones. Gets reading.progress.context. May be NULL. */
    void (*loaded)(void *context, const char *word, const text_list *warnings);
};

/*
 * Appends the inputs that a word stands for: a folder's profiles, or else the word itself. What is
 * skipped goes to `loaded` and is subject to `strict`. False after an error.
 */
bool load_list(const struct loader *loader, const char *word, struct folder_listing *listing,
               struct diag *diag);

/* These return NULL after an error. They give at least `depth`, and the dimensions that `reading`
 * wants. */

/* A folder's profiles are merged. */
struct profile *load_input(const struct loader *loader, const char *word, enum depth depth,
                           struct diag *diag);
/* From a database that was opened with this diag, or is NULL because that failed. */
struct profile *load_stored(const struct loader *loader, struct store *store, const char *name,
                            enum depth depth, struct diag *diag);
/* The first two profiles of one text, which is read once. False after an error. */
bool load_two_parts(const struct loader *loader, const char *word, struct profile **first,
                    struct profile **second, struct diag *diag);
/* Several merged, holding a few at a time beside the result. */
struct profile *load_merged(const struct loader *loader, const char *const *words, size_t count,
                            enum depth depth, struct diag *diag);

/* What messages call an input. */
const char *load_shown_name(const char *word);
/* The input that this thread loaded last, for a message when memory runs out; or NULL. */
const char *load_latest_input(void);
