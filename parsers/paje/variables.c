#include "parsers/paje/variables.h"

#include <math.h>

/* StarPU writes updates out of order. This many are held back, in order of time, to mend that. */
enum { HELD_UPDATES = 256 };

struct update {
    int64_t time;
    double value;
    bool adds;
};

struct series {
    uint32_t type, container;
    VEC(struct update) held;
    bool started, seen; /* it has a value; it had one within the window */
    int64_t since;      /* when it took `value` */
    double value, seconds;
    struct variable sums;
};

struct paje_variables {
    struct paje_trace *trace;
    struct id_map ids;
    VEC(struct series) series;
};

struct paje_variables *paje_variables_new(struct paje_trace *trace)
{
    struct paje_variables *variables = xcalloc(1, sizeof *variables);
    variables->trace = trace;
    return variables;
}

/* Accounts for the present value having held until `end`. */
static void hold_until(struct series *series, int64_t end, struct window window)
{
    int64_t start = series->since;
    if (!window_clip(window, &start, &end))
        return;
    struct variable *sums = &series->sums;
    double seconds = (double)((uint64_t)end - (uint64_t)start) / 1e9;
    sums->min = series->seen ? fmin(sums->min, series->value) : series->value;
    sums->max = series->seen ? fmax(sums->max, series->value) : series->value;
    sums->last = series->value;
    sums->integral += series->value * seconds;
    series->seconds += seconds;
    series->seen = true;
}

/* Of several updates at one instant, only the result is ever the variable's value. */
static void apply(struct series *series, struct update update, struct window window)
{
    if (series->started && update.time > series->since)
        hold_until(series, update.time, window);
    series->since = series->started ? MAX(series->since, update.time) : update.time;
    series->started = true;
    series->value = update.value + (update.adds ? series->value : 0);
    /* Taking away all that was added must give 0, not what binary fractions leave over. */
    if (fabs(series->value) < 1e-12 * fabs(update.value))
        series->value = 0;
}

static void release(struct series *series, size_t count, struct window window)
{
    for (size_t i = 0; i < count; i++)
        apply(series, series->held.at[i], window);
    series->held.count -= count;
    memmove(series->held.at, series->held.at + count, series->held.count * sizeof(struct update));
}

void paje_variables_update(struct paje_variables *variables, const struct paje_line *line,
                           double value)
{
    struct paje_trace *trace = variables->trace;
    uint32_t *id = id_map_at(&variables->ids, id_pair(line->container, line->type));
    if (*id == NO_ID) {
        *id = (uint32_t)variables->series.count;
        VEC_PUSH(variables->series,
                 (struct series){.type = line->type, .container = line->container});
    }
    struct series *series = &variables->series.at[*id];
    series->sums.updates += builder_holds(trace->builder, line->time);
    if (series->held.count == HELD_UPDATES)
        release(series, HELD_UPDATES / 2, builder_window(trace->builder));
    if (series->started && line->time < series->since)
        diag_count(builder_diag(trace->builder),
                   "updates of a variable come too far out of order, and "
                   "take effect later than they say");

    enum paje_kind kind = line->record->kind;
    struct update update = {line->time, kind == SUB_VARIABLE ? -value : value,
                            kind != SET_VARIABLE};
    VEC_PUSH(series->held, update);
    size_t at = series->held.count - 1;
    for (; at && series->held.at[at - 1].time > update.time; at--)
        series->held.at[at] = series->held.at[at - 1];
    series->held.at[at] = update;
}

void paje_variables_end(struct paje_variables *variables)
{
    struct paje_trace *trace = variables->trace;
    int64_t updates = 0;
    for (size_t i = 0; i < variables->series.count; i++) {
        struct series *series = &variables->series.at[i];
        int64_t end = MIN(trace->containers.at[series->container].end, trace->end);
        release(series, series->held.count, builder_window(trace->builder));
        hold_until(series, MAX(end, series->since), builder_window(trace->builder));
        free(series->held.at);
        struct variable sums = series->sums;
        sums.name = trace->types.at[series->type].name;
        sums.container = paje_container_label(trace, series->container);
        sums.mean = series->seconds > 0 ? sums.integral / series->seconds : sums.last;
        sums.mean = fmin(fmax(sums.mean, sums.min), sums.max);
        updates += sums.updates;
        if (series->seen)
            builder_add_variable(trace->builder, sums);
    }
    builder_count(trace->builder, "variable_updates", updates);
    id_map_free(&variables->ids);
    free(variables->series.at);
    free(variables);
}
