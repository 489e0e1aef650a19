#include "src/analysis/slowest.h"

uint32_t *threads_by_node(const struct profile *profile)
{
    const struct nodes *nodes = &profile->nodes;
    uint32_t *threads = xmalloc(nodes->count, sizeof *threads);
    threads[ROOT] = NO_ID;
    for (uint32_t node = 1; node < nodes->count; node++)
        threads[node] =
            profile_is_thread(profile, node) ? nodes->frame[node] : threads[nodes->parent[node]];
    return threads;
}

static int compare_calls(const void *left, const void *right, void *frame_table)
{
    const struct single_call *a = left, *b = right;
    const struct frame *frames = frame_table;
    int sign = COMPARE(b->duration, a->duration);
    sign = sign ? sign : COMPARE(a->start, b->start);
    sign = sign ? sign : frame_compare(&frames[a->frame], &frames[b->frame]);
    if (sign || a->thread == NO_ID || b->thread == NO_ID)
        return sign ? sign : COMPARE(a->thread == NO_ID, b->thread == NO_ID);
    return frame_compare(&frames[a->thread], &frames[b->thread]);
}

/* By node of the tree, the frame that a call or wait there is listed under, or ROOT_FRAME. */
static uint32_t *find_names(const struct tree *tree, const bool *chosen)
{
    const struct nodes *nodes = &tree->nodes;
    uint32_t *names = xcalloc(nodes->count, sizeof *names);
    for (uint32_t node = 1; node < nodes->count; node++)
        names[node] = chosen[nodes->frame[node]]      ? nodes->frame[node]
                      : tree->metric->pieces.of_waits ? names[nodes->parent[node]]
                                                      : ROOT_FRAME;
    return names;
}

struct slowest slowest_of(const struct tree *tree, const bool *chosen)
{
    const struct profile *profile = tree->profile;
    const struct pieces *pieces = &tree->metric->pieces;
    const struct filter *filter = &tree->filter;
    struct slowest found = {.floor = UNKNOWN};
    struct window window =
        filter->by_time ? axis_round(profile->divisions.axis, filter->asked) : WHOLE_RECORDING;
    uint32_t *threads = threads_by_node(profile), *names = find_names(tree, chosen);
    for (size_t i = 0; i < pieces->slow.count; i++) {
        const struct slow_call *call = &pieces->slow.at[i];
        uint32_t recorded = trail_node(&profile->divisions, call->trail),
                 node = tree->node_of[recorded];
        uint32_t name = node == NO_ID ? ROOT_FRAME : names[node],
                 own = profile->nodes.frame[recorded];
        if (call->is_last && (pieces->of_waits ? name != ROOT_FRAME : chosen[own]))
            found.floor = MAX(found.floor, call->duration);
        int64_t start = call->start, end = start + call->duration;
        if (name != ROOT_FRAME && (pieces->of_waits || name == own) &&
            (!filter->sets || filter->sets[call->labels]) && window_clip(window, &start, &end))
            VEC_PUSH(found.calls,
                     (struct single_call){name, threads[recorded], start, end - start});
    }
    if (found.calls.count)
        qsort_r(found.calls.at, found.calls.count, sizeof *found.calls.at, compare_calls,
                tree_frames(tree));
    free(names);
    free(threads);
    return found;
}
