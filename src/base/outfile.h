/*
 * outfile.h - writes a file whole or not at all.
 *
 * The bytes go to a temporary file beside the target, which takes its place on commit. A link is
 * followed, and stays a link. A target that is no regular file (a FIFO, a device), or that stands
 * for an open descriptor (/dev/stdout), is written directly and never replaced.
 */
#pragma once

#include <stdio.h>

#include "base/diag.h"

struct outfile {
    FILE *stream;
    char *name;      /* as the user gave it */
    char *target;    /* where its links lead */
    char *temporary; /* NULL if the target is written directly */
};

/* After success, end with exactly one of commit and abandon. */
bool outfile_open(struct outfile *file, const char *path, struct diag *diag);
/* False if any write failed; the target is then as it was. */
bool outfile_commit(struct outfile *file, struct diag *diag);
void outfile_abandon(struct outfile *file);
/* Removes the newest temporary file, if it is still there. Safe in a signal handler. */
void outfile_remove_unfinished(void);
/* Has that done when a signal ends the program. For commands with no handlers of their own. */
void outfile_clean_up_on_signals(void);
/* Whether both exist and are one file, by whatever links. "/dev/stdin" names standard input. */
bool same_file(const char *a, const char *b);
