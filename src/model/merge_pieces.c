#include "src/model/merge_pieces.h"

#include "src/model/builder_state.h"

void merge_divisions(struct builder *builder, struct part_map *map, uint32_t set)
{
    const struct divisions *from = &map->part->divisions;
    map->sites = xmalloc(from->sites.count, sizeof *map->sites);
    for (size_t i = 0; i < from->sites.count; i++) {
        const struct site *site = &from->sites.at[i];
        map->sites[i] =
            builder_at_line(builder, map->frames[site->frame], str_of(site->file), site->line);
    }
    map->trails = xcalloc(from->trails.count, sizeof *map->trails);
    for (size_t i = 1; i < from->trails.count; i++) {
        struct trail trail = from->trails.at[i];
        map->trails[i] =
            builder_child(builder, map->trails[trail.parent],
                          trail.site == NO_ID ? map->frames[map->part->nodes.frame[trail.node]]
                                              : map->sites[trail.site]);
    }
    map->sets = xmalloc(from->sets.count, sizeof *map->sets);
    map->sets[NO_LABELS] = set;
    for (size_t i = 1; i < from->sets.count; i++) {
        struct label label = from->labels.at[from->sets.at[i].label];
        map->sets[i] = builder_label(builder, map->sets[from->sets.at[i].rest], str_of(label.key),
                                     str_of(label.value));
    }
    for (size_t i = 0; i < map->part->modules.count; i++)
        builder_module(builder, str_of(map->part->modules.at[i].value));

    struct axis *axis = &builder->profile->divisions.axis;
    if (!builder->wanted.times || !from->axis.step)
        return;
    if (axis->end == axis->from) /* it holds nothing yet */
        axis->from = axis->end = from->axis.from;
    builder_stretch_axis(builder, from->axis);
}

static uint32_t trail_in_builder(const struct part_map *map, uint32_t trail)
{
    return (map->part->divisions.trails.count ? map->trails : map->nodes)[trail];
}

static void add_pieces(struct builder *builder, const struct part_map *map, uint32_t metric,
                       const struct pieces *from)
{
    struct axis axis = map->part->divisions.axis;
    for (size_t i = 0; i < from->list.count && !builder->diag->failed; i++) {
        struct piece piece = from->list.at[i];
        if (!from->counts_calls)
            piece.begun = piece.ended = 0;
        piece.labels = map->sets[piece.labels];
        piece.trail = builder_charge(builder, trail_in_builder(map, piece.trail), metric,
                                     (struct share){piece.self, piece.self, piece.begun, 0});
        if (piece.trail == NO_ID)
            return;
        if (from->timed)
            builder_piece_at(builder, metric, piece.early ? -1 : axis_time(axis, piece.bin), piece);
        else
            builder_untimed_piece(builder, metric, piece, piece.begun);
    }
}

static void add_calls(struct builder *builder, const struct part_map *map, uint32_t metric,
                      const struct pieces *from)
{
    for (size_t i = 0; i < from->call_lines.count; i++) {
        struct call_line line = from->call_lines.at[i];
        builder_add_call_line(
            builder, metric,
            (struct edge){map->sites[line.site], map->frames[line.callee], line.total, line.calls});
    }
    builder->profile->metrics.at[metric].pieces.of_waits |= from->of_waits;
    for (size_t i = 0; builder->wanted.slow_calls && i < from->slow.count; i++) {
        struct slow_call call = from->slow.at[i];
        call.trail = trail_in_builder(map, call.trail);
        call.labels = map->sets[call.labels] & INT32_MAX;
        if (!builder->diag->failed)
            builder_keep_slow(builder, metric, call);
    }
}

void merge_costs(struct builder *builder, const struct part_map *map, uint32_t metric,
                 const struct metric *from)
{
    const struct profile *part = map->part;
    const struct pieces *pieces = &from->pieces;
    struct metric_state *state = &builder->metrics.at[metric];
    state->has_times |= pieces->timed;
    state->lacks_calls |= pieces->list.count && from->costs.calls && !pieces->counts_calls;
    add_pieces(builder, map, metric, pieces);
    builder_use_labels(builder, map->sets[NO_LABELS]);
    for (uint32_t node = 1; node < part->nodes.count; node++) {
        if (profile_is_thread(part, node))
            continue;
        struct share share = from->fidelity == FIDELITY_EXACT
                                 ? costs_share_if_exact(&from->costs, node)
                                 : costs_share(&from->costs, &part->nodes, node);
        if (pieces->list.count) /* only what they leave */
            share = (struct share){0, share.own - share.self,
                                   pieces->counts_calls ? 0 : share.calls, share.rounding};
        if (share.self || share.own || share.calls || share.rounding > 0)
            builder_add_share(builder, map->nodes[node], metric, share);
    }
    add_calls(builder, map, metric, pieces);
}

void part_map_free(struct part_map *map)
{
    free(map->frames);
    free(map->nodes);
    free(map->sites);
    free(map->trails);
    free(map->sets);
}
