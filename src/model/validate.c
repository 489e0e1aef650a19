/* What passes here can be walked and summed without further checks. */
#include "src/model/profile.h"

static bool broken(struct diag *diag, const char *what)
{
    return diag_fail(diag, "the profile is damaged: %s", what);
}

bool profile_too_deep(struct diag *diag)
{
    return diag_fail(diag, "a stack is deeper than the limit of %s frames",
                     format_count(MAX_STACK_DEPTH).text);
}

/* Each range is tiled by its first child and that child's later siblings, which makes it a tree. */
static bool is_in_place(const struct nodes *nodes, uint32_t node)
{
    uint32_t parent = nodes->parent[node], last = nodes->last[node];
    if (parent >= node || last < node || last > nodes->last[parent])
        return false;
    uint32_t child = MIN(node + 1, last), sibling = MIN(last + 1, nodes->last[parent]);
    return ((child == node) | (nodes->parent[child] == node)) &
           ((sibling == last) | (nodes->parent[sibling] == parent));
}

/* Fills `depths`, and *deepest, as it goes. Threads count in those, but not toward the limit. */
static bool check_nodes(const struct profile *profile, uint32_t *depths, uint32_t *deepest,
                        struct diag *diag)
{
    const struct nodes *nodes = &profile->nodes;
    if (!nodes->count || nodes->last[ROOT] != nodes->count - 1 || nodes->parent[ROOT] != ROOT ||
        nodes->frame[ROOT] != ROOT_FRAME)
        return broken(diag, "it has no root");

    uint32_t thread_depth = 0;
    for (uint32_t node = 1; node < nodes->count; node++) {
        if (!is_in_place(nodes, node))
            return broken(diag, "its nodes are not a tree");
        if (nodes->frame[node] == ROOT_FRAME || nodes->frame[node] >= profile->frames.count)
            return broken(diag, "a node has no name");
        uint32_t parent = nodes->parent[node];
        depths[node] = depths[parent] + 1;
        *deepest = MAX(*deepest, depths[node]);
        if (depths[parent] <= thread_depth &&
            (parent == ROOT || profile_is_thread(profile, parent)))
            thread_depth = depths[parent] + profile_is_thread(profile, node);
        else if (profile_is_thread(profile, node))
            return broken(diag, "a thread stands under a function");
        if (depths[node] - thread_depth > MAX_STACK_DEPTH)
            return profile_too_deep(diag);
        for (size_t i = 0; depths[node] == thread_depth && i < profile->metrics.count; i++)
            if (profile->metrics.at[i].costs.self[node])
                return broken(diag, "cost is charged to no function");
    }
    return true;
}

static bool adds_up(int64_t *sum, int64_t value)
{
    return value >= 0 && !__builtin_add_overflow(*sum, value, sum);
}

static bool check_values(const struct profile *profile, const struct costs *costs,
                         struct diag *diag)
{
    int64_t self = 0, calls = 0;
    for (uint32_t node = 0; node < profile->nodes.count; node++) {
        if (costs->total[node] < 0 || !adds_up(&self, costs->self[node]) ||
            (costs->calls && !adds_up(&calls, costs->calls[node])) ||
            (costs->rounding && !(costs->rounding[node] >= 0 && costs->rounding[node] < 1e30f)))
            return broken(diag, "a value is negative, or a sum passes 2^63");
    }
    return !costs->self[ROOT] || broken(diag, "cost is charged to no function");
}

/* Backwards, so that `below`, by depth and all zeros, holds the sum of each node's children. */
static bool check_sums(const struct nodes *nodes, const struct metric *metric,
                       const uint32_t *depths, int64_t *below, struct diag *diag)
{
    const struct costs *costs = &metric->costs;
    bool one_level = fidelity_is_one_level(metric->fidelity);
    int64_t gained = 0, lost = 0;
    for (uint32_t node = nodes->count; node-- > 0;) {
        int64_t *children = &below[depths[node] + 1], own = costs->total[node] - *children;
        *children = 0;
        if (!adds_up(&below[depths[node]], costs->total[node]) || !adds_up(&gained, MAX(own, 0)) ||
            !adds_up(&lost, MAX(-own, 0)))
            return broken(diag, "a sum passes 2^63");
        if (metric->fidelity == FIDELITY_EXACT && own != costs->self[node])
            return broken(diag, "a total is not its self plus its children");
        if (one_level && depths[node] > 1 && (costs->total[node] || costs->self[node]))
            return broken(diag, "a flat list has nested rows");
    }
    below[0] = 0;
    return true;
}

static bool is_thread_or_none(const struct profile *profile, uint32_t frame)
{
    return frame == NO_ID || (frame < profile->frames.count && profile->frames.is_thread.at[frame]);
}

static bool tally_is_sound(const struct profile *profile, const struct tally *tally,
                           uint32_t buckets)
{
    for (size_t i = 0; i < tally->count; i++) {
        struct tally_entry entry = tally_entry(tally, i);
        if (entry.bucket >= buckets || !is_thread_or_none(profile, entry.thread))
            return false;
    }
    return true;
}

static bool check_details(const struct profile *profile, const struct metric *metric,
                          struct diag *diag)
{
    for (size_t i = 0; i < metric->edges.count; i++) {
        const struct edge *edge = &metric->edges.at[i];
        if (!profile_has_function(profile, edge->caller) ||
            !profile_has_function(profile, edge->callee) || edge->total < 0 || edge->calls < 0)
            return broken(diag, "an edge of the call graph is not valid");
    }
    for (size_t i = 0; i < metric->spreads.count; i++) {
        const struct spread *spread = &metric->spreads.at[i];
        const struct spread_figures *known = &spread->known;
        if (known->calls && (known->calls < 0 || known->min < 0 || known->max < known->min ||
                             !is_thread_or_none(profile, known->slowest_thread) ||
                             !tally_is_sound(profile, &spread->durations, TALLY_BUCKETS)))
            return broken(diag, "the durations of a function's calls are not valid");
    }
    for (size_t i = 0; i < metric->frame_types.count; i++)
        if (!tally_is_sound(profile, &metric->frame_types.at[i], FRAME_TYPE_COUNT))
            return broken(diag, "the frame types of a function are not valid");
    return true;
}

bool profile_validate(const struct profile *profile, struct diag *diag)
{
    if (profile->primary >= profile->metrics.count)
        return broken(diag, "it has no primary metric");
    uint32_t *depths = xcalloc(profile->nodes.count, sizeof *depths), deepest = 0;
    bool sound = check_nodes(profile, depths, &deepest, diag);
    int64_t *below = xcalloc((size_t)deepest + 2, sizeof *below);
    for (size_t i = 0; sound && i < profile->metrics.count; i++) {
        const struct metric *metric = &profile->metrics.at[i];
        sound = (metric->samples == NO_ID || metric->samples < profile->metrics.count ||
                 broken(diag, "a metric's sample counts are missing")) &&
                check_values(profile, &metric->costs, diag) &&
                (profile->depth < DEPTH_TREE ||
                 check_sums(&profile->nodes, metric, depths, below, diag)) &&
                check_details(profile, metric, diag);
    }
    free(below);
    free(depths);
    return sound && pieces_validate(profile, diag);
}
