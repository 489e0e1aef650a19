#include "src/analysis/effect.h"

#include <math.h>

/* The usual noise counts as some degrees of freedom, and as more where the runs have few. */
enum { ASSUMED_FREEDOM = 2, FEWEST_FREEDOM = 6, MOST_FREEDOM = 200 };

#define USUAL_MIX_NOISE 0.06 /* of the logarithm of a part over the rest */
#define USUAL_SLOPE 0.25     /* of that, against the logarithm of the machine's slowness */
#define LEAST_REST 0.02      /* of the whole */
#define MISS_CHANCE 0.2

/* The chance that Student's t is above `t`, by the finite series for whole degrees of freedom. */
static double tail_of(double t, size_t freedom)
{
    freedom = MIN(freedom, MOST_FREEDOM);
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

static size_t own_freedom(const struct effect *effect)
{
    return effect->counts[AFTER] + effect->counts[BEFORE] - SIDE_COUNT;
}

static size_t freedom_of(const struct effect *effect)
{
    return effect->scale == SCALE_PLAIN
               ? MAX(own_freedom(effect), 1)
               : MAX(own_freedom(effect) + ASSUMED_FREEDOM, FEWEST_FREEDOM);
}

static double error_of(const struct effect *effect)
{
    return sqrt(effect->variance * (1 / (double)effect->counts[AFTER] +
                                    1 / (double)effect->counts[BEFORE] + effect->leverage));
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
    if (scale == SCALE_PLAIN || reading.grain == 0)
        return 0;
    return scale == SCALE_RATIO
               ? reading.grain / fmax(reading.part, reading.grain)
               : reading.grain / fmax(reading.part + reading.rest, reading.grain) / 4;
}

/* Of one unit of a logarithm, how much the scale moves. */
static double stretch_of(const struct effect *effect)
{
    if (effect->scale != SCALE_OF_REST)
        return effect->scale == SCALE_RATIO;
    return sin(2 * effect->start + effect->shift) / 4;
}

static double slowness_of(struct reading reading, bool by_whole)
{
    return log(fmax(reading.rest + (by_whole ? reading.part : 0), 0.5));
}

/* x is the slowness, and y the reading on its scale. */
struct scatter {
    double move;       /* of the mean of x, from before to after */
    double xx, xy, yy; /* sums over both sides, of the deviations from each side's mean */
};

static struct scatter scatter_of(const struct effect *effect, const struct reading *readings,
                                 bool by_whole)
{
    struct scatter scatter = {0};
    for (enum side side = 0; side < SIDE_COUNT; readings += effect->counts[side++]) {
        double mean_x = 0, mean_y = 0;
        for (size_t i = 0; i < effect->counts[side]; i++) {
            double dx = slowness_of(readings[i], by_whole) - mean_x,
                   dy = on_scale(effect->scale, readings[i]) - mean_y,
                   weight = (double)i / (double)(i + 1);
            mean_x += dx / (double)(i + 1);
            mean_y += dy / (double)(i + 1);
            scatter.xx += weight * dx * dx;
            scatter.xy += weight * dx * dy;
            scatter.yy += weight * dy * dy;
        }
        scatter.move += side == AFTER ? mean_x : -mean_x;
    }
    return scatter;
}

/*
 * Some code feels a busy machine more than the rest does. A ridge regression learns by how much
 * from the runs of each side, and takes that out of the shift. The machine's slowness is read from
 * the rest, or from the whole if that moved less, as it does in recordings of a fixed length.
 */
static void settle_variance(struct effect *effect, const struct reading *readings, double sampling)
{
    double stretch = stretch_of(effect), freedom = (double)freedom_of(effect);
    struct scatter by_rest = scatter_of(effect, readings, false),
                   by_whole = scatter_of(effect, readings, true);
    struct scatter scatter = fabs(by_whole.move) < fabs(by_rest.move) ? by_whole : by_rest;
    double usual =
        stretch * (effect->scale == SCALE_OF_REST ? USUAL_MIX_NOISE : USUAL_MACHINE_NOISE);
    double squares =
        scatter.yy + (freedom - (double)own_freedom(effect)) * (sampling + usual * usual);
    if (effect->scale == SCALE_OF_REST && stretch > 1e-9) {
        double weight =
            scatter.xx + fmax(squares / freedom, sampling) / pow(USUAL_SLOPE * stretch, 2);
        double slope = scatter.xy / weight;
        effect->shift -= slope * scatter.move;
        effect->leverage = pow(scatter.move, 2) / weight;
        squares -= slope * scatter.xy;
    }
    effect->variance = fmax(squares / freedom, sampling);
}

/* Each run counts alike, however slow it was. */
static double centre_of(enum effect_scale scale, const struct reading *readings, size_t count)
{
    struct reading shares = {0};
    double sum = 0;
    for (const struct reading *reading = readings; reading < readings + count; reading++) {
        double whole = fmax(reading->part + reading->rest, 0.5);
        shares.part += reading->part / whole;
        shares.rest += reading->rest / whole;
        sum += on_scale(scale, *reading);
    }
    return scale == SCALE_OF_REST ? on_scale(scale, shares) : sum / (double)count;
}

struct effect effect_of(enum effect_scale scale, const struct reading *readings,
                        const size_t counts[SIDE_COUNT])
{
    struct effect effect = {.scale = scale, .counts = {counts[AFTER], counts[BEFORE]}};
    const struct reading *reading = readings;
    double sampling = 0;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        struct reading sum = {0};
        double runs = (double)counts[side];
        for (size_t i = 0; i < counts[side]; i++, reading++) {
            sampling += sampling_variance(scale, *reading);
            sum = (struct reading){sum.part + reading->part, sum.rest + reading->rest,
                                   sum.grain + reading->grain};
        }
        effect.means[side] = (struct reading){sum.part / runs, sum.rest / runs, sum.grain / runs};
    }
    effect.start = centre_of(scale, readings + counts[AFTER], counts[BEFORE]);
    effect.shift = centre_of(scale, readings, counts[AFTER]) - effect.start;
    settle_variance(&effect, readings, sampling / (double)(reading - readings));
    return effect;
}

double effect_strength(const struct effect *effect)
{
    return effect->shift != 0 ? effect->shift / error_of(effect) : 0;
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
    double place = effect->start + shift;
    if (effect->scale != SCALE_OF_REST)
        return effect->scale == SCALE_PLAIN ? shift
                                            : expm1(shift) * fmax(before.part, exp(effect->start));
    return place >= M_PI_2
               ? INFINITY
               : (pow(tan(fmax(place, 0)), 2) - pow(tan(effect->start), 2)) * before.rest;
}

double effect_change(const struct effect *effect)
{
    if (effect->scale != SCALE_OF_REST)
        return effect->means[AFTER].part - effect->means[BEFORE].part;
    return change_at(effect, effect->shift);
}

double effect_speed(const struct effect *effect)
{
    double after = effect->means[AFTER].part;
    return after > 0 && effect->scale == SCALE_OF_REST
               ? (effect->means[BEFORE].part + effect_change(effect)) / after
               : 1;
}

struct interval effect_interval(const struct effect *effect, double risk)
{
    double reach = t_with_tail(risk, freedom_of(effect)) * error_of(effect);
    double change = effect_change(effect);
    return (struct interval){change, fmin(change_at(effect, effect->shift - reach), change),
                             fmax(change_at(effect, effect->shift + reach), change)};
}

double effect_detectable(const struct effect *effect, double risk, size_t runs)
{
    struct effect planned = *effect;
    if (runs) {
        planned.counts[AFTER] = planned.counts[BEFORE] = runs;
        planned.leverage = 0;
    }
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
