/*
 * pprof profiles: one Profile message, as proto/profile.proto in google/pprof defines it.
 *
 * Writers depart from the pprof tool's rules: they use id 0, repeat the name of a sample type, or
 * make the default type one that holds only zeros. There are no threads, but many writers put one
 * in a label.
 */
#include <time.h>

#include "parsers/common/negative.h"
#include "parsers/pprof/stacks.h"

/* An unknown unit is a count. */
static struct scale scale_of(struct str unit)
{
    struct scale scale;
    return scale_find_pprof(unit, &scale) ? scale : (struct scale){UNIT_COUNT, 1};
}

static const char *meaning_of(const char *type)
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
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(type, known[i].key) == 0)
            return known[i].value;
    return "";
}

/* A heap profiler records one allocation in so many bytes. 0 if the period is no size. */
static int64_t bytes_per_sample(const struct pprof_tables *tables)
{
    struct scale scale = scale_of(pprof_string(tables, tables->period_type.field[TYPE_UNIT]));
    int64_t bytes;
    bool fits = !__builtin_mul_overflow(tables->header[PPROF_PERIOD], scale.factor, &bytes);
    return fits && scale.unit == UNIT_BYTES ? bytes : 0;
}

static struct pprof_column add_metric(const char *name, struct str unit, int64_t heap_period,
                                      struct builder *builder)
{
    struct scale scale = {UNIT_COUNT, 1};
    struct strbuf about = {0};
    if (unit.len && !scale_find_pprof(unit, &scale))
        strbuf_printf(&about, "counted in %.*s", STR_SHOWN(unit));
    else
        strbuf_puts(&about, meaning_of(name));
    uint32_t metric = builder_metric(builder, str_of(name), scale.unit);
    if (heap_period > 1 && scale.unit != UNIT_NS && !strstr(name, "sample")) {
        strbuf_printf(&about, "%s%s", about.count ? ", " : "", "scaled up from samples");
        builder_set_fidelity(builder, metric, FIDELITY_SAMPLED);
        builder_note(builder,
                     "The heap was sampled about once in %s, so sizes and counts are the "
                     "profiler's estimates, and small allocators may be missing.",
                     format_value(heap_period, UNIT_BYTES).text);
    }
    builder_describe(builder, metric, strbuf_text(&about));
    free(about.at);
    return (struct pprof_column){metric, scale.factor};
}

/* Returns the first type that is refused. */
static struct negative add_metrics(const struct pprof_tables *tables, struct pprof_column *columns,
                                   struct builder *builder)
{
    struct interner taken = {0};
    struct negative refused = {0};
    for (size_t i = 0; i < tables->types.count; i++) {
        struct str given = pprof_string(tables, tables->types.at[i].field[TYPE_NAME]);
        struct str unit = pprof_string(tables, tables->types.at[i].field[TYPE_UNIT]);
        const char *base = builder_text(builder, given.len  ? given
                                                 : unit.len ? unit
                                                            : STR("value"));
        char *name = xstrdup(base);
        for (int copy = 2; intern(&taken, str_of(name)) < i; copy++) {
            free(name);
            name = xformat("%s-%d", base, copy);
        }
        if (tables->negative_at[i]) {
            columns[i] = (struct pprof_column){NO_ID, 0};
            negative_refuse(builder, (struct negative){name, 0, tables->negative_at[i]}, &refused);
        } else {
            columns[i] = add_metric(name, unit, bytes_per_sample(tables), builder);
        }
        free(name);
    }
    interner_free(&taken);
    return refused;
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
    uint32_t count = builder_metric_count(builder);
    struct str periodic = pprof_string(tables, tables->period_type.field[TYPE_NAME]);
    for (uint32_t samples = 0; samples < count; samples++) {
        struct str subject, other;
        if (strcmp(builder_metric_name(builder, samples), "goroutine") == 0)
            builder_set_samples(builder, samples, samples);
        if (!counts_samples(builder, samples, &subject))
            continue;
        builder_set_samples(builder, samples, samples);
        subject.len -= subject.len > 1 && strchr("-_ ", subject.ptr[subject.len - 1]);
        for (uint32_t metric = 0; metric < count; metric++) {
            struct str name = str_of(builder_metric_name(builder, metric));
            bool weighs = subject.len ? str_starts(name, subject)
                                      : tables->types.count == 2 || str_equal(name, periodic);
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
    for (uint32_t metric = 0; metric < builder_metric_count(builder); metric++) {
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
    pprof_read_tables(in, builder_wants(builder).lines, &tables);
    if (input_ok(in)) {
        struct pprof_column columns[MAX_METRICS];
        struct negative refused = add_metrics(&tables, columns, builder);
        link_samples(&tables, builder);
        add_header(&tables, builder);
        pprof_add_samples(&tables, columns, builder);
        choose_primary(&tables, builder);
        negative_check_rest(builder, refused);
    }
    pprof_free_tables(&tables);
}

const struct format format_pprof = {
    .name = "pprof",
    .summary = "pprof's profile.proto, from Go, Pyroscope, Parca and others",
    .sniff = pprof_sniff,
    .parse = pprof_parse,
};
