/* Copies the tree of frame indexes into the builder, now that names and units are known. */
#include "speedscope/speedscope.h"

enum { UNITS = UNIT_BYTES + 1 };

/* Where the profiles of one unit go. */
struct target {
    bool used, sampled, evented;
    uint32_t weight, samples; /* metrics; `samples` may be NO_ID */
};

/* What a profile's nodes need. */
struct source {
    const struct target *target; /* NULL if the file ends before the unit */
    fine per_unit;               /* in one ns, byte or count */
    fine carried;                /* what rounding has left over, so that the total stays right */
};

static void add_metrics(struct speedscope *file, struct target *targets, enum unit unit)
{
    static const char *const names[UNITS][3] = {
        [UNIT_COUNT] = {"samples", NULL, "the file's weights, which have no unit"},
        [UNIT_NS] = {"time", "time-samples", "time, summed over the file's profiles"},
        [UNIT_BYTES] = {"bytes", "bytes-samples", "bytes, summed over the file's profiles"},
    };
    struct builder *builder = file->builder;
    struct target *target = &targets[unit];
    target->weight = builder_metric(builder, str_of(names[unit][0]), unit);
    target->samples = NO_ID;
    builder_describe(builder, target->weight, names[unit][2]);
    /* proftree writes one stack for each path, however many samples it had. */
    if (!target->sampled || str_starts(strbuf_str(&file->exporter), STR("proftree")))
        return;
    uint32_t samples = target->weight;
    if (unit != UNIT_COUNT) {
        bool alone =
            targets[UNIT_COUNT].used + targets[UNIT_NS].used + targets[UNIT_BYTES].used == 1;
        samples = target->samples =
            builder_metric(builder, str_of(alone ? "samples" : names[unit][1]), UNIT_COUNT);
        builder_describe(builder, samples, "stacks that the file lists, whatever their weight");
        builder_set_samples(builder, samples, samples);
    }
    if (!target->evented)
        builder_set_samples(builder, target->weight, samples);
}

static struct source *choose_metrics(struct speedscope *file, struct target *targets)
{
    struct source *sources = xcalloc(file->profiles.count, sizeof *sources);
    for (size_t i = 0; i < file->profiles.count; i++) {
        const struct scope_profile *profile = &file->profiles.at[i];
        if (!profile->scale.factor)
            continue;
        struct target *target = &targets[profile->scale.unit];
        target->used = true;
        target->sampled |= profile->sampled;
        target->evented |= profile->evented;
        sources[i] = (struct source){target, FINE_ONE / profile->scale.factor, 0};
    }
    static const enum unit primary_first[] = {UNIT_NS, UNIT_BYTES, UNIT_COUNT};
    for (size_t i = 0; i < UNITS; i++)
        if (targets[primary_first[i]].used)
            add_metrics(file, targets, primary_first[i]);
    return sources;
}

static void add_costs(struct builder *builder, struct source *source, uint32_t node,
                      struct node_sums sums)
{
    const struct target *target = source->target;
    if (sums.samples && target->samples != NO_ID)
        builder_add(builder, node, target->samples, sums.samples);
    if (!sums.weight)
        return;
    if (source->per_unit == FINE_ONE && sums.weight % FINE_ONE &&
        builder->profile->metrics.at[target->weight].unit != UNIT_NS)
        builder_set_fidelity(builder, target->weight, FIDELITY_ROUNDED);
    source->carried += sums.weight;
    fine whole = MAX((source->carried + source->per_unit / 2) / source->per_unit, 0);
    source->carried -= whole * source->per_unit;
    if (whole > INT64_MAX)
        diag_fail(builder->diag, "a sum passes the limit of 2^63");
    else if (whole)
        builder_add(builder, node, target->weight, (int64_t)whole);
}

/* The file's frames as the builder's. */
static uint32_t *resolve_frames(struct speedscope *file, bool *dotnet)
{
    struct builder *builder = file->builder;
    uint32_t *frames = xmalloc(file->frames.count, sizeof *frames);
    for (size_t i = 0; i < file->frames.count; i++) {
        frames[i] = definitions_frame(&file->definitions, builder, file->frames.at[i]);
        struct str name = str_of(builder->profile->frames.at[frames[i]].name);
        *dotnet |= str_is(name, "CPU_TIME") || str_is(name, "UNMANAGED_CODE_TIME");
    }
    return frames;
}

/* dotnet-trace and py-spy start each stack with frames that repeat the profile's name. */
static bool names_thread(const struct speedscope *file, uint32_t frame, bool dotnet)
{
    const struct frame *named = &file->builder->profile->frames.at[frame];
    struct str name = str_of(named->name);
    if (named->file[0])
        return false;
    if (str_starts(strbuf_str(&file->exporter), STR("py-spy")))
        return str_starts(name, STR("thread (")) || str_starts(name, STR("process "));
    return dotnet && (str_starts(name, STR("Process64 ")) || str_starts(name, STR("Process32 ")) ||
                      str_is(name, "(Non-Activities)") || str_is(name, "Threads") ||
                      str_starts(name, STR("Thread (")));
}

static uint32_t add_thread(struct speedscope *file, uint32_t number)
{
    struct str name = strbuf_str(&file->profiles.at[number].name);
    char *id = xformat("%u", number + 1);
    uint32_t node = builder_thread(file->builder, ROOT, name.len ? name : STR("profile"),
                                   file->profiles.count > 1 ? str_of(id) : STR(""));
    free(id);
    return node;
}

/* A file that is cut short may end before its frames. */
static uint32_t missing_frame(struct speedscope *file, uint32_t index)
{
    if (!file->cut)
        diag_fail(file->builder->diag, "a stack has frame %u, and \"shared\" lists %zu frames",
                  index, file->frames.count);
    char *name = xformat("[frame %u]", index);
    uint32_t frame = builder_marker(file->builder, name);
    free(name);
    return frame;
}

void speedscope_build(struct speedscope *file)
{
    struct builder *builder = file->builder;
    struct target targets[UNITS] = {0};
    struct source *sources = choose_metrics(file, targets);
    bool dotnet = false;
    uint32_t *frames = resolve_frames(file, &dotnet);
    const struct draft *tree = &file->tree;
    struct copy {
        uint32_t node, profile;
        bool is_thread;
    } *copies = xcalloc(tree->count, sizeof *copies);

    for (uint32_t node = 1; node < tree->count && !builder->diag->failed; node++) {
        uint32_t index = tree->frame[node];
        if (tree->parent[node] == ROOT) {
            copies[node] = (struct copy){add_thread(file, index), index, true};
            continue;
        }
        struct copy copy = copies[tree->parent[node]];
        uint32_t frame = index < file->frames.count ? frames[index] : missing_frame(file, index);
        copy.is_thread = copy.is_thread && names_thread(file, frame, dotnet);
        if (!copy.is_thread)
            copy.node = builder_child(builder, copy.node, frame);
        copies[node] = copy;
        if (node < file->sums.count && sources[copy.profile].target)
            add_costs(builder, &sources[copy.profile], copy.node, file->sums.at[node]);
    }
    if (dotnet)
        builder_note(builder,
                     "dotnet-trace ends stacks in CPU_TIME or UNMANAGED_CODE_TIME; "
                     "--hide '^(CPU|UNMANAGED_CODE)_TIME$' charges them to their callers.");
    if (file->empty_samples)
        builder_note(builder, "Samples with an empty stack (%s) are left out.",
                     format_count(file->empty_samples).text);
    free(copies);
    free(frames);
    free(sources);
}
