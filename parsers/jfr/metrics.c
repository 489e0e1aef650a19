/* Turns the sums of a whole recording into metrics, and says how to take them. */
#include "parsers/jfr/recording.h"

static const struct source_metric {
    const char *name;
    enum unit unit;
    bool counts_samples;
    const char *about;
    const char *awake; /* the name of its part that leaves out sleeping threads */
} metrics[JFR_SOURCE_COUNT] = {
    [SOURCE_SAMPLES] = {"samples", UNIT_COUNT, true, "threads seen running Java code; not CPU time",
                        "samples-awake"},
    [SOURCE_CPU_TIME] = {"cpu-time", UNIT_NS, false, "CPU time, sampled", NULL},
    [SOURCE_WALL] = {"wall", UNIT_COUNT, true, "wall-clock samples of threads, running or not",
                     "wall-awake"},
    [SOURCE_METHOD_TRACE] = {"method-time", UNIT_NS, false,
                             "elapsed time in the traced methods; self includes untraced callees",
                             NULL},
    [SOURCE_METHOD_TIMING] = {"method-stats", UNIT_NS, false,
                              "calls times mean duration, callees included, so the rows overlap",
                              NULL},
    [SOURCE_ALLOC] = {"alloc", UNIT_BYTES, false,
                      "heap allocated, sampled; a thread's first sample may include earlier bytes",
                      NULL},
    [SOURCE_TLAB] = {"alloc", UNIT_BYTES, false,
                     "heap allocated, estimated from new TLABs and objects outside them", NULL},
    [SOURCE_LOCK] = {"lock", UNIT_NS, false,
                     "time blocked entering a monitor; waits under the threshold are missing",
                     NULL},
    [SOURCE_PARK] = {"park", UNIT_NS, false,
                     "time parked, idle threads included; waits under the threshold are missing",
                     NULL},
    [SOURCE_IO] = {"io", UNIT_NS, false,
                   "time in file and socket calls; those under the threshold are missing", NULL},
    [SOURCE_NATIVE_SAMPLES] = {"native-samples", UNIT_COUNT, true,
                               "samples of threads in native methods, running or blocked", NULL},
    [SOURCE_EXCEPTIONS] = {"exceptions", UNIT_COUNT, false,
                           "exceptions created, thrown or not; an Error counts twice", NULL},
    [SOURCE_NATIVE_ALLOC] = {"native-alloc", UNIT_BYTES, false,
                             "native memory requested in the recorded calls, freed or not", NULL},
};

static uint32_t add_metric(struct builder *builder, const char *name, enum unit unit,
                           const char *about)
{
    uint32_t metric = builder_metric(builder, str_of(name), unit);
    builder_describe(builder, metric, about);
    return metric;
}

static void add_samples(struct builder *builder, uint32_t metric, const struct jfr_sum *sum,
                        int64_t samples)
{
    if (!samples || builder_failed(builder))
        return;
    builder_add(builder, sum->stack.node, metric, samples);
    if (sum->stack.node == sum->thread)
        return;
    enum frame_type type = sum->stack.leaf_type;
    if (type == FRAME_TYPE_COUNT) {
        builder_note(builder, "Some sampled frames are of no known type, and count as native.");
        type = TYPE_NATIVE;
    }
    builder_frame_type(builder, metric, builder_frame_of(builder, sum->stack.node), sum->thread,
                       type, samples);
}

static void add_sums(struct builder *builder, const struct jfr_sums *sums, uint32_t metric,
                     bool counts_samples)
{
    if (counts_samples)
        builder_set_samples(builder, metric, metric);
    for (size_t i = 0; i < sums->all.count; i++) {
        const struct jfr_sum *sum = &sums->all.at[i];
        if (counts_samples)
            add_samples(builder, metric, sum, sum->weight);
        else
            builder_add(builder, sum->stack.node, metric, sum->weight);
    }
}

static void add_cpu_time_samples(struct builder *builder, const struct jfr_sums *sums,
                                 uint32_t cpu_time)
{
    uint32_t metric = add_metric(builder, "cpu-time-samples", UNIT_COUNT,
                                 "the samples behind cpu-time, with frame types");
    builder_set_samples(builder, metric, metric);
    builder_set_samples(builder, cpu_time, metric);
    for (size_t i = 0; i < sums->all.count; i++)
        add_samples(builder, metric, &sums->all.at[i], sums->all.at[i].events);
}

static void add_awake_part(struct builder *builder, const struct jfr_sums *sums,
                           const struct source_metric *whole)
{
    uint32_t metric = add_metric(builder, whole->awake, UNIT_COUNT,
                                 "the same samples, less those of sleeping threads");
    builder_set_samples(builder, metric, metric);
    for (size_t i = 0; i < sums->all.count; i++)
        add_samples(builder, metric, &sums->all.at[i],
                    sums->all.at[i].weight - sums->all.at[i].asleep);
    if (strcmp(builder_metric_name(builder, 0), whole->name) == 0)
        builder_note(builder, "%s of the samples are of sleeping threads; --metric %s omits them.",
                     format_percent(fraction_of(sums->asleep, sums->weight)).text, whole->awake);
}

static void add_source(struct jfr_recording *recording, enum jfr_source source)
{
    struct builder *builder = recording->builder;
    const struct source_metric *wanted = &metrics[source];
    const struct jfr_sums *sums = &recording->sums[source];
    const char *about = wanted->about;
    if (source == SOURCE_SAMPLES && recording->facts.async_samples)
        about = sums->asleep ? "async-profiler's wall-clock samples of threads, running or not"
                             : "async-profiler's samples of its chosen event, by default CPU time";
    uint32_t metric = add_metric(builder, wanted->name, wanted->unit, about);
    if (source == SOURCE_METHOD_TRACE)
        jfr_trace_finish(recording, metric);
    else if (source == SOURCE_METHOD_TIMING)
        jfr_timing_finish(recording, metric);
    else
        add_sums(builder, sums, metric, wanted->counts_samples);
    if (source == SOURCE_CPU_TIME)
        add_cpu_time_samples(builder, sums, metric);
    if (sums->asleep && wanted->awake)
        add_awake_part(builder, sums, wanted);
}

/* Forgets the events that cannot be used, and says so where something is lost by it. */
static void set_aside(struct jfr_recording *recording)
{
    struct jfr_sums *sums = recording->sums;
    if (sums[SOURCE_ALLOC].seen) {
        sums[SOURCE_TLAB].seen = 0; /* they estimate the same bytes */
        if (recording->facts.tlab_only_chunk)
            builder_note(recording->builder,
                         "alloc leaves out the chunks that have only TLAB allocation events.");
    }
    if (!sums[SOURCE_METHOD_TIMING].seen || !builder_has_window(recording->builder))
        return;
    sums[SOURCE_METHOD_TIMING].seen = 0;
    for (size_t source = 0; source < JFR_SOURCE_COUNT; source++) {
        if (sums[source].seen) {
            builder_note(recording->builder,
                         "method-stats is left out: its totals cannot be cut to a window.");
            return;
        }
    }
    builder_lacks_times(
        recording->builder,
        "and this recording has only method timing, which is totals for the whole run");
}

/* Speaks of the first metric that has any, which is the primary one if that does. */
static void note_truncation(struct jfr_recording *recording)
{
    for (size_t source = 0; source < JFR_SOURCE_COUNT; source++) {
        const struct jfr_sums *sums = &recording->sums[source];
        if (!sums->seen || !sums->truncated)
            continue;
        builder_note(recording->builder,
                     "%s of %s stacks in '%s' lost their outer callers, and are under [truncated "
                     "stacks]. Raise the depth with -XX:FlightRecorderOptions=stackdepth=N.",
                     format_count(sums->truncated).text, format_count(sums->counted).text,
                     metrics[source].name);
        return;
    }
}

bool jfr_add_metrics(struct jfr_recording *recording)
{
    struct builder *builder = recording->builder;
    set_aside(recording);
    int64_t counted = 0;
    for (enum jfr_source source = 0; source < JFR_SOURCE_COUNT; source++) {
        if (recording->sums[source].seen) {
            add_source(recording, source);
            counted += recording->sums[source].counted;
        }
    }
    if (!builder_metric_count(builder)) {
        add_source(recording, SOURCE_SAMPLES);
        return false;
    }
    note_truncation(recording);
    if (!counted && builder_has_window(recording->builder))
        builder_note(builder, "No event falls in the window. The recording lasts %s.",
                     format_value(recording->facts.duration, UNIT_NS).text);
    if (recording->facts.batch_in_window)
        builder_note(builder, "Batches of wall samples give no time span, so each is in the "
                              "window wholly or not at all.");
    return true;
}
