/*
 * Source lines. Once a parser names one, the draft that it grows is the tree of trails. The tree
 * of functions is made from that at the end, so a parser handles one kind of node either way.
 */
#include "src/model/builder_state.h"

uint32_t builder_at_line(struct builder *builder, uint32_t function, struct str file, int64_t line)
{
    if (!builder->wanted.lines || line <= 0 || line > UINT32_MAX)
        return function;
    struct divisions *divisions = &builder->profile->divisions;
    struct site site = {builder_function_of(builder, function), (uint32_t)line, ""};
    site.file =
        divisions_text(divisions, file.len ? file : frame_source(builder_frame(builder, function)));
    uint32_t id = intern(&builder->site_keys, (struct str){(const char *)&site, sizeof site});
    if (id == divisions->sites.count)
        VEC_PUSH(divisions->sites, site);
    return id | AT_SITE;
}

void builder_add_call_line(struct builder *builder, uint32_t metric, struct edge edge)
{
    if (edge.caller & AT_SITE)
        VEC_PUSH(builder->profile->metrics.at[metric].pieces.call_lines,
                 (struct call_line){edge.caller & ~AT_SITE, edge.callee, edge.total, edge.calls});
}

/* Gives each piece and slow call its trail's new number, and drops those that have none. */
static void renumber(struct profile *profile, const uint32_t *number)
{
    for (size_t metric = 0; metric < profile->metrics.count; metric++) {
        struct pieces *pieces = &profile->metrics.at[metric].pieces;
        size_t kept = 0;
        for (size_t i = 0; i < pieces->list.count; i++)
            if ((pieces->list.at[i].trail = number[pieces->list.at[i].trail]) != NO_ID)
                pieces->list.at[kept++] = pieces->list.at[i];
        pieces->list.count = kept;
        kept = 0;
        for (size_t i = 0; i < pieces->slow.count; i++)
            if ((pieces->slow.at[i].trail = number[pieces->slow.at[i].trail]) != NO_ID)
                pieces->slow.at[kept++] = pieces->slow.at[i];
        pieces->slow.count = kept;
    }
}

/* Adds the trails up by function, and returns the node that each went to. */
static uint32_t *forget_lines(struct builder *builder, struct draft *functions)
{
    struct draft *trails = &builder->draft;
    uint32_t *nodes = xcalloc(trails->count, sizeof *nodes);
    draft_init(functions, trails->columns.count);
    draft_take_slots(functions, trails);
    for (uint32_t trail = 1; trail < trails->count; trail++) {
        uint32_t node = nodes[trail] =
            draft_child(functions, nodes[trails->parent[trail]], builder_frame_of(builder, trail));
        functions->flags[node] |= trails->flags[trail];
        for (uint32_t i = 0; i < trails->columns.count; i++) {
            const struct draft_column *column = &trails->columns.at[i];
            draft_add(functions, node, i,
                      (struct share){column->self[trail],
                                     (column->own ? column->own : column->self)[trail],
                                     column->calls ? column->calls[trail] : 0,
                                     column->rounding ? column->rounding[trail] : 0});
        }
    }
    draft_drop_columns(trails);
    return nodes;
}

/* By trail, whether anything refers to it or to one below it. */
static bool *find_used(const struct builder *builder)
{
    bool *used = xcalloc(builder->draft.count, sizeof *used);
    for (size_t metric = 0; metric < builder->metrics.count; metric++) {
        const struct pieces *pieces = &builder->profile->metrics.at[metric].pieces;
        for (size_t i = 0; i < pieces->list.count; i++)
            used[pieces->list.at[i].trail] = true;
        for (size_t i = 0; i < pieces->slow.count; i++)
            used[pieces->slow.at[i].trail] = true;
    }
    for (uint32_t trail = builder->draft.count - 1; trail > ROOT; trail--)
        used[builder->draft.parent[trail]] |= used[trail];
    used[ROOT] = true;
    return used;
}

static void lay_out_with_trails(struct builder *builder, struct costs *costs)
{
    struct profile *profile = builder->profile;
    const struct draft *trails = &builder->draft;
    struct draft functions;
    uint32_t *nodes = forget_lines(builder, &functions);
    uint32_t *final = draft_finish_numbered(&functions, &profile->frames, profile->primary,
                                            &profile->nodes, costs);
    bool *used = find_used(builder);
    VEC_RESERVE(profile->divisions.trails, trails->count);
    uint32_t *number = nodes; /* each entry is read before it is written */
    for (uint32_t old = ROOT; old < trails->count; old++) {
        uint32_t node = final[nodes[old]], frame = trails->frame[old];
        number[old] =
            used[old] && node != NO_ID ? (uint32_t)profile->divisions.trails.count : NO_ID;
        if (number[old] != NO_ID)
            VEC_PUSH(profile->divisions.trails,
                     (struct trail){number[trails->parent[old]], node,
                                    frame & AT_SITE ? frame & ~AT_SITE : NO_ID});
    }
    renumber(profile, number);
    free(used);
    free(final);
    free(nodes);
}

void builder_lay_out(struct builder *builder, struct costs *costs)
{
    struct profile *profile = builder->profile;
    bool referred_to = false;
    for (size_t i = 0; i < profile->metrics.count; i++)
        referred_to |=
            profile->metrics.at[i].pieces.list.count || profile->metrics.at[i].pieces.slow.count;
    if (profile->divisions.sites.count) {
        lay_out_with_trails(builder, costs);
    } else if (referred_to) {
        uint32_t *number = draft_finish_numbered(&builder->draft, &profile->frames,
                                                 profile->primary, &profile->nodes, costs);
        renumber(profile, number);
        free(number);
    } else {
        draft_finish(&builder->draft, &profile->frames, profile->primary, &profile->nodes, costs);
    }
}
