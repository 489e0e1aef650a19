/* label: one tenant, route or class has most of the cost. */
#include "src/analysis/findings/finder.h"

#define MOST 0.5
#define AHEAD 3 /* times the next value */
#define NEARLY_ALL 0.99

/* These say where or how a program ran, not for whom. */
static bool is_incidental(const char *key)
{
    static const char *const keys[] = {"bytes", "category", "cpu",  "holder",
                                       "input", "process",  "state"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

static void examine(struct finder *finder, const char *key)
{
    const struct divisions *divisions = &finder->tree->profile->divisions;
    struct ranking ranking = rank_labels((struct part){&finder->shown, NULL, NULL}, key);
    const struct ranked_label *first = ranking.values.at;
    if (ranking.values.count > 1 && share(finder, first->cost) >= MOST &&
        share(finder, first->cost) < NEARLY_ALL && first->cost / AHEAD >= first[1].cost &&
        is_well_sampled(finder->tree, first->cost)) {
        struct label label = divisions->labels.at[first->label];
        bool *sets = sets_with(divisions, first->label);
        struct blame blame = blame_for((struct part){&finder->shown, NULL, sets});
        bool has_cause = blame.cost >= first->cost / 3 && blame.frame != NO_ID;
        /* Nobody can send a tenant away, so it counts for half. */
        struct finding *finding = finder_add(
            finder, "label", has_cause ? blame.frame : NO_ID, share(finder, first->cost) / 2,
            xformat("%s=%s has %s of %s, and the next %s.%s", key, label.value,
                    format_percent(share(finder, first->cost)).text, whole_name(finder),

                    format_percent(share(finder, first[1].cost)).text,
                    has_cause ? finder_text(finder, " %s answers for %.0f%% of it.",
                                            name_of(finder, blame.frame),
                                            100 * fraction_of(blame.cost, first->cost))
                              : ""));
        if (has_cause)
            finding_point_at(finding, &finder->shown, &blame);
        finding->label = label;
        free(sets);
    }
    free(ranking.values.at);
}

void find_labels(struct finder *finder)
{
    enum { MOST_KEYS = 16 };
    const struct divisions *divisions = &finder->tree->profile->divisions;
    if (count_dumps(finder->tree->profile)) /* its commonest label is that of an idle pool */
        return;
    struct interner keys = {0};
    for (size_t i = 0; i < divisions->labels.count && keys.keys.count < MOST_KEYS; i++) {
        size_t known = keys.keys.count;
        if (intern(&keys, str_of(divisions->labels.at[i].key)) == known &&
            !is_incidental(divisions->labels.at[i].key))
            examine(finder, divisions->labels.at[i].key);
    }
    interner_free(&keys);
}
