/* What passes here can be indexed by, and summed, without further checks. */
#include "src/model/profile.h"

static bool trails_are_sound(const struct profile *profile)
{
    const struct divisions *all = &profile->divisions;
    const struct nodes *nodes = &profile->nodes;
    for (size_t i = 0; i < all->sites.count; i++)
        if (!profile_has_function(profile, all->sites.at[i].frame) || !all->sites.at[i].line)
            return false;
    for (uint32_t i = 0; i < all->trails.count; i++) {
        struct trail trail = all->trails.at[i];
        if (trail.parent >= MAX(i, 1) || trail.node >= nodes->count || !i != (trail.node == ROOT) ||
            nodes->parent[trail.node] != all->trails.at[trail.parent].node)
            return false;
        if (trail.site != NO_ID && (trail.site >= all->sites.count ||
                                    all->sites.at[trail.site].frame != nodes->frame[trail.node]))
            return false;
    }
    return true;
}

static bool sets_are_sound(const struct divisions *all)
{
    for (uint32_t i = 1; i < all->sets.count; i++)
        if (all->sets.at[i].rest >= i || all->sets.at[i].label >= all->labels.count)
            return false;
    return true;
}

static bool axis_is_sound(struct axis axis)
{
    return !axis.step || (axis.step > 0 && axis.from >= 0 && axis.end >= axis.from &&
                          axis_bin(axis, axis.end - 1) < MAX_BINS);
}

static bool key_is_sound(const struct profile *profile, uint32_t trail, uint32_t labels)
{
    const struct divisions *all = &profile->divisions;
    return trail < (all->trails.count ? all->trails.count : profile->nodes.count) &&
           labels < all->sets.count && trail != ROOT;
}

/* Takes each piece off what its node has left. `left` starts as a copy of a column. */
static bool pieces_use_up(const struct profile *profile, const struct pieces *pieces, int64_t *left,
                          bool calls)
{
    for (size_t i = 0; i < pieces->list.count; i++) {
        const struct piece *piece = &pieces->list.at[i];
        int64_t *rest = &left[trail_node(&profile->divisions, piece->trail)];
        int64_t value = calls ? piece->begun : piece->self;
        if (value < 0 || value > *rest)
            return false;
        *rest -= value;
    }
    for (uint32_t node = 0; node < profile->nodes.count; node++)
        if (left[node])
            return false;
    return true;
}

static bool pieces_add_up(const struct profile *profile, const struct metric *metric)
{
    const struct pieces *pieces = &metric->pieces;
    size_t size = profile->nodes.count * sizeof(int64_t);
    uint32_t bins = pieces->timed ? axis_bins(profile->divisions.axis) : MAX_BINS;
    for (size_t i = 0; i < pieces->list.count; i++)
        if (!key_is_sound(profile, pieces->list.at[i].trail, pieces->list.at[i].labels) ||
            pieces->list.at[i].bin >= bins)
            return false;
    int64_t *left = memcpy(xmalloc(size, 1), metric->costs.self, size);
    bool sound = pieces_use_up(profile, pieces, left, false);
    if (sound && pieces->counts_calls)
        sound = metric->costs.calls &&
                pieces_use_up(profile, pieces, memcpy(left, metric->costs.calls, size), true);
    free(left);
    return sound;
}

static bool metric_is_sound(const struct profile *profile, const struct metric *metric)
{
    const struct pieces *pieces = &metric->pieces;
    if (pieces->timed && !profile->divisions.axis.step)
        return false;
    for (size_t i = 0; i < pieces->slow.count; i++) {
        const struct slow_call *call = &pieces->slow.at[i];
        if (!key_is_sound(profile, call->trail, call->labels) || call->duration < 0 ||
            call->start > INT64_MAX - call->duration)
            return false;
    }
    for (size_t i = 0; i < pieces->call_lines.count; i++) {
        const struct call_line *line = &pieces->call_lines.at[i];
        if (line->site >= profile->divisions.sites.count ||
            !profile_has_function(profile, line->callee) || line->total < 0 || line->calls < 0)
            return false;
    }
    return (!pieces->list.count && !pieces->timed) || pieces_add_up(profile, metric);
}

bool pieces_validate(const struct profile *profile, struct diag *diag)
{
    bool sound = trails_are_sound(profile) && sets_are_sound(&profile->divisions) &&
                 axis_is_sound(profile->divisions.axis);
    for (size_t i = 0; sound && i < profile->metrics.count; i++)
        sound = metric_is_sound(profile, &profile->metrics.at[i]);
    return sound ||
           diag_fail(diag,
                     "the profile is damaged: its lines, times or labels do not fit its tree");
}
