#include "parsers/speedscope/events.h"

#include "parsers/speedscope/frames.h"

/* Closes that are out of order take a step per frame above them. This bounds the steps. */
enum { EFFORT_PER_EVENT = 16, MOST_EFFORT = 2 * MAX_STACK_DEPTH };

struct replay {
    struct lane lane;
    const struct scope_profile *profile;
    fixed_point origin;
    size_t skipped_frames; /* open frames that are no functions */
    int64_t before, effort;
    VEC(bool) closed; /* for each open call: whether an event will close it */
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

static void open_frame(struct replay *replay, uint32_t frame, int64_t time, bool closed)
{
    replay->closed.count = replay->lane.open.count;
    VEC_PUSH(replay->closed, closed);
    lane_enter(&replay->lane, frame, time);
}

/* Takes the innermost call off one that ends. It goes on if it has a close of its own. */
static void lift_frame(struct replay *replay, int64_t time)
{
    struct lane *lane = &replay->lane;
    if (!replay->closed.at[lane->open.count - 1]) {
        diag_count(builder_diag(lane->builder), "frames have no close, and end with their caller");
        lane_leave(lane, time);
        return;
    }
    VEC_PUSH(replay->lifted, VEC_LAST(lane->open).frame);
    if (VEC_LAST(lane->open).start >= MAX(time, lane->now)) { /* it was only written too early */
        lane->open.count--;
        return;
    }
    diag_count(builder_diag(lane->builder),
               "events close a frame that is not the innermost; its callees stay open");
    bool counts_calls = lane->counts_calls;
    lane->counts_calls = false;
    lane_leave(lane, time);
    lane->counts_calls = counts_calls;
}

/* Whatever its line. */
static bool is_call_of(const struct lane *lane, size_t depth, uint32_t frame)
{
    uint32_t open = lane->open.at[depth].frame;
    return open == frame ||
           builder_frame(lane->builder, open) == builder_frame(lane->builder, frame);
}

/* Ends the frame's innermost call. */
static void close_frame(struct replay *replay, uint32_t frame, int64_t time)
{
    struct lane *lane = &replay->lane;
    struct diag *diag = builder_diag(lane->builder);
    size_t above = lane->open.count;
    while (above && !is_call_of(lane, above - 1, frame))
        above--;
    replay->effort += (int64_t)(lane->open.count - above);
    if (replay->effort > MOST_EFFORT)
        diag_fail(diag, "too many events close frames out of order");
    if (!above) {
        diag_count(diag, "skipped events that close a frame that is not open");
        return;
    }
    while (lane->open.count > above)
        lift_frame(replay, time);
    lane_leave(lane, time);
    while (replay->lifted.count)
        open_frame(replay, replay->lifted.at[--replay->lifted.count], time, true);
}

/* Time in which only skipped frames are open is the thread's own. */
static void pass_time(struct replay *replay, int64_t time)
{
    struct lane *lane = &replay->lane;
    int64_t start = replay->before, end = MAX(time, start);
    replay->before = end;
    if (replay->skipped_frames && !lane->open.count && end > start)
        builder_span(lane->builder, lane->thread, lane->metric, start, end);
}

/* `closes` is by frame: those that no open has claimed. It is all zeros before and after. */
static void find_closes(struct speedscope *file, const struct scope_profile *profile,
                        size_t *closes)
{
    size_t unclaimed = 0;
    for (size_t i = profile->events.count; i--;) {
        struct stack_event *event = &profile->events.at[i];
        if (event->frame >= file->frames.count) {
            event->closed = true;
            continue;
        }
        size_t *count = &closes[file->frames.at[event->frame].frame];
        event->closed = event->opens && *count;
        *count = *count + !event->opens - event->closed;
        unclaimed = unclaimed + !event->opens - event->closed;
    }
    for (size_t i = 0; unclaimed && i < profile->events.count; i++)
        if (profile->events.at[i].frame < file->frames.count)
            closes[file->frames.at[profile->events.at[i].frame].frame] = 0;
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
        if (frame.skipped && event.opens)
            replay->skipped_frames++;
        else if (frame.skipped)
            replay->skipped_frames -= replay->skipped_frames > 0;
        else if (event.opens)
            open_frame(replay, frame.at_line, time, event.closed);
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
    size_t *closes = xcalloc(builder_frame_count(file->builder), sizeof *closes);
    for (size_t i = 0; i < file->profiles.count; i++) {
        const struct scope_profile *profile = &file->profiles.at[i];
        if (!has_events(profile))
            continue;
        struct replay replay = {.lane = lane_new(file->builder, profile->metric, profile->thread),
                                .profile = profile,
                                .origin = origins[profile->scale.unit]};
        replay.lane.counts_calls = counts_calls && profile->scale.unit == UNIT_NS;
        find_closes(file, profile, closes);
        replay_events(file, &replay);
        lane_free(&replay.lane);
        free(replay.closed.at);
        free(replay.lifted.at);
    }
    free(closes);
}
