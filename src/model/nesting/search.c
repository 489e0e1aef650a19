/*
 * A chart parser with a beam, in the manner of Earley and Stolcke.
 *
 * What lies inside a row's subtree does not depend on where the row hangs, so the two are kept
 * apart: a state is one family just after it took a row, and stands for every way to fill the
 * subtrees of its children. Doubt about a row thus stays in that row's few states for as long as
 * its subtree lasts, and a row far below can still settle it. A sweep down the rows builds the
 * states; a sweep back up shares out the probability, or follows the best tree.
 *
 * Weights are logarithms, scaled so that those of each row's states sum to a probability of 1.
 */
#include "src/model/nesting/search.h"

#include <math.h>

/*
 * A parent that looks poor now may be the only one with room for a later row, so the beam across
 * parents is wide. Placings under one parent differ only in the room left, and few are kept.
 */
#define PARENT_BEAM 80.0
#define FAMILY_BEAM 6.0
#define STATES_PER_PARENT 4 /* at most, and no more than a tenth of the width */
#define ROOM_TOLERANCE 0.1  /* families whose room differs by less are merged */
#define CLIMB_PER_STATE 12  /* times the width: the open families that a row looks at */
#define LINKS_PER_STATE 2   /* likewise: the placings that a row keeps */
#define NEGLIGIBLE 16.0     /* a weight this far below another adds nothing to it */
#define LEAST_STEP 1e-4     /* the chance that a step needs to be listed */

struct state {
    struct family family;
    double weight;
    float closing;   /* the judge's score if it ends as it is */
    float chance;    /* that the tree passes through it */
    uint32_t origin; /* the state that it grew from, by its best link */
    bool deepest;    /* of the deepest tree, which is kept so that the search cannot run dry */
};

/* One way for a state to arise: an earlier state took the row. */
struct link {
    uint32_t from, to;
    double weight;
};

struct offer {
    struct link link;
    bool leads; /* it is the best under its parent */
};

/* A state whose last child's subtree ends just before the current row. */
struct open_state {
    uint32_t state;
    double weight;
};

struct chart_row {
    uint32_t first_state; /* the row with no children; its placings follow */
    uint32_t first_link;

    /* Valid during one climb: */
    uint32_t climb;
    uint32_t best_ending;
    double ending, best_weight; /* of the subtree ending here: all ways, and the best state */
    double ending_chance;

    /* As a parent of the row being placed: */
    uint32_t offered; /* that row, if the rest is valid */
    uint32_t states;
    double pair_score;
    struct link best_offer;
};

struct chart {
    const struct nesting_constraints *constraints;
    const struct nesting_judge *judge;
    size_t width, states_per_parent;
    struct chart_row *rows;
    VEC(struct state) states;
    VEC(struct link) links;
    VEC(struct open_state) open;
    VEC(struct offer) offers;
    uint32_t climbs;
};

static double log_sum(double a, double b)
{
    double gap = fabs(a - b);
    return MAX(a, b) + (gap < NEGLIGIBLE ? (double)logf(1 + expf((float)-gap)) : 0);
}

static void open_state(struct chart *chart, uint32_t id, double weight)
{
    VEC_PUSH(chart->open, (struct open_state){id, weight});
    const struct state *state = &chart->states.at[id];
    struct chart_row *parent = &chart->rows[state->family.parent];
    double closed = weight + state->closing;
    bool first = parent->climb != chart->climbs;
    parent->climb = chart->climbs;
    parent->ending = first ? closed : log_sum(parent->ending, closed);
    parent->ending_chance = 0;
    if (first || closed > parent->best_weight) {
        parent->best_weight = closed;
        parent->best_ending = id;
    }
}

/*
 * Lists the states that are open when `row` arrives, deepest first, by ending one subtree after
 * another. Rows below its deepest parent end for good, so only the climb above that needs a limit.
 * Past the last row, everything ends.
 */
static void climb(struct chart *chart, uint32_t row)
{
    const struct nesting_constraints *constraints = chart->constraints;
    bool at_end = row == constraints->count;
    uint32_t deepest = at_end ? NESTING_TOP : constraints->rows[row].deepest;
    chart->climbs++;
    chart->open.count = 0;
    open_state(chart, chart->rows[row - 1].first_state, 0);

    double best = -INFINITY;
    size_t effort = 0;
    for (uint32_t child = row - 1; child != NESTING_TOP; child = constraints->rows[child].deepest) {
        const struct chart_row *ended = &chart->rows[child];
        bool optional = child <= deepest;
        if (optional && ++effort > chart->width * CLIMB_PER_STATE)
            break;
        if (ended->climb != chart->climbs || (optional && ended->ending < best - PARENT_BEAM))
            continue;
        for (uint32_t id = ended->first_state + 1; id < ended[1].first_state; id++) {
            const struct state *state = &chart->states.at[id];
            double weight = ended->ending + state->weight;
            if (optional && weight < best - PARENT_BEAM)
                continue;
            effort += optional;
            open_state(chart, id, weight);
            if (!at_end && weight > best && family_admits(constraints, &state->family, row))
                best = weight;
        }
    }
}

static struct chart_row *parent_in(const struct chart *chart, uint32_t state)
{
    return &chart->rows[chart->states.at[state].family.parent];
}

static struct link make_offer(struct chart *chart, struct open_state open, uint32_t row)
{
    const struct nesting_judge *judge = chart->judge;
    const struct family *family = &chart->states.at[open.state].family;
    struct chart_row *parent = parent_in(chart, open.state);
    if (parent->offered != row) {
        parent->offered = row;
        parent->states = 0;
        parent->pair_score = judge->pair(judge->context, family->parent, row);
        parent->best_offer.weight = -INFINITY;
    }
    double weight = open.weight + parent->pair_score;
    weight += judge->join ? judge->join(judge->context, family, row) : 0;
    struct link offer = {.from = open.state, .weight = weight};
    if (weight > parent->best_offer.weight)
        parent->best_offer = offer;
    return offer;
}

static int compare_offers(const void *left, const void *right)
{
    const struct offer *a = left, *b = right;
    if (a->leads != b->leads)
        return COMPARE(b->leads, a->leads);
    if (a->link.weight != b->link.weight)
        return COMPARE(b->link.weight, a->link.weight);
    return COMPARE(b->link.from, a->link.from);
}

/* Drops the poor offers. Each parent's best comes before any parent's second best. */
static void rank_offers(struct chart *chart, double best)
{
    size_t kept = 0;
    for (size_t i = 0; i < chart->offers.count; i++) {
        struct offer offer = chart->offers.at[i];
        struct chart_row *parent = parent_in(chart, offer.link.from);
        offer.leads = offer.link.from == parent->best_offer.from;
        double least = MAX(best - PARENT_BEAM, parent->best_offer.weight - FAMILY_BEAM);
        if (offer.link.weight >= least)
            chart->offers.at[kept++] = offer;
    }
    chart->offers.count = kept;
    VEC_SORT(chart->offers, compare_offers);
}

/* Lists the good placings of the row, best first, and returns that of the deepest tree apart. */
static struct link gather_offers(struct chart *chart, uint32_t row)
{
    struct link deepest = {0};
    double best = -INFINITY;
    chart->offers.count = 0;
    for (size_t i = 0; i < chart->open.count; i++) {
        struct open_state open = chart->open.at[i];
        const struct state *state = &chart->states.at[open.state];
        if (!family_admits(chart->constraints, &state->family, row))
            continue;
        struct link offer = make_offer(chart, open, row);
        best = MAX(best, offer.weight);
        if (state->deepest && state->family.parent == chart->constraints->rows[row].deepest)
            deepest = offer;
        else
            VEC_PUSH(chart->offers, (struct offer){.link = offer});
    }
    rank_offers(chart, best);
    return deepest;
}

static uint32_t add_state(struct chart *chart, struct family family, uint32_t origin, bool deepest)
{
    const struct nesting_judge *judge = chart->judge;
    double closing = judge->close ? judge->close(judge->context, &family) : 0;
    VEC_PUSH(chart->states, (struct state){.family = family,
                                           .weight = -INFINITY,
                                           .closing = (float)closing,
                                           .origin = origin,
                                           .deepest = deepest});
    return (uint32_t)chart->states.count - 1;
}

static bool families_are_alike(const struct family *a, const struct family *b)
{
    return a->parent == b->parent &&
           (double)llabs(a->room - b->room) <= ROOM_TOLERANCE * (double)a->room;
}

/* A merged state keeps the family of its best link, so the best tree obeys the constraints exactly.
 */
static void accept_offer(struct chart *chart, uint32_t row, struct link offer, bool deepest)
{
    struct family family =
        family_with(chart->constraints, chart->states.at[offer.from].family, row);
    uint32_t first = chart->rows[row].first_state + 1;
    offer.to = deepest ? (uint32_t)chart->states.count : first;
    while (offer.to < chart->states.count &&
           !families_are_alike(&chart->states.at[offer.to].family, &family))
        offer.to++;
    if (offer.to == chart->states.count) {
        struct chart_row *parent = parent_in(chart, offer.from);
        if (!deepest &&
            (offer.to - first == chart->width || parent->states == chart->states_per_parent))
            return;
        parent->states++;
        add_state(chart, family, offer.from, deepest);
    }
    struct state *state = &chart->states.at[offer.to];
    state->weight = log_sum(state->weight, offer.weight);
    VEC_PUSH(chart->links, offer);
}

static void scale_weights(struct chart *chart, uint32_t row)
{
    double sum = -INFINITY;
    for (size_t id = chart->rows[row].first_state + 1; id < chart->states.count; id++)
        sum = log_sum(sum, chart->states.at[id].weight);
    for (size_t id = chart->rows[row].first_state + 1; id < chart->states.count; id++)
        chart->states.at[id].weight -= sum;
    for (size_t id = chart->rows[row].first_link; id < chart->links.count; id++)
        chart->links.at[id].weight -= sum;
}

static void place_row(struct chart *chart, uint32_t row)
{
    climb(chart, row);
    struct link deepest = gather_offers(chart, row);
    size_t most_links = chart->links.count + chart->width * LINKS_PER_STATE;
    for (size_t i = 0; i < chart->offers.count && chart->links.count < most_links; i++)
        accept_offer(chart, row, chart->offers.at[i].link, false);
    accept_offer(chart, row, deepest, true);
    scale_weights(chart, row);
}

static struct chart chart_build(const struct nesting_constraints *constraints,
                                const struct nesting_judge *judge, size_t width)
{
    struct chart chart = {.constraints = constraints,
                          .judge = judge,
                          .width = width,
                          .states_per_parent = MIN(MAX(width / 10, 1), STATES_PER_PARENT),
                          .rows = xcalloc((size_t)constraints->count + 1, sizeof *chart.rows)};
    for (uint32_t row = 0; row < constraints->count; row++) {
        add_state(&chart, family_begin(constraints, row), NO_ID, true);
        if (row != NESTING_TOP)
            place_row(&chart, row);
        chart.rows[row + 1].first_state = (uint32_t)chart.states.count;
        chart.rows[row + 1].first_link = (uint32_t)chart.links.count;
    }
    return chart;
}

static void chart_free(struct chart *chart)
{
    free(chart->rows);
    free(chart->states.at);
    free(chart->links.at);
    free(chart->open.at);
    free(chart->offers.at);
}

/* The state was open at the current row with this chance, so its last child ended there. */
static void credit_state(struct chart *chart, uint32_t id, double chance)
{
    struct state *state = &chart->states.at[id];
    state->chance += (float)chance;
    if (state->family.last != NO_ID)
        chart->rows[state->family.last].ending_chance += chance;
}

static double link_chance(const struct chart *chart, struct link link)
{
    const struct state *to = &chart->states.at[link.to];
    return to->chance * exp(link.weight - to->weight);
}

/* Hands the chances of a row's states back to the states that were open when it arrived. */
static void share_out_chances(struct chart *chart, uint32_t row)
{
    climb(chart, row);
    if (row == chart->constraints->count) {
        chart->rows[NESTING_TOP].ending_chance = 1;
    } else {
        for (uint32_t i = chart->rows[row].first_link; i < chart->rows[row + 1].first_link; i++) {
            struct link link = chart->links.at[i];
            credit_state(chart, link.from, link_chance(chart, link));
        }
    }
    for (size_t i = chart->open.count; i--;) {
        struct open_state open = chart->open.at[i];
        const struct state *state = &chart->states.at[open.state];
        const struct chart_row *parent = &chart->rows[state->family.parent];
        if (parent->ending_chance > 0)
            credit_state(chart, open.state,
                         parent->ending_chance *
                             exp(open.weight + state->closing - parent->ending));
    }
}

double belief_in_parent(const struct belief *belief, uint32_t parent)
{
    for (size_t i = 0; i < BELIEF_PARENTS; i++)
        if (belief->parents[i].row == parent)
            return belief->parents[i].chance;
    return 0;
}

static void rank_parent(struct belief *belief, uint32_t parent, float chance)
{
    for (size_t i = BELIEF_PARENTS; i-- && belief->parents[i].chance < chance;) {
        if (i + 1 < BELIEF_PARENTS)
            belief->parents[i + 1] = belief->parents[i];
        belief->parents[i].row = parent;
        belief->parents[i].chance = chance;
    }
}

static void collect_beliefs(const struct chart *chart, struct belief *beliefs)
{
    float *chances = xcalloc(chart->constraints->count, sizeof *chances);
    memset(beliefs, 0, chart->constraints->count * sizeof *beliefs);
    for (uint32_t row = 1; row < chart->constraints->count; row++) {
        const struct state *first = &chart->states.at[chart->rows[row].first_state + 1];
        const struct state *end = chart->states.at + chart->rows[row + 1].first_state;
        for (const struct state *state = first; state < end; state++)
            chances[state->family.parent] += state->chance;
        for (const struct state *state = first; state < end; state++) {
            uint32_t parent = state->family.parent;
            rank_parent(&beliefs[row], parent, chances[parent]);
            beliefs[parent].children += chances[parent];
            chances[parent] = 0;
        }
    }
    free(chances);
}

void nesting_search_beliefs(const struct nesting_constraints *constraints,
                            const struct nesting_judge *judge, size_t width, struct belief *beliefs)
{
    struct chart chart = chart_build(constraints, judge, width);
    for (uint32_t row = constraints->count; row > NESTING_TOP; row--)
        share_out_chances(&chart, row);
    collect_beliefs(&chart, beliefs);
    chart_free(&chart);
}

static void list_step(struct nesting_steps *steps, struct nesting_step step)
{
    if (step.chance >= LEAST_STEP)
        VEC_PUSH(*steps, step);
}

void nesting_search_steps(const struct nesting_constraints *constraints,
                          const struct nesting_judge *judge, size_t width,
                          struct nesting_steps *steps)
{
    struct chart chart = chart_build(constraints, judge, width);
    for (uint32_t row = constraints->count; row > NESTING_TOP; row--)
        share_out_chances(&chart, row);
    /* A state ends with whatever chance its links do not carry on. */
    double *carried = xcalloc(chart.states.count, sizeof *carried);
    for (size_t i = 0; i < chart.links.count; i++) {
        struct link link = chart.links.at[i];
        double chance = link_chance(&chart, link);
        carried[link.from] += chance;
        list_step(steps, (struct nesting_step){chart.states.at[link.from].family,
                                               chart.states.at[link.to].family.last, chance});
    }
    for (size_t id = 0; id < chart.states.count; id++) {
        const struct state *state = &chart.states.at[id];
        list_step(steps, (struct nesting_step){state->family, NO_ID, state->chance - carried[id]});
    }
    free(carried);
    chart_free(&chart);
}

void nesting_search_tree(const struct nesting_constraints *constraints,
                         const struct nesting_judge *judge, size_t width, uint32_t *parents)
{
    struct chart chart = chart_build(constraints, judge, width);
    /* A row's state is chosen where its subtree ends, which is further down. */
    uint32_t *chosen = xcalloc(constraints->count, sizeof *chosen);
    for (uint32_t row = constraints->count; row > NESTING_TOP; row--) {
        climb(&chart, row);
        uint32_t id = row == constraints->count ? chart.rows[NESTING_TOP].best_ending
                                                : chart.states.at[chosen[row]].origin;
        while (chart.states.at[id].family.last != NO_ID) {
            const struct family *family = &chart.states.at[id].family;
            chosen[family->last] = id;
            parents[family->last] = family->parent;
            id = chart.rows[family->last].best_ending;
        }
    }
    free(chosen);
    chart_free(&chart);
}
