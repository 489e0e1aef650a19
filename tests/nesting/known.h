/* known.h - reads a tree whose nesting is known: lines of depth, percent, time, calls and name. */
#pragma once

#include "src/model/nesting/nesting.h"

struct known_tree {
    const char *path;
    struct frame_table frames;
    VEC(struct nesting_row) rows; /* with their true depths */
};

/* Fails if the tree breaks the limits, which no weights can mend. The caller frees it either way.
 */
bool known_read(struct known_tree *tree, const char *path, struct diag *diag);
void known_free(struct known_tree *tree);
/* A copy of the rows, which the caller frees. */
struct nesting_row *known_rows(const struct known_tree *tree, bool keep_calls);
