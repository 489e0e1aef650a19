/*
 * How long the collector stopped the world. Each jdk.GCPhasePause is one such stop. The duration
 * of a jdk.GarbageCollection is not, as it includes what ran beside the program; but that event
 * sums up its pauses, which serves where they were not all recorded.
 */
#include "parsers/jfr/recording.h"

/* In ns: how far rounding may take the pauses of a collection from their recorded sum. */
enum { ROUNDING = 1000 };

struct pauses {
    int64_t total, longest;
};

struct jfr_collection {
    struct pauses summary; /* as the jdk.GarbageCollection has it */
    struct pauses inside;  /* the window's part of the jdk.GCPhasePause events */
    int64_t listed;        /* the whole of those */
    bool in_window, cut_by_window;
};

/* Stops at JFR_FARTHEST_TIME, which marks the figures as damaged. */
static int64_t bounded_sum(int64_t a, int64_t b)
{
    return MIN(a + b, JFR_FARTHEST_TIME);
}

static void add_pauses(struct pauses *sum, struct pauses more)
{
    sum->total = bounded_sum(sum->total, more.total);
    sum->longest = MAX(sum->longest, more.longest);
}

/* Finds the event's collection, and gives its duration and the part of that in the window. */
static struct jfr_collection *meet(struct jfr_recording *recording, const struct jfr_record *event,
                                   int64_t *whole, int64_t *inside)
{
    struct jfr_gc *gc = &recording->gc;
    uint32_t *index = id_map_at(&gc->by_id, id_pair((uint32_t)recording->threads.stretch,
                                                    (uint32_t)jfr_number(event, F_GC_ID)));
    if (*index == NO_ID) {
        *index = (uint32_t)gc->collections.count;
        VEC_PUSH(gc->collections, (struct jfr_collection){0});
    }
    struct jfr_collection *collection = &gc->collections.at[*index];
    *whole = jfr_bounded_timespan(&recording->chunk, event, F_DURATION);
    int64_t start = jfr_time_of(recording, event), end = start + *whole;
    bool in_window = builder_clip(recording->builder, &start, &end);
    *inside = in_window ? end - start : 0;
    collection->in_window |= in_window;
    collection->cut_by_window |= *inside < *whole;
    return collection;
}

void jfr_gc_add_collection(struct jfr_recording *recording, const struct jfr_record *event)
{
    int64_t whole, inside;
    add_pauses(&meet(recording, event, &whole, &inside)->summary,
               (struct pauses){jfr_bounded_timespan(&recording->chunk, event, F_SUM_OF_PAUSES),
                               jfr_bounded_timespan(&recording->chunk, event, F_LONGEST_PAUSE)});
}

void jfr_gc_add_pause(struct jfr_recording *recording, const struct jfr_record *event)
{
    int64_t whole, inside;
    struct jfr_collection *collection = meet(recording, event, &whole, &inside);
    collection->listed = bounded_sum(collection->listed, whole);
    add_pauses(&collection->inside, (struct pauses){inside, inside});
}

void jfr_gc_add_setting(struct jfr_recording *recording, const struct jfr_record *event)
{
    recording->gc.enabled |= str_is(jfr_text(&recording->chunk, event, F_NAME), "enabled") &&
                             str_is(jfr_text(&recording->chunk, event, F_VALUE), "true");
}

static void add_figures(struct jfr_recording *recording, int64_t count, struct pauses pauses)
{
    struct builder *builder = recording->builder;
    int64_t duration = recording->facts.duration_in_window;
    const char *what = builder_has_window(builder) ? "window" : "run";
    struct strbuf text = {0};
    strbuf_printf(&text, "%s collection%s", format_count(count).text, count == 1 ? "" : "s");
    builder_meta(builder, STR("GC"), strbuf_str(&text));
    if (count) {
        strbuf_truncate(&text, 0);
        strbuf_printf(&text, "%s in all", format_value(pauses.total, UNIT_NS).text);
        if (duration)
            strbuf_printf(&text, ", %s of the %s",
                          format_percent(fraction_of(pauses.total, duration)).text, what);
        strbuf_printf(&text, "; longest %s", format_value(pauses.longest, UNIT_NS).text);
        builder_meta(builder, STR("GC pauses"), strbuf_str(&text));
    }
    free(text.at);
    builder_count(builder, "duration_ns", duration);
    builder_count(builder, "gc_count", count);
    builder_count(builder, "gc_pause_ns", pauses.total);
    builder_count(builder, "gc_longest_pause_ns", pauses.longest);
}

void jfr_gc_finish(struct jfr_recording *recording)
{
    const struct jfr_gc *gc = &recording->gc;
    if (!gc->enabled && !gc->collections.count && !gc->damaged)
        return;
    struct pauses pauses = {0};
    int64_t count = 0, unplaced = 0;
    for (size_t i = 0; i < gc->collections.count; i++) {
        const struct jfr_collection *one = &gc->collections.at[i];
        if (!one->in_window)
            continue;
        bool lacks_pauses = one->summary.total > one->listed + ROUNDING;
        count++;
        unplaced += lacks_pauses && one->cut_by_window;
        add_pauses(&pauses, lacks_pauses && !one->cut_by_window ? one->summary : one->inside);
    }
    if (unplaced)
        builder_note(recording->builder,
                     "The GC pauses may be too low: the window cuts collections (%s) whose pauses "
                     "were not all recorded with their times.",
                     format_count(unplaced).text);
    if (gc->damaged || MAX(pauses.total, recording->facts.duration_in_window) >= JFR_FARTHEST_TIME)
        builder_note(recording->builder,
                     "The GC figures are left out, as their events are damaged.");
    else
        add_figures(recording, count, pauses);
}
