/* command.h - what a command is, and what it is given to work with. */
#pragma once

#include "src/cli/options.h"
#include "src/cli/progress.h"
#include "src/load/load.h"

enum exit_status { EXIT_DONE = 0, EXIT_GATE_FAILED = 1, EXIT_ERROR = 2 };

struct job {
    struct options options;
    const char **arguments; /* the words after the command's name */
    size_t argument_count;
    struct diag diag; /* if it has failed, main prints it and exits with EXIT_ERROR */
    struct loader loader;
    struct progress_bar bar;
    struct report report;
    bool gate_failed;
    bool committed; /* a database was changed, so the job is done whatever becomes of its report */
};

struct command {
    const char *name;
    enum command_bit bit;
    const char *arguments;
    size_t fewest, most; /* arguments */
    const char *summary;
    const char *details; /* a paragraph a line */
    const char *example;
    struct dimensions needs; /* whatever its options */
    void (*run)(struct job *job);
};

#define ANY_NUMBER SIZE_MAX

/* In the order that help lists them; NULL ends it. */
extern const struct command *const commands[];

#define HELP_ON_INPUTS                                                                             \
    "An INPUT is a file, - for standard input, a database (its newest profile) or DATABASE:NAME. " \
    "The format is told from the content. Several inputs, or a folder's, are merged."

/* Help on one command, or on the program for NULL. */
void help_print(const struct command *command, FILE *out);
/* Writes "proftree: " and a line to standard error, safe for a terminal. */
void tell_user(const char *format, ...) PRINTF_LIKE(1, 2);

/* Says that a database was changed. A closed pipe then no longer ends the program. */
void job_commit(struct job *job);

/* --limit, or `usual` if it was not given. */
static inline size_t job_limit(const struct job *job, size_t usual)
{
    return job->options.limit == NOT_GIVEN ? usual : (size_t)job->options.limit;
}
