/*
 * diag.h - the error and the warnings of one job, with the place in the user's file.
 *
 * The first error is kept and later ones are dropped, so code may run on after a failure and test
 * `failed` once. Whoever started the job decides where the text is shown. All zeros is a fresh one.
 */
#pragma once

#include "src/base/str.h"

struct warning {
    char *text;
    uint64_t count;  /* 0 unless it was counted */
    uint64_t line;   /* of the first one counted */
    uint64_t offset; /* likewise */
};

struct diag {
    const char *source; /* the file being read, or NULL */
    uint64_t line;      /* counted from 1; 0 where lines mean nothing */
    uint64_t offset;    /* the place when there is no line; 0 for no place */
    bool failed;
    char message[2048]; /* "source:line: text" */
    VEC(struct warning) warnings;
};

/* Records an error at the current place. Always returns false. */
bool diag_fail(struct diag *diag, const char *format, ...) PRINTF_LIKE(2, 3);
/* Records a warning, unless the same text is there already. */
void diag_warn(struct diag *diag, const char *format, ...) PRINTF_LIKE(2, 3);
/*
 * Counts one more of something that can happen many times. The warning reads
 * "`what` (3, the first at line 12)", so word it in the plural: "skipped lines with no weight".
 */
void diag_count(struct diag *diag, const char *what);
/* Likewise, for something at an earlier line. */
void diag_count_at(struct diag *diag, uint64_t line, const char *what);
/* The full text of a warning, which the caller frees. */
char *diag_warning_text(const struct warning *warning);
/* Says that what follows concerns the file as a whole. */
void diag_leave_place(struct diag *diag);
/* Drops the warnings and the error, and leaves a fresh diag. */
void diag_clear(struct diag *diag);
