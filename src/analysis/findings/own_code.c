/* own-code: the user's functions that answer for most, by what they call or by themselves. */
#include <math.h>

#include "src/analysis/findings/finder.h"
#include "src/model/printed.h"

enum { SEVERAL_PERCENT = 15, SELF_PERCENT = 25, MOST_TRIED = 3 };

#define NEARLY_ALL 0.85
#define ALWAYS 0.98

/* Metrics that are not shown, yet cost time. */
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

/* What a function answers for. */
struct account {
    uint32_t frame;
    int64_t self, called;
    uint32_t callee; /* the one that has most of `called` */
    int64_t in_callee;
};

struct entry {
    uint32_t frame, callee;
    int64_t cost, total; /* `total` includes what it calls back */
};

struct books {
    const struct scope *scope;
    uint32_t
        *entered; /* by node, the first below the one that answers for it; ROOT if that is itself */
    VEC(struct account) accounts;
};

/* Beside other threads, one that sleeps or waits for its peers is no news. */
static bool counts(const struct finder *finder, const struct scope *scope, uint32_t node)
{
    enum activity activity = scope->stacks[node].activity;
    bool waits = activity == ACTIVITY_WAITS || activity == ACTIVITY_WAITS_FOR_PEERS;
    return scope->answering[node] != ROOT && activity != ACTIVITY_IDLE &&
           (!waits || (finder->threads.count < 2 && scope == &finder->shown));
}

static int compare_accounts(const void *left, const void *right, void *frame_table)
{
    const struct account *a = left, *b = right;
    const struct frame *frames = frame_table;
    int sign = COMPARE(MAX(b->self, b->called), MAX(a->self, a->called));
    return sign ? sign : frame_compare(&frames[a->frame], &frames[b->frame]);
}

/* Whether it stands for cost that the file gives to no function, as where a text is cut. */
static bool is_unplaced(const struct frame *frame)
{
    return frame->kind == FRAME_MARKER && (strcmp(frame->name, PRINTED_REMAINDER) == 0 ||
                                           strcmp(frame->name, "[in no function's self]") == 0);
}

static void post(struct account *account, const struct entry *entry, const struct tree *tree)
{
    /* A framework mostly calls the user's code again, and its own cost is not the caller's doing.
     */
    if (entry->cost < entry->total / 2 || !entry->cost ||
        is_unplaced(tree_frame(tree, entry->callee)))
        return;
    if (strcmp(tree_frame(tree, entry->callee)->name, PRINTED_REMAINDER) == 0)
        return;
    account->called += entry->cost;

    if (entry->cost > account->in_callee ||
        (entry->cost == account->in_callee &&
         frame_compare(tree_frame(tree, entry->callee), tree_frame(tree, account->callee)) < 0)) {
        account->callee = entry->callee;
        account->in_callee = entry->cost;
    }
}

/* Only functions that answer for `least` get an account. */
static struct books open_books(const struct finder *finder, const struct scope *scope,
                               int64_t least)
{
    const struct tree *tree = scope->tree;
    const struct nodes *nodes = &tree->nodes;
    struct books books = {.scope = scope, .entered = xcalloc(nodes->count, sizeof(uint32_t))};
    int64_t *answered = xcalloc(tree_frame_count(tree), sizeof *answered);
    for (uint32_t node = 1; node < nodes->count; node++) {
        uint32_t answering = scope->answering[node], parent = nodes->parent[node];
        books.entered[node] = answering == node     ? ROOT
                              : answering == parent ? node
                                                    : books.entered[parent];
        answered[nodes->frame[answering]] +=
            counts(finder, scope, node) ? tree->costs.self[node] : 0;
    }
    uint32_t *place = xcalloc(tree_frame_count(tree), sizeof *place);
    for (uint32_t frame = ROOT_FRAME + 1; frame < tree_frame_count(tree); frame++) {
        if (answered[frame] >= MAX(least, 1)) {
            VEC_PUSH(books.accounts, (struct account){.frame = frame});
            place[frame] = (uint32_t)books.accounts.count;
        }
    }
    VEC(struct entry) entries = {0};
    struct id_map pairs = {0};
    for (uint32_t node = 1; books.accounts.count && node < nodes->count; node++) {
        uint32_t frame = nodes->frame[scope->answering[node]], entered = books.entered[node];
        if (!place[frame])
            continue;
        int64_t self = counts(finder, scope, node) ? tree->costs.self[node] : 0;
        if (entered == ROOT) {
            books.accounts.at[place[frame] - 1].self += self;
            continue;
        }
        uint32_t *id = id_map_at(&pairs, id_pair(frame, nodes->frame[entered]));
        if (*id == NO_ID) {
            *id = (uint32_t)entries.count;
            VEC_PUSH(entries, (struct entry){.frame = frame, .callee = nodes->frame[entered]});
        }
        struct entry *entry = &entries.at[*id];
        entry->cost += self;

        if (entered == node) /* a recursion would count twice */
            entry->total += MIN(tree->costs.total[node], tree_total(tree) - entry->total);
    }
    for (size_t i = 0; i < entries.count; i++)
        post(&books.accounts.at[place[entries.at[i].frame] - 1], &entries.at[i], tree);
    if (books.accounts.count)
        qsort_r(books.accounts.at, books.accounts.count, sizeof(struct account), compare_accounts,
                tree_frames(tree));
    id_map_free(&pairs);
    free(entries.at);
    free(place);
    free(answered);
    return books;
}

static void close_books(struct books *books)
{
    free(books->entered);
    free(books->accounts.at);
}

/*
 * Go's dumps hide the frames in which a goroutine is parked, so only its state tells. Where they
 * give none, it is far more likely parked than not.
 */
static bool is_parked(struct part part, const struct blame *blame)
{
    static const char *const states[] = {"chan receive", "select", "sleep",
                                         "sem",          "sync.",  "IO wait"};
    const struct profile *profile = part.scope->tree->profile;
    if (!count_dumps(profile))
        return false;
    struct ranking ranking = rank_labels(part, "state");
    int64_t parked = 0;
    for (size_t i = 0; i < ranking.values.count; i++) {
        struct str state = str_of(profile->divisions.labels.at[ranking.values.at[i].label].value);
        for (size_t n = 0; n < COUNT_OF(states); n++)
            parked += str_starts(state, str_of(states[n])) ? ranking.values.at[i].cost : 0;
    }
    free(ranking.values.at);
    return ranking.values.count
               ? parked > blame->cost / 2
               : str_ends(frame_source(tree_frame(part.scope->tree, blame->frame)), STR(".go"));
}

/* ROOT_FRAME as the callee stands for the function's self. Parked threads blame no frame. */
static struct blame trace(const struct finder *finder, const struct books *books, uint32_t frame,
                          uint32_t callee, int64_t cost)
{
    const struct nodes *nodes = &books->scope->tree->nodes;
    bool *its = xcalloc(nodes->count, sizeof *its);
    for (uint32_t node = 1; node < nodes->count; node++)
        its[node] = nodes->frame[books->scope->answering[node]] == frame &&
                    counts(finder, books->scope, node) &&
                    nodes->frame[books->entered[node]] == callee;
    struct blame blame = {.frame = frame, .cost = cost};

    blame_line(&blame, (struct part){books->scope, its, NULL},
               callee == ROOT_FRAME ? NO_ID : callee);
    if (is_parked((struct part){books->scope, its, NULL}, &blame))
        blame.frame = NO_ID;
    free(its);
    return blame;
}

static const char *name_with_owner(struct finder *finder, uint32_t frame)
{
    return finder_text(finder, "%s%s", name_of(finder, frame),
                       tree_owner(finder->tree, frame) == OWNER_USER ? "" : ", in a library,");
}

/* Unplaced cost may be more of the same. */
static const char *bound_of(const struct tree *tree, int64_t cost)
{
    bool *is_marker = xmalloc(tree_frame_count(tree), sizeof *is_marker);
    for (uint32_t frame = 0; frame < tree_frame_count(tree); frame++)
        is_marker[frame] = is_unplaced(tree_frame(tree, frame));
    int64_t unplaced = tree_total(tree);
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        unplaced -= is_marker[tree->nodes.frame[node]] ? 0 : MIN(tree->costs.self[node], unplaced);
    free(is_marker);
    return unplaced > cost / 10 ? "at least " : "";
}

static void report_callee(struct finder *finder, const struct books *books,
                          const struct account *account)
{
    const struct tree *tree = books->scope->tree;
    bool alone = fraction_of(account->in_callee, account->called) >= NEARLY_ALL;
    int64_t cost = alone ? account->in_callee : account->called;
    if (!is_at_least(finder, account->in_callee, HOT_PERCENT) &&
        !is_at_least(finder, cost, SEVERAL_PERCENT))
        return;
    struct blame blame = trace(finder, books, account->frame, account->callee, account->in_callee);
    if (blame.frame == NO_ID)
        return;
    blame_start(&blame, tree->profile);
    const char *mark = finder_text(finder, "%s%s", bound_of(tree, cost),
                                   tree->metric->fidelity >= FIDELITY_INFERRED ? "~" : "");
    const char *part = alone ? ""
                             : finder_text(finder, "what it calls, %s%s in ", mark,
                                           format_percent(share(finder, account->in_callee)).text);
    finding_point_at(
        finder_add(finder, "own-code", account->frame, share(finder, cost),
                   xformat("%s spends %s%s of %s in %s%s%s.",
                           name_with_owner(finder, account->frame), mark,
                           format_percent(share(finder, cost)).text, whole_name(finder), part,
                           name_after(finder, account->callee, account->frame),
                           blame_place(finder, &blame, "from"))),
        books->scope, &blame);
}

/*
 * py-spy shows no frame for time.sleep. A thread whose first function is always on one line, and
 * calls next to nothing, is taken to sleep there.
 */
static bool seems_asleep(const struct tree *tree, const struct blame *blame)
{
    int64_t total = 0;
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        const struct frame *caller = tree_frame(tree, tree->nodes.frame[tree->nodes.parent[node]]);
        if (tree->nodes.frame[node] == blame->frame &&
            str_ends(frame_source(caller), STR("threading.py")))
            total += tree->costs.total[node];
    }
    return total >= blame->cost && fraction_of(blame->site_cost, total) >= ALWAYS;
}

/* A call can often be spared whole, but a function's own work seldom, so that counts for half. */
static void report_self(struct finder *finder, const struct books *books,
                        const struct account *account)
{
    const struct tree *tree = books->scope->tree;
    if (!is_at_least(finder, account->self, SEVERAL_PERCENT))
        return;
    struct blame blame = trace(finder, books, account->frame, ROOT_FRAME, account->self);
    if (blame.frame == NO_ID || seems_asleep(tree, &blame))
        return;
    /* With no line it only repeats the first row of a table, which in a trace is often a state. */
    if (!blame.site &&
        (tree->metric->samples == NO_ID || !is_at_least(finder, account->self, SELF_PERCENT)))
        return;
    finding_point_at(
        finder_add(finder, "own-code", account->frame, share(finder, account->self) / 2,
                   xformat("%s takes %s of %s itself%s.", name_with_owner(finder, account->frame),
                           format_percent(share(finder, account->self)).text, whole_name(finder),
                           blame_place(finder, &blame, "at"))),
        books->scope, &blame);
}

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
        trace(finder, books, account->frame, has_callee ? account->callee : ROOT_FRAME, cost);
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

/* A thread that hardly runs between its waits is waiting for a client, or has others do its work.
 */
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
    struct books books = open_books(finder, &scope, (int64_t)(side->least * whole));
    for (size_t i = 0; i < MIN(books.accounts.count, MOST_TRIED); i++)
        if (report_side(finder, &books, &books.accounts.at[i], side, whole))
            break;
    close_books(&books);
    scope_close(&scope);
}

void find_own_code(struct finder *finder)
{
    if (tree_is_one_level(finder->shown.tree))
        return;
    struct books books =
        open_books(finder, &finder->shown, share_of(tree_total(finder->tree), HOT_PERCENT));
    for (size_t i = 0; i < MIN(books.accounts.count, MOST_TRIED); i++) {
        const struct account *account = &books.accounts.at[i];
        if (has_a_name(finder->tree, account->frame) &&
            is_well_sampled(finder->tree, MAX(account->called, account->self))) {
            report_callee(finder, &books, account);
            report_self(finder, &books, account);
        }
    }
    close_books(&books);
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        find_in_side(finder, &sides[i]);
}
