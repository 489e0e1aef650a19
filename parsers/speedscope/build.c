/* Gives the builder what was read, now that names and units are known. */
#include "parsers/speedscope/speedscope.h"

enum { UNITS = UNIT_BYTES + 1 };

/* Where the profiles of one unit go. */
struct target {
    bool used, sampled, evented;
    uint32_t weight, samples; /* metrics; `samples` may be NO_ID */
};

static bool exported_by(const struct speedscope *file, const char *tool)
{
    return str_starts(strbuf_str(&file->exporter), str_of(tool));
}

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
        if (window_is_set(file->window) && (profile->sampled || profile->scale.unit != UNIT_NS))
            diag_fail(file->builder->diag, "--from and --until need timestamps, which only an "
                                           "evented speedscope profile in a unit of time has");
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

/* dotnet-trace and py-spy start each stack with frames that repeat the profile's name. */
static bool names_thread(const struct speedscope *file, const struct frame *frame, bool dotnet)
{
    struct str name = str_of(frame->name);
    if (frame->file[0] || exported_by(file, "proftree"))
        return false;
    if (exported_by(file, "py-spy"))
        return str_starts(name, STR("thread (")) || str_starts(name, STR("process "));
    return dotnet && (str_starts(name, STR("Process64 ")) || str_starts(name, STR("Process32 ")) ||
                      str_is(name, "(Non-Activities)") || str_is(name, "Threads") ||
                      str_starts(name, STR("Thread (")));
}

/* True if the frames are dotnet-trace's. */
static bool add_frames(struct speedscope *file)
{
    const struct frame_table *known = &file->builder->profile->frames;
    struct scope_frame *frames = file->frames.at;
    bool dotnet = false;
    for (size_t i = 0; i < file->frames.count; i++) {
        frames[i].frame =
            definitions_frame(&file->definitions, file->builder, frames[i].definition);
        struct str name = str_of(known->at[frames[i].frame].name);
        dotnet |= str_is(name, "CPU_TIME") || str_is(name, "UNMANAGED_CODE_TIME");
    }
    for (size_t i = 0; i < file->frames.count; i++)
        frames[i].names_thread = names_thread(file, &known->at[frames[i].frame], dotnet);
    return dotnet;
}

struct scope_frame speedscope_frame(struct speedscope *file, uint32_t index)
{
    if (index < file->frames.count)
        return file->frames.at[index];
    /* A file that is cut short may end before its frames. */
    if (!file->cut)
        diag_fail(file->builder->diag, "a stack has frame %u, and \"shared\" lists %zu frames",
                  index, file->frames.count);
    char *name = xformat("[frame %u]", index);
    uint32_t frame = builder_marker(file->builder, name);
    free(name);
    return (struct scope_frame){.frame = frame};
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
        diag_fail(builder->diag, "a sum passes the limit of 2^63");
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
    for (uint32_t node = 1; node < tree->count && !builder->diag->failed; node++) {
        if (tree->parent[node] == ROOT) {
            profile = &file->profiles.at[tree->frame[node]];
            copies[node] = profile->thread;
            carried = 0;
            continue;
        }
        struct scope_frame frame = speedscope_frame(file, tree->frame[node]);
        uint32_t parent = copies[tree->parent[node]];
        copies[node] = frame.names_thread ? parent : builder_child(builder, parent, frame.frame);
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
    bool dotnet = add_frames(file);
    add_samples(file, targets);

    /* These rebuild events from samples, or may have, so that an open is no call. */
    bool from_samples = dotnet || targets[UNIT_NS].sampled || exported_by(file, "speedscope") ||
                        exported_by(file, "pyinstrument") || exported_by(file, "Microsoft.");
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
