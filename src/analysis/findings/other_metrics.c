/* own-code in metrics that are not shown, yet cost time: I/O, waits, exceptions, native code. */
#include <math.h>

#include "src/analysis/findings/books.h"

static const struct side {
    const char *metric;
    double ns; /* that one unit is taken to cost; 0 to weigh it as a share of its own total */
    double least;
    const char *verb;
    const char *count;  /* the file's count of all the events, where the metric has only some */
    const char *only;   /* a callee has this in its name */
    int64_t per_sample; /* the most that a thread may have of it for each time that it ran, or 0 */
    bool is_apart;      /* its samples are taken where those of the shown metric cannot be */
} sides[] = {{"io", 1, 0.2, .verb = "waits"},
             {"park", 1, 2, .verb = "waits", .only = "Future", .per_sample = 1000000000},
             {"exceptions", 20000, 0.02, "throws", .count = "exceptions_thrown"},
             {"wall", 0, 0.3, .verb = "spends"},
             {"native-samples", 0, 0.25, "is found", .per_sample = 50, .is_apart = true}};

/* A read that blocks for this long waits for a client, not for an answer. */
#define IDLE_READ_NS 2000000000

static int64_t in_long_waits(const struct books *books, uint32_t frame)
{
    const struct tree *tree = books->scope->tree;
    const struct pieces *pieces = &tree->metric->pieces;
    int64_t sum = 0;
    for (size_t i = 0; tree->node_of && i < pieces->slow.count; i++) {
        const struct slow_call *wait = &pieces->slow.at[i];
        uint32_t node = tree->node_of[trail_node(&tree->profile->divisions, wait->trail)];
        if (node != NO_ID && wait->duration >= IDLE_READ_NS &&
            tree->nodes.frame[books->scope->answering[node]] == frame)
            sum += MIN(wait->duration, INT64_MAX - sum);
    }
    return sum;
}

static int64_t to_two_digits(double value)
{
    double step = pow(10, floor(log10(value)) - 1);
    return (int64_t)fmin(round(value / step) * step, 1e18);
}

/* How many events the file counted for each that the metric has. */
static double scale_of(const struct finder *finder, const struct side *side,
                       const struct tree *tree)
{
    if (!side->count || finder->selection->by_time)
        return 1;
    return MAX(
        fraction_of(recorded_count(tree->profile, side->count), tree->metric->costs.total[ROOT]),
        1);
}

static const char *amount_of(struct finder *finder, const struct side *side,
                             const struct tree *tree, int64_t cost, double weight)
{
    if (side->is_apart)
        return finder_text(finder, "%s times in native code, against %s for all Java code,",
                           format_count(cost).text, format_count(tree_total(finder->tree)).text);
    if (side->ns <= 0)
        return finder_text(finder, "%s of the busy '%s'", format_percent(weight).text,
                           side->metric);
    double scale = scale_of(finder, side, tree);
    cost = scale > 1 ? to_two_digits(scale * (double)cost) : cost;
    return finder_text(finder, "%s%s%s, in a run of %s,", scale > 1 ? "an estimated " : "",
                       format_value(cost, tree->metric->unit).text,
                       tree->metric->unit == UNIT_NS ? "" : " times",
                       format_value(finder->duration, UNIT_NS).text);
}

static bool report_side(struct finder *finder, const struct books *books,
                        const struct account *account, const struct side *side, double whole)
{
    const struct tree *tree = books->scope->tree;
    /* JDK 25 leaves its own frames out of the stack of a read. */
    bool has_callee = account->in_callee >= account->self || side->ns <= 0;
    int64_t cost = has_callee ? account->in_callee : account->self;
    double weight = (double)cost / whole;
    if (weight < side->least || !is_well_sampled(tree, cost) ||
        tree_owner(tree, account->frame) != OWNER_USER ||
        (side->only && !strstr(tree_frame(tree, account->callee)->name, side->only)) ||
        in_long_waits(books, account->frame) > cost / 2)
        return false;
    struct blame blame =
        books_trace(finder, books, account->frame, has_callee ? account->callee : ROOT_FRAME, cost);
    struct finding *finding =
        finder_add(finder, "own-code", account->frame, MIN(weight, 1) / (side->only ? 2 : 1),
                   xformat("%s %s %s in %s%s.", name_of(finder, account->frame), side->verb,
                           amount_of(finder, side, tree, cost, weight),
                           has_callee ? name_after(finder, account->callee, account->frame) : "I/O",
                           blame_place(finder, &blame, "from")));
    finding_point_at(finding, books->scope, &blame);
    if (side->ns == 1)
        finder->running *= 1 - finding->weight / 2; /* other threads may run meanwhile */
    return true;
}

/* A thread that hardly runs between its waits waits for a client, or has others do its work. */
static void idle_the_bystanders(const struct finder *finder, struct scope *scope,
                                int64_t per_sample)
{
    const struct tree *tree = scope->tree;
    double *samples = xcalloc(tree_frame_count(tree), sizeof *samples);
    for (size_t i = 0; i < finder->threads.count; i++)
        samples[finder->threads.at[i].frame] =
            samples_in(finder->tree, (double)finder->threads.at[i].total);
    for (uint32_t node = 1; node < tree->nodes.count; node = tree->nodes.last[node] + 1) {
        bool is_idle =
            samples[tree->nodes.frame[node]] < fraction_of(tree->costs.total[node], per_sample);
        for (uint32_t below = node; below <= tree->nodes.last[node]; below++)
            if (is_idle || scope->stacks[below].activity == ACTIVITY_WAITS)
                scope->stacks[below].activity = is_idle ? ACTIVITY_IDLE : ACTIVITY_WORKS;
    }
    free(samples);
}

static void find_in_side(struct finder *finder, const struct side *side)
{
    struct scope scope;
    if (strcmp(finder->tree->metric->name, side->metric) == 0 ||
        (side->per_sample && strcmp(finder->tree->metric->name, "samples") != 0) ||
        (side->ns > 0 && !finder->duration) || !scope_open_named(&scope, finder, side->metric))
        return;
    if (side->per_sample)
        idle_the_bystanders(finder, &scope, side->per_sample);
    double whole = side->ns > 0
                       ? (double)finder->duration / side->ns / scale_of(finder, side, scope.tree)
                       : (double)(tree_total(scope.tree) -
                                  cost_of_activity(scope.tree, scope.stacks, ACTIVITY_IDLE));
    whole += side->is_apart ? (double)tree_total(finder->tree) : 0;
    struct books books = books_open(finder, &scope, (int64_t)(side->least * whole));
    for (size_t i = 0; i < MIN(books.accounts.count, MOST_TRIED); i++)
        if (report_side(finder, &books, &books.accounts.at[i], side, whole))
            break;
    books_close(&books);
    scope_close(&scope);
}

void find_in_other_metrics(struct finder *finder)
{
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        find_in_side(finder, &sides[i]);
}
