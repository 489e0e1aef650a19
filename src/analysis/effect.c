#include "src/analysis/effect.h"

#include <math.h>

enum { MOST_FREEDOM = 200 };

#define USUAL_MIX_NOISE 0.08 /* of the logarithm of a part over the rest */
#define LEAST_REST 0.02      /* of the whole */
#define MISS_CHANCE 0.2

/* The chance that Student's t is above `t`, by the finite series for whole degrees of freedom. */
static double tail_of(double t, size_t freedom)
{
    bool odd = freedom % 2;
    double angle = atan(t / sqrt((double)freedom)), cosine = cos(angle);
    double term = odd ? cosine : 1, sum = 0;
    for (size_t power = odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return (1 - (odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum)) / 2;
}

static double t_with_tail(double tail, size_t freedom)
{
    double low = 0, high = M_PI_2;
    for (int step = 0; step < 40; step++) {
        double middle = (low + high) / 2;
        *(tail_of(tan(middle), freedom) > tail ? &low : &high) = middle;
    }
    return tan(high);
}

static size_t freedom_of(const struct effect *effect)
{
    size_t own = effect->counts[AFTER] + effect->counts[BEFORE] - SIDE_COUNT;
    return MIN(MAX(own, effect->scale == SCALE_PLAIN ? 1 : FEWEST_FREEDOM), MOST_FREEDOM);
}

static double error_of(const struct effect *effect)
{
    return sqrt(effect->variance / (double)effect->counts[AFTER] +
                effect->variance / (double)effect->counts[BEFORE]);
}

static double on_scale(enum effect_scale scale, struct reading reading)
{
    return scale == SCALE_PLAIN   ? reading.part
           : scale == SCALE_RATIO ? log(fmax(reading.part, fmax(reading.grain / 2, 0.5)))
                                  : atan2(sqrt(reading.part), sqrt(reading.rest));
}

/* What sampling alone gives. Against the rest it does not depend on the share, even one of 0. */
static double sampling_variance(enum effect_scale scale, struct reading reading)
{
    if (scale == SCALE_PLAIN || !reading.grain)
        return 0;
    return scale == SCALE_RATIO
               ? reading.grain / fmax(reading.part, reading.grain)
               : reading.grain / fmax(reading.part + reading.rest, reading.grain) / 4;
}

static double usual_variance(const struct effect *effect)
{
    if (effect->scale != SCALE_OF_REST)
        return effect->scale == SCALE_RATIO ? pow(USUAL_MACHINE_NOISE, 2) : 0;
    double twice_the_angle = 2 * on_scale(SCALE_OF_REST, effect->means[BEFORE]) + effect->shift;
    return pow(USUAL_MIX_NOISE * sin(twice_the_angle) / 4, 2);
}

struct effect effect_of(enum effect_scale scale, const struct reading *readings,
                        const size_t counts[SIDE_COUNT])
{
    struct effect effect = {.scale = scale, .counts = {counts[AFTER], counts[BEFORE]}};
    double squares = 0, sampling = 0, all = (double)(counts[AFTER] + counts[BEFORE]);
    for (enum side side = 0; side < SIDE_COUNT; readings += counts[side++]) {
        struct reading sum = {0};
        double runs = (double)counts[side], mean = 0;
        for (size_t i = 0; i < counts[side]; i++) {
            double value = on_scale(scale, readings[i]), step = value - mean;
            mean += step / (double)(i + 1);
            squares += step * (value - mean);
            sampling += sampling_variance(scale, readings[i]) / all;
            sum.part += readings[i].part;
            sum.rest += readings[i].rest;
            sum.grain += readings[i].grain;
        }
        effect.means[side] = (struct reading){sum.part / runs, sum.rest / runs, sum.grain / runs};
    }
    effect.shift = on_scale(scale, effect.means[AFTER]) - on_scale(scale, effect.means[BEFORE]);
    double freedom = fmax(all - SIDE_COUNT, (double)freedom_of(&effect));
    double assumed = (freedom - (all - SIDE_COUNT)) * (sampling + usual_variance(&effect));
    effect.variance = fmax((squares + assumed) / freedom, sampling);
    return effect;
}

double effect_strength(const struct effect *effect)
{
    return effect->shift ? effect->shift / error_of(effect) : 0;
}

bool effect_is_real(const struct effect *effect, double risk)
{
    return tail_of(fabs(effect_strength(effect)), freedom_of(effect)) < risk;
}

bool effect_has_rest(const struct effect *effect)
{
    for (const struct reading *mean = effect->means; mean < effect->means + SIDE_COUNT; mean++)
        if (mean->rest <= LEAST_REST * (mean->part + mean->rest))
            return false;
    return true;
}

static double change_at(const struct effect *effect, double shift)
{
    struct reading before = effect->means[BEFORE];
    double place = on_scale(effect->scale, before) + shift;
    if (effect->scale != SCALE_OF_REST)
        return effect->scale == SCALE_PLAIN ? shift : exp(place) - before.part;
    return place >= M_PI_2 ? INFINITY : pow(tan(fmax(place, 0)), 2) * before.rest - before.part;
}

struct interval effect_interval(const struct effect *effect, double risk)
{
    double reach = t_with_tail(risk, freedom_of(effect)) * error_of(effect);
    return (struct interval){effect_change(effect), change_at(effect, effect->shift - reach),
                             change_at(effect, effect->shift + reach)};
}

double effect_detectable(const struct effect *effect, double risk, size_t runs)
{
    struct effect planned = *effect;
    if (runs)
        planned.counts[AFTER] = planned.counts[BEFORE] = runs;
    size_t freedom = freedom_of(&planned);
    return change_at(&planned, (t_with_tail(risk, freedom) + t_with_tail(MISS_CHANCE, freedom)) *
                                   error_of(&planned));
}

/* Folded stacks often hold a sampling period for each sample, and do not say so. */
static double common_weight(const struct tree *tree)
{
    enum { FEWEST_STACKS = 10, SHORTEST_PERIOD = 10000 };
    int64_t divisor = 0;
    size_t stacks = 0;
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        stacks += tree->costs.self[node] > 0;
        for (int64_t next = tree->costs.self[node]; next > 0;) {
            int64_t left = divisor % next;
            divisor = next;
            next = left;
        }
    }
    return stacks >= FEWEST_STACKS && divisor >= SHORTEST_PERIOD ? (double)divisor : 1;
}

double grain_of(const struct tree *tree, const struct tree *samples)
{
    if (samples == tree)
        return common_weight(tree);
    return samples ? fraction_of(tree_total(tree), tree_total(samples)) : 0;
}
