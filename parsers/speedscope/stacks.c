/* Sums stacks in the tree of frame indexes, and rebuilds them from open and close events. */
#include "speedscope/speedscope.h"

#define FINE_LIMIT (INT64_MAX * FINE_ONE)

enum { EFFORT_PER_EVENT = 16, MOST_EFFORT = 2 * MAX_STACK_DEPTH };

uint32_t speedscope_child(struct speedscope *file, uint32_t parent, uint32_t frame)
{
    if (file->tree.count > MAX_NODES)
        return builder_too_many_nodes(file->builder);
    return draft_child(&file->tree, parent, frame);
}

void speedscope_add(struct speedscope *file, uint32_t node, struct node_sums added)
{
    VEC_EXTEND(file->sums, (size_t)node + 1);
    struct node_sums *sums = &file->sums.at[node];
    if (added.weight > FINE_LIMIT - sums->weight) {
        diag_fail(file->builder->diag, "a sum passes the limit of 2^63");
        return;
    }
    sums->weight += added.weight;
    sums->samples += added.samples;
}

struct replay replay_new(struct speedscope *file, const struct scope_profile *profile)
{
    return (struct replay){
        .file = file, .root = profile->root, .from = -FINE_LIMIT, .until = FINE_LIMIT};
}

static void advance(struct replay *replay, fine at)
{
    if (replay->started && at < replay->now) {
        diag_tally(replay->file->builder->diag,
                   "events step back in time; such steps count as none");
        return;
    }
    fine elapsed = MIN(at, replay->until) - MAX(replay->now, replay->from);
    if (replay->open.count && elapsed > 0)
        speedscope_add(replay->file, VEC_LAST(replay->open), (struct node_sums){elapsed, 0});
    replay->now = at;
    replay->started = true;
}

static void open_frame(struct replay *replay, uint32_t frame)
{
    uint32_t parent = replay->open.count ? VEC_LAST(replay->open) : replay->root;
    if (replay->open.count == MAX_STACK_DEPTH)
        diag_fail(replay->file->builder->diag, "a stack is deeper than the limit of %s frames",
                  format_count(MAX_STACK_DEPTH).text);
    else
        VEC_PUSH(replay->open, speedscope_child(replay->file, parent, frame));
}

/* Removes the frame's innermost entry. What stood on it stays open, under its caller. */
static void close_frame(struct replay *replay, uint32_t frame)
{
    struct diag *diag = replay->file->builder->diag;
    const struct draft *tree = &replay->file->tree;
    size_t count = replay->open.count, above = count;
    while (above && tree->frame[replay->open.at[above - 1]] != frame)
        above--;
    replay->effort += (int64_t)(count - above);
    if (replay->effort > MOST_EFFORT)
        diag_fail(diag, "too many events close frames out of order");
    if (!above) {
        diag_tally(diag, "skipped events that close a frame that is not open");
        return;
    }
    if (above < count)
        diag_tally(diag, "events close a frame that is not the innermost; its callees stay open");
    replay->open.count = above - 1;
    for (size_t i = above; i < count; i++)
        open_frame(replay, tree->frame[replay->open.at[i]]);
}

void replay_event(struct replay *replay, struct stack_event event)
{
    replay->effort -= EFFORT_PER_EVENT;
    advance(replay, event.at);
    if (event.opens)
        open_frame(replay, event.frame);
    else
        close_frame(replay, event.frame);
}

void replay_finish(struct replay *replay, const struct scope_profile *profile)
{
    if (replay->open.count && !profile->cut) {
        diag_warn(replay->file->builder->diag,
                  "frames are still open after the last event, and last until \"endValue\"");
        if (profile->has_end)
            advance(replay, MAX(profile->end, replay->now));
    }
    free(replay->open.at);
}

static fine fine_per_ns(const struct scope_profile *profile)
{
    return FINE_ONE / profile->scale.factor;
}

/* The profiles of a file share one clock, which starts with the earliest of them. In ns. */
static fine find_origin(const struct speedscope *file)
{
    fine origin = FINE_LIMIT;
    for (size_t i = 0; i < file->profiles.count; i++) {
        const struct scope_profile *profile = &file->profiles.at[i];
        if (!profile->events.count || !profile->scale.factor)
            continue;
        if (profile->scale.unit != UNIT_NS)
            diag_fail(file->builder->diag, "--from and --until need timestamps, and the events "
                                           "of this file are not in a unit of time");
        fine first = profile->events.at[0].at;
        first = profile->has_start ? MIN(profile->start, first) : first;
        origin = MIN(origin, first / fine_per_ns(profile));
    }
    return origin;
}

void speedscope_replay_window(struct speedscope *file)
{
    fine origin = find_origin(file);
    if (origin < -INT64_MAX || (origin > INT64_MAX && origin != FINE_LIMIT))
        diag_fail(file->builder->diag, "a timestamp passes the limit of 2^63 ns");
    for (size_t i = 0; i < file->profiles.count && !file->builder->diag->failed; i++) {
        const struct scope_profile *profile = &file->profiles.at[i];
        if (profile->sampled)
            diag_fail(file->builder->diag, "--from and --until need timestamps, and a speedscope "
                                           "profile of the type \"sampled\" has none");
        if (!profile->events.count || !profile->scale.factor)
            continue;
        struct replay replay = replay_new(file, profile);
        replay.from = (origin + file->window.from) * fine_per_ns(profile);
        replay.until = (origin + file->window.until) * fine_per_ns(profile);
        for (size_t j = 0; j < profile->events.count && !file->builder->diag->failed; j++)
            replay_event(&replay, profile->events.at[j]);
        replay_finish(&replay, profile);
    }
}
