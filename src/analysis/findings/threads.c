/* Rules on peers: straggler and imbalance. */
#include <math.h>

#include "src/analysis/findings/finder.h"

#define IMBALANCED 1.5
#define BEHIND 1.2     /* times the work of the median peer */
#define LONG_WAIT 0.15 /* of the median peer's time */
#define ALIKE 0.5      /* of the straggler's extra work, makes another peer one too */
#define HELPER 0.05    /* of the busiest's cost; a rank's helper threads have its name */

struct peer {
    const struct thread_cost *thread;
    int64_t work, wait;
};

static int compare_work(const void *left, const void *right)
{
    const struct peer *a = left, *b = right;
    return a->work != b->work ? COMPARE(b->work, a->work) : COMPARE(a->thread, b->thread);
}

/* The function whose self on one thread is furthest above its self on another. */
static uint32_t extra_work(const struct scope *scope, uint32_t slow, uint32_t usual)
{
    const struct tree *tree = scope->tree;
    int64_t *extra = xcalloc(tree_frame_count(tree), sizeof *extra);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        uint32_t answering = scope->answering[node] ? scope->answering[node] : node;
        int sign = (node > slow && node <= tree->nodes.last[slow]) -
                   (node > usual && node <= tree->nodes.last[usual]);
        if (scope->stacks[node].activity != ACTIVITY_WAITS_FOR_PEERS)
            extra[tree->nodes.frame[answering]] += sign * tree->costs.self[node];
    }
    uint32_t most = ROOT_FRAME;
    for (uint32_t frame = 0; frame < tree_frame_count(tree); frame++)
        most = extra[frame] > extra[most] ? frame : most;
    free(extra);
    return most;
}

/* The line on which a function has most of the cost that it answers for on one thread. */
static struct blame blame_on(const struct scope *scope, uint32_t frame, uint32_t thread)
{
    const struct tree *tree = scope->tree;
    struct blame blame = {.frame = frame};
    bool *its = xcalloc(tree->nodes.count, sizeof *its);
    for (uint32_t node = thread; node <= tree->nodes.last[thread]; node++) {
        its[node] = tree->nodes.frame[scope->answering[node]] == frame;
        blame.cost += its[node] ? tree->costs.self[node] : 0;
    }
    blame_line(&blame, (struct part){scope, its, NULL}, NO_ID);
    free(its);
    return blame;
}

static void report_straggler(struct finder *finder, struct peer slow, struct peer usual,
                             size_t peers)
{
    const struct scope *scope = &finder->shown;
    const struct tree *tree = scope->tree;
    struct blame blame = blame_on(scope, extra_work(scope, slow.thread->node, usual.thread->node),
                                  slow.thread->node);
    enum unit unit = tree->metric->unit;
    struct finding *finding = finder_add(
        finder, "straggler", blame.frame, fraction_of(slow.work - usual.work, slow.thread->total),
        xformat("%s works for %s, and %s for %s before waiting, %s of the time. The extra is "
                "mostly in %s%s.",
                name_of(finder, slow.thread->frame), format_value(slow.work, unit).text,
                peers > 1 ? finder_text(finder, "the median of its %s peers",
                                        format_count((int64_t)peers).text)
                          : "its peer",
                format_value(usual.work, unit).text,
                format_percent(fraction_of(usual.wait, usual.work + usual.wait)).text,
                name_of(finder, blame.frame), blame_place(finder, &blame, "at")));
    finding_point_at(finding, scope, &blame);
    finding->thread = slow.thread->frame;
}

/* A thread's cost under another's entry or own functions, and so not in a serial part. */
static int64_t in_common_code(const struct tree *tree, uint32_t thread, uint32_t other)
{
    const struct nodes *nodes = &tree->nodes;
    bool *common = xcalloc(tree_frame_count(tree), sizeof *common);
    for (uint32_t node = other + 1; node <= nodes->last[other]; node++)
        common[nodes->frame[node]] |=
            tree->costs.total[node] &&
            (tree_owner(tree, nodes->frame[node]) == OWNER_USER || nodes->parent[node] == other);
    int64_t cost = 0;
    for (uint32_t node = thread + 1; node <= nodes->last[thread]; node++) {
        if (common[nodes->frame[node]]) {
            cost += tree->costs.total[node];
            node = nodes->last[node];
        }
    }
    free(common);
    return cost;
}

/* A peer that has nothing to do waits for work, not for the others, and so makes no straggler. */
static void find_straggler(struct finder *finder, const thread_list *group)
{
    const struct tree *tree = finder->shown.tree;
    struct peer *peers = xcalloc(group->count, sizeof *peers);
    int64_t total = 0;
    size_t count = 0;
    bool meet = false;
    for (size_t i = 0; i < group->count; i++) {
        const struct thread_cost *thread = &group->at[i];
        int64_t wait = 0;
        for (uint32_t node = thread->node + 1; node <= tree->nodes.last[thread->node]; node++)
            if (tree_is_thread(tree, node))
                node = tree->nodes.last[node];
            else if (finder->shown.stacks[node].activity == ACTIVITY_WAITS_FOR_PEERS)
                wait += tree->costs.self[node];
        if (wait > thread->total / 2 || fraction_of(thread->total, group->at[0].total) >= HELPER)
            peers[count++] = (struct peer){thread, thread->total - wait, wait};
        total += thread->total;
        meet |= wait > 0;
    }
    qsort(peers, count, sizeof *peers, compare_work);
    struct peer slow = peers[0], usual = peers[count / 2];
    double extra = (double)(slow.work - usual.work);
    /* A peer that sleeps at its barrier is sampled there only now and then. */
    if (meet && tree->metric->samples != NO_ID)
        usual.wait = MAX(usual.wait,
                         in_common_code(tree, slow.thread->node, usual.thread->node) - usual.work);
    size_t alike = 0;
    for (size_t i = 0; i < count; i++)
        alike += (double)(peers[i].work - usual.work) >= ALIKE * extra;
    if (count > 1 && (double)slow.work >= BEHIND * (double)usual.work &&
        alike <= MAX(count / 4, 1) &&
        fmin(extra, (double)(usual.wait - slow.wait)) >=
            LONG_WAIT * (double)(usual.work + usual.wait) &&
        is_at_least(finder, total, 2 * HOT_PERCENT) &&
        is_well_sampled(tree, slow.work - usual.work))
        report_straggler(finder, slow, usual, count - 1);
    free(peers);
}

/* With each node's work moved to the function that answers for it. */
static imbalance_list imbalance_of_answers(const struct scope *scope, const thread_list *threads)
{
    struct tree moved = *scope->tree;
    moved.costs.self = xcalloc(moved.nodes.count, sizeof(int64_t));
    for (uint32_t node = 1; node < moved.nodes.count; node++) {
        bool works = scope->stacks[node].activity <= ACTIVITY_ALLOCATES;
        moved.costs.self[works && scope->answering[node] ? scope->answering[node] : node] +=
            scope->tree->costs.self[node];
    }
    imbalance_list rows = imbalance_of(&moved, threads);
    free(moved.costs.self);
    return rows;
}

/* What many peers do as long is their role, and none of them is to blame; nor is one that waits. */
static void find_imbalance(struct finder *finder)
{
    if (finder->threads.count < 2)
        return;
    thread_list threads = threads_of(finder->shown.tree);
    imbalance_list rows = imbalance_of_answers(&finder->shown, &threads);
    for (size_t i = 0; i < rows.count; i++) {
        const struct imbalance *row = &rows.at[i];
        double excess = (double)row->max - row->mean;
        double samples = samples_in(finder->tree, row->mean);
        bool beyond_noise = samples < 0 || samples_in(finder->tree, excess) >
                                               3 * sqrt(samples_in(finder->tree, (double)row->max));
        if (tree_frame(finder->tree, row->frame)->kind != FRAME_FUNCTION ||
            tree_standing(finder->tree, row->frame).activity != ACTIVITY_WORKS ||
            !has_a_name(finder->tree, row->frame) || row->threads < 2 ||
            row->threads * 2 < row->among || (double)row->max < IMBALANCED * row->mean ||
            excess < (double)row->busiest / 10 || !is_at_least(finder, row->sum, NOTABLE_PERCENT) ||
            !beyond_noise || row->alike > MAX(row->among / 4, 1))
            continue;
        enum unit unit = finder->tree->metric->unit;
        struct blame blame = {0};
        for (size_t n = 0; n < threads.count; n++)
            if (threads.at[n].frame == row->slowest)
                blame = blame_on(&finder->shown, row->frame, threads.at[n].node);
        struct finding *finding = finder_add(
            finder, "imbalance", row->frame,
            fmin(share(finder, row->sum), excess / (double)row->busiest),
            xformat("%s takes %s%s on %s, %.1f times its mean of %s over %s threads named alike%s.",
                    name_of(finder, row->frame), format_value(row->max, unit).text,
                    unit == UNIT_COUNT ? finder_text(finder, " %s", finder->tree->metric->name)
                                       : "",
                    name_of(finder, row->slowest), (double)row->max / row->mean,
                    format_mean(row->mean, unit).text, format_count(row->among).text,
                    blame_place(finder, &blame, "at")));
        finding_point_at(finding, &finder->shown, &blame);
        finding->thread = row->slowest;
    }
    free(rows.at);
    free(threads.at);
}

void find_in_threads(struct finder *finder)
{
    const struct tree *tree = finder->shown.tree;
    if (cost_of_activity(tree, finder->shown.stacks, ACTIVITY_WAITS_FOR_PEERS)) {
        thread_list threads = threads_of(tree);
        peer_groups groups = peers_among(tree, &threads);
        for (size_t i = 0; i < groups.count; i++) {
            if (groups.at[i].count > 1)
                find_straggler(finder, &groups.at[i]);
            free(groups.at[i].at);
        }
        free(groups.at);
        free(threads.at);
    }
    find_imbalance(finder);
}
