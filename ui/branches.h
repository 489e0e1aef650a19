/*
 * branches.h - an outline with a cursor: what is open, folded and filtered, and the keys for that.
 */
#pragma once

#include "src/analysis/layout.h"
#include "ui/list.h"

struct branches {
    struct outline *outline;
    struct layout_rules rules;
    layout rows;
    struct list list;
};

void branches_free(struct branches *branches);
/* The branch at the cursor, or ROOT if there are no rows. */
uint32_t branches_cursor(const struct branches *branches);
/* Lists the rows again, and puts the cursor on a branch or else on the nearest shown above it. */
void branches_refresh(struct branches *branches, uint32_t id);
/* Opens the way to a branch, and moves to it. */
void branches_reveal(struct branches *branches, uint32_t target);
void branches_open_overview(struct branches *branches, size_t max_rows);
/* Hides all but the marked functions; top down, the ways to them stay, and are opened. */
void branches_filter(struct branches *branches, const bool *frames);
/*
 * Takes the actions that move, open and close. False for any other. *stopped says that ACT_OPEN_ALL
 * did not finish.
 */
bool branches_act(struct branches *branches, enum action action, bool *stopped);
