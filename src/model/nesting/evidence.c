#include "src/model/nesting/evidence.h"

#include <float.h>
#include <math.h>

/* The first search is cautious, so that the habits drawn from it rest on the clear cases. */
#define FIRST_TRUST 0.5

/* What is worked out once for each row. */
struct row_facts {
    float log_cost, log_calls;
    float as_caller; /* the score for having children at all */
};

static double weigh(const struct nesting_evidence *evidence, enum clue clue, double amount)
{
    return amount * evidence->trust * evidence->weights[clue];
}

/* Single precision is ample for a clue, and faster. */
static double log_of(double value)
{
    return logf((float)MIN(value, FLT_MAX));
}

static double log_cost(const struct nesting_evidence *evidence, int64_t cost)
{
    return log_of(1 + (double)cost / evidence->grain);
}

static const struct name *name_of(const struct nesting_evidence *evidence, uint32_t row)
{
    return &evidence->names.of_frame[evidence->constraints->rows[row].frame];
}

/* What two rows have in common says more the fewer functions have it. */
static double shared(const struct nesting_evidence *evidence, enum name_part part, uint32_t a,
                     uint32_t b)
{
    uint32_t id = name_of(evidence, a)->parts[part];
    return id != NO_ID && id == name_of(evidence, b)->parts[part]
               ? evidence->names.uses.at[id].rarity
               : 0;
}

static double score_names(const struct nesting_evidence *evidence, uint32_t parent, uint32_t row)
{
    const struct name *above = name_of(evidence, parent), *below = name_of(evidence, row);
    if (above == below)
        return weigh(evidence, SAME_FUNCTION, 1);
    double method = shared(evidence, PART_METHOD, parent, row);
    double class = shared(evidence, PART_CLASS, parent, row);
    return weigh(evidence, SAME_CLASS, class) +
           weigh(evidence, SAME_PACKAGE, shared(evidence, PART_PACKAGE, parent, row)) +
           weigh(evidence, SAME_METHOD, method) +
           weigh(evidence, METHOD_WORD, method == 0 && above->method_words & below->method_words) +
           weigh(evidence, CLASS_WORD,
                 class == 0 && (above->method_words | above->class_words) & below->class_words);
}

static double score_calls(const struct nesting_evidence *evidence, uint32_t parent, uint32_t row)
{
    int64_t above = evidence->constraints->rows[parent].calls,
            below = evidence->constraints->rows[row].calls;
    if (above <= 0 || below <= 0)
        return 0;
    /* A coincidence is the less likely the larger the count. */
    double size = evidence->facts[parent].log_calls, gap = evidence->facts[row].log_calls - size;
    if (above == below)
        return weigh(evidence, CALLS_EQUAL, 1) +
               weigh(evidence, CALLS_EQUAL_SIZE, log_of(1 + size));
    if (fabs(gap) < 0.03)
        return weigh(evidence, CALLS_CLOSE, 1);
    if (below < above)
        return weigh(evidence, CALLS_FEWER, log_of(1 - gap));
    return weigh(evidence, CALLS_MORE, log_of(1 + gap)) +
           weigh(evidence, CALLS_MULTIPLE, below % above ? 0 : log_of(1 + size));
}

static double other_rows(const struct nesting_evidence *evidence, uint32_t row)
{
    return evidence->names.uses.at[name_of(evidence, row)->parts[PART_FUNCTION]].rows - 1.0;
}

static double score_habits(const struct nesting_evidence *evidence, uint32_t parent, uint32_t row)
{
    double pairs = nesting_habits_pairs(&evidence->habits, PART_FUNCTION, parent, row);
    double classes = nesting_habits_pairs(&evidence->habits, PART_CLASS, parent, row);
    double chances = other_rows(evidence, parent);
    return weigh(evidence, PAIR_SEEN, pairs / (pairs + 0.1)) +
           weigh(evidence, PAIR_COUNT, log_of(1 + pairs)) +
           weigh(evidence, PAIR_USUAL, MIN(pairs, chances) / (chances + 0.5)) +
           weigh(evidence, PARENT_KNOWN, log_of(1 + chances)) +
           weigh(evidence, CLASS_PAIR_SEEN, MIN(MAX(classes - pairs, 0), 1));
}

static double score_pair(const void *context, uint32_t parent, uint32_t row)
{
    const struct nesting_evidence *evidence = context;
    const struct nesting_constraints *constraints = evidence->constraints;
    if (parent == NESTING_TOP)
        return weigh(evidence, OUTERMOST, 1);
    bool wrong_percent = constraints->percent_base == PERCENT_OF_PARENT &&
                         constraints->rows[row].percent >= 0 &&
                         !nesting_percent_fits(constraints, row, parent);
    return weigh(evidence, WRONG_PERCENT, wrong_percent) + score_names(evidence, parent, row) +
           score_calls(evidence, parent, row) +
           (evidence->has_habits ? score_habits(evidence, parent, row) : 0);
}

/* Whether the outermost rows fall short of the whole that the percents are shares of. */
static bool whole_is_unfilled(const struct nesting_constraints *constraints,
                              const struct family *top)
{
    const struct bounded_row *whole = &constraints->rows[NESTING_TOP];
    /* Each root may have lost up to 1% to its printing. */
    return constraints->percent_base == PERCENT_OF_WHOLE &&
           top->room - (whole->high - whole->low) > whole->high / 100;
}

static double score_siblings(const struct nesting_evidence *evidence, const struct family *family,
                             uint32_t row)
{
    const struct bounded_row *rows = evidence->constraints->rows;
    uint32_t last = family->last;
    bool own_count = rows[row].calls == rows[last].calls && rows[row].calls > 0 &&
                     rows[row].calls != rows[family->parent].calls;
    bool twin = rows[row].frame == rows[last].frame ||
                (other_rows(evidence, row) > 0 && family_may_have(family, rows[row].frame));
    double step = fabsf(evidence->facts[last].log_cost - evidence->facts[row].log_cost);
    return weigh(evidence, SIBLING_STEP, step) +
           weigh(evidence, SIBLING_CALLS,
                 own_count ? log_of(1 + evidence->facts[row].log_calls) : 0) +
           weigh(evidence, SIBLING_TWIN, twin) +
           weigh(evidence, SIBLING_CLASS, shared(evidence, PART_CLASS, last, row));
}

static double score_root(const struct nesting_evidence *evidence, const struct family *top,
                         uint32_t row)
{
    if (evidence->constraints->percent_base == PERCENT_OF_WHOLE)
        return weigh(evidence, WRONG_PERCENT, evidence->constraints->rows[row].low > top->room);
    return weigh(evidence, UNCHECKED_ROOT, top->last != NO_ID);
}

static double score_join(const void *context, const struct family *family, uint32_t row)
{
    const struct nesting_evidence *evidence = context;
    if (family->parent == NESTING_TOP)
        return score_root(evidence, family, row);
    double slack = MAX(log_cost(evidence, family->room) - evidence->facts[row].log_cost, 0);
    if (family->last == NO_ID)
        return evidence->facts[family->parent].as_caller +
               weigh(evidence, FIRST_SLACK, log_of(1 + slack));
    return weigh(evidence, NEXT_SLACK, log_of(1 + slack)) + score_siblings(evidence, family, row);
}

/* Under instrumentation each call costs its caller and itself a little, and often no more. */
static double score_overhead(const struct nesting_evidence *evidence, const struct family *family)
{
    const struct bounded_row *parent = &evidence->constraints->rows[family->parent];
    if (evidence->call_cost == 0 || parent->calls <= 0)
        return 0;
    /* The range of its self cost, in multiples of that overhead. */
    double overhead = evidence->call_cost * ((double)parent->calls + family->child_calls);
    double least = (double)MAX(family->room - (parent->high - parent->low), 0) / overhead;
    double most = ((double)family->room + 1) / overhead;
    double excess = log_of(1 + log_of(1 + least));
    /* A few calls are mostly warming up; the mean of many is steady. */
    double steadiness = evidence->facts[family->parent].log_calls / 10;
    if (family->last == NO_ID)
        return weigh(evidence, LEAF_EXCESS, steadiness * excess);
    double miss = 4 * log_of(MIN(MAX(least, 1), most));
    return weigh(evidence, SELF_IS_OVERHEAD, steadiness / (1 + miss * miss)) +
           weigh(evidence, SELF_EXCESS, steadiness * excess) +
           weigh(evidence, SELF_SHORT, log_of(1 + 1 / most));
}

static double score_close(const void *context, const struct family *family)
{
    const struct nesting_evidence *evidence = context;
    if (family->parent == NESTING_TOP)
        return weigh(evidence, WHOLE_UNFILLED, whole_is_unfilled(evidence->constraints, family));
    const struct bounded_row *parent = &evidence->constraints->rows[family->parent];
    double size = evidence->facts[family->parent].log_cost;
    double overhead = score_overhead(evidence, family);
    if (family->last == NO_ID)
        return overhead + weigh(evidence, LEAF_SIZE, log_of(1 + size));
    return overhead + weigh(evidence, EXPLAINED, size - log_cost(evidence, family->room)) +
           weigh(evidence, NO_SELF, family->room <= parent->high - parent->low);
}

static double score_as_caller(const struct nesting_evidence *evidence, uint32_t row)
{
    double score = weigh(evidence, CALLER, 1);
    for (enum name_part part = 0; evidence->has_habits && part < NAME_PARTS; part++)
        score += weigh(evidence, (enum clue)(CALLER_BY_FUNCTION + part),
                       nesting_habits_caller_odds(&evidence->habits, part, row));
    return score;
}

static void score_callers(struct nesting_evidence *evidence)
{
    for (uint32_t row = 1; row < evidence->constraints->count; row++)
        evidence->facts[row].as_caller = (float)score_as_caller(evidence, row);
}

static int compare_costs(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

/*
 * A low quantile, since the very least may be a fluke of the clock. If only costly rows were
 * printed, even that is work and not overhead.
 */
static double find_call_cost(const struct nesting_constraints *constraints, double largest)
{
    VEC(double) costs = {0};
    for (uint32_t row = 1; row < constraints->count; row++)
        if (constraints->rows[row].calls > 0 && constraints->rows[row].high > 0)
            VEC_PUSH(costs,
                     (double)constraints->rows[row].high / (double)constraints->rows[row].calls);
    VEC_SORT(costs, compare_costs);
    double cost = costs.count ? MIN(costs.at[costs.count / 10], largest / 2000) : 0;
    free(costs.at);
    return cost;
}

void nesting_evidence_init(struct nesting_evidence *evidence,
                           const struct nesting_constraints *constraints,
                           const struct frame_table *frames, const struct nesting_weights *weights)
{
    int64_t least = INT64_MAX, most = 1;
    for (uint32_t row = 1; row < constraints->count; row++) {
        most = MAX(most, constraints->rows[row].high);
        if (constraints->rows[row].high > 0)
            least = MIN(least, constraints->rows[row].high);
    }
    /* Below the least row, which may be one sample; finer if only costly rows were printed. */
    double grain = MIN((double)least / 4, (double)most / 1000);
    *evidence =
        (struct nesting_evidence){.constraints = constraints,
                                  .names = nesting_names_split(constraints, frames),
                                  .trust = FIRST_TRUST,
                                  .grain = grain,
                                  .call_cost = find_call_cost(constraints, (double)most),
                                  .facts = xcalloc(constraints->count, sizeof *evidence->facts)};
    for (uint32_t row = 1; row < constraints->count; row++)
        evidence->facts[row] = (struct row_facts){
            .log_cost = (float)log_cost(evidence, constraints->rows[row].high),
            .log_calls = (float)log_of((double)MAX(constraints->rows[row].calls, 1))};
    evidence->kind = evidence->call_cost > 0 ? WITH_CALLS : WITHOUT_CALLS;
    nesting_evidence_reweigh(evidence, weights);
}

void nesting_evidence_reweigh(struct nesting_evidence *evidence,
                              const struct nesting_weights *weights)
{
    for (enum clue clue = 0; clue < CLUES; clue++)
        evidence->weights[clue] = weights->of[clue][evidence->kind];
    score_callers(evidence);
}

void nesting_evidence_learn(struct nesting_evidence *evidence, const struct belief *beliefs)
{
    nesting_habits_free(&evidence->habits);
    evidence->habits = nesting_habits_count(evidence->constraints, &evidence->names, beliefs);
    evidence->has_habits = true;
    evidence->trust = 1;
    score_callers(evidence);
}

struct nesting_judge nesting_evidence_judge(const struct nesting_evidence *evidence)
{
    return (struct nesting_judge){evidence, score_pair, score_join, score_close};
}

void nesting_evidence_free(struct nesting_evidence *evidence)
{
    nesting_habits_free(&evidence->habits);
    nesting_names_free(&evidence->names);
    free(evidence->facts);
}
