/*
 * pprof profiles: one Profile message, as proto/profile.proto in google/pprof defines it.
 *
 * Writers depart from the pprof tool's rules: they use id 0, repeat the name of a sample type, or
 * make the default type one that holds only zeros. There are no threads, but many writers put one
 * in a label.
 */
#include <time.h>

#include "parsers/pprof/stacks.h"

/* An unknown unit is a count. pprof's kilobyte is 1024 bytes. */
static struct scale scale_of(struct str unit)
{
    struct scale scale;
    if (!scale_find(unit, &scale))
        return (struct scale){UNIT_COUNT, 1};
    int64_t binary = 1;
    for (; scale.unit == UNIT_BYTES && scale.factor % 1000 == 0; scale.factor /= 1000)
        binary *= 1024;
    scale.factor *= binary;
    return scale;
}

static void describe_type(struct builder *builder, uint32_t metric, struct str unit)
{
    static const struct pair known[] = {
        {"cpu", "time on a processor"},
        {"wall", "elapsed time, waiting included"},
        {"alloc_objects", "objects allocated, whether freed since or not"},
        {"alloc_space", "bytes allocated, whether freed since or not"},
        {"inuse_objects", "objects allocated and not yet freed"},
        {"inuse_space", "bytes allocated and not yet freed"},
        {"contentions", "times that something had to wait"},
        {"delay", "time spent waiting"},
        {"goroutine", "goroutines that existed when the profile was taken"},
    };
    struct scale scale;
    if (unit.len && !scale_find(unit, &scale)) {
        char *about = xformat("counted in %.*s", STR_SHOWN(unit));
        builder_describe(builder, metric, about);
        free(about);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(builder_metric_name(builder, metric), known[i].key) == 0)
            builder_describe(builder, metric, known[i].value);
}

/* Returns what the type's values are multiplied by. */
static int64_t add_metric(const struct pprof_tables *tables, const struct pprof_entry *type,
                          struct builder *builder)
{

    struct str given = pprof_string(tables, type->field[TYPE_NAME]);
    struct str unit = pprof_string(tables, type->field[TYPE_UNIT]);
    const char *base = builder_text(builder, given.len ? given : unit.len ? unit : STR("value"));
    char *name = xstrdup(base);
    for (int copy = 2; builder_find_metric(builder, name) != NO_ID; copy++) {
        free(name);
        name = xformat("%s-%d", base, copy);
    }
    struct scale scale = scale_of(unit);
    describe_type(builder, builder_metric(builder, str_of(name), scale.unit), unit);
    free(name);
    return scale.factor;
}

/* Whether a metric counts samples: "samples", or "cpu-samples", whose subject is "cpu-". */
static bool counts_samples(const struct builder *builder, uint32_t metric, struct str *subject)
{
    *subject = str_of(builder_metric_name(builder, metric));
    subject->len -= str_ends(*subject, STR("s"));
    if (builder_metric_unit(builder, metric) != UNIT_COUNT || !str_ends(*subject, STR("sample")))
        return false;
    subject->len -= strlen("sample");
    return true;
}

/*
 * A plain count of samples stands behind the type that the period is given in, or the only other.
 */
static void link_samples(const struct pprof_tables *tables, struct builder *builder)
{

    uint32_t count = (uint32_t)tables->types.count;
    struct str periodic = pprof_string(tables, tables->period_type.field[TYPE_NAME]);
    for (uint32_t samples = 0; samples < count; samples++) {
        struct str subject, other;
        if (!counts_samples(builder, samples, &subject))
            continue;
        builder_set_samples(builder, samples, samples);
        subject.len -= subject.len > 1 && strchr("-_ ", subject.ptr[subject.len - 1]);
        for (uint32_t metric = 0; metric < count; metric++) {
            struct str name = str_of(builder_metric_name(builder, metric));
            bool weighs =
                subject.len ? str_starts(name, subject) : count == 2 || str_equal(name, periodic);
            if (weighs && !counts_samples(builder, metric, &other))
                builder_set_samples(builder, metric, samples);
        }
    }
}

/* The type that the file names, or else its last; but one with data before one without. */
static void choose_primary(const struct pprof_tables *tables, struct builder *builder)
{
    struct str wanted = pprof_string(tables, tables->header[PPROF_DEFAULT_TYPE]);
    int best = 0;
    for (uint32_t metric = 0; metric < tables->types.count; metric++) {
        int rank = 2 * (builder_total(builder, metric) > 0) +
                   str_is(wanted, builder_metric_name(builder, metric));
        if (rank >= best) {
            best = rank;
            builder_set_primary(builder, metric);
        }
    }
}

static void add_header(const struct pprof_tables *tables, struct builder *builder)
{
    const uint64_t *header = tables->header;
    if (tables->mappings.entries.count)
        builder_meta(builder, STR("program"),
                     pprof_string(tables, tables->mappings.entries.at[0].field[MAPPING_FILE]));
    struct tm utc;
    char date[64];
    if (header[PPROF_TIME] && gmtime_r(&(time_t){(time_t)(header[PPROF_TIME] / 1000000000)}, &utc))
        builder_meta(builder, STR("recorded"),
                     (struct str){date, strftime(date, sizeof date, "%F %T UTC", &utc)});
    if (header[PPROF_DURATION] && header[PPROF_DURATION] <= INT64_MAX)
        builder_meta(builder, STR("duration"),
                     str_of(format_value((int64_t)header[PPROF_DURATION], UNIT_NS).text));
    struct scale scale = scale_of(pprof_string(tables, tables->period_type.field[TYPE_UNIT]));
    int64_t period;
    if (!__builtin_mul_overflow(header[PPROF_PERIOD], scale.factor, &period) && period)
        builder_meta(builder, STR("period"), str_of(format_value(period, scale.unit).text));
    for (size_t i = 0; i < tables->comments.count; i++)
        builder_meta(builder, STR("comment"), pprof_string(tables, tables->comments.at[i]));
    builder_meta(builder, STR("drop_frames"), pprof_string(tables, header[PPROF_DROP_FRAMES]));
    builder_meta(builder, STR("keep_frames"), pprof_string(tables, header[PPROF_KEEP_FRAMES]));
    builder_meta(builder, STR("documentation"), pprof_string(tables, header[PPROF_DOC_URL]));
}

static void pprof_parse(struct input *in, struct builder *builder,
                        const struct read_options *options)
{
    (void)options;
    struct pprof_tables tables;
    pprof_read_tables(in, &tables);
    if (input_ok(in)) {
        int64_t factors[MAX_METRICS];
        for (size_t i = 0; i < tables.types.count; i++)
            factors[i] = add_metric(&tables, &tables.types.at[i], builder);
        link_samples(&tables, builder);
        add_header(&tables, builder);
        pprof_add_samples(&tables, factors, builder);
        choose_primary(&tables, builder);
    }
    pprof_free_tables(&tables);
}

const struct format format_pprof = {
    .name = "pprof",
    .summary = "pprof's profile.proto, from Go, Pyroscope, Parca and others",
    .sniff = pprof_sniff,
    .parse = pprof_parse,
};
