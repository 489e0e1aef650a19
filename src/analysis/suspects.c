#include "src/analysis/suspects.h"

#include <math.h>

#include "src/analysis/growth.h"
#include "src/analysis/known_code.h"
#include "src/analysis/ownership.h"
#include "src/analysis/transform.h"

#define LEAST_WEIGHT 0.01

/* By node, the one that its self counts for: itself, or the one that was interrupted. */
static uint32_t *nodes_charged(const struct tree *tree, bool is_steady)
{
    const struct nodes *nodes = &tree->nodes;
    bool *interrupts = frames_matching(tree, interruptions, false, &(struct diag){0});
    uint32_t *charged = xcalloc(nodes->count, sizeof *charged);
    for (uint32_t node = 1; node < nodes->count; node++) {
        uint32_t parent = nodes->parent[node];
        bool breaks_in =
            !is_steady && parent != ROOT && interrupts && interrupts[nodes->frame[node]];
        charged[node] = breaks_in || charged[parent] != parent ? charged[parent] : node;
    }
    free(interrupts);
    return charged;
}

struct lineup lineup_of(const struct diff *diff, bool is_steady)
{
    const struct pairing *pairing = &diff->pairing;
    const struct tree *tree = pairing->tree;
    const struct nodes *nodes = &tree->nodes;
    double scale = is_steady ? (double)diff->scale : 1;
    uint32_t *charged = nodes_charged(tree, is_steady);
    struct lineup lineup = {diff,
                            tree,
                            scale,
                            xcalloc(pairing->count * nodes->count, sizeof(double)),
                            grains_by_run(pairing),
                            xcalloc(nodes->count, sizeof(uint32_t)),
                            nodes_outermost(nodes, tree_frame_count(tree))};
    for (size_t i = 0; i < pairing->count; i++) {
        const struct paired_run *run = &pairing->runs[i];
        double factor = run->side == BEFORE ? scale : 1;
        lineup.grains[i] *= factor;
        for (uint32_t node = 1; node < run->tree->nodes.count; node++)
            if (run->nodes[node] != NO_ID)
                lineup.selfs[i * nodes->count + charged[run->nodes[node]]] +=
                    (double)run->tree->costs.self[node] * factor;
    }
    free(charged);
    for (uint32_t node = 1; node < nodes->count; node++)
        lineup.answering[node] = tree_owner(tree, nodes->frame[node]) == OWNER_USER
                                     ? nodes->frame[node]
                                     : lineup.answering[nodes->parent[node]];
    return lineup;
}

void lineup_free(struct lineup *lineup)
{
    free(lineup->selfs);
    free(lineup->grains);
    free(lineup->answering);
    free(lineup->outermost);
}

bool *lineup_nodes(const struct lineup *lineup, uint32_t frame, enum reach reach, const bool *among)
{
    const struct nodes *nodes = &lineup->tree->nodes;
    bool *set = xcalloc(nodes->count, sizeof *set);
    for (uint32_t node = 1; node < nodes->count; node++)
        set[node] = reach == REACH_OWN ? lineup->answering[node] == frame
                                       : nodes->frame[node] == frame ||
                                             (reach == REACH_TOTAL && set[nodes->parent[node]]);
    for (uint32_t node = 1; among && node < nodes->count; node++)
        set[node] &= among[node];
    return set;
}

struct effect lineup_effect(const struct lineup *lineup, enum effect_scale scale, const bool *part,
                            const bool *among)
{
    const struct pairing *pairing = &lineup->diff->pairing;
    uint32_t count = lineup->tree->nodes.count;
    struct reading *readings = xcalloc(pairing->count, sizeof *readings);
    for (size_t run = 0; run < pairing->count; run++) {
        readings[run].grain = lineup->grains[run];
        for (uint32_t node = 1; node < count; node++)
            if (part[node] || among[node])
                *(part[node] ? &readings[run].part : &readings[run].rest) +=
                    lineup->selfs[run * count + node];
    }
    struct effect effect = effect_of(scale, readings, pairing->counts);
    free(readings);
    return effect;
}

/* Adds one run's costs, times `factor`, to sums by frame and reach. Returns the cost of the set. */
static double add_run(const struct lineup *lineup, size_t run, const bool *set, double factor,
                      double *sums)
{
    const struct nodes *nodes = &lineup->tree->nodes;
    double *below = xcalloc(nodes->count, sizeof *below);
    for (uint32_t node = nodes->count - 1; node > ROOT; node--) {
        double self = set[node] ? lineup->selfs[run * nodes->count + node] * factor : 0;
        size_t at = (size_t)nodes->frame[node] * REACH_COUNT;
        below[nodes->parent[node]] += below[node] += self;
        sums[at + REACH_SELF] += self;
        sums[at + REACH_TOTAL] += lineup->outermost[node] ? below[node] : 0;
        sums[(size_t)lineup->answering[node] * REACH_COUNT + REACH_OWN] += self;
    }
    double whole = below[ROOT];
    free(below);
    return whole;
}

double *lineup_changes(const struct lineup *lineup, const bool *nodes, double speed)
{
    const struct pairing *pairing = &lineup->diff->pairing;
    double *sums = xcalloc(tree_frame_count(lineup->tree) * REACH_COUNT, sizeof *sums);
    for (size_t run = 0; run < pairing->count; run++) {
        enum side side = pairing->runs[run].side;
        add_run(lineup, run, nodes, (side == AFTER ? speed : -1) / (double)pairing->counts[side],
                sums);
    }
    return sums;
}

static int compare_costs(const void *left, const void *right)
{
    const struct suspect *a = left, *b = right;
    int sign = COMPARE(b->effect.means[AFTER].part, a->effect.means[AFTER].part);
    return sign ? sign : COMPARE(b->effect.means[BEFORE].part, a->effect.means[BEFORE].part);
}

/*
 * Bonferroni's rule, with weights that look at both sides together and so favour no outcome. A
 * chain of callers with one cost is one test.
 */
static void share_risk(suspect_list *suspects, double margin)
{
    struct suspect *end = suspects->at + suspects->count;
    double weights = 0;
    VEC_SORT(*suspects, compare_costs);
    for (struct suspect *suspect = suspects->at; suspect < end; suspect++) {
        const struct reading *means = suspect->effect.means;
        if (!effect_has_rest(&suspect->effect))
            continue;
        double part = means[AFTER].part + means[BEFORE].part,
               share = part / (part + means[AFTER].rest + means[BEFORE].rest);
        suspect->risk = fmax(share * (1 - share), LEAST_WEIGHT);
        if (means[BEFORE].part + fmax(effect_change(&suspect->effect), 0) > margin &&
            (suspect == suspects->at || compare_costs(suspect - 1, suspect)))
            weights += suspect->risk;
    }
    for (struct suspect *suspect = suspects->at; suspect < end; suspect++)
        if (suspect->risk > 0)
            suspect->risk *= RISK_OF_FUNCTIONS / fmax(weights, suspect->risk);
}

suspect_list lineup_suspects(const struct lineup *lineup, const bool *among, double margin)
{
    const struct pairing *pairing = &lineup->diff->pairing;
    size_t width = tree_frame_count(lineup->tree) * REACH_COUNT;
    double *sums = xcalloc(pairing->count * width, sizeof *sums);
    double *wholes = xmalloc(pairing->count, sizeof *wholes);
    struct reading *readings = xmalloc(pairing->count, sizeof *readings);
    suspect_list suspects = {0};
    VEC_RESERVE(suspects, 1);
    for (size_t run = 0; run < pairing->count; run++)
        wholes[run] = add_run(lineup, run, among, 1, sums + run * width);
    for (size_t at = REACH_COUNT; at < width; at++) {
        struct suspect suspect = {.frame = (uint32_t)(at / REACH_COUNT), .reach = at % REACH_COUNT};
        bool has_cost = false, differs = suspect.reach == REACH_SELF;
        for (size_t run = 0; run < pairing->count; run++) {
            double part = sums[run * width + at];
            readings[run] =
                (struct reading){part, fmax(wholes[run] - part, 0), lineup->grains[run]};
            has_cost |= part > 0;
            differs |=
                part > fmax(sums[run * width + at - 1], sums[run * width + at - suspect.reach]);
        }
        if (!has_cost || !differs || tree_frame(lineup->tree, suspect.frame)->kind == FRAME_THREAD)
            continue;
        suspect.effect = effect_of(SCALE_OF_REST, readings, pairing->counts);
        VEC_PUSH(suspects, suspect);
    }
    share_risk(&suspects, margin);
    free(readings);
    free(wholes);
    free(sums);
    return suspects;
}
