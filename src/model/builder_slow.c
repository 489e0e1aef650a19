/*
 * Keeps single calls for `slowest`: all of them while they are few, and then the longest of each
 * function. One list for all would fill with the outermost frames. Waits are chosen among by stack,
 * since they all end in the same few functions.
 */
#include "src/model/builder_state.h"
#include "src/model/graph.h"

static uint32_t group_of(const struct builder *builder, uint32_t metric, uint32_t node)
{
    return builder->profile->metrics.at[metric].pieces.of_waits ? node
                                                                : builder_frame_of(builder, node);
}

static bool is_longer(const struct slow_call *a, const struct slow_call *b)
{
    return a->duration != b->duration ? a->duration > b->duration : a->start < b->start;
}

/* Appends the longest of one group to `kept`, and returns the shortest that is still of use. */
static int64_t keep_longest(const struct slow_call *all, struct groups groups, uint32_t group,
                            struct pieces *kept)
{
    struct slow_call best[SLOW_CALLS_EACH + 1];
    size_t count = 0;
    bool dropped = false;
    FOR_GROUP(member, groups, group) {
        size_t at = count;
        for (; at && is_longer(&all[*member], &best[at - 1]); at--)
            best[at] = best[at - 1];
        best[at] = all[*member];
        dropped |= best[at].is_last || count == SLOW_CALLS_EACH;
        best[at].is_last = false;
        count += count < SLOW_CALLS_EACH;
    }
    for (size_t i = 0; i < count; i++) {
        best[i].is_last = dropped && i + 1 == count;
        VEC_PUSH(kept->slow, best[i]);
    }
    return dropped ? best[count - 1].duration : 0;
}

static void prune(struct builder *builder, uint32_t metric)
{
    struct metric_state *state = &builder->metrics.at[metric];
    struct pieces *pieces = &builder->profile->metrics.at[metric].pieces, kept = {0};
    uint32_t *keys = xmalloc(pieces->slow.count, sizeof *keys), group_count = 0;
    for (size_t i = 0; i < pieces->slow.count; i++) {
        keys[i] = group_of(builder, metric, pieces->slow.at[i].trail);
        group_count = MAX(group_count, keys[i] + 1);
    }
    struct groups groups = groups_by_key(keys, pieces->slow.count, group_count);
    VEC_EXTEND(state->slow_floor, (size_t)group_count);
    for (uint32_t group = 0; group < group_count; group++)
        state->slow_floor.at[group] = keep_longest(pieces->slow.at, groups, group, &kept);
    free(pieces->slow.at);
    pieces->slow = kept.slow;
    state->slow_pruned = true;
    state->slow_allowed = 2 * pieces->slow.count + group_count;
    groups_free(&groups);
    free(keys);
}

void builder_keep_slow(struct builder *builder, uint32_t metric, struct slow_call call)
{
    struct metric_state *state = &builder->metrics.at[metric];
    struct pieces *pieces = &builder->profile->metrics.at[metric].pieces;
    uint32_t group = group_of(builder, metric, call.trail);
    if (group < state->slow_floor.count && call.duration < state->slow_floor.at[group])
        return;
    state->slow_pruned |= call.is_last;
    VEC_PUSH(pieces->slow, call);
    if (pieces->slow.count > MAX(state->slow_allowed, ALL_SLOW_CALLS))
        prune(builder, metric);
}

void builder_slow_call(struct builder *builder, uint32_t node, uint32_t metric, int64_t start,
                       int64_t duration)
{
    if (builder->wanted.slow_calls && duration >= 0 && start <= INT64_MAX - duration &&
        !builder->diag->failed)
        builder_keep_slow(
            builder, metric,
            (struct slow_call){node, builder->labels.in_use & INT32_MAX, false, start, duration});
}

void builder_settle_slow(struct builder *builder, uint32_t metric)
{
    if (builder->metrics.at[metric].slow_pruned)
        prune(builder, metric);
}
