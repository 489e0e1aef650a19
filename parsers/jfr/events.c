/* Scans a chunk's events, and sums the weight of each under its thread and stack. */
#include "parsers/jfr/recording.h"

/* The weight of an event that has no part in the window. */
enum { OUTSIDE = -1 };

struct jfr_event_kind {
    const char *name;
    enum jfr_source source; /* JFR_SOURCE_COUNT if it feeds no metric */
    enum jfr_slot weight;   /* the field that gives it; F_IGNORED if each event weighs 1 */
    /* Each may be NULL. The first gives the weight inside the window, for add_weight. */
    int64_t (*weigh)(struct jfr_recording *recording, const struct jfr_record *event);
    /* Chooses the source, where events of one name mean different things. */
    enum jfr_source (*sort)(struct jfr_recording *recording, const struct jfr_record *event);
    /* Keeps whatever else the event has to say. */
    void (*add)(struct jfr_recording *recording, const struct jfr_record *event);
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
        /* A traced call's own time is settled by node, so lines could change it. */
        bool with_lines = recording->wanted.lines && source != SOURCE_METHOD_TRACE;
        struct jfr_stack stack = jfr_stack(&recording->stacks, entry, thread, with_lines);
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

/* The sum that is like `plain` but for its labels. That one may move. */
static struct jfr_sum *with_labels(struct jfr_sums *sums, struct jfr_sum *plain, uint32_t labels)
{
    if (labels == NO_LABELS)
        return plain;
    uint32_t *index =
        id_map_at(&sums->by_labels, id_pair((uint32_t)(plain - sums->all.at), labels));
    if (*index == NO_ID) {
        struct jfr_sum sum = {.stack = plain->stack, .thread = plain->thread, .labels = labels};
        *index = (uint32_t)sums->all.count;
        VEC_PUSH(sums->all, sum);
    }
    return &sums->all.at[*index];
}

static void add_to_sum(struct jfr_recording *recording, int64_t *sum, int64_t value)
{
    add_checked(sum, value, "a sum of events", recording->chunk.diag);
}

static enum jfr_state state_of(struct jfr_recording *recording, const struct jfr_record *event)
{
    struct jfr_chunk *chunk = &recording->chunk;
    return chunk->from_async_profiler
               ? jfr_state(&recording->stacks, jfr_entry_of(chunk, event, F_STATE))
               : STATE_OTHER;
}

/* Every event that has a weight and a stack comes through here, once. */
static void add_weight(struct jfr_recording *recording, const struct jfr_record *event,
                       enum jfr_source source, int64_t weight)
{
    struct jfr_chunk *chunk = &recording->chunk;
    struct jfr_sums *sums = &recording->sums[source];
    add_to_sum(recording, &sums->weight, weight);
    if (chunk->diag->failed)
        return;
    uint32_t thread = jfr_thread(&recording->threads, jfr_entry_of(chunk, event, F_THREAD)).node;
    uint32_t stack =
        jfr_number(event, F_FAILED) ? NO_ID : jfr_entry_of(chunk, event, F_STACK_TRACE);
    struct jfr_sum *sum = jfr_sum_for(recording, source, stack, thread);
    enum jfr_state state = state_of(recording, event);
    bool asleep = state == STATE_SLEEPING;
    if (recording->wanted.labels) {
        /* Only a wall-clock sample could have been anything but runnable. */
        bool telling = asleep || source == SOURCE_WALL || source == SOURCE_UNBATCHED_WALL;
        sum =
            with_labels(sums, sum, jfr_labels_of(recording, event, telling ? state : STATE_OTHER));
    }
    sum->events++;
    sum->weight += weight;
    if (asleep) {
        sum->asleep += weight;
        sums->asleep += weight;
    }
    if (sums->has_moments)
        jfr_moments_add(recording, event, source, sum, weight, asleep);
}

int64_t jfr_time_of(const struct jfr_recording *recording, const struct jfr_record *event)
{
    enum jfr_slot slot = event->type->slot[F_ALLOCATION_TIME] ? F_ALLOCATION_TIME : F_START_TIME;
    return jfr_time(&recording->chunk.header, jfr_number(event, slot), recording->origin);
}

bool jfr_in_window(const struct jfr_recording *recording, const struct jfr_record *event)
{
    return !builder_has_window(recording->builder) ||
           builder_holds(recording->builder, jfr_time_of(recording, event));
}

static int64_t weigh_instant(struct jfr_recording *recording, const struct jfr_record *event)
{
    if (!jfr_in_window(recording, event))
        return OUTSIDE;
    enum jfr_slot slot = event->type->kind->weight;
    int64_t weight = slot ? jfr_number(event, slot) : 1;
    if (slot == F_TLAB_SIZE && !weight)
        weight = jfr_number(event, F_ALLOCATION_SIZE);
    return jfr_usable(recording, weight);
}

static int64_t timespan_of(struct jfr_recording *recording, const struct jfr_record *event)
{
    return jfr_usable(recording,
                      jfr_timespan(&recording->chunk, event, event->type->kind->weight, 1));
}

static int64_t weigh_period(struct jfr_recording *recording, const struct jfr_record *event)
{
    return jfr_in_window(recording, event) ? timespan_of(recording, event) : OUTSIDE;
}

static int64_t weigh_wait(struct jfr_recording *recording, const struct jfr_record *event)
{
    int64_t duration = timespan_of(recording, event);
    if (builder_has_window(recording->builder)) {
        int64_t start = jfr_time_of(recording, event), end = start;
        add_to_sum(recording, &end, duration);
        if (recording->chunk.diag->failed || !builder_clip(recording->builder, &start, &end))
            return OUTSIDE;
        duration = end - start;
    }
    return duration;
}

/* async-profiler writes one event for a run of samples in which a thread did not move. */
static int64_t weigh_batch(struct jfr_recording *recording, const struct jfr_record *event)
{
    struct window window = builder_window(recording->builder);
    int64_t samples = jfr_usable(recording, (int32_t)jfr_number(event, F_SAMPLES));
    if (samples && window_is_set(window)) {
        int64_t start = jfr_time_of(recording, event);
        int64_t span = jfr_timespan(&recording->chunk, event, F_TIME_SPAN, 1);
        recording->facts.batch_in_window |= samples > 1 && span == UNKNOWN;
        samples = jfr_samples_before(window.until, start, span, samples) -
                  jfr_samples_before(window.from, start, span, samples);
    }
    return samples > 0 ? samples : OUTSIDE;
}

/* Before 3.0, async-profiler's CPU samples were STATE_RUNNABLE too; its settings tell them apart.
 */
static enum jfr_source sort_sample(struct jfr_recording *recording, const struct jfr_record *event)
{
    struct jfr_engines engines = recording->facts.engines;
    return state_of(recording, event) == STATE_OTHER || (engines.cpu && !engines.wall)
               ? SOURCE_SAMPLES
               : SOURCE_UNBATCHED_WALL;
}

static enum jfr_source sort_park(struct jfr_recording *recording, const struct jfr_record *event)
{
    return jfr_parks_on_lock(recording, event) ? SOURCE_LOCK_PARK : SOURCE_OTHER_PARK;
}

static void add_lost_samples(struct jfr_recording *recording, const struct jfr_record *event)
{
    if (jfr_in_window(recording, event))
        add_to_sum(recording, &recording->facts.lost_samples,
                   jfr_usable(recording, jfr_number(event, F_LOST_SAMPLES)));
}

static void add_data_loss(struct jfr_recording *recording, const struct jfr_record *event)
{
    add_to_sum(recording, &recording->facts.lost_bytes,
               jfr_usable(recording, jfr_number(event, F_AMOUNT)));
}

/* No metric depends on these, so a fault in one costs only the GC figures. */
static bool is_about_gc(const struct jfr_event_kind *kind)
{
    return kind && (kind->add == jfr_gc_add_collection || kind->add == jfr_gc_add_pause);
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
    else if (is_about_gc(kind))
        jfr_gc_add_setting(recording, event);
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
    {"jdk.ExecutionSample", SOURCE_SAMPLES, .weigh = weigh_instant, .sort = sort_sample},
    {"jdk.CPUTimeSample", SOURCE_CPU_TIME, F_SAMPLING_PERIOD, .weigh = weigh_period,
     .add = jfr_caveats_add_cpu_sample},
    {"profiler.WallClockSample", SOURCE_WALL, F_SAMPLES, .weigh = weigh_batch},
    {"jdk.MethodTrace", SOURCE_METHOD_TRACE, F_DURATION, .add = jfr_trace_add},
    {"jdk.MethodTiming", SOURCE_METHOD_TIMING, F_AVERAGE, .add = jfr_timing_add},
    {"jdk.ObjectAllocationSample", SOURCE_ALLOC, F_WEIGHT, .weigh = weigh_instant,
     .add = jfr_caveats_add_allocation},
    {"jdk.ObjectAllocationInNewTLAB", SOURCE_TLAB, F_TLAB_SIZE, .weigh = weigh_instant},
    {"jdk.ObjectAllocationOutsideTLAB", SOURCE_TLAB, F_ALLOCATION_SIZE, .weigh = weigh_instant},
    {"jdk.JavaMonitorEnter", SOURCE_LOCK, F_DURATION, .weigh = weigh_wait},
    {"jdk.ThreadPark", SOURCE_OTHER_PARK, F_DURATION, .weigh = weigh_wait, .sort = sort_park},
    {"jdk.FileRead", SOURCE_IO, F_DURATION, .weigh = weigh_wait},
    {"jdk.FileWrite", SOURCE_IO, F_DURATION, .weigh = weigh_wait},
    {"jdk.FileForce", SOURCE_IO, F_DURATION, .weigh = weigh_wait},
    {"jdk.SocketRead", SOURCE_IO, F_DURATION, .weigh = weigh_wait},
    {"jdk.SocketWrite", SOURCE_IO, F_DURATION, .weigh = weigh_wait},
    {"jdk.NativeMethodSample", SOURCE_NATIVE_SAMPLES, .weigh = weigh_instant},
    {"jdk.JavaExceptionThrow", SOURCE_EXCEPTIONS, .weigh = weigh_instant},
    {"profiler.Malloc", SOURCE_NATIVE_ALLOC, F_SIZE, .weigh = weigh_instant},
    {"profiler.LiveObject", SOURCE_LIVE, F_ALLOCATION_SIZE, .weigh = weigh_instant},
    {"profiler.NativeLock", SOURCE_NATIVE_LOCK, F_DURATION, .weigh = weigh_wait},
    {"jdk.SystemGC", SOURCE_GC_REQUEST, F_DURATION, .weigh = weigh_wait},
    {"jdk.ZAllocationStall", SOURCE_GC_STALL, F_DURATION, .weigh = weigh_wait},
    {"jdk.GarbageCollection", JFR_SOURCE_COUNT, .add = jfr_gc_add_collection},
    {"jdk.GCPhasePause", JFR_SOURCE_COUNT, .add = jfr_gc_add_pause},
    {"jdk.ExceptionStatistics", JFR_SOURCE_COUNT, .add = jfr_caveats_add_statistics},
    {"jdk.CPUTimeSamplesLost", JFR_SOURCE_COUNT, .add = add_lost_samples},
    {"jdk.DataLoss", JFR_SOURCE_COUNT, .add = add_data_loss},
    {"jdk.ActiveSetting", JFR_SOURCE_COUNT, .add = add_setting},
    {"jdk.JVMInformation", JFR_SOURCE_COUNT, .add = add_jvm_version},
};

static const struct jfr_event_kind *kind_named(struct str name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (str_is(name, kinds[i].name))
            return &kinds[i];
    return NULL;
}

enum jfr_source jfr_source_named(struct str name)
{
    const struct jfr_event_kind *kind = kind_named(name);
    return kind ? kind->source : JFR_SOURCE_COUNT;
}

static void meet_type(struct jfr_recording *recording, struct jfr_type *type)
{
    const struct jfr_event_kind *kind = type->kind = kind_named(type->name);
    if (kind && kind->weight && !type->slot[kind->weight])
        diag_fail(recording->chunk.diag, "its %s events lack the field that gives their weight",
                  kind->name);
    if (is_about_gc(kind))
        recording->gc.damaged |= !type->slot[F_START_TIME] || !type->slot[F_GC_ID];
    else if (kind && !type->slot[F_START_TIME])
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
        if (is_about_gc(type->kind))
            recording->gc.damaged = true;
        else
            diag_fail(recording->chunk.diag,
                      "damaged: this %s event does not match its declared type", type->kind->name);
        return;
    }
    const struct jfr_event_kind *kind = type->kind;
    enum jfr_source source = kind->sort ? kind->sort(recording, &event) : kind->source;
    if (source != JFR_SOURCE_COUNT)
        recording->sums[source].seen++;
    int64_t weight = kind->weigh ? kind->weigh(recording, &event) : OUTSIDE;
    if (weight != OUTSIDE)
        add_weight(recording, &event, source, weight);
    if (kind->add)
        kind->add(recording, &event);
}

void jfr_read_events(struct jfr_recording *recording)
{
    struct jfr_chunk *chunk = &recording->chunk;
    const struct jfr_sums *sums = recording->sums;
    int64_t samples = sums[SOURCE_SAMPLES].seen, alloc = sums[SOURCE_ALLOC].seen,
            tlab = sums[SOURCE_TLAB].seen;
    jfr_stacks_reset(&recording->stacks);
    jfr_threads_open_chunk(&recording->threads);
    recording->facts.engines = (struct jfr_engines){0};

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
    id_map_free(&recording->lock_entries);
    id_map_free(&recording->labels.by_entries);
    recording->facts.async_samples |=
        chunk->from_async_profiler && sums[SOURCE_SAMPLES].seen > samples;
    recording->facts.tlab_only_chunk |=
        sums[SOURCE_TLAB].seen > tlab && sums[SOURCE_ALLOC].seen == alloc;
}
