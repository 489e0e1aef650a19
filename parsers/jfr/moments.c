/* Keeps the time of each event until its metrics exist, and then hands its cost over at that time.
 */
#include "parsers/jfr/recording.h"

#define WAITS                                                                                      \
    (OF(LOCK) | OF(LOCK_PARK) | OF(OTHER_PARK) | OF(IO) | OF(NATIVE_LOCK) | OF(GC_REQUEST) |       \
     OF(GC_STALL))
#define UNTIMED (OF(METHOD_TRACE) | OF(METHOD_TIMING))

/* An event that ends more than a day after its chunk has a damaged time. */
#define LATEST_NS (INT64_C(86400) * 1000000000)

/* A batch is spread one sample at a time. async-profiler's have at most 1,000. */
enum { LARGEST_BATCH = 10000 };

struct jfr_moment {
    int64_t time;   /* or UNKNOWN */
    int64_t amount; /* the weight inside the window; for a batch, its whole span */
    uint32_t sum : 31;
    uint32_t asleep : 1;
    int32_t batch; /* all of its samples; 0 if it is not one */
};

void jfr_moments_begin(struct jfr_recording *recording)
{
    unsigned sources = recording->wanted.slow_calls ? WAITS : 0;
    if (recording->wanted.times)
        sources = ~UNTIMED;
    for (size_t source = 0; source < JFR_SOURCE_COUNT; source++)
        recording->sums[source].has_moments = sources >> source & 1;
}

int64_t jfr_samples_before(int64_t time, int64_t start, int64_t span, int64_t samples)
{
    __int128 elapsed = (__int128)time - start;
    if (elapsed <= 0 || elapsed > span)
        return elapsed <= 0 ? 0 : samples;
    return MAX(1, (int64_t)((elapsed * (samples - 1) + span - 1) / span));
}

static bool is_believable(const struct jfr_recording *recording, int64_t start, int64_t length)
{
    const struct jfr_header *header = &recording->chunk.header;
    __int128 end = (__int128)start + length;
    __int128 chunk_end = (__int128)header->start - recording->origin + MAX(header->duration, 0);
    return start > -JFR_FARTHEST_TIME && end < JFR_FARTHEST_TIME && end <= chunk_end + LATEST_NS;
}

void jfr_moments_add(struct jfr_recording *recording, const struct jfr_record *event,
                     enum jfr_source source, const struct jfr_sum *sum, int64_t weight, bool asleep)
{
    struct jfr_sums *sums = &recording->sums[source];
    struct jfr_moment moment = {jfr_time_of(recording, event), weight,
                                (uint32_t)(sum - sums->all.at) & INT32_MAX, asleep, 0};
    int64_t length = 0;
    if (WAITS >> source & 1) {
        moment.time = MAX(moment.time, builder_window(recording->builder).from);
        length = weight;
    } else if (source == SOURCE_WALL && jfr_number(event, F_SAMPLES) > 1) {
        length = jfr_bounded_timespan(&recording->chunk, event, F_TIME_SPAN);
        moment.batch = length ? (int32_t)jfr_number(event, F_SAMPLES) : 0;
        moment.amount = moment.batch ? length : weight;
    }
    if (!event->type->slot[F_START_TIME] || !is_believable(recording, moment.time, length) ||
        moment.batch > LARGEST_BATCH)
        moment = (struct jfr_moment){UNKNOWN, weight, moment.sum, asleep, 0};
    VEC_PUSH(sums->moments, moment);
}

/* At the times that jfr_samples_before assumes. The builder leaves out those outside the window. */
static void spread_batch(struct builder *builder, uint32_t node, uint32_t metric,
                         const struct jfr_moment *moment)
{
    int64_t gaps = moment->batch - 1, step = moment->amount / gaps, rest = moment->amount % gaps;
    for (int64_t i = 0; i <= gaps; i++)
        builder_sample(builder, node, metric, moment->time + i * step + i * rest / gaps, 1);
}

/* Returns how many had no time. */
static int64_t add_moments(struct builder *builder, const struct jfr_sums *sums, bool are_waits,
                           enum jfr_part part, uint32_t metric)
{
    int64_t untimed = 0;
    for (size_t i = 0; i < sums->moments.count; i++) {
        const struct jfr_moment *moment = &sums->moments.at[i];
        if (part == PART_AWAKE && moment->asleep)
            continue;
        const struct jfr_sum *sum = &sums->all.at[moment->sum];
        int64_t value = part == PART_EVENTS ? 1 : moment->amount;
        builder_use_labels(builder, sum->labels);
        untimed += moment->time == UNKNOWN;
        if (moment->time == UNKNOWN)
            builder_add(builder, sum->stack.node, metric, value);
        else if (are_waits)
            builder_wait(builder, sum->stack.node, metric, moment->time, moment->time + value);
        else if (moment->batch)
            spread_batch(builder, sum->stack.node, metric, moment);
        else
            builder_sample(builder, sum->stack.node, metric, moment->time, value);
    }
    return untimed;
}

/* Offers nothing, so that a metric with no cost has an empty timeline rather than none. */
static void declare_times(struct builder *builder, bool are_waits, uint32_t metric)
{
    if (are_waits)
        builder_wait(builder, ROOT, metric, 1, 0);
    else if (!builder_total(builder, metric))
        builder_sample(builder, ROOT, metric, 0, 0);
}

void jfr_moments_finish(struct jfr_recording *recording, unsigned sources, enum jfr_part part,
                        uint32_t metric)
{
    struct builder *builder = recording->builder;
    bool are_waits = sources & WAITS, has_moments = false;
    int64_t untimed = 0;
    for (size_t source = 0; source < JFR_SOURCE_COUNT; source++) {
        if (!(sources >> source & 1) || !recording->sums[source].has_moments)
            continue;
        has_moments = true;
        untimed += add_moments(builder, &recording->sums[source], are_waits, part, metric);
    }
    if (untimed)
        builder_note(builder,
                     "'%s' has no timeline, as some of its events (%s) have no usable time.%s",
                     builder_metric_name(builder, metric), format_count(untimed).text,
                     are_waits ? " Those are not among its slowest waits." : "");
    else if (has_moments)
        declare_times(builder, are_waits, metric);
}
