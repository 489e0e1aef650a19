/* Event rules: lines counted by name and object, with a sum of their values. */
#include "parsers/common/ledger.h"
#include "parsers/rules/reading.h"

static void time_event(struct builder *builder, uint32_t metric, uint32_t thread, int64_t time,
                       struct ledger_entry entry)
{
    builder_time_call(builder, metric, builder_function(builder, entry.kind), thread, time,
                      entry.amount);
    if (entry.owner.len)
        builder_time_call(builder, metric, builder_function(builder, entry.owner), thread, time,
                          entry.amount);
}

/* Only a window needs the time, so without one a log's odd timestamps do not matter. */
static bool is_in_window(struct reading *reading, int64_t *time)
{

    *time = UNKNOWN;
    if (!builder_has_window(reading->builder))
        return true;
    if (reading->rule->groups[GROUP_TIME] < 0)
        return input_fail(reading->in, "--from and --until need a time in every event rule");
    *time = reading_time(reading);
    return builder_holds(reading->builder, *time);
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
    for (int64_t time; reading_next(reading);) {
        if (!is_in_window(reading, &time))
            continue;
        uint32_t thread = reading_thread(reading);
        struct ledger_entry entry = {reading_name(reading), reading_text(reading, GROUP_OBJECT), 1,
                                     1};
        ledger_add(builder, thread, lines, entry);
        entry.amount = reading_amount(reading, GROUP_VALUE).value;
        if (entry.amount == UNKNOWN || !input_ok(reading->in))
            continue;
        ledger_add(builder, thread, reading->metric, entry);
        if (builder_metric_unit(builder, reading->metric) == UNIT_NS)
            time_event(builder, reading->metric, thread, time, entry);
    }
}
