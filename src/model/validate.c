/* What passes here can be walked and summed without further checks. */
#include "model/profile.h"

static bool broken(struct diag *diag, const char *what)
{
    return diag_fail(diag, "the profile is damaged: %s", what);
}

static bool check_nodes(const struct profile *profile, struct diag *diag)
{
    const struct nodes *nodes = &profile->nodes;
    if (!nodes->count || nodes->last[ROOT] != nodes->count - 1 || nodes->parent[ROOT] != ROOT ||
        nodes->frame[ROOT] != ROOT_FRAME)
        return broken(diag, "it has no root");

    uint32_t open = ROOT, depth = 0; /* the previous node, and the functions on its path */
    for (uint32_t node = 1; node < nodes->count; node++) {
        for (; nodes->last[open] < node; open = nodes->parent[open])
            depth -= !profile_is_thread(profile, open);
        if (nodes->parent[node] != open || nodes->last[node] < node ||
            nodes->last[node] > nodes->last[open])
            return broken(diag, "its nodes are not a tree");
        if (nodes->frame[node] == ROOT_FRAME || nodes->frame[node] >= profile->frames.count)
            return broken(diag, "a node has no name");
        if (!profile_is_thread(profile, node))
            depth++;
        else if (depth)
            return broken(diag, "a thread stands under a function");
        if (depth > MAX_STACK_DEPTH)
            return diag_fail(diag, "a stack is deeper than the limit of %s frames",
                             format_count(MAX_STACK_DEPTH).text);
        open = node;
    }
    return true;
}

static bool add_checked(int64_t *sum, int64_t value)
{
    return value >= 0 && !__builtin_add_overflow(*sum, value, sum);
}

static bool check_values(const struct profile *profile, const struct costs *costs,
                         struct diag *diag)
{
    int64_t self = 0, calls = 0;
    for (uint32_t node = 0; node < profile->nodes.count; node++) {
        if (costs->total[node] < 0 || !add_checked(&self, costs->self[node]) ||
            (costs->calls && !add_checked(&calls, costs->calls[node])) ||
            (costs->rounding && !(costs->rounding[node] >= 0 && costs->rounding[node] < 1e30f)))
            return broken(diag, "a value is negative, or a sum passes 2^63");
        if (costs->self[node] && (node == ROOT || profile_is_thread(profile, node)))
            return broken(diag, "cost is charged to no function");
    }
    return true;
}

static bool check_sums(const struct profile *profile, const struct metric *metric,
                       struct diag *diag)
{
    const struct nodes *nodes = &profile->nodes;
    const struct costs *costs = &metric->costs;
    bool one_level = fidelity_is_one_level(metric->fidelity);
    int64_t gained = 0, lost = 0;
    for (uint32_t node = 0; node < nodes->count; node++) {
        int64_t children = 0;
        bool fits = true;
        FOR_CHILDREN(child, nodes, node)
            fits = fits && add_checked(&children, costs->total[child]);
        int64_t own = fits ? costs->total[node] - children : 0;
        if (!fits || !add_checked(own < 0 ? &lost : &gained, llabs(own)))
            return broken(diag, "a sum passes 2^63");
        if (metric->fidelity == FIDELITY_EXACT && own != costs->self[node])
            return broken(diag, "a total is not its self plus its children");
        if (one_level && nodes->parent[node] != ROOT && (costs->total[node] || costs->self[node]))
            return broken(diag, "a flat list has nested rows");
    }
    return true;
}

static bool is_thread_or_none(const struct profile *profile, uint32_t frame)
{
    return frame == NO_ID ||
           (frame < profile->frames.count && profile->frames.at[frame].kind == FRAME_THREAD);
}

static bool is_function(const struct profile *profile, uint32_t frame)
{
    return frame != ROOT_FRAME && frame < profile->frames.count &&
           profile->frames.at[frame].kind != FRAME_THREAD;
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
        if (!is_function(profile, edge->caller) || !is_function(profile, edge->callee) ||
            edge->total < 0 || edge->calls < 0)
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
    if (!check_nodes(profile, diag))
        return false;
    for (size_t i = 0; i < profile->metrics.count; i++) {
        const struct metric *metric = &profile->metrics.at[i];
        if (metric->samples != NO_ID && metric->samples >= profile->metrics.count)
            return broken(diag, "a metric's sample counts are missing");
        if (!check_values(profile, &metric->costs, diag) ||
            (!profile->functions_only && !check_sums(profile, metric, diag)) ||
            !check_details(profile, metric, diag))
            return false;
    }
    return true;
}
