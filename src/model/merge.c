#include "src/model/merge.h"

#include "src/model/builder_state.h"
#include "src/model/merge_pieces.h"
#include "src/model/merge_tables.h"
#include "src/model/metric_names.h"

/* In how many of the parts a metric was each of these. */
struct metric_votes {
    size_t present, primary, with_calls, sampled, respelled, timed;
};

struct merger {
    struct builder *builder;
    char *(*rename)(const char *name);
    size_t parts, settled_rows;
    VEC(struct metric_votes) votes;
    text_list formats;
};

struct merger *merge_begin(struct dimensions wanted, struct diag *diag)
{
    struct merger *merger = xcalloc(1, sizeof *merger);
    merger->builder = builder_new("", WHOLE_RECORDING, wanted, diag);
    return merger;
}

static uint32_t *adopt_frames(struct merger *merger, const struct profile *part)
{
    uint32_t *map = xmalloc(part->frames.count, sizeof *map);
    for (size_t id = 0; id < part->frames.count; id++) {
        struct frame frame = part->frames.at[id];
        char *renamed =
            merger->rename && frame.kind == FRAME_FUNCTION ? merger->rename(frame.name) : NULL;
        frame.name = renamed ? renamed : frame.name;
        map[id] = frames_adopt(&merger->builder->profile->frames, &frame);
        free(renamed);
    }
    return map;
}

static uint32_t *adopt_nodes(struct builder *builder, const struct nodes *nodes,
                             const uint32_t *frame_map)
{
    uint32_t *map = xcalloc(nodes->count, sizeof *map);
    for (uint32_t node = 1; node < nodes->count; node++) {
        map[node] = builder_child(builder, map[nodes->parent[node]], frame_map[nodes->frame[node]]);
        builder_flag(builder, map[node], nodes->flags[node]);
    }
    return map;
}

/*
 * The spellings of one event share a metric, which takes the shortest. Where one profile has an
 * event twice, each measures the whole run, so only equal names match.
 */
static uint32_t match_metric(struct merger *merger, const struct profile *part, uint32_t index)
{
    struct profile *whole = merger->builder->profile;
    const struct metric *from = &part->metrics.at[index];
    uint32_t id = profile_metric_of_event(whole, from->name);
    if (id == NO_ID || whole->metrics.at[id].unit != from->unit ||
        profile_metric_of_event(part, from->name) != index)
        return builder_metric(merger->builder, str_of(from->name), from->unit);
    const char **name = &whole->metrics.at[id].name;
    int sign = COMPARE(strlen(from->name), strlen(*name));
    sign = sign ? sign : strcmp(from->name, *name);
    merger->votes.at[id].respelled += sign != 0;
    if (sign < 0)
        *name = profile_text(whole, str_of(from->name));
    return id;
}

static uint32_t adopt_metric(struct merger *merger, const struct profile *part, uint32_t index)
{
    struct builder *builder = merger->builder;
    const struct metric *from = &part->metrics.at[index];
    uint32_t id = match_metric(merger, part, index);
    VEC_EXTEND(merger->votes, (size_t)id + 1);
    struct metric *into = &builder->profile->metrics.at[id];
    struct metric_votes *votes = &merger->votes.at[id];
    if (votes->present &&
        fidelity_is_one_level(into->fidelity) != fidelity_is_one_level(from->fidelity))
        diag_fail(builder->diag,
                  "cannot merge '%s' from a call tree with '%s' from a flat list or call graph",
                  from->name, from->name);
    /* A flat list is a call graph with no calls. */
    bool graph = into->fidelity == FIDELITY_ESTIMATED || from->fidelity == FIDELITY_ESTIMATED;
    into->fidelity = graph ? FIDELITY_ESTIMATED : MAX(into->fidelity, from->fidelity);
    into->lacks_total |= from->lacks_total;
    if (strcmp(from->about, into->about) > 0)
        builder_describe(builder, id, from->about);
    votes->present++;
    votes->primary += index == part->primary;
    votes->with_calls += from->costs.calls || !from->costs.total[ROOT];
    votes->sampled += from->samples != NO_ID;
    votes->timed += from->pieces.timed;

    return id;
}

static void adopt_details(struct builder *builder, uint32_t id, const struct metric *from,
                          const uint32_t *frame_map)
{
    struct metric *into = &builder->profile->metrics.at[id];
    for (size_t i = 0; i < from->edges.count; i++) {
        struct edge edge = from->edges.at[i];
        builder_add_edge(
            builder, id,
            (struct edge){frame_map[edge.caller], frame_map[edge.callee], edge.total, edge.calls});
    }
    for (size_t frame = 0; frame < from->spreads.count; frame++) {
        VEC_EXTEND(into->spreads, (size_t)frame_map[frame] + 1);
        spread_merge(&into->spreads.at[frame_map[frame]], &from->spreads.at[frame], frame_map,
                     &builder->profile->frames);
    }
    for (size_t frame = 0; frame < from->frame_types.count; frame++) {
        VEC_EXTEND(into->frame_types, (size_t)frame_map[frame] + 1);
        tally_merge(&into->frame_types.at[frame_map[frame]], &from->frame_types.at[frame],
                    frame_map);
    }
}

static void adopt_costs(struct merger *merger, const struct profile *part, uint32_t labels)
{
    struct builder *builder = merger->builder;
    struct part_map map = {.part = part, .frames = adopt_frames(merger, part)};
    map.nodes = adopt_nodes(builder, &part->nodes, map.frames);
    merge_divisions(builder, &map, labels);
    uint32_t *metric_map = xmalloc(part->metrics.count, sizeof *metric_map);
    for (uint32_t i = 0; i < part->metrics.count; i++)
        metric_map[i] = adopt_metric(merger, part, i);
    for (uint32_t i = 0; i < part->metrics.count && !builder->diag->failed; i++) {
        const struct metric *from = &part->metrics.at[i];
        if (from->samples != NO_ID)
            builder_set_samples(builder, metric_map[i], metric_map[from->samples]);
        merge_costs(builder, &map, metric_map[i], from);
        adopt_details(builder, metric_map[i], from, map.frames);
    }
    free(metric_map);
    part_map_free(&map);
}

void merge_add(struct merger *merger, const struct profile *part, const char *name)
{
    struct profile *whole = merger->builder->profile;
    merger->parts++;
    adopt_costs(merger, part,
                builder_label(merger->builder, NO_LABELS, STR("input"), str_of(name)));
    merge_tables(whole, part);
    if (merge_table_rows(whole) > 2 * merger->settled_rows) {
        merge_settle_tables(whole, merger->builder->diag);
        merger->settled_rows = merge_table_rows(whole);
    }
    for (size_t i = 0; i < part->counts.count; i++)
        builder_count(merger->builder, part->counts.at[i].key, part->counts.at[i].value);
    for (size_t i = 0; i < part->notes.count; i++)
        profile_add_text(whole, &whole->notes, part->notes.at[i]);
    for (size_t i = 0; i < part->warnings.count; i++) {
        char *text = xformat("%s: %s", part->source, part->warnings.at[i]);
        profile_add_text(whole, &whole->warnings, text);
        free(text);
    }
    for (struct str formats = str_of(part->format); formats.len;)
        profile_add_text(whole, &merger->formats, profile_text(whole, str_cut(&formats, '+')));
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int compare_counts(const void *a, const void *b)
{
    return strcmp(((const struct count *)a)->key, ((const struct count *)b)->key);
}

/* What only some parts have would pass for a figure of the whole, so it is dropped or said. */
static void settle_metric(struct merger *merger, uint32_t id)
{
    struct builder *builder = merger->builder;
    struct metric *metric = &builder->profile->metrics.at[id];
    const struct metric_votes *votes = &merger->votes.at[id];

    if (votes->sampled < votes->present)
        metric->samples = NO_ID;
    if (votes->with_calls < votes->present && builder_forget_calls(builder, id))
        builder_note(builder, "Only some inputs count calls for '%s', so none are shown.",
                     metric->name);
    if (votes->respelled && !str_ends(str_of(metric->name), STR("-samples")))
        builder_note(builder, "The inputs give '%s' different modifiers, which count the same.",
                     metric->name);
    if (votes->timed && votes->timed < votes->present) {
        builder->metrics.at[id].lacks_times = true;
        builder_note(builder, "Only some inputs have timestamps for '%s', so it has no timeline.",
                     metric->name);
    }
    if (votes->present < merger->parts)
        builder_note(builder, "Only %zu of the %zu inputs have '%s'.", votes->present,
                     merger->parts, metric->name);
}

static void choose_primary(struct merger *merger)
{
    struct profile *whole = merger->builder->profile;
    uint32_t best = NO_ID;
    struct strbuf names = {0};
    for (uint32_t id = 0; id < merger->votes.count; id++) {
        const struct metric_votes *votes = &merger->votes.at[id];
        const char *name = whole->metrics.at[id].name;
        strbuf_printf(&names, "%s'%s' is in %zu", id ? ", " : "", name, votes->present);
        if (votes->present < merger->parts)
            continue;
        int sign = best == NO_ID ? 1 : COMPARE(votes->primary, merger->votes.at[best].primary);
        if (sign > 0 || (!sign && strcmp(name, whole->metrics.at[best].name) < 0))
            best = id;
    }
    if (best == NO_ID)
        diag_fail(merger->builder->diag,
                  "cannot merge %zu inputs that have no metric in common: %s", merger->parts,
                  strbuf_text(&names));
    else
        whole->primary = best;
    free(names.at);
}

static void name_the_whole(struct merger *merger)
{
    struct profile *whole = merger->builder->profile;
    struct strbuf text = {0};
    VEC_SORT(merger->formats, compare_texts);
    for (size_t i = 0; i < merger->formats.count; i++)
        strbuf_printf(&text, "%s%s", i ? "+" : "", merger->formats.at[i]);
    whole->format = profile_text(whole, strbuf_str(&text));
    strbuf_truncate(&text, 0);
    strbuf_printf(&text, "%zu input%s merged", merger->parts, merger->parts == 1 ? "" : "s");
    whole->source = profile_text(whole, strbuf_str(&text));
    free(text.at);
}

static struct profile *release(struct merger *merger)
{
    struct profile *whole = builder_finish(merger->builder);
    free(merger->votes.at);
    free(merger->formats.at);
    free(merger);
    return whole;
}

struct profile *merge_finish(struct merger *merger)
{
    struct profile *whole = merger->builder->profile;
    merge_settle_tables(whole, merger->builder->diag);
    choose_primary(merger);
    for (uint32_t id = 0; id < merger->votes.count; id++)
        settle_metric(merger, id);
    name_the_whole(merger);
    VEC_SORT(whole->notes, compare_texts);
    VEC_SORT(whole->warnings, compare_texts);
    VEC_SORT(whole->counts, compare_counts);
    return release(merger);
}

#define SWAP(a, b)                                                                                 \
    do {                                                                                           \
        __typeof__(a) held = (a);                                                                  \
        (a) = (b);                                                                                 \
        (b) = held;                                                                                \
    } while (0)

struct profile *merge_renamed(struct profile *profile, char *(*rename)(const char *name),
                              struct diag *diag)
{
    struct merger *merger =
        merge_begin(profile->depth == DEPTH_PIECES ? ALL_DIMENSIONS : (struct dimensions){0}, diag);
    merger->rename = rename;
    adopt_costs(merger, profile, NO_LABELS);
    builder_set_primary(merger->builder, profile->primary);
    struct profile *renamed = release(merger);
    if (!renamed) {
        profile_free(profile);
        return NULL;
    }
    /* The old profile keeps its header and tables, and takes the new tree. */
    for (size_t i = 0; i < profile->metrics.count; i++) {
        renamed->metrics.at[i].name = profile->metrics.at[i].name;
        renamed->metrics.at[i].about = profile->metrics.at[i].about;
    }
    SWAP(profile->frames, renamed->frames);
    SWAP(profile->nodes, renamed->nodes);
    SWAP(profile->metrics, renamed->metrics);
    SWAP(profile->divisions, renamed->divisions);
    profile_free(renamed);
    return profile;
}
