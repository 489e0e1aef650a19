#include "parsers/speedscope/build.h"

#include "parsers/speedscope/events.h"
#include "parsers/speedscope/frames.h"

enum { UNITS = UNIT_BYTES + 1 };

/* Where the profiles of one unit go. */
struct target {
    bool used, sampled, evented;
    uint32_t weight, samples; /* metrics; `samples` may be NO_ID */
};

static void add_metrics(struct speedscope *file, struct target *targets, enum unit unit)
{
    static const struct {
        const char *weight, *samples, *about;
    } names[UNITS] = {
        [UNIT_COUNT] = {"samples", NULL, "the file's weights, which have no unit"},
        [UNIT_NS] = {"time", "time-samples", "summed over the file's profiles"},
        [UNIT_BYTES] = {"bytes", "bytes-samples", "summed over the file's profiles"},
    };
    struct builder *builder = file->builder;
    struct target *target = &targets[unit];
    target->weight = builder_metric(builder, str_of(names[unit].weight), unit);
    target->samples = NO_ID;
    builder_describe(builder, target->weight, names[unit].about);
    /* proftree writes one stack for each path, however many samples it had. */
    if (!target->sampled || exported_by(file, "proftree"))
        return;
    uint32_t samples = target->weight;
    if (unit != UNIT_COUNT) {
        bool alone = !targets[UNIT_COUNT].used && targets[UNIT_NS].used != targets[UNIT_BYTES].used;
        samples = target->samples =
            builder_metric(builder, str_of(alone ? "samples" : names[unit].samples), UNIT_COUNT);
        builder_describe(builder, samples, "stacks that the file lists, whatever their weight");
        builder_set_samples(builder, samples, samples);
    }
    if (!target->evented)
        builder_set_samples(builder, target->weight, samples);
}

static void add_metrics_and_threads(struct speedscope *file, struct target *targets)
{
    for (size_t i = 0; i < file->profiles.count; i++) {
        const struct scope_profile *profile = &file->profiles.at[i];
        if (!profile->scale.factor)
            continue;
        struct target *target = &targets[profile->scale.unit];
        target->used = true;
        target->sampled |= profile->sampled;
        target->evented |= profile->events.count > 0;
        if (profile->sampled || profile->scale.unit != UNIT_NS)
            builder_lacks_times(file->builder,
                                "which only an evented speedscope profile in a unit of time has");
    }
    static const enum unit primary_first[] = {UNIT_NS, UNIT_BYTES, UNIT_COUNT};
    for (size_t i = 0; i < UNITS; i++)
        if (targets[primary_first[i]].used)
            add_metrics(file, targets, primary_first[i]);

    for (size_t i = 0; i < file->profiles.count; i++) {
        struct scope_profile *profile = &file->profiles.at[i];
        struct str name = profile->name.count ? strbuf_str(&profile->name) : STR("profile");
        char *id = xformat("%zu", i + 1);
        profile->thread = builder_thread(file->builder, ROOT, name,
                                         file->profiles.count > 1 ? str_of(id) : STR(""));
        profile->metric = targets[profile->scale.unit].weight;
        free(id);
    }
}

/* `carried` is what rounding has left over in this profile, so that its total stays right. */
static void add_weight(struct builder *builder, const struct scope_profile *profile, uint32_t node,
                       fixed_point weight, fixed_point *carried)
{
    if (profile->scale.unit != UNIT_NS && weight % FIXED_ONE)
        builder_set_fidelity(builder, profile->metric, FIDELITY_ROUNDED);
    fixed_point per_unit = FIXED_ONE / profile->scale.factor;
    *carried += weight;
    fixed_point whole = (*carried + per_unit / 2) / per_unit;
    *carried -= whole * per_unit;
    if (whole > INT64_MAX)
        fail_too_large(builder_diag(builder), "a sum");
    else
        builder_add(builder, node, profile->metric, (int64_t)whole);
}

/* The nodes of a profile follow its root, in one run. */
static void add_samples(struct speedscope *file, const struct target *targets)
{
    struct builder *builder = file->builder;
    const struct draft *tree = &file->tree;
    uint32_t *copies = xcalloc(tree->count, sizeof *copies);
    const struct scope_profile *profile = file->profiles.at;
    fixed_point carried = 0;
    VEC_EXTEND(file->sums, (size_t)tree->count);
    for (uint32_t node = 1; node < tree->count && !builder_failed(builder); node++) {
        if (tree->parent[node] == ROOT) {
            profile = &file->profiles.at[tree->frame[node]];
            copies[node] = profile->thread;
            carried = 0;
            continue;
        }
        struct scope_frame frame = speedscope_frame(file, tree->frame[node]);
        uint32_t parent = copies[tree->parent[node]];
        copies[node] = frame.skipped ? parent : builder_child(builder, parent, frame.at_line);
        struct node_sums sums = file->sums.at[node];
        if (!sums.samples || !profile->scale.factor)
            continue;
        add_weight(builder, profile, copies[node], sums.weight, &carried);
        if (targets[profile->scale.unit].samples != NO_ID)
            builder_add(builder, copies[node], targets[profile->scale.unit].samples, sums.samples);
    }
    free(copies);
}

void speedscope_build(struct speedscope *file)
{
    struct builder *builder = file->builder;
    struct target targets[UNITS] = {0};
    add_metrics_and_threads(file, targets);
    bool dotnet = speedscope_add_frames(file);
    add_samples(file, targets);

    /* These rebuild events from samples, or may have, so that an open is no call. */
    bool from_samples = dotnet || targets[UNIT_NS].sampled || exported_by(file, "speedscope") ||
                        exported_by(file, "pyinstrument") || exported_by(file, "py-spy") ||
                        exported_by(file, "Microsoft.");
    speedscope_add_events(file, !from_samples);
    if (targets[UNIT_NS].evented && !from_samples)
        builder_note(builder, "Each open event counts as a call, which it is not if the tool "
                              "rebuilt the events from samples.");
    if (dotnet)
        builder_note(builder,
                     "dotnet-trace ends stacks in CPU_TIME or UNMANAGED_CODE_TIME; "
                     "--hide '^(CPU|UNMANAGED_CODE)_TIME$' charges them to their callers.");
    if (file->empty_samples)
        builder_note(builder, "Samples with an empty stack (%s) are left out.",
                     format_count(file->empty_samples).text);
}
