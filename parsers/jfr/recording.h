/*
 * recording.h - what is gathered from the events of all chunks.
 *
 * Costs reach the builder only at the end: which metrics exist, and which events make up `alloc`,
 * is not known before.
 */
#pragma once

#include "parsers/jfr/stacks.h"
#include "parsers/jfr/threads.h"
#include "src/model/lanes.h"

/* What an event adds to: one of these. A metric is made of one or more; see metrics.c. */
enum jfr_source {
    SOURCE_SAMPLES,
    SOURCE_CPU_TIME,
    SOURCE_WALL,
    SOURCE_UNBATCHED_WALL, /* async-profiler's, written as jdk.ExecutionSample */
    SOURCE_METHOD_TRACE,
    SOURCE_METHOD_TIMING,
    SOURCE_ALLOC,
    SOURCE_TLAB, /* stands in for SOURCE_ALLOC in a file that has none of that */
    SOURCE_LOCK,
    SOURCE_LOCK_PARK,
    SOURCE_OTHER_PARK,
    SOURCE_IO,
    SOURCE_NATIVE_SAMPLES,
    SOURCE_EXCEPTIONS,
    SOURCE_NATIVE_ALLOC,
    SOURCE_LIVE,
    SOURCE_NATIVE_LOCK,
    SOURCE_GC_REQUEST,
    SOURCE_GC_STALL,
    JFR_SOURCE_COUNT
};

#define OF(source) (1u << SOURCE_##source)

/* The events of one source that have the same thread, stack, type of leaf and labels. */
struct jfr_sum {
    struct jfr_stack stack;
    uint32_t thread, labels;
    int64_t events, weight;
    int64_t asleep; /* the part of the weight */
};

struct jfr_sums {
    int64_t seen;               /* events in the file */
    int64_t counted, truncated; /* events in the window, and those of them with a truncated stack */
    int64_t weight, asleep;
    VEC(struct jfr_sum) all;
    struct id_map by_node;   /* and type of leaf */
    struct id_map by_entry;  /* and thread; for this chunk */
    struct id_map by_labels; /* and the sum that has none */
    bool has_moments; /* its events are kept one by one as well, because their times are wanted */
    VEC(struct jfr_moment) moments;
};

/* What a metric takes from each event. */
enum jfr_part { PART_WEIGHT, PART_EVENTS, PART_AWAKE };

struct jfr_labels {
    struct id_map by_entries; /* the set for a class and a holder of this chunk */
    uint32_t by_state[STATE_SLEEPING + 1];
    struct strbuf text;
};

struct jfr_gc {
    bool enabled, damaged;
    struct id_map by_id; /* and stretch */
    VEC(struct jfr_collection) collections;
};

/* The jdk.MethodTrace events, which can be nested only once all of them are known. */
struct jfr_trace {
    VEC(struct jfr_call) calls;
    struct interner lanes; /* one for each thread of each run */
    int64_t run;
    struct jfr_header first_chunk, last_chunk; /* of the run */
    uint64_t last_offset;
};

/* The furthest running totals of each method. */
struct jfr_timing {
    struct interner methods;
    VEC(struct jfr_totals) totals; /* by method */
    struct strbuf key;
};

/* The evidence that a count is not what it seems. */
struct jfr_caveats {
    int64_t biased_samples;
    VEC(struct jfr_first_sample) first_samples; /* of allocation, by the thread's identity */
    /* The JVM's own count of exceptions: its range in this stretch, and its rise in all. */
    int64_t stretch, fewest_thrown, most_thrown, thrown;
};

/* What async-profiler's settings say it was sampling. */
struct jfr_engines {
    bool cpu, wall;
};

/* What the file says about itself. */
struct jfr_facts {
    int64_t chunks, duration;
    int64_t duration_in_window, earliest; /* the second is the start of a chunk, from the origin */
    int64_t lost_samples, lost_bytes;
    struct interner event_types;
    VEC(int64_t) event_counts;  /* by type */
    struct interner settings;   /* "owner name=value" */
    bool async_samples;         /* async-profiler wrote some of the jdk.ExecutionSample events */
    struct jfr_engines engines; /* of this chunk */
    bool cpu_and_wall;          /* some chunk had both */
    bool tlab_only_chunk, batch_in_window;
};

struct jfr_recording {
    struct builder *builder;
    struct dimensions wanted;

    int64_t origin; /* the start of the first chunk, in ns from 1970 */
    struct jfr_chunk chunk;
    struct jfr_stacks stacks;
    struct jfr_threads threads;
    struct id_map lock_entries; /* whether a class or stack trace of this chunk shows a lock */
    struct jfr_sums sums[JFR_SOURCE_COUNT];
    struct jfr_labels labels;
    struct jfr_gc gc;
    struct jfr_trace trace;
    struct jfr_timing timing;
    struct jfr_caveats caveats;
    struct jfr_facts facts;
};

/* events.c */

/* Reads the events of the chunk that is open. */
void jfr_read_events(struct jfr_recording *recording);
/* The sum that an event with this stack trace, on this thread's node, belongs to. */
struct jfr_sum *jfr_sum_for(struct jfr_recording *recording, enum jfr_source source, uint32_t entry,
                            uint32_t thread);
/* The value, or 0 and a warning if it is negative or UNKNOWN. */
int64_t jfr_usable(struct jfr_recording *recording, int64_t value);
/* When it happened, in ns from the origin. A live object's time is that of its allocation. */
int64_t jfr_time_of(const struct jfr_recording *recording, const struct jfr_record *event);
bool jfr_in_window(const struct jfr_recording *recording, const struct jfr_record *event);
/* What the events of this name add to before they are sorted, or JFR_SOURCE_COUNT. */
enum jfr_source jfr_source_named(struct str name);

/* labels.c */

/* The set of labels of an event. `state` is STATE_OTHER where that says nothing. */
uint32_t jfr_labels_of(struct jfr_recording *recording, const struct jfr_record *event,
                       enum jfr_state state);

/* moments.c */

/* Chooses the sources that have moments. */
void jfr_moments_begin(struct jfr_recording *recording);
/* Keeps an event that has added `weight` to a sum. */
void jfr_moments_add(struct jfr_recording *recording, const struct jfr_record *event,
                     enum jfr_source source, const struct jfr_sum *sum, int64_t weight,
                     bool asleep);
/* Adds the costs of these sources, a bit for each, from their moments. */
void jfr_moments_finish(struct jfr_recording *recording, unsigned sources, enum jfr_part part,
                        uint32_t metric);
/* How many of `samples`, evenly spaced from `start` to `start + span`, come before `time`. */
int64_t jfr_samples_before(int64_t time, int64_t start, int64_t span, int64_t samples);

/* gc.c */

void jfr_gc_add_collection(struct jfr_recording *recording, const struct jfr_record *event);
void jfr_gc_add_pause(struct jfr_recording *recording, const struct jfr_record *event);
/* A jdk.ActiveSetting of either of those events. */
void jfr_gc_add_setting(struct jfr_recording *recording, const struct jfr_record *event);
/* Adds the header fields and counts, if collections were recorded. */
void jfr_gc_finish(struct jfr_recording *recording);

/* parks.c */

/* Whether a jdk.ThreadPark waited for a lock, rather than for work, a signal or a result. */
bool jfr_parks_on_lock(struct jfr_recording *recording, const struct jfr_record *event);

/* caveats.c */

void jfr_caveats_add_cpu_sample(struct jfr_recording *recording, const struct jfr_record *event);
void jfr_caveats_add_allocation(struct jfr_recording *recording, const struct jfr_record *event);
void jfr_caveats_add_statistics(struct jfr_recording *recording, const struct jfr_record *event);

/* Each notes what applies to one metric in this recording. */

void jfr_caveats_of_cpu_time(struct jfr_recording *recording, uint32_t metric);
void jfr_caveats_of_alloc(struct jfr_recording *recording, uint32_t metric);
void jfr_caveats_of_io(struct jfr_recording *recording, uint32_t metric);
void jfr_caveats_of_exceptions(struct jfr_recording *recording, uint32_t metric);
void jfr_caveats_of_live(struct jfr_recording *recording, uint32_t metric);
/* Notes a storm of exceptions that the JVM counted, but did not record. */
void jfr_caveats_of_unseen_exceptions(struct jfr_recording *recording);

/* trace.c and timing.c */

void jfr_trace_add(struct jfr_recording *recording, const struct jfr_record *event);
void jfr_trace_finish(struct jfr_recording *recording, uint32_t metric);
void jfr_timing_add(struct jfr_recording *recording, const struct jfr_record *event);
void jfr_timing_finish(struct jfr_recording *recording, uint32_t metric);

/* metrics.c */

/* Makes the metrics that have events, with their costs and notes. False if there are none. */
bool jfr_add_metrics(struct jfr_recording *recording);

/* facts.c */

#define JFR_ASYNC_PROFILER "async-profiler"

/* Takes stock of a chunk whose events have been read. */
void jfr_facts_add_chunk(struct jfr_recording *recording);
/* A jdk.ActiveSetting. Its owner is an event type, or JFR_ASYNC_PROFILER. */
void jfr_facts_add_setting(struct jfr_recording *recording, const struct jfr_record *event,
                           const char *owner);
/* The rate, such as "300/s", that some of a source's events were limited to. Empty if none. */
struct str jfr_facts_throttle(const struct jfr_facts *facts, enum jfr_source source);
/* Adds the header fields and counts, and warns of what the JVM lost. */
void jfr_facts_finish(struct jfr_recording *recording);
/* Says that no event makes a metric, and which events there are. */
void jfr_facts_warn_of_no_metric(struct jfr_recording *recording);
