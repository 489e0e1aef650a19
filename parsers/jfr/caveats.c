/* Says where a count is not what it seems, with the figures that this recording gives for it. */
#include "parsers/jfr/recording.h"

/* Below this share of `alloc`, what was allocated before the recording is not worth a note. */
#define LEAST_EARLY_SHARE 0.01

struct jfr_first_sample {
    bool seen;
    int64_t time, weight; /* the weight is 0 outside the window */
};

void jfr_caveats_add_cpu_sample(struct jfr_recording *recording, const struct jfr_record *event)
{
    recording->caveats.biased_samples += jfr_number(event, F_BIASED) &&
                                         !jfr_number(event, F_FAILED) &&
                                         jfr_in_window(recording, event);
}

void jfr_caveats_of_cpu_time(struct jfr_recording *recording, uint32_t metric)
{
    (void)metric;
    if (recording->caveats.biased_samples)
        builder_note(recording->builder,
                     "%s of %s samples in 'cpu-time' are biased: they show the next safepoint, "
                     "which may be in another method than the one that ran.",
                     format_count(recording->caveats.biased_samples).text,
                     format_count(recording->sums[SOURCE_CPU_TIME].counted).text);
}

/* A sample weighs all that its thread allocated since the one before, or since it started. */
void jfr_caveats_add_allocation(struct jfr_recording *recording, const struct jfr_record *event)
{
    struct jfr_caveats *caveats = &recording->caveats;
    size_t thread =
        jfr_thread_identity(&recording->threads, jfr_entry_of(&recording->chunk, event, F_THREAD));
    VEC_EXTEND(caveats->first_samples, thread + 1);
    struct jfr_first_sample *first = &caveats->first_samples.at[thread];
    int64_t time = jfr_time_of(recording, event);
    if (first->seen && first->time <= time)
        return;
    int64_t weight = jfr_in_window(recording, event) ? jfr_number(event, F_WEIGHT) : 0;
    *first = (struct jfr_first_sample){true, time, MAX(weight, 0)};
}

void jfr_caveats_of_alloc(struct jfr_recording *recording, uint32_t metric)
{
    (void)metric;
    int64_t early = 0; /* a part of a sum that was checked */
    for (size_t i = 0; i < recording->caveats.first_samples.count; i++)
        early += recording->caveats.first_samples.at[i].weight;
    double share = fraction_of(early, recording->sums[SOURCE_ALLOC].weight);
    if (share >= LEAST_EARLY_SHARE)
        builder_note(recording->builder,
                     "%s of 'alloc' (%s) is in each thread's first sample, which may carry all "
                     "that the thread allocated before the recording.",
                     format_percent(share).text, format_value(early, UNIT_BYTES).text);
}

void jfr_caveats_of_io(struct jfr_recording *recording, uint32_t metric)
{
    (void)metric;
    struct str rate = jfr_facts_throttle(&recording->facts, SOURCE_IO);
    if (rate.len)
        builder_note(recording->builder, "'io' is throttled to %.*s, so calls may be missing.",
                     STR_SHOWN(rate));
}

/* jdk.ExceptionStatistics counts from the JVM's start, so only its rise is in the recording. */
void jfr_caveats_add_statistics(struct jfr_recording *recording, const struct jfr_record *event)
{
    struct jfr_caveats *caveats = &recording->caveats;
    int64_t count = jfr_number(event, F_THROWABLES);
    if (count < 0)
        return;
    if (caveats->stretch != recording->threads.stretch) {
        caveats->stretch = recording->threads.stretch;
        caveats->fewest_thrown = caveats->most_thrown = count;
    }
    int64_t range = caveats->most_thrown - caveats->fewest_thrown;
    caveats->fewest_thrown = MIN(caveats->fewest_thrown, count);
    caveats->most_thrown = MAX(caveats->most_thrown, count);
    add_checked(&caveats->thrown, caveats->most_thrown - caveats->fewest_thrown - range,
                "a count of exceptions", recording->chunk.diag);
}

void jfr_caveats_of_exceptions(struct jfr_recording *recording, uint32_t metric)
{
    struct builder *builder = recording->builder;
    struct str rate = jfr_facts_throttle(&recording->facts, SOURCE_EXCEPTIONS);
    int64_t kept = recording->sums[SOURCE_EXCEPTIONS].seen, thrown = recording->caveats.thrown;
    /* The settings may not be recorded. Then only a wide gap shows that events were dropped. */
    if (rate.len ? thrown == kept : thrown / 2 < kept)
        return;
    struct strbuf note = {0};
    if (rate.len)
        strbuf_printf(&note, "'exceptions' is throttled to %.*s", STR_SHOWN(rate));
    else
        strbuf_printf(&note, "'exceptions' is throttled or was off for a time");
    if (thrown > kept)
        builder_note(builder,
                     "%s: the recording has %s of the %s that the JVM counted. Bursts lose the "
                     "most, so the shares are skewed too.",
                     note.at, format_count(kept).text, format_count(thrown).text);
    else
        builder_note(builder, "%s, so some may be missing.", note.at);
    free(note.at);
    if (thrown > kept && !builder_has_window(builder))
        builder_count(builder, "exceptions_thrown", thrown);
    builder_describe(builder, metric,
                     "the exceptions that the JVM's throttle let through; a lower bound");
    builder_set_fidelity(builder, metric, FIDELITY_SAMPLED);
    builder_set_samples(builder, metric, metric);
}

void jfr_caveats_of_unseen_exceptions(struct jfr_recording *recording)
{
    enum { NS_APART = 1000000 };
    int64_t thrown = recording->caveats.thrown;
    if (!recording->sums[SOURCE_EXCEPTIONS].seen && thrown > recording->facts.duration / NS_APART)
        builder_note(recording->builder,
                     "The JVM counted %s exceptions, whose cost its samples mostly miss. The "
                     "recording option exceptions=all shows who throws them.",
                     format_count(thrown).text);
}

void jfr_caveats_of_live(struct jfr_recording *recording, uint32_t metric)
{
    (void)metric;
    int64_t objects = recording->sums[SOURCE_LIVE].counted;
    if (objects)
        builder_note(recording->builder,
                     "'live' is the size of the sampled objects alone (%s), not of the live heap.",
                     format_count(objects).text);
}
