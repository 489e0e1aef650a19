/* gc: the collector takes much of the run, and somebody gives it that work. */
#include "src/analysis/findings/finder.h"

#define PAUSED 0.1     /* of the run */
#define STALLED 0.2    /* of the run, for all threads together */
#define COLLECTING 0.2 /* of the samples */

/* " Cart.add allocates 80% of the bytes, mostly int[], at Cart.java:9." */
static void report_gc(struct finder *finder, double weight, const char *opening, struct part part,
                      const char *of_what)
{
    const struct tree *tree = part.scope->tree;
    struct blame blame = blame_for(part);
    int64_t *costs = part_by_node(part), whole = 0;
    bool *its = xcalloc(tree->nodes.count, sizeof *its);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        whole += costs[node];
        its[node] = costs[node] && tree->nodes.frame[part.scope->answering[node]] == blame.frame;
    }
    struct ranking classes = rank_labels((struct part){part.scope, its, NULL}, "class");
    const char *class =
        classes.values.count && classes.values.at[0].cost > blame.cost / 2
            ? finder_text(finder, ", mostly %s",
                          tree->profile->divisions.labels.at[classes.values.at[0].label].value)
            : "";
    const char *cause =
        blame.frame == NO_ID
            ? ""
            : finder_text(finder, " %s has %s of %s%s%s.", name_of(finder, blame.frame),
                          format_percent(fraction_of(blame.cost, whole)).text, of_what, class,
                          blame_place(finder, &blame, "from"));
    finding_point_at(finder_add(finder, "gc", blame.frame, weight, xformat("%s%s", opening, cause)),
                     part.scope, &blame);
    free(classes.values.at);
    free(its);
    free(costs);
}

/* The share of the run that a metric of waits adds up to. The scope is open unless that is 0. */
static double open_waits(struct scope *scope, const struct finder *finder, const char *metric,
                         double least)
{
    if (!finder->duration || !scope_open_named(scope, finder, metric))
        return 0;
    double part = fraction_of(tree_total(scope->tree), finder->duration);
    if (part >= least)
        return part;
    scope_close(scope);
    return 0;
}

void find_gc(struct finder *finder)
{
    const struct profile *profile = finder->tree->profile;
    const struct scope *shown = &finder->shown;
    /* The counts are those of the whole import. */
    double paused = finder->selection->by_time
                        ? 0
                        : MIN(fraction_of(recorded_count(profile, "gc_pause_ns"),
                                          recorded_count(profile, "duration_ns")),
                              1);
    int64_t collecting = cost_of_activity(shown->tree, shown->stacks, ACTIVITY_COLLECTS_GARBAGE);
    struct scope waits;
    double stalled = open_waits(&waits, finder, "gc-stall", STALLED);
    if (stalled > 0)
        scope_close(&waits);
    const char *opening;
    if (paused >= PAUSED)
        opening = finder_text(
            finder,
            "Garbage collection stops the program for %s of the run, in %s "
            "collections; the longest pause is %s.",
            format_percent(paused).text, format_count(recorded_count(profile, "gc_count")).text,
            format_value(recorded_count(profile, "gc_longest_pause_ns"), UNIT_NS).text);
    else if (stalled > 0)
        opening = finder_text(
            finder, "Threads wait %s, in a run of %s, for garbage collection to free memory.",
            format_value((int64_t)(stalled * (double)finder->duration + 0.5), UNIT_NS).text,
            format_value(finder->duration, UNIT_NS).text);
    else if (share(finder, collecting) >= COLLECTING && is_well_sampled(shown->tree, collecting) &&
             shown->tree->metric->unit != UNIT_BYTES)
        opening = finder_text(finder, "Garbage collection takes %s of %s.",
                              format_percent(share(finder, collecting)).text, whole_name(finder));
    else
        return;
    double weight = paused >= PAUSED ? paused
                    : stalled > 0    ? MIN(stalled, 1)
                                     : share(finder, collecting);
    finder->running *= paused >= PAUSED ? 1 - paused : 1;
    struct scope allocations;
    if (paused >= PAUSED && open_waits(&waits, finder, "gc-request", paused / 2) > 0) {
        report_gc(finder, weight, opening, (struct part){&waits, NULL, NULL},
                  "the time in System.gc, which forces them");
        scope_close(&waits);
    } else if (scope_open_named(&allocations, finder, "alloc")) {
        report_gc(finder, weight, opening, (struct part){&allocations, NULL, NULL},
                  "the allocated bytes");
        scope_close(&allocations);
    } else {
        bool *allocating = nodes_that(shown, ACTIVITY_ALLOCATES);
        report_gc(finder, weight, opening, (struct part){shown, allocating, NULL},
                  "the time spent allocating");
        free(allocating);
    }
}
