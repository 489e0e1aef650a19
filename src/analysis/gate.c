#include "src/analysis/gate.h"

#include <math.h>

#include "src/analysis/growth.h"
#include "src/analysis/lines.h"
#include "src/analysis/ownership.h"

enum { MOST_WEIGHED = 50 }; /* of the heaviest functions, for what could have been detected */

#define NOTABLE_PART 0.2 /* of a culprit's change, for a function's self to be more than noise */

const char *ruling_name(enum ruling ruling)
{
    static const char *const names[] = {"unchanged", "inconclusive", "improved", "regressed"};
    return names[ruling];
}

static double change_of(const struct culprit *culprit)
{
    return effect_change(&culprit->suspect.effect);
}

static struct effect effect_of_total(const struct lineup *lineup, enum effect_scale scale)
{
    const struct pairing *pairing = &lineup->diff->pairing;
    struct reading *readings = xmalloc(pairing->count, sizeof *readings);
    for (size_t i = 0; i < pairing->count; i++) {
        const struct paired_run *run = &pairing->runs[i];
        readings[i] = (struct reading){(double)tree_total(run->tree) *
                                           (run->side == BEFORE ? lineup->scale : 1),
                                       0, lineup->grains[i]};
    }
    struct effect effect = effect_of(scale, readings, pairing->counts);
    free(readings);
    return effect;
}

/* As two plain inputs are judged, by each self cost, but beyond the spread if there is any. */
static suspect_list judge_steady(struct gate *gate, const struct lineup *lineup, struct diff *diff)
{
    const struct pairing *pairing = &diff->pairing;
    struct cost *costs = costs_by_run(pairing);
    struct reading *readings = xcalloc(pairing->count, sizeof *readings);
    struct change *end = diff->changes.at + diff->changes.count;
    suspect_list suspects = {0};
    size_t large = 0, found[2] = {0};
    for (const struct change *change = diff->changes.at; change < end; change++)
        large += (double)MAX(change->costs[AFTER].self, change->costs[BEFORE].self) > gate->margin;
    for (struct change *change = diff->changes.at; change < end; change++) {
        for (size_t run = 0; run < pairing->count; run++)
            readings[run].part = (double)(costs[change->frame * pairing->count + run].self *
                                          (pairing->runs[run].side == BEFORE ? diff->scale : 1));
        struct suspect suspect = {change->frame, REACH_SELF,
                                  effect_of(SCALE_PLAIN, readings, pairing->counts),
                                  RISK_OF_FUNCTIONS / (double)MAX(large, 1)};
        if (change->amount && !effect_is_real(&suspect.effect, suspect.risk))
            change->cause = CAUSE_NOISE;
        if (change->cause != CAUSE_NOISE &&
            diff_is_over(diff, llabs(change->amount), gate->percent) &&
            found[change->amount > 0]++ < MOST_CULPRITS / 2)
            VEC_PUSH(gate->inquiry.culprits,
                     (struct culprit){
                         suspect, .nodes = lineup_nodes(lineup, change->frame, REACH_SELF, NULL)});
        if (suspect.effect.variance > 0)
            VEC_PUSH(suspects, suspect);
    }
    free(readings);
    free(costs);
    return suspects;
}

static void clear_noise(struct diff *diff, const struct gate *gate, const struct lineup *lineup)
{
    const culprit_list *culprits = &gate->inquiry.culprits;
    size_t frames = tree_frame_count(lineup->tree), kept = 0;
    double *signs = xcalloc(frames, sizeof *signs);
    suspect_list others = lineup_suspects(lineup, gate->inquiry.rest, 0);
    for (const struct suspect *other = others.at; other < others.at + others.count; other++)
        if (other->reach == REACH_SELF && suspect_is_guilty(other, 0))
            signs[other->frame] = other->effect.shift;
    for (size_t i = 0; i < culprits->count; i++) {
        const struct culprit *culprit = &culprits->at[i];
        double *inside =
            lineup_changes(lineup, culprit->nodes, effect_speed(&culprit->suspect.effect));
        for (size_t frame = 0; frame < frames; frame++)
            if (inside[frame * REACH_COUNT + REACH_SELF] / change_of(culprit) >= NOTABLE_PART)
                signs[frame] = change_of(culprit);
        free(inside);
    }
    for (struct change *change = diff->changes.at; change < diff->changes.at + diff->changes.count;
         change++)
        if (change->cause > CAUSE_GONE && signs[change->frame] * (double)change->amount <= 0)
            change->cause = CAUSE_NOISE;
    for (size_t i = 0; i < diff->paths.count; i++) {
        struct changed_path path = diff->paths.at[i];
        bool holds = false;
        for (size_t n = 0; n < culprits->count; n++)
            holds |= culprits->at[n].nodes[path.node] &&
                     change_of(&culprits->at[n]) * (double)path.amount > 0;
        if (holds)
            diff->paths.at[kept++] = path;
    }
    diff->paths.count = kept;
    free(others.at);
    free(signs);
}

/* Of the culprit's nodes: the function whose cost of that reach has most of their change. */
static uint32_t most_changed(const struct lineup *lineup, const struct culprit *culprit,
                             enum reach reach)
{
    double *inside = lineup_changes(lineup, culprit->nodes, effect_speed(&culprit->suspect.effect));
    double most = 0;
    uint32_t best = ROOT_FRAME;
    for (uint32_t frame = ROOT_FRAME + 1; frame < tree_frame_count(lineup->tree); frame++) {
        double part = inside[(size_t)frame * REACH_COUNT + reach] / change_of(culprit);
        if (part > fmax(most, NOTABLE_PART)) {
            most = part;
            best = frame;
        }
    }
    free(inside);
    return best;
}

/* One line's change. Lines are told apart by the last part of their path, as folders move. */
struct line_change {
    const char *file;
    uint32_t line;
    double change;
};

typedef VEC(struct line_change) line_changes;

static void add_lines(line_changes *changes, const struct tree *tree, const struct frame *function,
                      bool of_self, double factor)
{
    bool *chosen = xmalloc(tree_frame_count(tree), sizeof *chosen);
    for (uint32_t id = 0; id < tree_frame_count(tree); id++)
        chosen[id] = function->has_namesake
                         ? frame_compare(tree_frame(tree, id), function) == 0
                         : strcmp(tree_frame(tree, id)->name, function->name) == 0;
    line_list lines = lines_of(tree, chosen);
    for (const struct line_cost *line = lines.at; lines.at && line < lines.at + lines.count;
         line++) {
        size_t at = 0;
        while (at < changes->count && (changes->at[at].line != line->line ||
                                       !str_equal(str_basename(str_of(changes->at[at].file)),
                                                  str_basename(str_of(line->file)))))
            at++;
        if (at == changes->count)
            VEC_PUSH(*changes, (struct line_change){line->file, line->line, 0});
        changes->at[at].change +=
            factor * (double)(of_self || line->total == UNKNOWN ? line->self : line->total);
    }
    free(lines.at);
    free(chosen);
}

static void find_line(struct culprit *culprit, const struct comparison *comparison,
                      struct selection selection, double scale)
{
    const struct pairing *pairing = &comparison->diff.pairing;
    const struct suspect *suspect = &culprit->suspect;
    line_changes changes = {0};
    for (size_t i = 0; i < pairing->count; i++) {
        const struct paired_run *run = &pairing->runs[i];
        double factor = run->side == AFTER ? effect_speed(&suspect->effect) : -scale;
        struct diag ignored = {0}; /* lines that cannot follow the selection are not known */
        struct selected by_line = {0};
        selection.metric = run->tree->metric->name;
        if (metric_has_lines(run->tree->profile, run->tree->metric) &&
            selection_apply(&selection, comparison->studies[i], TREE_BY_LINE, &by_line, &ignored))
            add_lines(&changes, by_line.tree, tree_frame(pairing->tree, culprit->own),
                      culprit->own == suspect->frame && suspect->reach == REACH_SELF,
                      factor / (double)pairing->counts[run->side] / change_of(culprit));
        selected_free(&by_line);
        diag_clear(&ignored);
    }
    struct line_change best = {.change = NOTABLE_PART};
    for (size_t i = 0; i < changes.count; i++)
        if (changes.at[i].change > best.change)
            best = changes.at[i];
    culprit->file = best.line && *best.file ? best.file : NULL;
    culprit->line = best.line;
    free(changes.at);
}

static void locate(struct culprit *culprit, const struct lineup *lineup,
                   const struct comparison *comparison, const struct selection *selection)
{
    uint32_t frame = culprit->suspect.frame;
    uint32_t own = frame && tree_owner(lineup->tree, frame) == OWNER_USER
                       ? frame
                       : most_changed(lineup, culprit, REACH_OWN);
    culprit->own = own ? own : frame ? frame : most_changed(lineup, culprit, REACH_SELF);
    if (culprit->own)
        find_line(culprit, comparison, *selection, lineup->scale);
}

static int compare_culprits(const void *left, const void *right)
{
    double a = change_of(left), b = change_of(right);
    return (a > 0) != (b > 0) ? COMPARE(b, a) : COMPARE(fabs(b), fabs(a));
}

static double detectable_in_total(const struct gate *gate, size_t runs)
{
    const struct suspect *total = &gate->total.suspect;
    return total->risk > 0 ? effect_detectable(&total->effect, total->risk, runs) : INFINITY;
}

/* A function's growth shows against the rest, or failing that in the total. */
static double detectable_anywhere(const struct gate *gate, const suspect_list *suspects,
                                  size_t runs)
{
    double in_total = detectable_in_total(gate, runs), worst = 0;
    size_t weighed = 0;
    for (size_t i = 0; i < suspects->count && weighed < MOST_WEIGHED; i++) {
        const struct suspect *suspect = &suspects->at[i];
        if (suspect->reach == REACH_TOTAL &&
            suspect->effect.means[BEFORE].part > suspect->effect.means[BEFORE].rest)
            continue; /* that is nearer to all at once */
        weighed++;
        worst =
            fmax(worst, suspect->risk > 0 ? effect_detectable(&suspect->effect, suspect->risk, runs)
                                          : INFINITY);
    }
    return fmin(worst, in_total);
}

/* With no change found: could these runs have found one, and if not, how many could? */
static void weigh_doubt(struct gate *gate, const suspect_list *suspects)
{
    const size_t *counts = gate->diff->pairing.counts;
    double growth = gate->total.suspect.risk > 0 && gate->total.suspect.effect.variance > 0
                        ? change_of(&gate->total)
                        : 0;
    if (gate->detectable <= gate->margin && growth <= gate->margin)
        return;
    gate->ruling = RULING_INCONCLUSIVE;
    for (size_t i = 0; i < suspects->count; i++) {
        const struct suspect *suspect = &suspects->at[i];
        if (suspect->risk > 0 && effect_change(&suspect->effect) > gate->margin &&
            suspect->effect.shift > gate->doubtful.effect.shift &&
            effect_is_real(&suspect->effect, RISK_OF_FUNCTIONS) && !suspect_is_guilty(suspect, 0))
            gate->doubtful = *suspect;
    }
    for (size_t runs = MIN(counts[AFTER], counts[BEFORE]) + 1;
         runs <= MOST_RUNS_ADVISED && !gate->runs_needed; runs += runs < 20    ? 1
                                                                  : runs < 100 ? 5
                                                                               : 50)
        if (detectable_anywhere(gate, suspects, runs) <= gate->margin &&
            (growth <= gate->margin || detectable_in_total(gate, runs) <= growth))
            gate->runs_needed = runs;
}

static void judge_total(struct gate *gate, const struct lineup *lineup, struct diff *diff,
                        bool normalize)
{
    uint32_t count = lineup->tree->nodes.count;
    struct suspect *total = &gate->total.suspect;
    total->effect = effect_of_total(lineup, gate->is_steady ? SCALE_PLAIN : SCALE_RATIO);
    total->risk = normalize ? 0 : RISK_OF_TOTAL;
    total->reach = REACH_TOTAL;
    gate->total.nodes = memset(xmalloc(count, sizeof(bool)), true, count);
    diff->total_is_noise |= diff_total_change(diff) && !effect_is_real(&total->effect, total->risk);
}

static enum ruling ruling_of(const struct culprit *culprit)
{
    return change_of(culprit) > 0 ? RULING_REGRESSED : RULING_IMPROVED;
}

/* When all is slower, the start of a program is not, so its outer functions grow against the rest.
 */
static void weigh_total(struct gate *gate, const struct lineup *lineup)
{
    const struct suspect *first =
        gate->inquiry.culprits.count ? &gate->inquiry.culprits.at->suspect : NULL;
    enum ruling ruling = ruling_of(&gate->total);
    if (!gate->is_steady) {
        struct effect rest =
            lineup_effect(lineup, SCALE_RATIO, gate->inquiry.rest, gate->inquiry.rest);
        gate->is_everywhere =
            effect_is_real(&rest, RISK_OF_TOTAL) && rest.shift * change_of(&gate->total) > 0;
    }
    gate->total_decides = ruling > gate->ruling ||
                          (ruling == gate->ruling && first && first->reach == REACH_TOTAL &&
                           first->effect.means[BEFORE].part > first->effect.means[BEFORE].rest);
}

bool gate_judge(struct gate *gate, struct comparison *comparison, const struct selection *selection,
                double percent, bool normalize, struct diag *diag)
{
    struct diff *diff = &comparison->diff;
    *gate = (struct gate){.diff = diff, .percent = percent, .is_steady = runs_are_steady(diff)};
    for (size_t i = 0; i < diff->pairing.count && !gate->is_steady; i++) {
        const struct tree *tree = diff->pairing.runs[i].tree;
        if (!tree_total(tree))
            return diag_fail(diag, "%s has no cost in '%s' to compare",
                             tree->profile->name ? tree->profile->name : tree->profile->source,
                             tree->metric->name);
    }
    struct lineup lineup = lineup_of(diff, gate->is_steady);
    judge_total(gate, &lineup, diff, normalize);
    gate->margin = gate->total.suspect.effect.means[BEFORE].part * percent / 100;
    suspect_list suspects = gate->is_steady
                                ? judge_steady(gate, &lineup, diff)
                                : lineup_suspects(&lineup, gate->total.nodes, gate->margin);
    if (!gate->is_steady)
        gate->inquiry = inquiry_of(&lineup, gate->margin);
    if (!gate->is_steady && (diff->total_is_noise || !diff_total_change(diff)))
        clear_noise(diff, gate, &lineup);
    culprit_list *culprits = &gate->inquiry.culprits;
    VEC_SORT(*culprits, compare_culprits);
    for (size_t i = 0; i < culprits->count; i++)
        locate(&culprits->at[i], &lineup, comparison, selection);
    gate->ruling = culprits->count ? ruling_of(culprits->at) : RULING_UNCHANGED;
    if (!diff->total_is_noise && diff_is_over(diff, llabs(diff_total_change(diff)), percent))
        weigh_total(gate, &lineup);
    if (gate->total_decides) {
        gate->ruling = ruling_of(&gate->total);
        locate(&gate->total, &lineup, comparison, selection);
    }
    gate->detectable = detectable_anywhere(gate, &suspects, 0);
    gate->detectable_in_total = detectable_in_total(gate, 0);
    if (gate->ruling == RULING_UNCHANGED)
        weigh_doubt(gate, &suspects);
    free(suspects.at);
    lineup_free(&lineup);
    return true;
}

void gate_free(struct gate *gate)
{
    inquiry_free(&gate->inquiry);
    free(gate->total.nodes);
}

const struct culprit *gate_culprit(const struct gate *gate)
{
    return gate->total_decides            ? &gate->total
           : gate->inquiry.culprits.count ? gate->inquiry.culprits.at
                                          : NULL;
}
