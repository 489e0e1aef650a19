/* Turns the sums of a whole recording into metrics, and says how to take them. */
#include "parsers/jfr/recording.h"

#define ANY_WALL (OF(WALL) | OF(UNBATCHED_WALL))
#define ANY_PARK (OF(LOCK_PARK) | OF(OTHER_PARK))

/* Two writers of one recording start within this many ns of each other. */
enum { EARLY_SLACK = 1000000000 };

/* In order of preference for the primary one. A row of another part follows that of the weight. */
static const struct metric_row {
    const char *name;
    enum unit unit;
    unsigned sources;
    const char *about;
    enum jfr_part part;
    bool counts_samples;
    unsigned also_with; /* other sources that make it exist, as it is then known to be 0 */
    /* Adds the costs that are not in the sums, or the caveats. May be NULL. */
    void (*finish)(struct jfr_recording *recording, uint32_t metric);
} rows[] = {
    {"samples", UNIT_COUNT, OF(SAMPLES), "threads seen running Java code; not CPU time",
     .counts_samples = true},
    {"samples-awake", UNIT_COUNT, OF(SAMPLES), "the same samples, less those of sleeping threads",
     PART_AWAKE, .counts_samples = true},
    {"cpu-time", UNIT_NS, OF(CPU_TIME), "CPU time, sampled", .finish = jfr_caveats_of_cpu_time},
    {"cpu-time-samples", UNIT_COUNT, OF(CPU_TIME), "the samples behind cpu-time, with frame types",
     PART_EVENTS, .counts_samples = true},
    {"wall", UNIT_COUNT, ANY_WALL, "wall-clock samples of threads, running or not",
     .counts_samples = true},
    {"wall-awake", UNIT_COUNT, ANY_WALL, "the same samples, less those of sleeping threads",
     PART_AWAKE, .counts_samples = true},
    {"method-time", UNIT_NS, OF(METHOD_TRACE),
     "elapsed time in the traced methods; self includes untraced callees",
     .finish = jfr_trace_finish},
    {"method-stats", UNIT_NS, OF(METHOD_TIMING),
     "calls times mean duration, callees included, so the rows overlap",
     .finish = jfr_timing_finish},
    {"alloc", UNIT_BYTES, OF(ALLOC),
     "heap allocated, sampled; a thread's first sample may include earlier bytes",
     .finish = jfr_caveats_of_alloc},
    {"alloc", UNIT_BYTES, OF(TLAB),
     .about = "heap allocated, estimated from new TLABs and objects outside them"},
    {"lock", UNIT_NS, OF(LOCK),
     .about = "time blocked entering a monitor; waits under the threshold are missing"},
    {"park", UNIT_NS, ANY_PARK,
     .about = "time parked, idle threads included; waits under the threshold are missing"},
    {"contention", UNIT_NS, OF(LOCK) | OF(LOCK_PARK),
     "time waiting for monitors and locks; waits under the threshold are missing",
     .also_with = OF(OTHER_PARK)},
    {"io", UNIT_NS, OF(IO), "time in file and socket calls; those under the threshold are missing",
     .finish = jfr_caveats_of_io},
    {"native-samples", UNIT_COUNT, OF(NATIVE_SAMPLES),
     "samples of threads in native methods, running or blocked", .counts_samples = true},
    {"exceptions", UNIT_COUNT, OF(EXCEPTIONS),
     "exceptions created, thrown or not; an Error counts twice",
     .finish = jfr_caveats_of_exceptions},
    {"native-alloc", UNIT_BYTES, OF(NATIVE_ALLOC),
     .about = "native memory requested in the recorded calls, freed or not"},
    {"live", UNIT_BYTES, OF(LIVE),
     "size of the sampled objects that were not collected; not the whole heap",
     .finish = jfr_caveats_of_live},
    {"native-lock", UNIT_NS, OF(NATIVE_LOCK),
     .about = "time waiting for native locks; waits under the threshold are missing"},
    {"gc-request", UNIT_NS, OF(GC_REQUEST), .about = "time in calls of System.gc"},
    {"gc-stall", UNIT_NS, OF(GC_STALL),
     .about = "time that allocations waited for ZGC to free memory"},
};

/* The counts of several sources together. */
static struct jfr_sums total_of(struct jfr_recording *recording, unsigned sources)
{
    struct jfr_sums total = {0};
    for (size_t source = 0; source < JFR_SOURCE_COUNT; source++) {
        const struct jfr_sums *sums = &recording->sums[source];
        if (!(sources >> source & 1) || !sums->seen)
            continue;
        total.seen += sums->seen;
        total.counted += sums->counted;
        total.truncated += sums->truncated;
    }
    return total;
}

static void add_frame_type(struct builder *builder, uint32_t metric, const struct jfr_sum *sum,
                           int64_t samples)
{
    if (!samples || builder_failed(builder) || sum->stack.node == sum->thread)
        return;
    enum frame_type type = (enum frame_type)sum->stack.leaf_type;
    if (type == FRAME_TYPE_COUNT) {
        builder_note(builder, "Some sampled frames are of no known type, and count as native.");
        type = TYPE_NATIVE;
    }
    builder_frame_type(builder, metric, builder_frame_of(builder, sum->stack.node), sum->thread,
                       type, samples);
}

static void add_sums(struct builder *builder, const struct jfr_sums *sums,
                     const struct metric_row *row, uint32_t metric)
{
    for (size_t i = 0; i < sums->all.count; i++) {
        const struct jfr_sum *sum = &sums->all.at[i];
        int64_t value = row->part == PART_EVENTS ? sum->events : sum->weight;
        if (row->part == PART_AWAKE)
            value -= sum->asleep;
        /* Traced calls have sums only for their stacks. */
        if (!sums->has_moments && (row->counts_samples ? value : sum->events)) {
            builder_use_labels(builder, sum->labels);
            builder_add(builder, sum->stack.node, metric, value);
        }
        if (row->counts_samples)
            add_frame_type(builder, metric, sum, value);
    }
}

static bool has_sleepers(const struct jfr_recording *recording, const struct metric_row *row)
{
    for (size_t source = 0; source < JFR_SOURCE_COUNT; source++)
        if (row->sources >> source & 1 && recording->sums[source].asleep)
            return true;
    return false;
}

static const char *about(const struct jfr_recording *recording, const struct metric_row *row)
{
    if (row != rows || !recording->facts.async_samples)
        return row->about;
    return has_sleepers(recording, row)
               ? "async-profiler's wall-clock samples of threads, running or not"
               : "async-profiler's samples of its chosen event, by default CPU time";
}

static void add_metric(struct jfr_recording *recording, const struct metric_row *row)
{
    struct builder *builder = recording->builder;
    uint32_t metric = builder_metric(builder, str_of(row->name), row->unit), whole = metric - 1;
    builder_describe(builder, metric, about(recording, row));
    if (row->counts_samples)
        builder_set_samples(builder, metric, metric);
    for (size_t source = 0; source < JFR_SOURCE_COUNT; source++)
        if (row->sources >> source & 1)
            add_sums(builder, &recording->sums[source], row, metric);
    jfr_moments_finish(recording, row->sources, row->part, metric);
    builder_use_labels(builder, NO_LABELS);
    if (row->finish)
        row->finish(recording, metric);
    if (row->part == PART_EVENTS)
        builder_set_samples(builder, whole, metric);
    if (row->part == PART_AWAKE && whole == 0) {
        int64_t all = builder_total(builder, whole), asleep = all - builder_total(builder, metric);
        builder_note(builder, "%s of the samples are of sleeping threads; --metric %s omits them.",
                     format_percent(fraction_of(asleep, all)).text, row->name);
    }
}

/* In a recording of wall-clock time alone, jdk.ExecutionSample is `samples`, as it is elsewhere. */
static void promote_lone_wall(struct jfr_recording *recording)
{
    struct jfr_sums *sums = recording->sums, none = sums[SOURCE_SAMPLES];
    if (none.seen || !sums[SOURCE_UNBATCHED_WALL].seen || recording->facts.cpu_and_wall)
        return;
    sums[SOURCE_SAMPLES] = sums[SOURCE_UNBATCHED_WALL];
    sums[SOURCE_UNBATCHED_WALL] = none;
    recording->facts.async_samples = true;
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
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct jfr_sums total = total_of(recording, rows[i].sources);
        if (!total.truncated)
            continue;
        builder_note(recording->builder,
                     "%s of %s stacks in '%s' lost their outer callers, and are under [truncated "
                     "stacks]. Raise the depth with -XX:FlightRecorderOptions=stackdepth=N.",
                     format_count(total.truncated).text, format_count(total.counted).text,
                     rows[i].name);
        return;
    }
}

bool jfr_add_metrics(struct jfr_recording *recording)
{
    struct builder *builder = recording->builder;
    set_aside(recording);
    promote_lone_wall(recording);
    for (const struct metric_row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (total_of(recording, row->sources | row->also_with).seen &&
            (row->part != PART_AWAKE || has_sleepers(recording, row)))
            add_metric(recording, row);
    if (!builder_metric_count(builder)) {
        add_metric(recording, rows);
        return false;
    }
    note_truncation(recording);
    jfr_caveats_of_unseen_exceptions(recording);
    if (!total_of(recording, ~0u).counted && builder_has_window(recording->builder))
        builder_note(builder, "No event falls in the window. The recording lasts %s.",
                     format_value(recording->facts.duration, UNIT_NS).text);
    if (recording->wanted.times && recording->facts.earliest < -EARLY_SLACK)
        builder_note(builder,
                     "A chunk starts %s before the first one, and a timeline puts all that came "
                     "before that in its first bin. Join recordings in the order of their times.",
                     format_value(-recording->facts.earliest, UNIT_NS).text);
    if (recording->facts.batch_in_window)
        builder_note(builder, "Batches of wall samples give no time span, so each is in the "
                              "window wholly or not at all.");
    return true;
}
