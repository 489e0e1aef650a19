/* events.h - the metrics that the events of perf become, in its text or in perf.data. */
#pragma once

#include "parsers/perf_script/lines.h"

#define OFF_CPU_EVENT "offcpu-time"

struct event_metrics {
    uint32_t weight, samples; /* the same metric if the event has no periods */
};

struct event_metrics perf_add_event(struct builder *builder, struct str name, bool has_period);
/* Whether it is off-CPU time that perf summed over the recording, and gave a dummy time. */
bool perf_is_summed(const struct perf_header *header);

/* Of the samples so far. */
struct perf_seen {
    int64_t samples;
    int64_t first_time, last_time; /* the first starts as UNKNOWN */
    bool has_stack;                /* some had a call stack */
    bool left_out_summed;          /* a window left out summed off-CPU time */
};

/* A sample's time, from the first one's. */
int64_t perf_elapsed(struct builder *builder, struct perf_seen *seen, int64_t time);
/* Gives the profile its count, duration and notes. */
void perf_describe(struct builder *builder, const struct perf_seen *seen, size_t events);
