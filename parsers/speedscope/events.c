#include "parsers/speedscope/events.h"

#include "parsers/speedscope/frames.h"

/* Closes that are out of order take a step per frame above them. This bounds the steps. */
enum { EFFORT_PER_EVENT = 16, MOST_EFFORT = 2 * MAX_STACK_DEPTH };

struct replay {
    struct lane lane;
    const struct scope_profile *profile;
    fixed_point origin;
    size_t thread_frames; /* open frames that only name the thread */
    int64_t before, effort;
    VEC(uint32_t) lifted;
};

/* In ns, bytes or counts. Times are rounded before they are subtracted, so no error piles up. */
static fixed_point rounded(const struct scope_profile *profile, struct decimal value)
{
    fixed_point per_unit = FIXED_ONE / profile->scale.factor;
    return (fixed_point_of(value) + (value.digits < 0 ? -per_unit : per_unit) / 2) / per_unit;
}

static int64_t time_of(const struct replay *replay, struct decimal value)
{
    struct builder *builder = replay->lane.builder;
    int64_t time = 0;
    if (__builtin_sub_overflow(rounded(replay->profile, value), replay->origin, &time))
        fail_too_large(builder_diag(builder), "the length of the recording");
    if (replay->profile->scale.unit != UNIT_NS && fixed_point_of(value) % FIXED_ONE)
        builder_set_fidelity(builder, replay->lane.metric, FIDELITY_ROUNDED);
    return time;
}

/* Ends the frame's innermost call. What stood on it goes on, under its caller. */
static void close_frame(struct replay *replay, uint32_t frame, int64_t time)
{
    struct lane *lane = &replay->lane;
    struct diag *diag = builder_diag(lane->builder);
    size_t above = lane->open.count;
    while (above && lane->open.at[above - 1].frame != frame)
        above--;
    replay->effort += (int64_t)(lane->open.count - above);
    if (replay->effort > MOST_EFFORT)
        diag_fail(diag, "too many events close frames out of order");
    if (!above) {
        diag_count(diag, "skipped events that close a frame that is not open");
        return;
    }
    if (above < lane->open.count)
        diag_count(diag, "events close a frame that is not the innermost; its callees stay open");
    bool counts_calls = lane->counts_calls;
    for (lane->counts_calls = false; lane->open.count > above; lane_leave(lane, time))
        VEC_PUSH(replay->lifted, VEC_LAST(lane->open).frame);
    lane->counts_calls = counts_calls;
    lane_leave(lane, time);
    while (replay->lifted.count)
        lane_enter(lane, replay->lifted.at[--replay->lifted.count], time);
}

/* Time in which only frames that name the thread are open is the thread's own. */
static void pass_time(struct replay *replay, int64_t time)
{
    struct lane *lane = &replay->lane;
    int64_t start = replay->before, end = MAX(time, start);
    replay->before = end;
    if (replay->thread_frames && !lane->open.count && end > start)
        builder_span(lane->builder, lane->thread, lane->metric, start, end);
}

static void replay_events(struct speedscope *file, struct replay *replay)
{
    const struct scope_profile *profile = replay->profile;
    struct diag *diag = builder_diag(file->builder);
    for (size_t i = 0; i < profile->events.count && !diag->failed; i++) {
        struct stack_event event = profile->events.at[i];
        struct scope_frame frame = speedscope_frame(file, event.frame);
        int64_t time = time_of(replay, event.at);
        pass_time(replay, time);
        replay->effort -= EFFORT_PER_EVENT;
        if (frame.names_thread && event.opens)
            replay->thread_frames++;
        else if (frame.names_thread)
            replay->thread_frames -= replay->thread_frames > 0;
        else if (event.opens)
            lane_enter(&replay->lane, frame.frame, time);
        else
            close_frame(replay, frame.frame, time);
    }
    if (replay->lane.open.count && !profile->cut) {
        diag_warn(diag, "frames are still open after the last event, and last until \"endValue\"");
        if (profile->has_end)
            pass_time(replay, time_of(replay, profile->end));
    }
    lane_leave_all(&replay->lane, replay->before);
}

static bool has_events(const struct scope_profile *profile)
{
    return profile->events.count && profile->scale.factor;
}

/* The profiles of one unit share a clock, which starts with the earliest of them. */
static void find_origins(const struct speedscope *file, fixed_point *origins)
{
    bool found[UNIT_BYTES + 1] = {0};
    for (size_t i = 0; i < file->profiles.count; i++) {
        const struct scope_profile *profile = &file->profiles.at[i];
        if (!has_events(profile))
            continue;
        enum unit unit = profile->scale.unit;
        fixed_point first = rounded(profile, profile->events.at[0].at);
        first = profile->has_start ? MIN(rounded(profile, profile->start), first) : first;
        origins[unit] = found[unit] ? MIN(origins[unit], first) : first;
        found[unit] = true;
    }
}

void speedscope_add_events(struct speedscope *file, bool counts_calls)
{
    fixed_point origins[UNIT_BYTES + 1] = {0};
    find_origins(file, origins);
    for (size_t i = 0; i < file->profiles.count; i++) {
        const struct scope_profile *profile = &file->profiles.at[i];
        if (!has_events(profile))
            continue;
        struct replay replay = {.lane = lane_new(file->builder, profile->metric, profile->thread),
                                .profile = profile,
                                .origin = origins[profile->scale.unit]};
        replay.lane.counts_calls = counts_calls && profile->scale.unit == UNIT_NS;
        replay_events(file, &replay);
        lane_free(&replay.lane);
        free(replay.lifted.at);
    }
}
