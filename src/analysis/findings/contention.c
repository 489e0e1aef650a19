/* contention: who waits for a lock, for which, and who holds it. */
#include "src/analysis/findings/finder.h"

#define LONG_WAIT 0.05 /* of the run, for each waiter */
#define MUCH_WAIT 0.2  /* of the run, for all together */
#define CROWD 2.0      /* threads wait at any moment; then it matters however many take turns */
#define IN_LOCKS 0.2   /* of a metric that has other cost too */
#define SHORTEST_NS 1e8
#define HARDLY 0.25      /* of what a waiter waits */
#define REAL_HOLDER 0.05 /* of the waits name it */

/* Metrics of nothing but waits for locks. The first includes the second. */
static const char *const lock_metrics[] = {"contention", "lock", "native-lock"};

struct waiters {
    int64_t *by_thread;   /* by frame */
    int64_t total, count; /* of those that wait a tenth as long as the first does */
    uint32_t first;
};

static struct waiters count_waiters(struct part part)
{
    const struct tree *tree = part.scope->tree;
    struct waiters waiters = {.by_thread = xcalloc(tree_frame_count(tree), sizeof(int64_t))};
    int64_t *costs = part_by_node(part);
    uint32_t *thread = xcalloc(tree->nodes.count, sizeof *thread);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        thread[node] =
            tree_is_thread(tree, node) ? tree->nodes.frame[node] : thread[tree->nodes.parent[node]];
        waiters.by_thread[thread[node]] += costs[node];
        waiters.total += costs[node];
    }
    for (uint32_t frame = 0; frame < tree_frame_count(tree); frame++)
        waiters.first =
            waiters.by_thread[frame] > waiters.by_thread[waiters.first] ? frame : waiters.first;
    for (uint32_t frame = 0; frame < tree_frame_count(tree); frame++)
        waiters.count += waiters.by_thread[frame] > waiters.by_thread[waiters.first] / 10;
    free(thread);
    free(costs);
    return waiters;
}

/* Waiters hand a monitor to each other, so the one to blame is a holder that hardly waits. */
static const char *describe_holder(struct finder *finder, struct part part,
                                   const struct waiters *waiters)
{
    const struct tree *tree = part.scope->tree;
    struct ranking holders = rank_labels(part, "holder");
    const char *text = holders.values.count ? " They hold it in turn." : "";
    for (size_t i = 0; i < holders.values.count &&
                       fraction_of(holders.values.at[i].cost, waiters->total) >= REAL_HOLDER;
         i++) {
        const char *name = tree->profile->divisions.labels.at[holders.values.at[i].label].value;
        int64_t waited = 0;
        for (uint32_t frame = 0; frame < tree_frame_count(tree); frame++)
            waited += waiters->by_thread[frame] && strcmp(tree_frame(tree, frame)->name, name) == 0
                          ? waiters->by_thread[frame]
                          : 0;
        if ((double)waited <= HARDLY * fraction_of(waiters->total, waiters->count)) {
            text = finder_text(finder, " The thread %s holds it, and hardly waits itself.", name);
            break;
        }
    }
    free(holders.values.at);
    return text;
}

/* One thread alone at a semaphore is being paced, as a producer is by those that it feeds. */
static bool is_paced(struct label class, const struct waiters *waiters, double crowd)
{
    return class.key && strstr(class.value, "Semaphore") && waiters->count == 1 && crowd <= 1;
}

static void report_waits(struct finder *finder, struct part part, struct label class)
{
    struct waiters waiters = count_waiters(part);
    double crowd = fraction_of(waiters.total, finder->duration),
           each = MIN(crowd / (double)MAX(waiters.count, 1), 1);
    if (crowd >= MUCH_WAIT && (each >= LONG_WAIT || crowd >= CROWD) &&
        !is_paced(class, &waiters, crowd)) {
        struct blame blame = blame_for(part);
        const char *who = waiters.first == ROOT_FRAME ? "Threads" : name_of(finder, waiters.first);
        struct finding *finding = finder_add(
            finder, "contention", blame.frame, crowd >= CROWD ? MAX(each, MUCH_WAIT) : each,
            xformat("%s%s wait%s %s, %s of the run%s, for %s%s%s%s%s.%s", who,
                    waiters.count > 1
                        ? finder_text(finder, " and %s more", format_count(waiters.count - 1).text)
                        : "",
                    waiters.count > 1 || waiters.first == ROOT_FRAME ? "" : "s",
                    format_value(waiters.total, UNIT_NS).text, format_percent(each).text,
                    waiters.count > 1 ? " each" : "", class.key ? "a lock of class " : "locks",
                    !class.key                  ? ""
                    : strrchr(class.value, '.') ? strrchr(class.value, '.') + 1
                                                : class.value,
                    blame.frame == NO_ID                               ? ""
                    : blame.cost >= waiters.total - waiters.total / 10 ? ", in "
                                                                       : ", most in ",
                    blame.frame == NO_ID ? "" : name_of(finder, blame.frame),
                    blame_place(finder, &blame, "at"), describe_holder(finder, part, &waiters)));
        finding_point_at(finding, part.scope, &blame);
        finding->label = class;
        finder->running *= 1 - each;
    }
    free(waiters.by_thread);
}

static void find_in_lock_metric(struct finder *finder, const struct scope *scope)
{
    const struct divisions *divisions = &scope->tree->profile->divisions;
    bool *busy = busy_nodes(scope);
    struct ranking classes = rank_labels((struct part){scope, busy, NULL}, "class");
    if (!classes.values.count)
        report_waits(finder, (struct part){scope, busy, NULL}, (struct label){0});
    for (size_t i = 0; i < MIN(classes.values.count, 2); i++) {
        bool *sets = sets_with(divisions, classes.values.at[i].label);
        report_waits(finder, (struct part){scope, busy, sets},
                     divisions->labels.at[classes.values.at[i].label]);
        free(sets);
    }
    free(classes.values.at);
    free(busy);
}

/* Where no metric is about locks, their functions on the stacks tell. */
static void find_in_stacks(struct finder *finder)
{
    const struct scope *scope = &finder->shown;
    const struct metric *metric = scope->tree->metric;
    int64_t cost = cost_of_activity(scope->tree, scope->stacks, ACTIVITY_WAITS_FOR_LOCK);
    if (share(finder, cost) < IN_LOCKS || !is_well_sampled(scope->tree, cost) ||
        (metric->unit == UNIT_NS ? (double)cost < SHORTEST_NS : metric->samples == NO_ID))
        return;
    bool *locking = nodes_that(scope, ACTIVITY_WAITS_FOR_LOCK);
    struct blame blame = blame_for((struct part){scope, locking, NULL});
    const char *cause =
        blame.frame == NO_ID
            ? ""
            : finder_text(finder, " %s has %s of that%s.", name_of(finder, blame.frame),
                          format_percent(fraction_of(blame.cost, cost)).text,
                          blame_place(finder, &blame, "from"));
    finding_point_at(
        finder_add(finder, "contention", blame.frame, share(finder, cost),
                   xformat("Locks take %s of %s (%s).%s", format_percent(share(finder, cost)).text,
                           whole_name(finder), format_value(cost, metric->unit).text, cause)),
        scope, &blame);
    free(locking);
}

void find_contention(struct finder *finder)
{
    size_t before = finder->found.count;
    for (size_t i = 0;
         finder->duration && finder->found.count == before && i < COUNT_OF(lock_metrics); i++) {
        struct scope scope;
        if (!scope_open_named(&scope, finder, lock_metrics[i]))
            continue;
        if (scope.tree->metric->unit == UNIT_NS)
            find_in_lock_metric(finder, &scope);
        scope_close(&scope);
    }
    for (size_t i = 0; i < COUNT_OF(lock_metrics); i++)
        if (strcmp(finder->tree->metric->name, lock_metrics[i]) == 0)
            return;
    if (finder->found.count == before)
        find_in_stacks(finder);
}
