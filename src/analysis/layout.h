/*
 * layout.h - an outline as a list of rows, for reports and the browser alike.
 *
 * Only siblings are indented: a lone child stands straight under its parent, so that a deep stack
 * stays on the screen. A run of frames that only pass cost down can fold into one row.
 */
#pragma once

#include "src/analysis/hot.h"

enum row_link { LINK_LONE, LINK_MORE_FOLLOW, LINK_LAST };

struct layout_row {
    uint32_t id;     /* a branch; in a fold, its first */
    uint32_t folded; /* how many branches it stands for, or 0 */
    uint32_t outer;  /* the nearest row above it that is one of several siblings, or NO_ID */
    uint32_t indent : 30;
    uint32_t link : 2;
};

/* free(layout.at) releases it. */
typedef VEC(struct layout_row) layout;

enum branch_state {
    BRANCH_OPEN = 1,
    BRANCH_FOLDED = 2,   /* passes cost down, and may share a row with its like */
    BRANCH_SMALL = 4,    /* left out beside the hot path, until its parent is opened in full */
    BRANCH_FILTERED = 8, /* left out by a filter */
};

/* By branch; those past the end are closed. free(states.at) releases it. */
typedef VEC(uint8_t) branch_states;

struct layout_rules {
    branch_states states;
    bool all_open;
    int64_t min_total;
    size_t max_depth; /* levels shown; 0 for all */
    bool sorted;      /* siblings come in this order, not heaviest first */
    enum function_order order;
};

static inline unsigned layout_state(const struct layout_rules *rules, uint32_t id)
{
    return (id < rules->states.count ? rules->states.at[id] : 0u) |
           (rules->all_open ? BRANCH_OPEN : 0u);
}

/* Adds and removes bits of a branch's state. */
void layout_mark(struct layout_rules *rules, uint32_t id, unsigned add, unsigned remove);
/*
 * Opens the hot path below `from`, with its forks, and folds its pass-through runs. A branch counts
 * from 1% of `from`, or from a larger share if the path would take more than `max_rows`.
 * Returns that share in percent.
 */
int layout_open_hot_path(struct layout_rules *rules, struct outline *outline, uint32_t from,
                         size_t max_rows);
/*
 * Likewise from the top, together with every branch of 10% or more. It stops at what the last of
 * the user's functions calls.
 */
int layout_open_overview(struct layout_rules *rules, struct outline *outline, size_t max_rows);
/* Folds every pass-through run, wherever it is. */
void layout_fold_all(struct layout_rules *rules, struct outline *outline);

/* Replaces the rows. Returns whether min_total or max_depth left anything out. */
bool layout_build(layout *rows, struct outline *outline, const struct layout_rules *rules);
/* Whether a branch is large enough for the rules, on either side of a comparison. */
bool layout_admits(const struct layout_rules *rules, const struct outline *outline, uint32_t id);
