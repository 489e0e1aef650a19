/* Scans a chunk's events, and sums the weight of each under its thread and stack. */
#include "parsers/jfr/recording.h"

struct jfr_event_kind {
    const char *name;
    void (*add)(struct jfr_recording *recording, const struct jfr_record *event);
    enum jfr_source source; /* JFR_SOURCE_COUNT if it feeds no metric */
    enum jfr_slot weight;   /* the field that gives it; F_IGNORED if each event weighs 1 */
};

static const struct jfr_event_kind *kind_named(struct str name);

int64_t jfr_usable(struct jfr_recording *recording, int64_t value)
{
    if (value < 0)
        diag_count(recording->chunk.diag, "events with a negative or missing amount count as 0");
    return MAX(value, 0);
}

struct jfr_sum *jfr_sum_for(struct jfr_recording *recording, enum jfr_source source, uint32_t entry,
                            uint32_t thread)
{
    struct jfr_sums *sums = &recording->sums[source];
    uint32_t *known = id_map_at(&sums->by_entry, id_pair(entry, thread));
    if (*known == NO_ID) {
        struct jfr_stack stack = jfr_stack(&recording->stacks, entry, thread);
        uint32_t *index = id_map_at(&sums->by_node, id_pair(stack.node, stack.leaf_type));
        if (*index == NO_ID) {
            *index = (uint32_t)sums->all.count;
            VEC_PUSH(sums->all, (struct jfr_sum){.stack = stack, .thread = thread});
        }
        *known = *index;
    }
    struct jfr_sum *sum = &sums->all.at[*known];
    sums->counted++;
    sums->truncated += sum->stack.truncated;
    return sum;
}

static void add_to_sum(struct jfr_recording *recording, int64_t *sum, int64_t value)
{
    add_checked(sum, value, "a sum of events", recording->chunk.diag);
}

static void add_weight(struct jfr_recording *recording, const struct jfr_record *event,
                       int64_t weight)
{
    struct jfr_chunk *chunk = &recording->chunk;
    enum jfr_source source = event->type->kind->source;
    struct jfr_sums *sums = &recording->sums[source];
    add_to_sum(recording, &sums->weight, weight);
    if (chunk->diag->failed)
        return;
    uint32_t thread = jfr_thread(&recording->stacks, jfr_entry_of(chunk, event, F_THREAD)).node;
    uint32_t stack =
        jfr_number(event, F_FAILED) ? NO_ID : jfr_entry_of(chunk, event, F_STACK_TRACE);
    struct jfr_sum *sum = jfr_sum_for(recording, source, stack, thread);
    sum->events++;
    sum->weight += weight;
    if (chunk->from_async_profiler &&
        jfr_is_asleep(&recording->stacks, jfr_entry_of(chunk, event, F_STATE))) {
        sum->asleep += weight;
        sums->asleep += weight;
    }
}

static int64_t start_of(const struct jfr_recording *recording, const struct jfr_record *event)
{
    return jfr_time(&recording->chunk.header, jfr_number(event, F_START_TIME), recording->origin);
}

static bool in_window(const struct jfr_recording *recording, const struct jfr_record *event)
{
    return !builder_has_window(recording->builder) ||
           builder_holds(recording->builder, start_of(recording, event));
}

static void add_instant(struct jfr_recording *recording, const struct jfr_record *event)
{
    if (!in_window(recording, event))
        return;
    enum jfr_slot slot = event->type->kind->weight;
    int64_t weight = slot ? jfr_number(event, slot) : 1;
    if (slot == F_TLAB_SIZE && !weight)
        weight = jfr_number(event, F_ALLOCATION_SIZE);
    add_weight(recording, event, jfr_usable(recording, weight));
}

static int64_t timespan_of(struct jfr_recording *recording, const struct jfr_record *event)
{
    return jfr_usable(recording,
                      jfr_timespan(&recording->chunk, event, event->type->kind->weight, 1));
}

static void add_cpu_sample(struct jfr_recording *recording, const struct jfr_record *event)
{
    if (in_window(recording, event))
        add_weight(recording, event, timespan_of(recording, event));
}

static void add_wait(struct jfr_recording *recording, const struct jfr_record *event)
{
    int64_t duration = timespan_of(recording, event);
    if (builder_has_window(recording->builder)) {
        int64_t start = start_of(recording, event), end = start;
        add_to_sum(recording, &end, duration);
        if (recording->chunk.diag->failed || !builder_clip(recording->builder, &start, &end))
            return;
        duration = end - start;
    }
    add_weight(recording, event, duration);
}

/* How many of `samples`, evenly spaced from `start` to `start + span`, come before `time`. */
static int64_t samples_before(int64_t time, int64_t start, int64_t span, int64_t samples)
{
    __int128 elapsed = (__int128)time - start;
    if (elapsed <= 0 || elapsed > span)
        return elapsed <= 0 ? 0 : samples;
    return MAX(1, (int64_t)((elapsed * (samples - 1) + span - 1) / span));
}

/* async-profiler writes one event for a run of samples in which a thread did not move. */
static void add_batch(struct jfr_recording *recording, const struct jfr_record *event)
{
    struct window window = builder_window(recording->builder);
    int64_t samples = jfr_usable(recording, (int32_t)jfr_number(event, F_SAMPLES));
    if (samples && window_is_set(window)) {
        int64_t start = start_of(recording, event);
        int64_t span = jfr_timespan(&recording->chunk, event, F_TIME_SPAN, 1);
        recording->facts.batch_in_window |= samples > 1 && span == UNKNOWN;
        samples = samples_before(window.until, start, span, samples) -
                  samples_before(window.from, start, span, samples);
    }
    if (samples > 0)
        add_weight(recording, event, samples);
}

static void add_lost_samples(struct jfr_recording *recording, const struct jfr_record *event)
{
    if (in_window(recording, event))
        add_to_sum(recording, &recording->facts.lost_samples,
                   jfr_usable(recording, jfr_number(event, F_LOST_SAMPLES)));
}

static void add_data_loss(struct jfr_recording *recording, const struct jfr_record *event)
{
    add_to_sum(recording, &recording->facts.lost_bytes,
               jfr_usable(recording, jfr_number(event, F_AMOUNT)));
}

static void add_setting(struct jfr_recording *recording, const struct jfr_record *event)
{
    const struct jfr_type *owner =
        jfr_type_with_id(&recording->chunk.schema, (uint64_t)jfr_number(event, F_ID));
    const struct jfr_event_kind *kind = owner ? kind_named(owner->name) : NULL;
    if (recording->chunk.from_async_profiler)
        jfr_facts_add_setting(recording, event, JFR_ASYNC_PROFILER);
    else if (kind && kind->source != JFR_SOURCE_COUNT)
        jfr_facts_add_setting(recording, event, kind->name);
}

/* The event's other fields hold the command line, and with it system properties. */
static void add_jvm_version(struct jfr_recording *recording, const struct jfr_record *event)
{
    struct str version = jfr_text(&recording->chunk, event, F_JVM_VERSION);
    const char *build = str_find(version, STR(", built on"));
    builder_meta(recording->builder, STR("JVM"), build ? str_between(version.ptr, build) : version);
}

/* No other event is decoded, so environment variables and system properties are never seen. */
static const struct jfr_event_kind kinds[] = {
    {"jdk.ExecutionSample", add_instant, SOURCE_SAMPLES, F_IGNORED},
    {"jdk.CPUTimeSample", add_cpu_sample, SOURCE_CPU_TIME, F_SAMPLING_PERIOD},
    {"profiler.WallClockSample", add_batch, SOURCE_WALL, F_SAMPLES},
    {"jdk.MethodTrace", jfr_trace_add, SOURCE_METHOD_TRACE, F_DURATION},
    {"jdk.MethodTiming", jfr_timing_add, SOURCE_METHOD_TIMING, F_AVERAGE},
    {"jdk.ObjectAllocationSample", add_instant, SOURCE_ALLOC, F_WEIGHT},
    {"jdk.ObjectAllocationInNewTLAB", add_instant, SOURCE_TLAB, F_TLAB_SIZE},
    {"jdk.ObjectAllocationOutsideTLAB", add_instant, SOURCE_TLAB, F_ALLOCATION_SIZE},
    {"jdk.JavaMonitorEnter", add_wait, SOURCE_LOCK, F_DURATION},
    {"jdk.ThreadPark", add_wait, SOURCE_PARK, F_DURATION},
    {"jdk.FileRead", add_wait, SOURCE_IO, F_DURATION},
    {"jdk.FileWrite", add_wait, SOURCE_IO, F_DURATION},
    {"jdk.FileForce", add_wait, SOURCE_IO, F_DURATION},
    {"jdk.SocketRead", add_wait, SOURCE_IO, F_DURATION},
    {"jdk.SocketWrite", add_wait, SOURCE_IO, F_DURATION},
    {"jdk.NativeMethodSample", add_instant, SOURCE_NATIVE_SAMPLES, F_IGNORED},
    {"jdk.JavaExceptionThrow", add_instant, SOURCE_EXCEPTIONS, F_IGNORED},
    {"profiler.Malloc", add_instant, SOURCE_NATIVE_ALLOC, F_SIZE},
    {"jdk.CPUTimeSamplesLost", add_lost_samples, JFR_SOURCE_COUNT, F_IGNORED},
    {"jdk.DataLoss", add_data_loss, JFR_SOURCE_COUNT, F_IGNORED},
    {"jdk.ActiveSetting", add_setting, JFR_SOURCE_COUNT, F_IGNORED},
    {"jdk.JVMInformation", add_jvm_version, JFR_SOURCE_COUNT, F_IGNORED},
};

static const struct jfr_event_kind *kind_named(struct str name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (str_is(name, kinds[i].name))
            return &kinds[i];
    return NULL;
}

static void meet_type(struct jfr_recording *recording, struct jfr_type *type)
{
    const struct jfr_event_kind *kind = type->kind = kind_named(type->name);
    if (kind && kind->weight && !type->slot[kind->weight])
        diag_fail(recording->chunk.diag, "its %s events lack the field that gives their weight",
                  kind->name);
    if (kind && !type->slot[F_START_TIME])
        builder_lacks_times(recording->builder, "and its %s events have none", kind->name);
}

static void read_event(struct jfr_recording *recording, struct jfr_type *type,
                       struct jfr_cursor body)
{
    if (!type->events++)
        meet_type(recording, type);
    if (!type->kind || recording->chunk.diag->failed)
        return;
    struct jfr_record event;
    jfr_read(&body, type, &event);
    if (body.bad || type->shape != JFR_STRUCT) {
        diag_fail(recording->chunk.diag, "damaged: this %s event does not match its declared type",
                  type->kind->name);
        return;
    }
    if (type->kind->source != JFR_SOURCE_COUNT)
        recording->sums[type->kind->source].seen++;
    type->kind->add(recording, &event);
}

void jfr_read_events(struct jfr_recording *recording)
{
    struct jfr_chunk *chunk = &recording->chunk;
    const struct jfr_sums *sums = recording->sums;
    int64_t samples = sums[SOURCE_SAMPLES].seen, alloc = sums[SOURCE_ALLOC].seen,
            tlab = sums[SOURCE_TLAB].seen;
    jfr_stacks_reset(&recording->stacks);

    uint64_t id;
    struct jfr_cursor body = {.end = chunk->start + JFR_HEADER_SIZE};
    while (body.end < chunk->end && !chunk->diag->failed &&
           jfr_open_record(chunk, body.end, &id, &body)) {
        struct jfr_type *type =
            id > JFR_CHECKPOINT_ID ? jfr_type_with_id(&chunk->schema, id) : NULL;
        if (type)
            read_event(recording, type, body);
        else if (id > JFR_CHECKPOINT_ID)
            diag_count(chunk->diag, "skipped events of a type that their chunk does not declare");
    }

    for (size_t source = 0; source < JFR_SOURCE_COUNT; source++)
        id_map_free(&recording->sums[source].by_entry);
    recording->facts.async_samples |=
        chunk->from_async_profiler && sums[SOURCE_SAMPLES].seen > samples;
    recording->facts.tlab_only_chunk |=
        sums[SOURCE_TLAB].seen > tlab && sums[SOURCE_ALLOC].seen == alloc;
}
