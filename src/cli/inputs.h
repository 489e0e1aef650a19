/* inputs.h - turns the INPUT words of a command line into profiles. Errors go to the job's diag. */
#pragma once

#include "src/analysis/comparison.h"
#include "src/cli/command.h"
#include "src/store/store.h"

/* Where an INPUT is: a file, "-", a database, or DATABASE:NAME. */
struct location {
    char *path;       /* the caller frees it */
    const char *name; /* of a profile in the database, or NULL */
    bool is_database;
};

struct location input_locate(const char *word);
/*
 * One profile. A file is always read whole. Warnings are printed, or fail the job under --strict.
 */
struct profile *input_load(struct job *job, const char *word, enum store_depth depth);
/* Likewise from an open database. */
struct profile *input_load_stored(struct job *job, struct store *store, const char *name,
                                  enum store_depth depth);
/* Several merged, holding one at a time beside the result. */
struct profile *inputs_load(struct job *job, const char *const *words, size_t count,
                            enum store_depth depth);
/* A C++ name decoded, which the caller frees; NULL if it is none. */
char *input_demangled(const char *name);
/* What a profile is called in a database unless the user says otherwise. */
const char *input_default_name(const struct profile *profile, const char *word);
/* STORE_FUNCTIONS if the options ask for nothing that needs the tree. */
enum store_depth inputs_depth_for_functions(const struct options *options);

/* The merged inputs, as the options select them. */
struct subject {
    struct profile *profile;
    struct selected selected;
    struct tree *tree;
};

/*
 * Loads the job's arguments from `first` on. With --by-thread, threads stay, and for
 * TREE_FUNCTIONS_ONLY each function is split by thread. It must be closed either way.
 */
bool subject_open(struct subject *subject, struct job *job, size_t first, unsigned form,
                  enum store_depth depth);
/* Ends the job's report, if it was begun. */
void subject_close(struct subject *subject, struct job *job);

/* Two inputs, and the comparison that the options ask for. */
struct pair_of_inputs {
    struct profile *profiles[SIDE_COUNT];
    struct comparison comparison;
};

/* The later side is the job's arguments from `first` on, merged. It must be closed either way. */
bool pair_open(struct pair_of_inputs *pair, struct job *job, const char *before, size_t first,
               unsigned form);
void pair_close(struct pair_of_inputs *pair);

/* Starts the job's report with the tree's header. */
void job_begin_report(struct job *job, const struct tree *tree);

/* The file being read, for a message when memory runs out; or NULL. */
const char *inputs_being_read(void);
