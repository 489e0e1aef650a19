/* stacks.h - what the formats that hold a list of stacks have in common. */
#pragma once

#include "src/export/export.h"

/*
 * Such a list repeats each stack's callers, so a deep tree with cost at every level grows with the
 * square of its depth. This counts the frames in all stacks that have self cost in some column.
 */
uint64_t stacks_size(const struct nodes *nodes, const struct costs *columns, size_t column_count);
/* Fails the job if that many frames would take hours or fill a disk. */
bool stacks_fit(struct export_job *job, uint64_t size);
/* A sentence on how far the stacks of this tree hold; NULL if they are exact. */
const char *stacks_caveat(const struct tree *tree);
/* Adds that, if there is one, to the job's notes. */
void stacks_note_fidelity(struct export_job *job, const struct tree *tree);

static inline bool stacks_has_self(const struct costs *columns, size_t column_count, uint32_t node)
{
    for (size_t i = 0; i < column_count; i++)
        if (columns[i].self[node])
            return true;
    return false;
}
