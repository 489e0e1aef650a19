#include "src/model/builder_state.h"

#include <assert.h>

#include "src/model/metric_names.h"

struct builder *builder_new(const char *format, struct window window, struct dimensions wanted,
                            struct diag *diag)
{
    struct builder *builder = xcalloc(1, sizeof *builder);
    builder->diag = diag;
    builder->window = window;
    builder->profile = profile_new();
    builder->profile->format = format;
    builder->wanted = wanted;
    if (wanted.times)
        builder->profile->divisions.axis =
            (struct axis){1, MAX(window.from, 0), MAX(window.from, 0)};
    if (dimensions_any(wanted))
        builder->profile->depth = DEPTH_PIECES;
    draft_init(&builder->draft, 0);
    builder->draft.any_order = wanted.without_order;
    return builder;
}

struct diag *builder_diag(const struct builder *builder)
{
    return builder->diag;
}

struct dimensions builder_wants(const struct builder *builder)
{
    return builder->wanted;
}

bool builder_failed(const struct builder *builder)
{
    return builder->diag->failed;
}

static int compare_edges(const void *left, const void *right)
{
    const struct edge *a = left, *b = right;
    return COMPARE(id_pair(a->caller, a->callee), id_pair(b->caller, b->callee));
}

static void lay_out(struct builder *builder)
{
    struct profile *profile = builder->profile;
    if (!profile->metrics.count)
        builder_metric(builder, STR("time"), UNIT_NS);
    builder_settle_calls(builder);
    struct costs *costs = xcalloc(profile->metrics.count, sizeof *costs);
    builder_complete_pieces(builder);
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        builder_settle_slow(builder, i);
    builder_settle_labels(builder);
    builder_lay_out(builder, costs);
    for (size_t i = 0; i < profile->metrics.count; i++) {
        struct metric *metric = &profile->metrics.at[i];
        metric->costs = costs[i];
        if (fidelity_is_one_level(metric->fidelity))
            costs_total_from_selfs(&metric->costs, profile->nodes.count);
        VEC_SORT(metric->edges, compare_edges);
        for (size_t frame = 0; frame < metric->frame_types.count; frame++)
            tally_compact(&metric->frame_types.at[frame]);
    }
    free(costs);
}

static void take_warnings(struct profile *profile, struct diag *diag)
{
    if (profile->frames.escaped_bytes)
        diag_warn(diag, "some names are not UTF-8, and show those bytes as \\xNN; "
                        "name the file's encoding with --encoding");
    for (size_t i = 0; i < diag->warnings.count; i++) {
        char *text = diag_warning_text(&diag->warnings.at[i]);
        profile_add_text(profile, &profile->warnings, text);
        free(text);
        free(diag->warnings.at[i].text);
    }
    diag->warnings.count = 0;
}

static void builder_free(struct builder *builder)
{
    for (size_t i = 0; i < builder->metrics.count; i++) {
        free(builder->metrics.at[i].latest.at);
        free(builder->metrics.at[i].slow_floor.at);
    }
    draft_free(&builder->draft);
    free(builder->metrics.at);
    free(builder->timed.at);
    interner_free(&builder->site_keys);
    interner_free(&builder->module_paths);
    interner_free(&builder->labels.keys);
    interner_free(&builder->labels.labels);
    id_map_free(&builder->labels.sets);
    free(builder->labels.of_key.at);
    free(builder->labels.key_of.at);
    free(builder->labels.scratch.at);
    free(builder);
}

struct profile *builder_finish(struct builder *builder)
{
    struct profile *profile = builder->profile;
    struct diag *diag = builder->diag;
    diag_leave_place(diag);
    for (size_t i = 0; i < builder->metrics.count; i++)
        id_map_free(&builder->metrics.at[i].edges);
    if (!diag->failed)
        lay_out(builder);
    builder_free(builder);
    if (diag->failed || !profile_validate(profile, diag)) {
        profile_free(profile);
        return NULL;
    }
    frames_find_namesakes(&profile->frames);
    take_warnings(profile, diag);
    return profile;
}

uint32_t builder_metric(struct builder *builder, struct str name, enum unit unit)
{
    struct profile *profile = builder->profile;
    const char *text = profile_text(profile, name);
    uint32_t id = profile_metric_named(profile, text);
    if (id != NO_ID) {
        if (profile->metrics.at[id].unit != unit)
            diag_fail(builder->diag, "the metric '%s' is given in both %s and %s", text,
                      unit_name(profile->metrics.at[id].unit), unit_name(unit));
        return id;
    }
    if (profile->metrics.count == MAX_METRICS) {
        diag_fail(builder->diag, "it has more than the limit of %d metrics", MAX_METRICS);
        return MAX_METRICS - 1; /* any that exists, so that the parser can go on */
    }
    VEC_PUSH(profile->metrics,
             (struct metric){.name = text, .about = "", .unit = unit, .samples = NO_ID});
    VEC_PUSH(builder->metrics, (struct metric_state){0});
    return draft_add_column(&builder->draft);
}

static struct metric *metric_at(struct builder *builder, uint32_t metric)
{
    return &builder->profile->metrics.at[metric];
}

void builder_set_primary(struct builder *builder, uint32_t metric)
{
    builder->profile->primary = metric;
}

void builder_set_fidelity(struct builder *builder, uint32_t metric, enum fidelity fidelity)
{
    metric_at(builder, metric)->fidelity = MAX(metric_at(builder, metric)->fidelity, fidelity);
}

void builder_set_samples(struct builder *builder, uint32_t metric, uint32_t samples)
{
    metric_at(builder, metric)->samples = samples;
}

void builder_describe(struct builder *builder, uint32_t metric, const char *about)
{
    metric_at(builder, metric)->about = profile_text(builder->profile, str_of(about));
}

uint32_t builder_metric_count(const struct builder *builder)
{
    return (uint32_t)builder->metrics.count;
}

uint32_t builder_find_metric(const struct builder *builder, const char *name)
{
    return profile_metric_named(builder->profile, name);
}

const char *builder_metric_name(const struct builder *builder, uint32_t metric)
{
    return builder->profile->metrics.at[metric].name;
}

enum unit builder_metric_unit(const struct builder *builder, uint32_t metric)
{
    return builder->profile->metrics.at[metric].unit;
}

int64_t builder_total(const struct builder *builder, uint32_t metric)
{
    const struct metric_state *sums = &builder->metrics.at[metric];
    return fidelity_is_one_level(builder->profile->metrics.at[metric].fidelity)
               ? sums->self
               : sums->gained - sums->lost;
}

int64_t builder_calls(const struct builder *builder, uint32_t metric)
{
    return builder->metrics.at[metric].calls;
}

bool builder_forget_calls(struct builder *builder, uint32_t metric)
{
    builder->metrics.at[metric].calls = 0;
    builder->metrics.at[metric].lacks_calls = true;
    return draft_forget_calls(&builder->draft, metric);
}

bool name_is_comprehension(struct str name)
{
    return str_is(name, "<genexpr>") || str_is(name, "<listcomp>") || str_is(name, "<dictcomp>") ||
           str_is(name, "<setcomp>");
}

bool name_is_anonymous(struct str name)
{
    return !name.len || str_starts(name, STR("(anonymous)")) || str_is(name, "<anonymous>") ||
           str_is(name, "anonymous") || str_is(name, "(anonymous function)") ||
           str_is(name, "<lambda>") || name_is_comprehension(name);
}

uint32_t builder_function_in(struct builder *builder, struct str name, struct str module,
                             struct str file)
{
    return frames_intern(&builder->profile->frames, FRAME_FUNCTION, name, module, file);
}

uint32_t builder_marker(struct builder *builder, const char *name)
{
    return frames_marker(&builder->profile->frames, name);
}

uint32_t builder_thread(struct builder *builder, uint32_t parent, struct str name, struct str id)
{
    return builder_child(builder, parent,
                         frames_intern(&builder->profile->frames, FRAME_THREAD, name, STR(""), id));
}

uint32_t builder_child(struct builder *builder, uint32_t parent, uint32_t frame)
{
    return draft_child_within_limit(&builder->draft, parent, frame, builder->diag);
}

uint32_t builder_frame_of(const struct builder *builder, uint32_t node)
{
    return node == ROOT ? NO_ID : builder_function_of(builder, builder->draft.frame[node]);
}

uint32_t builder_frame_count(const struct builder *builder)
{
    return (uint32_t)builder->profile->frames.count;
}

const struct frame *builder_frame(const struct builder *builder, uint32_t frame)
{
    return &builder->profile->frames.at[builder_function_of(builder, frame)];
}

void builder_flag(struct builder *builder, uint32_t node, unsigned flags)
{
    builder->draft.flags[node] |= (uint8_t)flags;
}

static void fail_overflow(struct builder *builder, uint32_t metric)
{
    fail_too_large(builder->diag, "a sum of '%s'", builder_metric_name(builder, metric));
}

/* Bounding the sums of a whole column bounds every total and count that is made from it. */
uint32_t builder_charge(struct builder *builder, uint32_t node, uint32_t metric, struct share share)
{
    struct metric_state *sums = &builder->metrics.at[metric];
    if (share.self < 0 || share.calls < 0 || share.own == INT64_MIN)
        diag_fail(builder->diag, "a cost or count is negative; a profile can only add up");
    if (builder->diag->failed)
        return NO_ID;
    int64_t *own_sum = share.own < 0 ? &sums->lost : &sums->gained;
    if (share.self > INT64_MAX - sums->self || share.calls > INT64_MAX - sums->calls ||
        llabs(share.own) > INT64_MAX - *own_sum) {
        fail_overflow(builder, metric);
        return NO_ID;
    }
    sums->self += share.self;
    sums->calls += share.calls;
    *own_sum += llabs(share.own);
    uint32_t frame = builder->draft.frame[node];
    if (node == ROOT || (!(frame & AT_SITE) && builder->profile->frames.is_thread.at[frame]))
        node = builder_child(builder, node, builder_marker(builder, "[no stack]"));
    draft_add(&builder->draft, node, metric, share);
    return node;
}

void builder_add_share(struct builder *builder, uint32_t node, uint32_t metric, struct share share)
{
    node = builder_charge(builder, node, metric, share);
    if (builder->labels.in_use != NO_LABELS && node != NO_ID)
        builder_untimed_piece(
            builder, metric,
            (struct piece){.trail = node, .labels = builder->labels.in_use, .self = share.self},
            share.calls);
}

void builder_add(struct builder *builder, uint32_t node, uint32_t metric, int64_t self)
{
    builder_add_calls(builder, node, metric, self, 0);
}

void builder_add_calls(struct builder *builder, uint32_t node, uint32_t metric, int64_t self,
                       int64_t calls)
{
    builder_add_share(builder, node, metric, (struct share){self, self, calls, 0});
}

void builder_add_flat(struct builder *builder, uint32_t metric, struct flat_row row)
{
    struct metric *list = metric_at(builder, metric);
    assert(fidelity_is_one_level(list->fidelity));
    if (row.total == UNKNOWN) {
        list->lacks_total = true;
        row.total = row.self;
    }
    uint32_t node = builder_child(builder, ROOT, row.frame);
    builder_flag(builder, node, row.flags);
    builder_add_share(builder, node, metric,
                      (struct share){row.total < 0 ? row.total : row.self, row.total, row.calls,
                                     (float)row.rounding});
}

void builder_add_edge(struct builder *builder, uint32_t metric, struct edge edge)
{
    struct metric *graph = metric_at(builder, metric);
    assert(graph->fidelity == FIDELITY_ESTIMATED && !((edge.caller | edge.callee) & AT_SITE));
    uint32_t *index =
        id_map_at(&builder->metrics.at[metric].edges, id_pair(edge.caller, edge.callee));
    if (*index == NO_ID) {
        *index = (uint32_t)graph->edges.count;
        VEC_PUSH(graph->edges, (struct edge){.caller = edge.caller, .callee = edge.callee});
    }
    struct edge *sum = &graph->edges.at[*index];
    if (__builtin_add_overflow(sum->total, edge.total, &sum->total) ||
        __builtin_add_overflow(sum->calls, edge.calls, &sum->calls))
        fail_overflow(builder, metric);
}
