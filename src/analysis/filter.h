/* filter.h - the part of a profile that is chosen by thread, by time and by label. */
#pragma once

#include "src/model/profile.h"

/* All zeros chooses everything. The arrays outlive the trees that are made with it. */
struct filter {
    const bool *threads; /* by frame; NULL for all */
    const bool *sets;    /* by set of labels; NULL for all */
    bool by_time;
    struct window asked;         /* if so */
    uint32_t first_bin, end_bin; /* that it rounds to */
};

/* Chooses the bins that a window touches. */
void filter_set_window(struct filter *filter, struct axis axis, struct window window);

static inline bool filter_divides_nodes(const struct filter *filter)
{
    return filter->sets || filter->by_time;
}

static inline bool filter_starts_after(const struct filter *filter, const struct piece *piece)
{
    return filter->by_time &&
           (piece->early ? filter->asked.from >= 0 : piece->bin < filter->first_bin);
}

static inline bool filter_passes(const struct filter *filter, const struct piece *piece)
{
    return (!filter->sets || filter->sets[piece->labels]) && !filter_starts_after(filter, piece) &&
           (!filter->by_time || piece->bin < filter->end_bin);
}

/* What the chosen pieces add up to on each node, without totals. Part of a call counts as one. */
struct costs filter_costs(const struct filter *filter, const struct profile *profile,
                          const struct metric *metric);
