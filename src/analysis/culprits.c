/*
 * When one function shrinks, all others grow against the rest. So the change that explains most is
 * taken first, its cost is set aside, and what remains is tried again.
 */
#include "src/analysis/culprits.h"

#include <math.h>

#include "src/analysis/ownership.h"

#define MAIN_PART 0.8    /* of a change, for a narrower cost to be named in its place */
#define FOREIGN_WEIGHT 3 /* how much wider a cost of the user's may be, and still be named */

bool suspect_is_guilty(const struct suspect *suspect, double margin)
{
    return effect_is_real(&suspect->effect, suspect->risk) &&
           fabs(effect_change(&suspect->effect)) > margin;
}

static bool agree(const struct suspect *a, const struct suspect *b)
{
    return (a->effect.shift > 0) == (b->effect.shift > 0);
}

/* Twice the log likelihood that it explains, less what it leaves the machine to have done. */
static double merit_of(const struct effect *effect, const struct effect *yardstick)
{
    double runs = 1 / (1 / (double)effect->counts[AFTER] + 1 / (double)effect->counts[BEFORE]);
    return runs *
           (pow(effect->shift, 2) / fmax(yardstick->variance, 1e-12) -
            pow(log(effect->means[AFTER].rest / effect->means[BEFORE].rest) / USUAL_MACHINE_NOISE,
                2));
}

/* The guilty one that moved most, or one that moved the other way and is the likelier cause. */
static struct suspect *find_likeliest(const suspect_list *suspects, double margin)
{
    struct suspect *end = suspects->at + suspects->count, *first = NULL;
    for (struct suspect *suspect = suspects->at; suspect < end; suspect++)
        if ((!first || fabs(suspect->effect.shift) > fabs(first->effect.shift)) &&
            suspect_is_guilty(suspect, margin))
            first = suspect;
    struct suspect *best = first;
    for (struct suspect *suspect = suspects->at; first && suspect < end; suspect++)
        if (suspect->risk > 0 && !agree(suspect, first) &&
            merit_of(&suspect->effect, &first->effect) > merit_of(&best->effect, &first->effect))
            best = suspect;
    return best;
}

static double width_of(const struct tree *tree, const struct suspect *suspect)
{
    return (suspect->effect.means[AFTER].part + suspect->effect.means[BEFORE].part) *
           (tree_is_foreign(tree, suspect->frame) ? FOREIGN_WEIGHT : 1);
}

/* The narrowest guilty cost that holds most of this one's change; of equals, the deepest. */
static struct suspect *narrow(const struct lineup *lineup, const suspect_list *suspects,
                              struct suspect *wide, const bool *among, double margin)
{
    const struct tree *tree = lineup->tree;
    bool *nodes = lineup_nodes(lineup, wide->frame, wide->reach, among);
    double *inside = lineup_changes(lineup, nodes, effect_speed(&wide->effect));
    uint32_t *place = xcalloc(tree_frame_count(tree), sizeof *place);
    for (uint32_t node = tree->nodes.count - 1; node > ROOT; node--)
        place[tree->nodes.frame[node]] = node;
    struct suspect *best = wide;
    for (struct suspect *other = suspects->at; other < suspects->at + suspects->count; other++) {
        int sign = COMPARE(width_of(tree, best), width_of(tree, other));
        if ((sign ? sign > 0 : place[other->frame] > place[best->frame]) && agree(other, wide) &&
            inside[(size_t)other->frame * REACH_COUNT + other->reach] /
                    effect_change(&wide->effect) >=
                MAIN_PART &&
            suspect_is_guilty(other, margin))
            best = other;
    }
    free(place);
    free(inside);
    free(nodes);
    return best;
}

/*
 * Where its cost could have come from without any more work: the functions that it ends in,
 * wherever they are called; neighbours that vanished; and if it is itself new, its callers.
 */
static bool *surroundings_of(const struct lineup *lineup, const struct suspect *suspect,
                             const bool *set, const bool *among)
{
    const struct nodes *nodes = &lineup->tree->nodes;
    const struct diff *diff = lineup->diff;
    enum side larger = suspect->effect.shift > 0 ? AFTER : BEFORE;
    struct mark {
        bool is_end, vanished;
    } *marks = xcalloc(tree_frame_count(lineup->tree), sizeof *marks);
    bool *near = xcalloc(nodes->count, sizeof *near),
         *around = xcalloc(nodes->count, sizeof *around);
    bool is_new = suspect->effect.means[larger == AFTER ? BEFORE : AFTER].part == 0;
    for (size_t i = 0; i < diff->changes.count; i++)
        marks[diff->changes.at[i].frame].vanished = !diff->changes.at[i].present[larger];
    for (uint32_t node = 1; node < nodes->count; node++)
        if (set[node])
            near[node] = near[nodes->parent[node]] = marks[nodes->frame[node]].is_end = true;
    for (uint32_t node = 1; node < nodes->count; node++) {
        struct mark mark = marks[nodes->frame[node]];
        near[node] |= mark.vanished && near[nodes->parent[node]];
        around[node] = among[node] && (mark.is_end || (near[node] && (mark.vanished || is_new)));
    }
    free(near);
    free(marks);
    return around;
}

/* Its own self, and all that the functions which it calls cost, wherever they are called. */
static bool *callees_of(const struct lineup *lineup, const struct suspect *suspect,
                        const bool *among)
{
    const struct nodes *nodes = &lineup->tree->nodes;
    bool *is_callee = xcalloc(tree_frame_count(lineup->tree), sizeof *is_callee),
         *under = xcalloc(nodes->count, sizeof *under);
    for (uint32_t node = 1; node < nodes->count; node++)
        is_callee[nodes->frame[node]] |= nodes->frame[nodes->parent[node]] == suspect->frame;
    for (uint32_t node = 1; node < nodes->count; node++)
        under[node] = nodes->frame[node] == suspect->frame || is_callee[nodes->frame[node]] ||
                      under[nodes->parent[node]];
    for (uint32_t node = 1; node < nodes->count; node++)
        under[node] &= among[node];
    free(is_callee);
    return under;
}

/* Whether a wider cost surely changed by under half as much as the suspect. It frees the set. */
static bool stood_still(const struct lineup *lineup, const struct suspect *suspect, bool *around,
                        const bool *among, double margin)
{
    struct suspect wider = {.effect = lineup_effect(lineup, SCALE_OF_REST, around, among),
                            .risk = RISK_OF_TOTAL};
    if (!effect_has_rest(&wider.effect))
        wider.effect = lineup_effect(lineup, SCALE_RATIO, around, among);
    free(around);
    struct interval interval = effect_interval(&wider.effect, wider.risk);
    double claimed = effect_change(&suspect->effect);
    return (claimed > 0 ? interval.high : interval.low) / claimed < 0.5 &&
           !(agree(suspect, &wider) && suspect_is_guilty(&wider, margin));
}

/* As by a new name, a wrapper or inlining. */
static bool has_only_moved(const struct lineup *lineup, const struct suspect *suspect,
                           const bool *set, const bool *among, double margin)
{
    return stood_still(lineup, suspect, surroundings_of(lineup, suspect, set, among), among,
                       margin) ||
           stood_still(lineup, suspect, callees_of(lineup, suspect, among), among, margin);
}

/* Sets one more cost aside. False if none is left to find. */
static bool take_next(struct inquiry *inquiry, const struct lineup *lineup, double margin)
{
    uint32_t count = lineup->tree->nodes.count;
    suspect_list suspects = lineup_suspects(lineup, inquiry->rest, margin);
    struct suspect *suspect;
    bool *nodes = NULL;
    while ((suspect = find_likeliest(&suspects, margin))) {
        suspect = narrow(lineup, &suspects, suspect, inquiry->rest, margin);
        nodes = lineup_nodes(lineup, suspect->frame, suspect->reach, inquiry->rest);
        if (!has_only_moved(lineup, suspect, nodes, inquiry->rest, margin))
            break;
        if (!inquiry->moved && suspect->effect.shift > 0 && suspect_is_guilty(suspect, margin))
            inquiry->moved = suspect->frame;
        suspect->risk = 0;
        free(nodes);
    }
    if (suspect) {
        bool *all = lineup_nodes(lineup, suspect->frame, suspect->reach, NULL);
        VEC_PUSH(inquiry->culprits,
                 (struct culprit){*suspect, nodes, .is_partial = memcmp(all, nodes, count) != 0});
        for (uint32_t node = 1; node < count; node++)
            inquiry->rest[node] &= !nodes[node];
        free(all);
    }
    free(suspects.at);
    return suspect != NULL;
}

struct inquiry inquiry_of(const struct lineup *lineup, double margin)
{
    uint32_t count = lineup->tree->nodes.count;
    struct inquiry inquiry = {.rest = memset(xmalloc(count, sizeof(bool)), true, count)};
    culprit_list *culprits = &inquiry.culprits;
    while (culprits->count < MOST_CULPRITS && take_next(&inquiry, lineup, margin))
        continue;
    bool found[2] = {false, false};
    for (size_t i = 0; i < culprits->count; i++) {
        struct suspect *suspect = &culprits->at[i].suspect;
        suspect->effect = lineup_effect(lineup, SCALE_OF_REST, culprits->at[i].nodes, inquiry.rest);
        found[suspect->effect.shift > 0] |= suspect_is_guilty(suspect, margin);
    }
    /* With changes both ways little is left to tell the speed from, so each must show as measured.
     */
    size_t kept = 0;
    for (size_t i = 0; i < culprits->count; i++) {
        struct culprit culprit = culprits->at[i];
        const struct effect *effect = &culprit.suspect.effect;
        double measured = effect->means[AFTER].part - effect->means[BEFORE].part;
        if (suspect_is_guilty(&culprit.suspect, margin) &&
            (!found[effect->shift <= 0] || measured * copysign(1, effect->shift) > margin))
            culprits->at[kept++] = culprit;
        else
            free(culprit.nodes);
    }
    culprits->count = kept;
    return inquiry;
}

void inquiry_free(struct inquiry *inquiry)
{
    for (size_t i = 0; i < inquiry->culprits.count; i++)
        free(inquiry->culprits.at[i].nodes);
    free(inquiry->culprits.at);
    free(inquiry->rest);
}
