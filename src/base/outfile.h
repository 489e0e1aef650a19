/*
 * outfile.h - writes a file whole or not at all.
 *
 * The bytes go to a temporary file beside the target, which takes its place at the end. A link is
 * followed, and stays a link. A target that is no regular file (a FIFO, a device), or that stands
 * for an open descriptor (/dev/stdout), is written directly and never replaced.
 */
#pragma once

#include <stdio.h>

#include "src/base/diag.h"

/*
 * `write` fills the stream, with text in UTF-8 whatever the terminal can show. False if it fails
 * the diag or if any write fails; the target is then as it was.
 */
bool outfile_write(const char *path, void (*write)(void *context, FILE *out), void *context,
                   struct diag *diag);
/* Removes the newest temporary file, if it is still there. Safe in a signal handler. */
void outfile_remove_unfinished(void);
/* Has that done when a signal ends the program, after `first`, which may be NULL. */
void outfile_clean_up_on_signals(void (*first)(void));
/* Whether both exist and are one file, by whatever links. "/dev/stdin" names standard input. */
bool same_file(const char *a, const char *b);
