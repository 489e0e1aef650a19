#include "src/model/nesting/habits.h"

#include <math.h>

#define NEGLIGIBLE_CHANCE 0.002
/* Imagined cases on either side of a rate, so that one case is not a law. */
#define PRIOR_COUNT 0.3

static uint32_t part_of(const struct nesting_habits *habits, uint32_t row, enum name_part part)
{
    return habits->names->of_frame[habits->constraints->rows[row].frame].parts[part];
}

static double chance_of_children(const struct nesting_habits *habits, uint32_t row)
{
    return row + 1 < habits->constraints->count ? belief_in_parent(&habits->beliefs[row + 1], row)
                                                : 0;
}

static void count_pairs(struct nesting_habits *habits, uint32_t row, enum name_part part)
{
    const struct belief *belief = &habits->beliefs[row];
    for (size_t i = 0; i < BELIEF_PARENTS && belief->parents[i].chance > NEGLIGIBLE_CHANCE; i++) {
        uint32_t above = part_of(habits, belief->parents[i].row, part);
        uint32_t below = part_of(habits, row, part);
        if (above == NO_ID || below == NO_ID)
            continue;
        uint32_t *id = id_map_at(&habits->pair_ids, id_pair(above, below));
        if (*id == NO_ID) {
            *id = (uint32_t)habits->pair_counts.count;
            VEC_PUSH(habits->pair_counts, 0);
        }
        habits->pair_counts.at[*id] += belief->parents[i].chance;
    }
}

/* Beyond its own function a row has a share of one vote, lest a common function drown the rest. */
static void count_caller(struct nesting_habits *habits, uint32_t row)
{
    double chance = chance_of_children(habits, row);
    double rows = habits->names->uses.at[part_of(habits, row, PART_FUNCTION)].rows;
    for (enum name_part part = 0; part < NAME_PARTS; part++)
        if (part_of(habits, row, part) != NO_ID)
            habits->callers[part_of(habits, row, part)] +=
                part == PART_FUNCTION ? chance : chance / rows;
}

struct nesting_habits nesting_habits_count(const struct nesting_constraints *constraints,
                                           const struct nesting_names *names,
                                           const struct belief *beliefs)
{
    struct nesting_habits habits = {.constraints = constraints,
                                    .names = names,
                                    .beliefs = xmalloc(constraints->count, sizeof *beliefs),
                                    .callers = xcalloc(names->uses.count, sizeof(double))};
    memcpy(habits.beliefs, beliefs, constraints->count * sizeof *beliefs);
    for (uint32_t row = 1; row < constraints->count; row++) {
        count_pairs(&habits, row, PART_FUNCTION);
        count_pairs(&habits, row, PART_CLASS);
        count_caller(&habits, row);
    }
    return habits;
}

void nesting_habits_free(struct nesting_habits *habits)
{
    free(habits->beliefs);
    id_map_free(&habits->pair_ids);
    free(habits->pair_counts.at);
    free(habits->callers);
}

double nesting_habits_pairs(const struct nesting_habits *habits, enum name_part part,
                            uint32_t parent, uint32_t row)
{
    uint32_t above = part_of(habits, parent, part);
    uint32_t id = id_map_get(&habits->pair_ids, id_pair(above, part_of(habits, row, part)));
    if (id == NO_ID)
        return 0;
    double count = habits->pair_counts.at[id];
    const struct belief *own = &habits->beliefs[row];
    for (size_t i = 0; i < BELIEF_PARENTS && own->parents[i].chance > NEGLIGIBLE_CHANCE; i++)
        if (part_of(habits, own->parents[i].row, part) == above)
            count -= own->parents[i].chance;
    return MAX(count, 0);
}

double nesting_habits_caller_odds(const struct nesting_habits *habits, enum name_part part,
                                  uint32_t row)
{
    uint32_t id = part_of(habits, row, part), function = part_of(habits, row, PART_FUNCTION);
    if (id == NO_ID)
        return 0;
    const struct name_part_use *uses = habits->names->uses.at;
    double others = (part == PART_FUNCTION ? uses[id].rows : uses[id].functions) - 1.0;
    double own = part == PART_FUNCTION ? chance_of_children(habits, row)
                                       : habits->callers[function] / uses[function].rows;
    double callers = MIN(MAX(habits->callers[id] - own, 0), others);
    return log((callers + PRIOR_COUNT) / (others - callers + PRIOR_COUNT));
}
