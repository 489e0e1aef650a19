#include "parsers/pprof/stacks.h"

#include <inttypes.h>

#include "parsers/pprof/labels.h"
#include "src/base/pattern.h"

struct site_frame {
    uint32_t frame;
    bool dropped; /* by drop_frames */
};

/* What a location stands for: one function, and those that were inlined into it. */
struct location_frames {
    uint32_t first, count;       /* in `frames`, outermost first; count is 0 until it is needed */
    struct site_frame outermost; /* again, since it is usually the only one */
};

/* A location on the current stack, and the state of the walk once it is entered. */
struct step {
    uint32_t site, bytes; /* the ids up to and including this one take `bytes` */
    uint32_t node;
    bool kept_any, dropping;
};

struct walker {
    const struct pprof_tables *tables;
    struct builder *builder;
    struct diag *diag;
    struct pattern *drop, *keep;
    struct location_frames *sites; /* by location, and one more for those that are missing */
    VEC(struct site_frame) frames;
    VEC(struct step) steps; /* the first stands for the thread */
    struct pprof_labels labels;
    struct pprof_thread thread;
    struct strbuf scratch;
    bool lacks_symbols, dropped_any;
};

static struct pattern *compile_filter(struct walker *walker, enum profile_field field)
{
    struct str text = pprof_string(walker->tables, walker->tables->header[field]);
    if (!text.len)
        return NULL;
    struct diag trial = {0};
    char *whole = xformat("^(?:%s)$", text.ptr);
    struct pattern *pattern = pattern_compile(whole, PATTERN_PLAIN, &trial);
    if (!pattern)
        diag_warn(walker->diag, "the file's frame filter '%.*s' is not a pattern, and is ignored",
                  STR_SHOWN(text));
    diag_clear(&trial);
    free(whole);
    return pattern;
}

/* pprof matches its filters against a name without its parameters. */
static struct str without_parameters(struct str name)
{
    str_skip(&name, STR("."));
    for (struct str rest = name; rest.len;) {
        if (str_skip(&rest, STR("(anonymous namespace)")) || str_skip(&rest, STR("operator()")))
            continue;
        if (rest.ptr[0] == '(')
            return str_between(name.ptr, rest.ptr);
        rest = str_after(rest, 1);
    }
    return name;
}

static void add_frame(struct walker *walker, struct str name, struct str module, struct str file)
{
    struct site_frame frame = {builder_function_in(walker->builder, name, module, file), false};
    if (walker->drop && !walker->diag->failed) {
        name = without_parameters(name);
        frame.dropped = pattern_match(walker->drop, name, walker->diag) &&
                        !(walker->keep && pattern_match(walker->keep, name, walker->diag));
    }
    VEC_PUSH(walker->frames, frame);
}

/* `line` is an index in the tables' lines. False if the file gives no name for its function. */
static bool add_function(struct walker *walker, uint32_t line, struct str module)
{
    const struct pprof_tables *tables = walker->tables;
    uint64_t id = tables->lines.at[line];
    uint32_t index = pprof_find(&tables->functions, id);
    if (index == NO_ID) {
        if (id)
            diag_count(walker->diag, "references to functions that the file does not have");
        return false;
    }
    const uint64_t *function = tables->functions.entries.at[index].field;
    struct str name = pprof_string(tables, function[FUNCTION_NAME]);
    struct str file = pprof_string(tables, function[FUNCTION_FILE]);
    if (!name.len)
        name = pprof_string(tables, function[FUNCTION_SYSTEM_NAME]);
    if (!name.len && !file.len)
        return false;
    if (name_is_anonymous(name) && function[FUNCTION_START_LINE]) {
        strbuf_truncate(&walker->scratch, 0);
        strbuf_printf(&walker->scratch, "%s:%" PRIu64, file.ptr, function[FUNCTION_START_LINE]);
        file = strbuf_str(&walker->scratch);
    }
    add_frame(walker, name.len ? name : STR("(anonymous)"), module, file);
    uint32_t *frame = &VEC_LAST(walker->frames).frame;
    if (tables->line_numbers.count)
        *frame = builder_at_line(walker->builder, *frame, STR(""), tables->line_numbers.at[line]);
    return true;
}

/* The offset in the mapped file is the same in every run, and is what addr2line takes. */
static void add_address(struct walker *walker, uint64_t address, const uint64_t *mapping,
                        struct str module)
{
    struct strbuf *name = &walker->scratch;
    strbuf_truncate(name, 0);
    if (module.len && address >= mapping[MAPPING_START]) {
        strbuf_add(name, module);
        strbuf_putc(name, '+');
        address += mapping[MAPPING_OFFSET] - mapping[MAPPING_START];
    }
    if (name->count || address)
        strbuf_printf(name, "0x%" PRIx64, address);
    walker->lacks_symbols |= name->count > 0;
    add_frame(walker, name->count ? strbuf_str(name) : STR("[unknown]"), module, STR(""));
}

static void resolve_site(struct walker *walker, uint32_t index)
{
    static const struct pprof_entry none;
    const struct pprof_tables *tables = walker->tables;
    const struct pprof_entry *location =
        index < tables->locations.entries.count ? &tables->locations.entries.at[index] : &none;
    uint32_t mapped = pprof_find(&tables->mappings, location->field[LOCATION_MAPPING]);
    const uint64_t *mapping =
        (mapped == NO_ID ? &none : &tables->mappings.entries.at[mapped])->field;
    struct str module =
        builder_module(walker->builder, pprof_string(tables, mapping[MAPPING_FILE]));

    size_t first = walker->frames.count;
    for (uint32_t line = location->line_count; line-- > 0;)
        if (!add_function(walker, location->first_line + line, module))
            add_address(walker, location->field[LOCATION_ADDRESS], mapping, module);
    if (!location->line_count)
        add_address(walker, location->field[LOCATION_ADDRESS], mapping, module);
    walker->sites[index] = (struct location_frames){
        (uint32_t)first, (uint32_t)(walker->frames.count - first), walker->frames.at[first]};
}

static uint32_t find_site(struct walker *walker, uint64_t id)
{
    uint32_t index = pprof_find(&walker->tables->locations, id);
    if (index == NO_ID) {
        diag_count(walker->diag, "references to locations that the file does not have");
        index = (uint32_t)walker->tables->locations.entries.count;
    }
    if (!walker->sites[index].count)
        resolve_site(walker, index);
    return index;
}

/* A dropped frame takes its callees along, but as in pprof, not before some frame was kept. */
static void enter_site(struct walker *walker, const struct step *from, struct step *step)
{
    struct location_frames site = walker->sites[step->site];
    *step = (struct step){step->site, step->bytes, from->node, from->kept_any, from->dropping};
    for (uint32_t i = 0; i < site.count && !step->dropping; i++) {
        struct site_frame frame = i ? walker->frames.at[site.first + i] : site.outermost;
        if (frame.dropped && step->kept_any) {
            walker->dropped_any = step->dropping = true;
        } else {
            step->kept_any |= !frame.dropped;
            step->node = builder_child(walker->builder, step->node, frame.frame);
        }
    }
}

/* Replaces the inner part of the stack, and returns how many steps stayed. */
static size_t replace_steps(struct walker *walker, const struct pprof_sample *sample)
{
    while (VEC_LAST(walker->steps).bytes > sample->shared)
        walker->steps.count--;
    size_t kept = walker->steps.count, count = 0;
    struct str ids = sample->fresh;
    for (size_t i = 0; i < ids.len; i++)
        count += !(ids.ptr[i] & 0x80);
    if (kept + count - 1 > MAX_STACK_DEPTH) {
        profile_too_deep(walker->diag);
        return kept;
    }
    VEC_RESERVE(walker->steps, kept + count);
    for (size_t i = kept + count; i-- > kept;) {
        uint64_t id;
        walker->steps.at[i].bytes = (uint32_t)(sample->shared + ids.len);
        if (!protobuf_varint(&ids, &id)) {
            diag_fail(walker->diag, "a location id of this sample is damaged");
            return kept;
        }
        walker->steps.at[i].site = find_site(walker, id);
    }
    walker->steps.count += count;
    return kept;
}

static uint32_t find_thread(struct walker *walker)
{
    struct str name = pprof_string(walker->tables, walker->thread.name);
    struct str id = pprof_string(walker->tables, walker->thread.id_text);
    if (!id.len && walker->thread.has_number) {
        strbuf_truncate(&walker->scratch, 0);
        strbuf_printf(&walker->scratch, "%" PRId64, (int64_t)walker->thread.id_number);
        id = strbuf_str(&walker->scratch);
    }
    return name.len || id.len ? builder_thread(walker->builder, ROOT, name.len ? name : id, id)
                              : ROOT;
}

static uint32_t find_node(struct walker *walker, const struct pprof_sample *sample)
{
    size_t valid = replace_steps(walker, sample);
    struct pprof_thread thread = pprof_use_labels(&walker->labels, sample->labels);
    if (walker->diag->failed)
        return ROOT;
    if (memcmp(&thread, &walker->thread, sizeof thread) != 0) {
        walker->thread = thread;
        walker->steps.at[0].node = find_thread(walker);
        valid = 1;
    }
    for (size_t i = valid; i < walker->steps.count && !walker->diag->failed; i++)
        enter_site(walker, &walker->steps.at[i - 1], &walker->steps.at[i]);
    return VEC_LAST(walker->steps).node;
}

static void add_values(struct walker *walker, uint32_t node, struct str values,
                       const struct pprof_column *columns)
{
    size_t type = 0;
    for (uint64_t value; type < walker->tables->types.count && protobuf_varint(&values, &value);
         type++) {
        struct pprof_column column = columns[type];
        int64_t scaled;
        if (column.metric == NO_ID)
            continue;
        if (__builtin_mul_overflow(value, column.factor, &scaled))
            fail_too_large(walker->diag, "a value of '%s'",
                           builder_metric_name(walker->builder, column.metric));
        else if (scaled)
            builder_add(walker->builder, node, column.metric, scaled);
    }
    if (values.len || type < walker->tables->types.count)
        diag_fail(walker->diag, "this sample does not have one value for each of the %zu types",
                  walker->tables->types.count);
}

static void walk_samples(struct walker *walker, const struct pprof_column *columns)
{
    struct str samples = strbuf_str(&walker->tables->samples);
    struct pprof_sample sample = {0};
    while (!walker->diag->failed && pprof_next_sample(&samples, &sample)) {
        walker->diag->offset = sample.offset;
        add_values(walker, find_node(walker, &sample), sample.values, columns);
    }
}

void pprof_add_samples(const struct pprof_tables *tables, const struct pprof_column *columns,
                       struct builder *builder)
{
    struct walker walker = {
        .tables = tables,
        .builder = builder,
        .diag = builder_diag(builder),
        .sites = xcalloc(tables->locations.entries.count + 1, sizeof *walker.sites),
        .labels = pprof_labels_new(tables, builder),
    };
    walker.drop = compile_filter(&walker, PPROF_DROP_FRAMES);
    walker.keep = compile_filter(&walker, PPROF_KEEP_FRAMES);
    VEC_PUSH(walker.steps, (struct step){.node = ROOT});

    walk_samples(&walker, columns);
    diag_leave_place(walker.diag);
    if (walker.lacks_symbols)
        builder_note(builder, "Some frames are addresses; `pprof -proto PROGRAM FILE` names them.");
    if (walker.dropped_any)
        builder_note(builder, "Frames that the file's drop_frames matches count as their caller.");
    pattern_free(walker.drop);
    pattern_free(walker.keep);
    free(walker.sites);
    pprof_labels_free(&walker.labels);
    free(walker.frames.at);
    free(walker.steps.at);
    free(walker.scratch.at);
}
