/* wrap.h - the ends of rows that mail has moved to lines of their own. */
#pragma once

#include "src/input/unpaste.h"

/* The line at `index`, trimmed, if it can be more of the row above it; or else an empty one. */
struct str wrap_sequel(line_list lines, size_t index);
/* Adds the lines from `index` on to a name, if they close its brackets. Returns how many. */
size_t wrap_complete(struct str *name, line_list lines, size_t index, struct arena *arena);
