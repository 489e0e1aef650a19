/* deadlock and contention, from the labels that a thread dump gives the threads that wait. */
#include "src/analysis/findings/finder.h"

#define FEWEST_WAITERS 3 /* for one lock, in one dump */
#define LASTING 2.0      /* threads wait in the average dump */
#define NEARLY_ALL 0.9
/* Both are above any share: they rest on no sampling, and most threads of a dump are idle. */
#define DEADLOCK_WEIGHT 3.0
#define QUEUE_WEIGHT 2.0
enum { MOST_DEADLOCKS = 2 };

int64_t count_dumps(const struct profile *profile)
{
    return recorded_count(profile, "dumps");
}

static const struct label *label_at(const struct finder *finder, uint32_t label)
{
    return &finder->tree->profile->divisions.labels.at[label];
}

/* ", in Stock.take, at Stock.java:40", or "". */
static const char *describe_place(struct finder *finder, const struct blame *blame, int64_t whole)
{
    if (blame->frame == NO_ID)
        return "";
    return finder_text(finder, ", %s %s%s",
                       fraction_of(blame->cost, whole) >= NEARLY_ALL ? "in"
                                                                     : "among other places in",
                       name_of(finder, blame->frame), blame_place(finder, blame, "at"));
}

static void find_deadlocks(struct finder *finder)
{
    const struct scope *scope = &finder->shown;
    struct ranking cycles = rank_labels((struct part){scope, NULL, NULL}, "deadlock");
    for (size_t i = 0; i < MIN(cycles.values.count, MOST_DEADLOCKS); i++) {
        struct ranked_label cycle = cycles.values.at[i];
        bool *sets = sets_with(&scope->tree->profile->divisions, cycle.label);
        struct blame blame = blame_for((struct part){scope, NULL, sets});
        const char *others =
            cycles.values.count > 1 && !i
                ? finder_text(finder, " There are %zu deadlocks in all.", cycles.values.count)
                : "";
        struct finding *finding = finder_add(
            finder, "deadlock", blame.frame, DEADLOCK_WEIGHT - (double)i / MOST_DEADLOCKS,
            xformat("Deadlock: %s wait for each other%s.%s", label_at(finder, cycle.label)->value,
                    describe_place(finder, &blame, cycle.cost), others));
        finding_point_at(finding, scope, &blame);
        finding->label = *label_at(finder, cycle.label);
        free(sets);
    }
    free(cycles.values.at);
}

static int64_t waiters_in(const struct finder *finder, uint32_t label)
{
    int64_t count;
    return label != NO_ID && str_to_i64(str_of(label_at(finder, label)->value), &count) ? count : 0;
}

/* The longest queue in the part; `total` is all of its cost. */
static int64_t longest_queue(struct finder *finder, struct part part, int64_t *total)
{
    struct ranking queues = rank_labels(part, "waiters");
    int64_t longest = *total = 0;
    for (size_t i = 0; i < queues.values.count; i++) {
        longest = MAX(longest, waiters_in(finder, queues.values.at[i].label));
        *total += queues.values.at[i].cost;
    }
    free(queues.values.at);
    return longest;
}

static const char *describe_holder(struct finder *finder, struct part part, int64_t total)
{
    struct ranking holders = rank_labels(part, "holder");
    const struct ranked_label *first = holders.values.at;
    const char *text = "";
    if (holders.values.count)
        text =
            finder_text(finder, " The thread %s holds it%s.", label_at(finder, first->label)->value,
                        fraction_of(first->cost, total) >= NEARLY_ALL ? "" : " for most of them");
    if (holders.values.count > 1 && first->cost <= total / 2)
        text = " No one thread holds it for most of them.";
    free(holders.values.at);
    return text;
}

/* Locks of one class are told apart by the function that waits, so `nodes` is narrowed to it. */
static void report_queue(struct finder *finder, bool *nodes, const bool *sets, uint32_t class)
{
    const struct scope *scope = &finder->shown;
    const struct tree *tree = scope->tree;
    struct part part = {scope, nodes, sets};
    int64_t dumps = count_dumps(tree->profile), all, total;
    longest_queue(finder, part, &all);
    if (fraction_of(all, dumps) < LASTING)
        return;
    struct blame blame = blame_for(part);
    for (uint32_t node = 1; node < tree->nodes.count && blame.frame != NO_ID; node++)
        nodes[node] &= tree->nodes.frame[scope->answering[node]] == blame.frame;
    int64_t longest = longest_queue(finder, part, &total);
    const char *name = label_at(finder, class)->value, *dot = strrchr(name, '.');
    struct finding *finding = finder_add(
        finder, "contention", blame.frame, QUEUE_WEIGHT,
        xformat("%s%s threads wait for one lock of class %s%s.%s", dumps > 1 ? "Up to " : "",
                format_count(longest).text, dot ? dot + 1 : name,
                describe_place(finder, &blame, all), describe_holder(finder, part, total)));
    finding_point_at(finding, scope, &blame);
    finding->label = *label_at(finder, class);
}

static void find_queue(struct finder *finder)
{
    const struct scope *scope = &finder->shown;
    const struct divisions *divisions = &scope->tree->profile->divisions;
    bool *busy = busy_nodes(scope);
    uint32_t *waiters = labels_by_set(divisions, "waiters");
    bool *crowded = xmalloc(divisions->sets.count, sizeof *crowded);
    for (size_t set = 0; set < divisions->sets.count; set++)
        crowded[set] = waiters_in(finder, waiters[set]) >= FEWEST_WAITERS;
    struct ranking classes = rank_labels((struct part){scope, busy, crowded}, "class");
    if (classes.values.count) {
        bool *sets = sets_with(divisions, classes.values.at[0].label);
        for (size_t set = 0; set < divisions->sets.count; set++)
            sets[set] &= crowded[set];
        report_queue(finder, busy, sets, classes.values.at[0].label);
        free(sets);
    }
    free(classes.values.at);
    free(crowded);
    free(waiters);
    free(busy);
}

void find_in_dumps(struct finder *finder)
{
    find_deadlocks(finder);
    find_queue(finder);
}
