#include "parsers/gecko/samples.h"

#include "parsers/gecko/stacks.h"

static const struct table *samples_of(const struct gecko_thread *thread)
{
    return thread->tables.named[TABLE_SAMPLES];
}

/* What one row adds. A missing weight is 1, which for a time is 1 ms. */
struct row_costs {
    int64_t rows, weight, cpu;
};

static struct row_costs costs_of(const struct table *samples, int64_t row, struct diag *diag)
{
    struct row_costs costs = {table_cell(samples, COLUMN_MERGED, row),
                              table_cell(samples, COLUMN_WEIGHT, row),
                              table_cell(samples, COLUMN_CPU, row)};
    costs.rows = MAX(costs.rows, 1);
    if (costs.weight == UNKNOWN)
        costs.weight = samples->weight_type == WEIGHT_TIME ? 1000000 : 1;
    if (costs.weight < 0)
        diag_fail(diag, "a weight is negative, as in a comparison; a profile can only add up");
    if (costs.cpu < 0 && costs.cpu != UNKNOWN)
        diag_count(diag, "samples have a negative CPU use, which counts as none");
    costs.cpu = MAX(costs.cpu, 0);
    return costs;
}

void gecko_merge_samples(struct table *samples, struct diag *diag)
{
    struct table merged = {.weight_type = samples->weight_type};
    cell_list *columns = merged.columns;
    struct id_map rows = {0};
    for (size_t row = 0; row < samples->columns[COLUMN_STACK].count; row++) {
        int64_t stack = samples->columns[COLUMN_STACK].at[row];
        uint32_t *at = id_map_at(&rows, (uint64_t)stack);
        if (*at == NO_ID)
            *at = (uint32_t)columns[COLUMN_STACK].count;
        size_t needed = (size_t)*at + 1;
        VEC_EXTEND(columns[COLUMN_STACK], needed);
        VEC_EXTEND(columns[COLUMN_MERGED], needed);
        VEC_EXTEND(columns[COLUMN_WEIGHT], needed);
        VEC_EXTEND(columns[COLUMN_CPU], needed);
        columns[COLUMN_STACK].at[*at] = stack;
        struct row_costs costs = costs_of(samples, (int64_t)row, diag);
        int64_t *weight = &columns[COLUMN_WEIGHT].at[*at], *cpu = &columns[COLUMN_CPU].at[*at];
        columns[COLUMN_MERGED].at[*at]++;
        add_checked(weight, costs.weight, "a sum", diag);
        add_checked(cpu, costs.cpu, "a sum", diag);
    }
    id_map_free(&rows);
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        free(samples->columns[column].at);
    *samples = merged;
}

/* Puts times on one clock, in COLUMN_TIME. Returns how many samples it did before a bad one. */
static size_t align_thread(struct table *samples, int64_t start)
{
    bool deltas = !samples->columns[COLUMN_TIME].count;
    size_t row = 0;
    for (int64_t now = start; row < samples->columns[COLUMN_STACK].count; row++) {
        int64_t time = table_cell(samples, deltas ? COLUMN_TIME_DELTAS : COLUMN_TIME, (int64_t)row);
        if (time == UNKNOWN || __builtin_add_overflow(deltas ? now : start, time, &now))
            break;
        VEC_EXTEND(samples->columns[COLUMN_TIME], row + 1);
        samples->columns[COLUMN_TIME].at[row] = now;
    }
    return row;
}

static int64_t refuse_times(struct builder *builder)
{
    if (builder_lacks_times(builder, "and a sample has none, or one that is too large"))
        builder_note(builder,
                     "There is no timeline: a sample has no time, or one that is too large.");
    return UNKNOWN;
}

/* Returns the earliest time of any sample, or UNKNOWN if times are of no use. */
static int64_t align_times(struct gecko *file)
{
    int64_t earliest = INT64_MAX, latest = INT64_MIN, length;
    for (size_t i = 0; i < file->threads.count; i++) {
        struct table *samples = file->threads.at[i].tables.named[TABLE_SAMPLES];
        size_t timed = align_thread(samples, file->processes.at[file->threads.at[i].process].start);
        if (file->cut && builder_has_window(file->builder))
            samples->columns[COLUMN_STACK].count = timed;
        if (timed < samples->columns[COLUMN_STACK].count)
            return refuse_times(file->builder);
        for (size_t row = 0; row < timed; row++) {
            earliest = MIN(earliest, samples->columns[COLUMN_TIME].at[row]);
            latest = MAX(latest, samples->columns[COLUMN_TIME].at[row]);
        }
    }
    if (earliest < latest && __builtin_sub_overflow(latest, earliest, &length))
        return refuse_times(file->builder);
    return earliest;
}

static uint32_t sampled_metric(struct builder *builder, const char *name, enum unit unit,
                               const char *about)
{
    uint32_t metric = builder_metric(builder, str_of(name), unit);
    builder_describe(builder, metric, about);
    builder_set_samples(builder, metric, builder_metric(builder, STR("samples"), UNIT_COUNT));
    return metric;
}

/* Where one thread's costs go. `weight` and `cpu` may be NO_ID. */
struct thread_metrics {
    uint32_t samples, weight, cpu;
    int64_t cpu_factor;
};

static bool uses_cpu(const struct table *samples)
{
    for (size_t row = 0; row < samples->columns[COLUMN_CPU].count; row++)
        if (samples->columns[COLUMN_CPU].at[row] > 0)
            return true;
    return false;
}

static struct thread_metrics metrics_for(struct gecko *file, const struct gecko_thread *thread)
{
    struct builder *builder = file->builder;
    struct thread_metrics metrics = {.weight = NO_ID, .cpu = NO_ID, .cpu_factor = 1};
    if (samples_of(thread)->weight_type == WEIGHT_TIME)
        metrics.weight = sampled_metric(builder, "time", UNIT_NS, "the samples' weights, as time");
    if (samples_of(thread)->weight_type == WEIGHT_BYTES)
        metrics.weight =
            sampled_metric(builder, "bytes", UNIT_BYTES, "the samples' weights, as bytes");
    metrics.samples = sampled_metric(builder, "samples", UNIT_COUNT,
                                     "stack samples, of running and of waiting threads");
    if (thread->had_used_cpu)
        builder_note(builder, "CPU that a thread used before its first sample is left out.");
    else if (!uses_cpu(samples_of(thread)))
        return metrics;
    struct str unit = file->processes.at[thread->process].cpu_unit;
    unit = unit.len ? unit : file->processes.at[0].cpu_unit;
    struct scale scale;
    if (unit.len && scale_find(unit, &scale) && scale.unit == UNIT_NS) {
        metrics.cpu = sampled_metric(builder, "cpu", UNIT_NS,
                                     "CPU time that the thread used since its previous sample");
        metrics.cpu_factor = scale.factor;
    } else if (str_is(unit, "variable CPU cycles")) {
        metrics.cpu = sampled_metric(builder, "cpu-cycles", UNIT_COUNT,
                                     "CPU cycles that the thread used since its previous sample");
    } else if (!file->cut) {
        builder_note(builder, "CPU use is left out: the file gives it in no known unit.");
    }
    return metrics;
}

static bool has_several_processes(const struct gecko *file)
{
    const struct gecko_thread *threads = file->threads.at;
    for (size_t i = 1; i < file->threads.count; i++)
        if (threads[i].process != threads[0].process || !str_equal(threads[i].pid, threads[0].pid))
            return true;
    return false;
}

/* Threads stand under their processes where there are several. Their names repeat. */
static uint32_t add_thread(struct gecko *file, size_t number, bool several)
{
    const struct gecko_thread *thread = &file->threads.at[number];
    uint32_t parent = ROOT;
    struct strbuf id = {0};
    if (several) {
        strbuf_add(&id, thread->pid);
        if (!id.count)
            strbuf_printf(&id, "#%zu", thread->process + 1);
        parent = builder_thread(file->builder, ROOT,
                                thread->process_name.len ? thread->process_name : STR("process"),
                                strbuf_str(&id));
        strbuf_putc(&id, '/');
    }
    strbuf_add(&id, thread->tid);
    if (!thread->tid.len)
        strbuf_printf(&id, "#%zu", number + 1);
    uint32_t node = builder_thread(
        file->builder, parent, thread->name.len ? thread->name : STR("thread"), strbuf_str(&id));
    free(id.at);
    return node;
}

static void add_costs(struct builder *builder, uint32_t node, struct thread_metrics metrics,
                      int64_t time, struct row_costs costs)
{
    builder_sample(builder, node, metrics.samples, time,
                   metrics.weight == NO_ID ? costs.weight : costs.rows);
    if (metrics.weight != NO_ID)
        builder_sample(builder, node, metrics.weight, time, costs.weight);
    if (__builtin_mul_overflow(costs.cpu, metrics.cpu_factor, &costs.cpu))
        fail_too_large(builder_diag(builder), "a sum of CPU time");
    if (metrics.cpu != NO_ID)
        builder_sample(builder, node, metrics.cpu, time, costs.cpu);
}

void gecko_build(struct gecko *file)
{
    struct builder *builder = file->builder;
    bool several = has_several_processes(file);
    int64_t origin = gecko_needs_times(file) ? align_times(file) : UNKNOWN, stackless = 0;
    struct gecko_stacks *stacks = stacks_new(file);
    for (size_t i = 0; i < file->threads.count && !builder_failed(builder); i++) {
        const struct table *samples = samples_of(&file->threads.at[i]);
        struct thread_metrics metrics = metrics_for(file, &file->threads.at[i]);
        uint32_t thread = add_thread(file, i, several);
        for (int64_t row = 0; (size_t)row < samples->columns[COLUMN_STACK].count; row++) {
            int64_t stack = table_cell(samples, COLUMN_STACK, row);
            int64_t time =
                origin == UNKNOWN ? UNKNOWN : table_cell(samples, COLUMN_TIME, row) - origin;
            if (!builder_holds(builder, time))
                continue;
            struct row_costs costs = costs_of(samples, row, builder_diag(builder));
            if (stack == UNKNOWN || stack == -1)
                stackless += costs.rows;
            else
                add_costs(builder, stacks_place(stacks, i, thread, stack), metrics, time, costs);
        }
    }
    stacks_finish(stacks);
    if (!file->threads.count)
        sampled_metric(builder, "samples", UNIT_COUNT, "stack samples, of which there are none");
    if (builder_find_metric(builder, "cpu") != NO_ID)
        builder_note(
            builder,
            "Samples count waiting threads too; --metric cpu shows where the CPU was used.");
    if (stackless)
        builder_note(builder, "Samples with no stack (%s) are left out.",
                     format_count(stackless).text);
}
