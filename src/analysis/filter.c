#include "src/analysis/filter.h"

void filter_set_window(struct filter *filter, struct axis axis, struct window window)
{
    filter->by_time = true;
    filter->asked = window;
    filter->first_bin = (uint32_t)MIN(axis_bin(axis, window.from), MAX_BINS);
    filter->end_bin = window.until <= axis_time(axis, 0)
                          ? 0
                          : (uint32_t)MIN(axis_bin(axis, window.until - 1), MAX_BINS - 1) + 1;
}

struct costs filter_costs(const struct filter *filter, const struct profile *profile,
                          const struct metric *metric)
{
    const struct pieces *pieces = &metric->pieces;
    uint32_t count = profile->nodes.count;
    uint32_t end = filter->by_time ? filter->end_bin : MAX_BINS;
    struct costs costs = {.self = xcalloc(count, sizeof *costs.self),
                          .calls =
                              pieces->counts_calls ? xcalloc(count, sizeof *costs.calls) : NULL};
    for (size_t i = 0; i < pieces->list.count; i++) {
        const struct piece *piece = &pieces->list.at[i];
        if (piece->bin >= end || (filter->sets && !filter->sets[piece->labels]))
            continue;
        uint32_t node = trail_node(&profile->divisions, piece->trail);
        bool before = filter_starts_after(filter, piece);
        if (!before)
            costs.self[node] += piece->self;
        int64_t calls = (int64_t)piece->begun - (before ? piece->ended : 0);
        if (costs.calls && calls)
            costs.calls[node] += calls;
    }
    for (uint32_t node = 0; costs.calls && filter->by_time && node < count; node++)
        if (costs.calls[node] < 0) /* only in a database that was altered */
            costs.calls[node] = 0;
    return costs;
}
