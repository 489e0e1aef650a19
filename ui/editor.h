/* editor.h - runs the user's editor on the terminal, and comes back. */
#pragma once

#include "src/base/diag.h"

/* $EDITOR, or else $VISUAL or vi, may hold options. The path is never read by a shell. */
bool editor_run(const char *path, uint32_t line, struct diag *diag);
