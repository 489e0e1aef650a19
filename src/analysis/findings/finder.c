/* The words and figures that rules share. */
#include "src/analysis/findings/finder.h"

struct finding *finder_add(struct finder *finder, const char *kind, uint32_t frame, double weight,
                           char *text)
{
    VEC_PUSH(finder->found, (struct finding){.kind = kind,
                                             .frame = frame,
                                             .weight = weight,
                                             .metric = finder->tree->metric,
                                             .window = WHOLE_RECORDING,
                                             .thread = NO_ID});
    VEC_LAST(finder->found).text = text;
    return &VEC_LAST(finder->found);
}

const char *finder_text(struct finder *finder, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    VEC_PUSH(finder->texts, xvformat(format, arguments));
    va_end(arguments);
    return VEC_LAST(finder->texts);
}

const char *name_of(struct finder *finder, uint32_t frame)
{
    VEC_PUSH(finder->texts, finder->name(tree_frame(finder->tree, frame)));
    return VEC_LAST(finder->texts);
}

const char *name_after(struct finder *finder, uint32_t frame, uint32_t named)
{
    const char *name = name_of(finder, frame), *other = name_of(finder, named);
    const char *dot = strrchr(name, '.'), *other_dot = strrchr(other, '.');
    bool same_class = dot && other_dot && !strchr(name, ' ') &&
                      str_equal(str_between(name, dot), str_between(other, other_dot));
    struct str file = frame_source(tree_frame(finder->tree, frame));
    if (!strpbrk(name, ". ") && str_ends(file, STR(".py")) && tree_is_foreign(finder->tree, frame))
        return finder_text(finder, "%s (%s)", name,
                           path_tail(file, str_ends(file, STR("__init__.py"))).ptr);
    return same_class ? dot + 1 : name;
}

const char *whole_name(const struct finder *finder)
{
    bool is_time = finder->tree->metric->unit == UNIT_NS;
    if (selection_has(finder->selection, TRANSFORM_BUSY))
        return is_time ? "the busy time" : "the busy total";
    return is_time ? "all time" : "the total";
}

double samples_in(const struct tree *tree, double cost)
{
    const struct metric *metric = tree->metric;
    if (metric->samples == NO_ID || !metric->costs.total[ROOT])
        return -1;
    return cost * fraction_of(tree->profile->metrics.at[metric->samples].costs.total[ROOT],
                              metric->costs.total[ROOT]);
}

bool is_well_sampled(const struct tree *tree, int64_t cost)
{
    double samples = samples_in(tree, (double)cost);
    return samples < 0 || samples >= ENOUGH_SAMPLES_OF_ONE;
}

int64_t recorded_count(const struct profile *profile, const char *key)
{
    for (size_t i = 0; i < profile->counts.count; i++)
        if (strcmp(profile->counts.at[i].key, key) == 0)
            return profile->counts.at[i].value;
    return 0;
}
