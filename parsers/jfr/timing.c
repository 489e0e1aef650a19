/*
 * jdk.MethodTiming: a method's calls and their shortest, mean and longest time, with no stack.
 * The figures are running totals that every chunk repeats, so they are never added up.
 */
#include "parsers/jfr/recording.h"

struct jfr_totals {
    uint32_t frame;
    int64_t calls, time, min, max;
};

static void add_to_key(struct jfr_recording *recording, const struct jfr_record *record,
                       enum jfr_slot slot)
{
    strbuf_add(&recording->timing.key, jfr_text(&recording->chunk, record, slot));
    strbuf_putc(&recording->timing.key, '\0');
}

/*
 * Overloads share a frame, and so do the copies of a class in several loaders, but each has totals
 * of its own. Loaders often have no name; the JVM gives each the same key in all of its chunks.
 */
static struct jfr_totals *totals_of(struct jfr_recording *recording, uint32_t entry)
{
    struct jfr_timing *timing = &recording->timing;
    struct jfr_chunk *chunk = &recording->chunk;
    struct jfr_record method, class;
    jfr_read_entry(chunk, entry, &method);
    jfr_read_entry(chunk, jfr_entry_of(chunk, &method, F_TYPE), &class);
    strbuf_truncate(&timing->key, 0);
    uint64_t loader = jfr_key(&class, F_CLASS_LOADER);
    strbuf_add(&timing->key, (struct str){(const char *)&loader, sizeof loader});
    add_to_key(recording, &class, F_NAME);
    add_to_key(recording, &method, F_NAME);
    add_to_key(recording, &method, F_DESCRIPTOR);
    size_t index = intern(&timing->methods, strbuf_str(&timing->key));
    VEC_EXTEND(timing->totals, index + 1);
    return &timing->totals.at[index];
}

void jfr_timing_add(struct jfr_recording *recording, const struct jfr_record *event)
{
    struct jfr_chunk *chunk = &recording->chunk;
    int64_t calls = jfr_usable(recording, jfr_number(event, F_INVOCATIONS));
    if (!calls)
        return;
    uint32_t method = jfr_entry_of(chunk, event, F_METHOD);
    struct jfr_totals *totals = totals_of(recording, method);
    if (calls < totals->calls)
        return;
    int64_t time = jfr_timespan(chunk, event, F_AVERAGE, calls);
    *totals = (struct jfr_totals){.frame = jfr_method(&recording->stacks, method),
                                  .calls = calls,
                                  .time = time == UNKNOWN ? 0 : jfr_usable(recording, time),
                                  .min = jfr_timespan(chunk, event, F_MINIMUM, 1),
                                  .max = jfr_timespan(chunk, event, F_MAXIMUM, 1)};
}

void jfr_timing_finish(struct jfr_recording *recording, uint32_t metric)
{
    struct builder *builder = recording->builder;
    builder_set_fidelity(builder, metric, FIDELITY_FLAT);
    for (size_t i = 0; i < recording->timing.totals.count; i++) {
        const struct jfr_totals *totals = &recording->timing.totals.at[i];
        builder_add_flat(builder, metric,
                         (struct flat_row){.frame = totals->frame,
                                           .self = totals->time,
                                           .total = totals->time,
                                           .calls = totals->calls});
        if (!builder_failed(builder))
            builder_time_range(builder, metric, totals->frame, totals->calls, totals->min,
                               totals->max);
    }
}
