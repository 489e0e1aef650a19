#include "parsers/perf_script/events.h"

static bool is_event(struct str name, const char *event)
{
    name = str_cut(&name, ':');
    return str_is(str_cut(&name, '/'), event);
}

struct event_metrics perf_add_event(struct builder *builder, struct str name, bool has_period)
{
    bool off_cpu = is_event(name, OFF_CPU_EVENT);
    bool timed =
        has_period && (off_cpu || is_event(name, "cpu-clock") || is_event(name, "task-clock"));
    uint32_t weight = builder_metric(builder, name, timed ? UNIT_NS : UNIT_COUNT), samples = weight;
    if (has_period) {
        char *counted = xformat("%s-samples", builder_text(builder, name));
        samples = builder_metric(builder, str_of(counted), UNIT_COUNT);
        free(counted);
        builder_describe(builder, weight,
                         off_cpu ? "time off a processor: the sum of the samples' periods"
                         : timed ? "time on a processor: the sum of the samples' periods"
                                 : "events: the sum of the samples' periods");
    }
    builder_describe(builder, samples,
                     has_period ? "the number of samples, whatever their periods"
                                : "the number of samples; the file gives no periods");
    /* Off-CPU time is measured, so the number of its records says nothing of its noise. */
    if (!off_cpu)
        builder_set_samples(builder, weight, samples);
    if (!off_cpu || has_period)
        builder_set_samples(builder, samples, samples);
    return (struct event_metrics){weight, samples};
}

/* The dummy is 2^64 - 2^32 ns, so that it sorts last. --reltime takes the start from it. */
bool perf_is_summed(const struct perf_header *header)
{
    if (!header->event.len)
        return str_starts(header->time, STR("18446744069."));
    int64_t time;
    return str_starts(header->event, STR(OFF_CPU_EVENT)) && header->time.len &&
           !str_to_scaled(header->time, 9, &time);
}

static void leave_out_summed(struct builder *builder)
{
    static const char why[] = "--from and --until need timestamps, and perf sums off-CPU time over "
                              "the whole recording";
    if (!builder_metric_count(builder)) {
        diag_fail(builder_diag(builder), "%s", why);
        return;
    }
    for (uint32_t metric = 0; metric < builder_metric_count(builder); metric++) {
        if (is_event(str_of(builder_metric_name(builder, metric)), OFF_CPU_EVENT)) {
            diag_warn(builder_diag(builder),
                      "only off-CPU samples with a time of their own count: %s", why);
            return;
        }
    }
    builder_refuse_metric(builder, OFF_CPU_EVENT, why);
}

int64_t perf_elapsed(struct builder *builder, struct perf_seen *seen, int64_t time)
{
    if (seen->first_time == UNKNOWN)
        seen->first_time = time;
    seen->last_time = MAX(seen->last_time, time);
    return builder_elapsed(builder, time, seen->first_time);
}

void perf_describe(struct builder *builder, const struct perf_seen *seen, size_t events)
{
    builder_count(builder, "samples", seen->samples);
    if (seen->first_time != UNKNOWN)
        builder_meta(builder, STR("duration"),
                     str_of(format_value(seen->last_time - seen->first_time, UNIT_NS).text));
    if (seen->left_out_summed)
        leave_out_summed(builder);
    if (!seen->has_stack)
        builder_note(builder,
                     "The samples have no call stacks; record them with `perf record -g`.");
    if (events > 1)
        builder_note(builder, "The file has %zu events, each a metric; choose one with --metric.",
                     events);
}
