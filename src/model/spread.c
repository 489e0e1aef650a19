#include "src/model/spread.h"

/* Buckets per doubling: the middle of each is within 0.8%. */
enum { STEP_BITS = 6, STEPS = 1 << STEP_BITS };

static uint32_t bucket_of(int64_t duration)
{
    if (duration < STEPS)
        return (uint32_t)duration;
    int shift = 63 - __builtin_clzll((uint64_t)duration) - STEP_BITS;
    return (uint32_t)(shift * STEPS) + (uint32_t)(duration >> shift);
}

static int64_t middle_of(uint32_t bucket)
{
    if (bucket < 2 * STEPS)
        return bucket;
    unsigned shift = MIN(bucket / STEPS - 1, 62 - STEP_BITS);
    return ((int64_t)(STEPS + bucket % STEPS) << shift) + (INT64_C(1) << (shift - 1));
}

struct spread_figures spread_none(void)
{
    return (struct spread_figures){0, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, NO_ID};
}

void spread_add_call(struct spread *spread, uint32_t thread, int64_t start, int64_t duration)
{
    struct spread_figures *known = &spread->known;
    if (!known->calls)
        *known = spread_none();
    if (!known->calls++ || duration < known->min)
        known->min = duration;
    if (duration > known->max || (duration == known->max && start < known->slowest_start)) {
        known->max = duration;
        known->slowest_start = start;
        known->slowest_thread = thread;
    }
    tally_add(&spread->durations, (struct tally_entry){bucket_of(duration), thread, 1});
}

/* Ties are settled by start and thread name, so that the order of merging does not matter. */
static bool is_slower(const struct spread_figures *a, const struct spread_figures *b,
                      const struct frame_table *frames)
{
    if (a->max != b->max)
        return a->max > b->max;
    if (a->slowest_start != b->slowest_start)
        return a->slowest_start < b->slowest_start;
    if (a->slowest_thread == NO_ID || b->slowest_thread == NO_ID)
        return b->slowest_thread == NO_ID;
    return frame_compare(&frames->at[a->slowest_thread], &frames->at[b->slowest_thread]) < 0;
}

void spread_merge(struct spread *into, const struct spread *from, const uint32_t *frame_map,
                  const struct frame_table *frames)
{
    struct spread_figures old = into->known, added = from->known;
    if (!added.calls)
        return;
    if (added.slowest_thread != NO_ID)
        added.slowest_thread = frame_map[added.slowest_thread];
    into->known = !old.calls || is_slower(&added, &old, frames) ? added : old;
    if (old.calls) {
        if (__builtin_add_overflow(old.calls, added.calls, &into->known.calls))
            into->known.calls = INT64_MAX;
        into->known.min = MIN(old.min, added.min);
    }
    into->known.median = into->known.p95 = into->known.p99 = UNKNOWN;
    tally_merge(&into->durations, &from->durations, frame_map);
}

/* The duration at `percent` of the way from the fastest call, in bucket `first`, to the slowest. */
static int64_t duration_at(const int64_t *counts, uint32_t first,
                           const struct spread_figures *figures, int percent)
{
    int64_t rank = (int64_t)(((__int128)figures->calls * percent + 99) / 100);
    if (rank == 1 || rank == figures->calls)
        return rank == 1 ? figures->min : figures->max;
    while ((rank -= counts[first]) > 0)
        first++;
    return MIN(MAX(middle_of(first), figures->min), figures->max);
}

struct spread_figures spread_figures(const struct spread *spread, const bool *threads)
{
    const struct spread_figures *known = &spread->known;
    if (!known->calls || !spread->durations.count)
        return known->calls && !threads ? *known : spread_none();

    uint32_t floor = bucket_of(known->min), ceiling = bucket_of(known->max);
    int64_t counts[TALLY_BUCKETS];
    memset(counts + floor, 0, (ceiling - floor + 1) * sizeof *counts);
    struct spread_figures figures = spread_none();
    uint32_t lowest = ceiling, highest = floor;
    for (size_t i = 0; i < spread->durations.count; i++) {
        struct tally_entry entry = tally_entry(&spread->durations, i);
        if (!tally_entry_chosen(entry, threads))
            continue;
        uint32_t bucket = MIN(MAX(entry.bucket, floor), ceiling);
        counts[bucket] += entry.count;
        figures.calls += entry.count;
        lowest = MIN(lowest, bucket);
        if (bucket >= highest) {
            bool tied = bucket == highest && figures.calls > entry.count;
            figures.slowest_thread =
                tied ? MIN(figures.slowest_thread, entry.thread) : entry.thread;
            highest = bucket;
        }
    }
    if (!figures.calls)
        return figures;
    if (!threads && figures.calls != known->calls)
        return *known; /* some calls came as a bare range, so percentiles would mislead */

    figures.min = lowest == floor ? known->min : MIN(middle_of(lowest), known->max);
    figures.max = MAX(figures.min, MIN(middle_of(highest), known->max));
    if (tally_entry_chosen((struct tally_entry){.thread = known->slowest_thread}, threads)) {
        figures.max = known->max;
        figures.slowest_start = known->slowest_start;
        figures.slowest_thread = known->slowest_thread;
    }
    figures.median = duration_at(counts, lowest, &figures, 50);
    figures.p95 = duration_at(counts, lowest, &figures, 95);
    figures.p99 = duration_at(counts, lowest, &figures, 99);
    return figures;
}
