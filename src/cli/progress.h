/* progress.h - a bar on standard error, shown once reading has taken half a second. */
#pragma once

#include "src/input/input.h"

struct progress_bar {
    double next; /* when to draw, in seconds */
    bool drawn;
};

/* Reports nothing unless standard error is a terminal. */
struct progress progress_bar_start(struct progress_bar *bar);
/* Clears it, and starts again for the next input. */
void progress_bar_end(struct progress_bar *bar);
