/* Event rules: lines counted by name and object, with a sum of their values. */
#include <inttypes.h>

#include "parsers/common/ledger.h"
#include "parsers/rules/reading.h"

struct timed_event {
    struct ledger_nodes nodes;
    int64_t start, duration;
};

/*
 * Times are read apart from values, with their own errors and decimal mark. So they change no cost,
 * and without a window an odd one only costs the timeline.
 */
struct event_clock {
    bool running;
    struct reading reading;
    struct input quiet; /* takes its errors, where there is no window */
    struct diag faults;
    VEC(struct timed_event) timed; /* kept from `slowest` until every time has proved sound */
};

static void start_clock(struct event_clock *clock, const struct reading *reading)
{
    struct dimensions wanted = builder_wants(reading->builder);
    bool windowed = builder_has_window(reading->builder);
    clock->running = (windowed || wanted.times || wanted.slow_calls) &&
                     rules_have_group(reading->rules, GROUP_TIME);
    clock->reading = *reading;
    clock->quiet.diag = &clock->faults;
    clock->reading.in = windowed ? reading->in : &clock->quiet;
}

/* The time of the present line, or UNKNOWN. One before the first line's counts as that. */
static int64_t read_clock(struct event_clock *clock, const struct reading *reading)
{
    struct reading *own = &clock->reading;
    if (!clock->running)
        return UNKNOWN;
    own->rule = reading->rule;
    own->in->diag->line = reading->in->diag->line;
    if (own->mark == MARK_UNKNOWN && reading->mark == MARK_COMMA && own->assumed_line)
        input_fail(own->in, "values have a decimal comma, but times were read with a decimal "
                            "point; add 'decimal = comma' to the rules");
    if (own->mark == MARK_UNKNOWN)
        own->mark = reading->mark;
    int64_t time = UNKNOWN;
    if (own->rule->groups[GROUP_TIME] < 0)
        input_fail(own->in, "--from and --until need a time in every event rule");
    else
        time = reading_time(own);
    clock->running = input_ok(own->in);
    return clock->running ? MAX(time, 0) : UNKNOWN;
}

/* A single call's start shows in no other report than `slowest`, unless there is a window. */
static void time_event(struct event_clock *clock, uint32_t metric, uint32_t thread,
                       struct timed_event event)
{
    struct builder *builder = clock->reading.builder;
    int64_t start = builder_has_window(builder) ? event.start : UNKNOWN;
    builder_time_call(builder, metric, builder_frame_of(builder, event.nodes.kind), thread, start,
                      event.duration);
    if (event.nodes.owner != NO_ID)
        builder_time_call(builder, metric, builder_frame_of(builder, event.nodes.owner), thread,
                          start, event.duration);
    if (clock->running && builder_wants(builder).slow_calls)
        VEC_PUSH(clock->timed, event);
}

static void add_slow_calls(const struct event_clock *clock, uint32_t metric)
{
    struct builder *builder = clock->reading.builder;
    for (size_t i = 0; i < clock->timed.count; i++) {
        struct timed_event event = clock->timed.at[i];
        int64_t end;
        if (__builtin_add_overflow(event.start, event.duration, &end) ||
            !builder_clip(builder, &event.start, &end))
            continue;
        builder_slow_call(builder, event.nodes.kind, metric, event.start, end - event.start);
        if (event.nodes.owner != NO_ID)
            builder_slow_call(builder, event.nodes.owner, metric, event.start, end - event.start);
    }
    if (clock->timed.count)
        builder_note(builder, "`slowest` takes the time of a line for the start of its value.");
}

static void stop_clock(struct event_clock *clock, struct reading *reading)
{
    if (clock->faults.failed) {
        builder_note(reading->builder, "There is no timeline, because of line %" PRIu64 ": %s.",
                     clock->faults.line, clock->faults.message);
    } else {
        add_slow_calls(clock, reading->metric);
        if (!reading->assumed_line && clock->reading.mark == MARK_UNKNOWN)
            reading->assumed_line = clock->reading.assumed_line;
    }
    diag_clear(&clock->faults);
    free(clock->timed.at);
}

/* A value outside the window only shows the unit, so that an empty window has the metric too. */
static void learn_metric(struct reading *reading)
{
    struct diag faults = {0};
    struct input quiet = {.diag = &faults};
    struct reading trial = *reading;
    trial.in = &quiet;
    reading_amount(&trial, GROUP_VALUE);
    reading->metric = trial.metric;
    diag_clear(&faults);
}

void reading_events(struct reading *reading)
{
    struct builder *builder = reading->builder;
    const struct rules *rules = reading->rules;
    bool valued = rules_have_group(rules, GROUP_VALUE);
    bool renamed = rules->metric && !valued;
    bool taken = rules->metric && strcmp(rules->metric, "events") == 0 && valued;
    const char *name = renamed ? rules->metric : taken ? "lines" : "events";
    uint32_t lines = builder_metric(builder, str_of(name), UNIT_COUNT);
    builder_describe(builder, lines, "lines that match a rule");
    struct event_clock clock = {0};
    start_clock(&clock, reading);
    while (reading_next(reading)) {
        int64_t time = read_clock(&clock, reading);
        if (!builder_holds(builder, time)) {
            if (valued && reading->metric == NO_ID)
                learn_metric(reading);
            continue;
        }
        uint32_t thread = reading_thread(reading);
        struct ledger_entry entry = {reading_name(reading), reading_text(reading, GROUP_OBJECT), 1,
                                     1};
        ledger_add_at(builder, thread, lines, time, entry);
        entry.amount = reading_amount(reading, GROUP_VALUE).value;
        if (entry.amount == UNKNOWN || !input_ok(reading->in))
            continue;
        struct ledger_nodes nodes = ledger_add_at(builder, thread, reading->metric, time, entry);
        if (builder_metric_unit(builder, reading->metric) == UNIT_NS)
            time_event(&clock, reading->metric, thread,
                       (struct timed_event){nodes, time, entry.amount});
    }
    stop_clock(&clock, reading);
}
