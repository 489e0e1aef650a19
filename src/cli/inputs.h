/* inputs.h - turns the INPUT words of a command line into profiles. Errors go to the job's diag. */
#pragma once

#include "src/analysis/absent.h"
#include "src/analysis/comparison.h"
#include "src/cli/command.h"

/* Sets job->loader as the options say. It shows a bar and prints warnings. */
void job_prepare_loader(struct job *job, const struct command *command);
/* What a profile is called in a database unless the user says otherwise. */
const char *input_default_name(const struct profile *profile, const char *word);
/* DEPTH_FUNCTIONS if the options ask for nothing that needs the tree. */
enum depth inputs_depth_for_functions(const struct options *options);

/* The merged inputs, as the options select them. */
struct subject {
    struct profile *profile;
    struct study *study;
    struct selected selected;
    struct tree *tree;
};

/* With --by-thread, threads stay apart, and for TREE_OF_FUNCTIONS each function is split. */
struct tree_form job_form(const struct job *job, struct tree_form form);
/* Loads the job's arguments from `first` on, in that job_form. It must be closed either way. */
bool subject_open(struct subject *subject, struct job *job, size_t first, struct tree_form form,
                  enum depth depth);
/* Fails unless the subject's metric has that. */
bool subject_has(const struct subject *subject, struct job *job, enum need need);
/* Ends the job's report, if it was begun. */
void subject_close(struct subject *subject, struct job *job);

/* Two sides, and the comparison that the options ask for. */
struct pair_of_inputs {
    VEC(struct profile *) profiles; /* the later side's first */
    struct comparison comparison;
};

/* The later side is the job's arguments from `first` on, merged. It must be closed either way. */
bool pair_open(struct pair_of_inputs *pair, struct job *job, const char *before, size_t first,
               struct tree_form form);
/* Each input that a side's words stand for is a run. It must be closed either way. */
bool pair_open_runs(struct pair_of_inputs *pair, struct job *job, const text_list words[SIDE_COUNT],
                    struct tree_form form);
void pair_close(struct pair_of_inputs *pair);

/* Starts the job's report with the tree's header. */
void job_begin_report(struct job *job, const struct tree *tree);
