/* Gives each sample its metrics, time, thread and labels, as the reader of perf's text does. */
#include <stdio.h>

#include "parsers/perf_data/recording.h"

/* A tracepoint that records every hit counts them, and perf prints no period for it. */
static bool has_period(const struct perf_event_attr *attr)
{
    return attr->type != PERF_TYPE_TRACEPOINT || attr->freq || attr->sample_period != 1;
}

static struct event_metrics metrics_of(struct perf_recording *recording, struct perf_event *event)
{
    if (!event->has_metrics) {
        struct builder *builder = recording->builder;
        uint32_t before = builder_metric_count(builder);
        struct str name = perf_event_name(recording, event);
        event->metrics = perf_add_event(builder, name, has_period(&event->attr));
        event->has_metrics = true;
        recording->sampled_events += builder_metric_count(builder) > before;
    }
    return event->metrics;
}

/* Finds the task's node too. perf names a thread that it knows nothing of ":TID". */
static void use_task(struct perf_recording *recording, struct perf_task *task, uint32_t cpu)
{
    struct builder *builder = recording->builder;
    char unnamed[16], cpu_text[16] = "";
    bool is_same = task->node == recording->labelled_node && cpu == recording->labelled_cpu;
    if (task->node != NO_ID && (is_same || !builder_wants(builder).labels))
        return;
    struct perf_header header = {.command = task->command,
                                 .process = str_of(task->pid_text),
                                 .thread = str_of(task->tid_text)};
    if (!header.command.len) {
        snprintf(unnamed, sizeof unnamed, ":%d", task->tid);
        header.command = str_of(unnamed);
    }
    if (task->node == NO_ID)
        task->node = builder_thread(builder, ROOT, header.command, header.thread);
    if (cpu != NO_ID)
        snprintf(cpu_text, sizeof cpu_text, "[%u]", cpu);
    header.cpu = str_of(cpu_text);
    if (builder_wants(builder).labels)
        perf_use_labels(&recording->processes, &header, builder);
    recording->labelled_node = task->node;
    recording->labelled_cpu = cpu;
}

/* From the first sample, or UNKNOWN. */
static int64_t time_of(struct perf_recording *recording, const struct perf_sample *sample)
{
    if (!(sample->event->attr.sample_type & PERF_SAMPLE_TIME))
        builder_lacks_times(recording->builder,
                            "and this sample has none; record them with `perf record -T`");
    else if (sample->time > INT64_MAX)
        fail_too_large(recording->diag, "a sample's time");
    else
        return perf_elapsed(recording->builder, &recording->seen, (int64_t)sample->time);
    return UNKNOWN;
}

/* A stack is found once, though a sample may carry the counts of several events. */
struct found_stack {
    uint32_t node;
    unsigned flaws;
};

static void charge(struct perf_recording *recording, const struct perf_sample *sample,
                   struct perf_event *event, uint64_t period, struct found_stack *stack)
{
    struct builder *builder = recording->builder;
    if (!recording->seen.samples++)
        perf_open_listed_modules(recording);
    recording->seen.has_stack |= sample->event->attr.sample_type & PERF_SAMPLE_CALLCHAIN;
    bool summed = sample->time > INT64_MAX && str_starts(event->name, STR(OFF_CPU_EVENT));
    if (summed && builder_has_window(builder)) {
        recording->seen.left_out_summed = true;
        return;
    }
    struct event_metrics metrics = metrics_of(recording, event);
    int64_t time = summed ? UNKNOWN : time_of(recording, sample);
    if (period > INT64_MAX)
        fail_too_large(recording->diag, "a sample's period");
    if (builder_failed(builder) || !builder_holds(builder, time))
        return;
    if (stack->node == NO_ID) {
        struct perf_task *task = perf_task_of(recording, sample->pid, sample->tid);
        use_task(recording, task, sample->cpu);
        stack->node = perf_stack_node(recording, sample, task, &stack->flaws);
    }
    int64_t cost = metrics.weight == metrics.samples ? 1 : (int64_t)period;
    builder_sample(builder, stack->node, metrics.weight, time, cost);
    if (metrics.weight != metrics.samples)
        builder_sample(builder, stack->node, metrics.samples, time, 1);
    recording->kept_samples++;
    for (unsigned left = stack->flaws; left && !builder_failed(builder); left &= left - 1) {
        recording->flawed[__builtin_ctz(left)].samples++;
        recording->flawed[__builtin_ctz(left)].cost += metrics.weight == 0 ? cost : 0;
    }
}

/* With `:S` a sample carries running counts, and each event's period is its count's growth. */
static void charge_counters(struct perf_recording *recording, const struct perf_sample *sample,
                            struct found_stack *stack)
{
    uint64_t format = sample->event->attr.read_format;
    size_t words = sample->counters.len / sizeof(uint64_t), lost = !!(format & COUNTERS_HAVE_LOST);
    size_t each = format & PERF_FORMAT_GROUP ? 2 + lost : words;
    for (size_t at = 0; at < words; at += each) {
        uint64_t value = word_at(sample->counters, at);
        uint64_t id = word_at(sample->counters, at + each - 1 - lost);
        struct perf_event *event = perf_event_with_id(recording, id);
        if (!event) {
            diag_count(recording->diag, "skipped counts of an event that the header does not list");
            continue;
        }
        /* An inherited counter counts for each thread apart. */
        const uint64_t key[] = {id, event->attr.inherit ? (uint32_t)sample->tid : 0};
        uint32_t counter = intern(&recording->counter_keys, (struct str){(char *)key, sizeof key});
        VEC_EXTEND(recording->counters, (size_t)counter + 1);
        uint64_t before = recording->counters.at[counter];
        recording->counters.at[counter] = value;
        if (value < before)
            diag_count(recording->diag, "skipped counts that are less than the one before");
        else if (value > before)
            charge(recording, sample, event, value - before, stack);
    }
}

void perf_add_sample(struct perf_recording *recording, struct perf_record record)
{
    struct perf_sample sample;
    struct found_stack stack = {NO_ID, 0};
    if (!perf_decode_sample(recording, record, &sample))
        return;
    if (sample.counters.len && sample.event->attr.read_format & PERF_FORMAT_ID)
        charge_counters(recording, &sample, &stack);
    else
        charge(recording, &sample, sample.event, sample.period, &stack);
}
