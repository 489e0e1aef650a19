/* What a recording says about itself: its times, its settings, its event types and its losses. */
#include "parsers/jfr/recording.h"

#include <time.h>

enum { MOST_SETTINGS = 200, LONGEST_LIST = 1500, NS_PER_SECOND = 1000000000 };

struct type_count {
    struct str name;
    int64_t events;
};

void jfr_facts_add_chunk(struct jfr_recording *recording)
{
    struct jfr_facts *facts = &recording->facts;
    const struct jfr_chunk *chunk = &recording->chunk;
    facts->chunks++;
    if (__builtin_add_overflow(facts->duration, MAX(chunk->header.duration, 0), &facts->duration))
        facts->duration = INT64_MAX;
    int64_t start = jfr_time(&chunk->header, chunk->header.start_ticks, recording->origin);
    int64_t end = start + MIN(MAX(chunk->header.duration, 0), JFR_FARTHEST_TIME);
    facts->earliest = MIN(facts->earliest, start);
    if (builder_clip(recording->builder, &start, &end))
        facts->duration_in_window += MIN(end - start, INT64_MAX - facts->duration_in_window);
    char *version = xformat("%u.%u%s", chunk->header.major, chunk->header.minor,
                            chunk->from_async_profiler ? ", by async-profiler" : "");
    builder_meta(recording->builder, STR("JFR version"), str_of(version));
    free(version);
    for (size_t i = 0; i < chunk->schema.types.count; i++) {
        const struct jfr_type *type = &chunk->schema.types.at[i];
        if (!type->events)
            continue;
        size_t index = intern(&facts->event_types, type->name);
        VEC_EXTEND(facts->event_counts, index + 1);
        facts->event_counts.at[index] += type->events;
    }
}

static const char *find_among(struct str name, const char *const *names)
{
    while (*names && !str_is(name, *names))
        names++;
    return *names;
}

static void add_engine(struct jfr_facts *facts, const char *setting, struct str value)
{
    if (strcmp(setting, "event") == 0 && value.len)
        *(str_is(value, "wall") ? &facts->engines.wall : &facts->engines.cpu) = true;
    else if (strcmp(setting, "wall") == 0 && value.len && is_digit(value.ptr[0]))
        facts->engines.wall = true;
    facts->cpu_and_wall |= facts->engines.cpu && facts->engines.wall;
}

/* Only the settings that bear on a metric's meaning are kept. Others may hold any text. */
void jfr_facts_add_setting(struct jfr_recording *recording, const struct jfr_record *event,
                           const char *owner)
{
    static const char *const of_jvm[] = {"period", "threshold", "throttle", NULL};
    static const char *const of_async[] = {"version", "event", "engine",    "interval",   "wall",
                                           "alloc",   "lock",  "nativemem", "nativelock", NULL};
    struct jfr_chunk *chunk = &recording->chunk;
    const char *name =
        find_among(jfr_text(chunk, event, F_NAME), chunk->from_async_profiler ? of_async : of_jvm);
    if (name)
        add_engine(&recording->facts, name, jfr_text(chunk, event, F_VALUE));
    if (!name || recording->facts.settings.keys.count >= MOST_SETTINGS)
        return;
    struct strbuf setting = {0};
    strbuf_printf(&setting, "%s %s=", owner, name);
    strbuf_add(&setting, jfr_text(chunk, event, F_VALUE));
    intern(&recording->facts.settings, strbuf_str(&setting));
    free(setting.at);
}

struct str jfr_facts_throttle(const struct jfr_facts *facts, enum jfr_source source)
{
    for (size_t i = 0; i < facts->settings.keys.count; i++) {
        struct str value = facts->settings.keys.at[i], name = str_cut(&value, '=');
        struct str owner = str_cut(&name, ' ');
        if (str_is(name, "throttle") && value.len && is_digit(value.ptr[0]) &&
            jfr_source_named(owner) == source && intern_find(&facts->event_types, owner) != NO_ID)
            return value;
    }
    return STR("");
}

static void add_header_fields(struct jfr_recording *recording)
{
    struct builder *builder = recording->builder;
    const struct jfr_facts *facts = &recording->facts;
    time_t seconds = (time_t)(recording->origin / NS_PER_SECOND);
    struct tm parts;
    char date[64];
    if (gmtime_r(&seconds, &parts) && strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S UTC", &parts))
        builder_meta(builder, STR("start"), str_of(date));
    builder_meta(builder, STR("duration"), str_of(format_value(facts->duration, UNIT_NS).text));
    for (size_t i = 0; i < facts->settings.keys.count; i++) {
        struct str value = facts->settings.keys.at[i], key = str_cut(&value, '='), words = key;
        struct str owner = str_cut(&words, ' ');
        if (str_is(owner, JFR_ASYNC_PROFILER) || intern_find(&facts->event_types, owner) != NO_ID)
            builder_meta(builder, key, value);
    }
}

void jfr_facts_finish(struct jfr_recording *recording)
{
    struct builder *builder = recording->builder;
    const struct jfr_facts *facts = &recording->facts;
    add_header_fields(recording);
    builder_count(builder, "chunks", facts->chunks);
    builder_count(builder, "events", 0);
    for (size_t i = 0; i < facts->event_counts.count; i++)
        builder_count(builder, "events", facts->event_counts.at[i]);
    if (intern_find(&facts->event_types, STR("datadog.ExecutionSample")) != NO_ID)
        builder_note(builder, "The samples of Datadog's own profiler are not read.");
    if (facts->lost_samples)
        diag_warn(builder_diag(builder),
                  "the JVM lost CPU time samples (%s), which cpu-time leaves out",
                  format_count(facts->lost_samples).text);
    if (facts->lost_bytes)
        diag_warn(builder_diag(builder),
                  "the JVM dropped %s of events, so totals may be too low; give it more room "
                  "with -XX:FlightRecorderOptions=memorysize=SIZE",
                  format_value(facts->lost_bytes, UNIT_BYTES).text);
}

static int compare_counts(const void *left, const void *right)
{
    const struct type_count *a = left, *b = right;
    return a->events != b->events ? COMPARE(b->events, a->events)
                                  : strcmp(a->name.ptr, b->name.ptr);
}

void jfr_facts_warn_of_no_metric(struct jfr_recording *recording)
{
    const struct jfr_facts *facts = &recording->facts;
    VEC(struct type_count) types = {0};
    for (size_t i = 0; i < facts->event_counts.count; i++)
        VEC_PUSH(types,
                 (struct type_count){facts->event_types.keys.at[i], facts->event_counts.at[i]});
    VEC_SORT(types, compare_counts);
    struct strbuf list = {0};
    size_t shown = 0;
    for (; shown < types.count && list.count < LONGEST_LIST; shown++)
        strbuf_printf(&list, "%s%.*s (%s)", shown ? ", " : "", STR_SHOWN(types.at[shown].name),
                      format_count(types.at[shown].events).text);
    if (shown < types.count)
        strbuf_printf(&list, " and %zu more types", types.count - shown);
    diag_warn(recording->chunk.diag,
              "the recording has no samples, nor any other event that makes a profile; record "
              "with settings=profile. It holds %s",
              shown ? list.at : "no events at all");
    free(list.at);
    free(types.at);
}
