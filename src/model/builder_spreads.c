/* What the builder keeps for each function beside the tree: durations, and frame types. */
#include "src/model/builder_state.h"

enum { CALLS_AT_ONCE = 16384, AHEAD = 12 };

static inline struct spread *spread_at(struct builder *builder, uint32_t metric, uint32_t frame)
{
    frame = builder_function_of(builder, frame);
    VEC_EXTEND(builder->profile->metrics.at[metric].spreads, (size_t)frame + 1);
    return &builder->profile->metrics.at[metric].spreads.at[frame];
}

/* A spread and the end of its tally are seldom in the cache, so both are fetched ahead. */
void builder_settle_calls(struct builder *builder)
{
    const struct timed_call *calls = builder->timed.at;
    size_t count = builder->timed.count;
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD + AHEAD < count) {
            const struct timed_call *near = &calls[i + AHEAD], *far = near + AHEAD;
            const struct tally *tally = &spread_at(builder, near->metric, near->frame)->durations;
            if (tally->at)
                __builtin_prefetch(tally->at + tally->count, 1);
            const struct spread *spread = spread_at(builder, far->metric, far->frame);
            __builtin_prefetch(&spread->known.calls, 1);
            __builtin_prefetch(&spread->known.max, 1);
            __builtin_prefetch(&spread->durations.capacity, 1);
        }
        spread_add_call(spread_at(builder, calls[i].metric, calls[i].frame),
                        builder_frame_of(builder, calls[i].thread), calls[i].start,
                        calls[i].duration);
    }
    builder->timed.count = 0;
}

void builder_time_call(struct builder *builder, uint32_t metric, uint32_t frame, uint32_t thread,
                       int64_t start, int64_t duration)
{
    if (builder->timed.count == CALLS_AT_ONCE)
        builder_settle_calls(builder);
    if (duration >= 0 && !builder->wanted.without_spreads)
        VEC_PUSH(builder->timed, (struct timed_call){start, duration, metric, frame, thread});
}

void builder_time_range(struct builder *builder, uint32_t metric, uint32_t frame, int64_t calls,
                        int64_t min, int64_t max)
{
    struct spread range = {.known = spread_none()};
    range.known.calls = calls;
    range.known.min = min;
    range.known.max = max;
    builder_settle_calls(builder);
    if (calls > 0 && min >= 0 && max >= min)
        spread_merge(spread_at(builder, metric, frame), &range, NULL, &builder->profile->frames);
}

void builder_frame_type(struct builder *builder, uint32_t metric, uint32_t frame, uint32_t thread,
                        enum frame_type type, int64_t samples)
{
    struct metric *sampled = &builder->profile->metrics.at[metric];
    frame = builder_function_of(builder, frame);
    VEC_EXTEND(sampled->frame_types, (size_t)frame + 1);
    tally_add(&sampled->frame_types.at[frame],
              (struct tally_entry){type, builder_frame_of(builder, thread), MAX(samples, 0)});
}
