/* picture.h - what the flame graph and the page share: widths, colours and the words above them. */
#pragma once

#include "src/export/export.h"

/* What a node adds to the width of its parent, on one side. */
static inline int64_t picture_cost(const struct tree *tree, const struct costs *side, uint32_t node)
{
    /* The totals of a flat list overlap. */
    return tree_is_one_level(tree) && !tree->baseline.total && node != ROOT ? side->self[node]
                                                                            : side->total[node];
}

/*
 * Each node's width: its cost, and in a comparison the sum of both sides, so that what is gone
 * still shows. Where rounded children add up to more, the parent grows. The caller frees it.
 */
double *picture_widths(const struct tree *tree);
/* In degrees, a warm one. Functions of one package or file have nearly the same. */
int picture_hue(const struct frame *frame);

struct heading {
    char *facts;     /* format, total and fidelity */
    char *selection; /* flags, or "" */
    text_list caveats;
};

struct heading picture_heading(const struct export_job *job);
void picture_free_heading(struct heading *heading);
/* Writes text for XML or HTML, with whatever is invisible or forbidden there as an escape. */
void picture_put_text(FILE *out, struct str text);
