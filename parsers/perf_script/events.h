/* events.h - the metrics that the events of a `perf script` text become. */
#pragma once

#include "parsers/perf_script/lines.h"

#define OFF_CPU_EVENT "offcpu-time"

struct event_metrics {
    uint32_t weight, samples; /* the same metric if the event has no periods */
};

struct event_metrics perf_add_event(struct builder *builder, struct str name, bool has_period);
/* Whether it is off-CPU time that perf summed over the recording, and gave a dummy time. */
bool perf_is_summed(const struct perf_header *header);
/* Says that a window left such samples out. */
void perf_leave_out_summed(struct builder *builder);
