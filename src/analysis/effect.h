/*
 * effect.h - how far a cost moved between two sets of runs, and whether noise could do that.
 *
 * It is Student's t test, on a scale where runs vary alike. docs/comparing.md gives the method.
 */
#pragma once

#include "src/analysis/pairing.h"

/* The chances of a false finding that are allowed: among all functions together, and in a total. */
#define RISK_OF_FUNCTIONS 0.04
#define RISK_OF_TOTAL 0.01
#define RISK_OF_ANY (RISK_OF_FUNCTIONS + RISK_OF_TOTAL)
/* How far the logarithm of a total is taken to vary between runs, until they show otherwise. */
#define USUAL_MACHINE_NOISE 0.15

/* What one run gave. */
struct reading {
    double part, rest; /* some cost, and the other cost that it is held against */
    double grain;      /* the cost of one sample; 0 if there are none */
};

enum effect_scale {
    SCALE_PLAIN,   /* the part as it is, for counts that no machine's speed moves */
    SCALE_RATIO,   /* its logarithm, for a time as it was measured */
    SCALE_OF_REST, /* its angle against the rest, which a machine's speed leaves alone */
};

struct effect {
    enum effect_scale scale;
    struct reading means[SIDE_COUNT];
    size_t counts[SIDE_COUNT];
    double start, shift, variance; /* on the scale: before, from there to after, and of one run */
    double leverage; /* times the variance, the doubt in what was put down to the machine's speed */
};

/* Takes the later side's readings, then the earlier one's. */
struct effect effect_of(enum effect_scale scale, const struct reading *readings,
                        const size_t counts[SIDE_COUNT]);
/* The shift in standard errors. It is infinite if the runs of each side agree exactly. */
double effect_strength(const struct effect *effect);
/* Whether noise moves it so far, in its direction, with a chance under `risk`. */
bool effect_is_real(const struct effect *effect, double risk);

/* In the metric's unit. Against the rest, that is at the speed of the earlier runs. */
double effect_change(const struct effect *effect);
/* What the later part is multiplied by to give that change. */
double effect_speed(const struct effect *effect);
/* Whether there is enough other cost, on both sides, to tell the machine's speed from. */
bool effect_has_rest(const struct effect *effect);

/* Around effect_change. */
struct interval {
    double change, low, high; /* `high` may be infinite */
};

/* Each end is wrong with a chance of `risk`. */
struct interval effect_interval(const struct effect *effect, double risk);
/* The growth that would be found four times in five, with so many runs a side; 0 for its own. */
double effect_detectable(const struct effect *effect, double risk, size_t runs);

/* The cost of one of the tree's samples, or 0 if it has none. `samples` counts them, or is NULL. */
double grain_of(const struct tree *tree, const struct tree *samples);

static inline bool metric_is_sampled(const struct metric *metric)
{
    return metric->samples != NO_ID || metric->fidelity == FIDELITY_SAMPLED;
}

/* Whether its figures may come from sampling or from a clock, which a busy machine moves. */
static inline bool metric_may_vary(const struct metric *metric)
{
    return metric_is_sampled(metric) || metric->unit == UNIT_NS || metric->unit == UNIT_SHARE;
}
