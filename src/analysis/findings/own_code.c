/* own-code: the user's functions that answer for most, by what they call or by themselves. */
#include "src/analysis/findings/finder.h"
#include "src/model/printed.h"

enum { SEVERAL_PERCENT = 15, SELF_PERCENT = 25, MOST_TRIED = 3 };

#define NEARLY_ALL 0.85

/* Metrics that are not shown, yet cost time. */
static const struct side {
    const char *metric;
    double ns; /* that one unit is taken to cost; 0 to weigh it as a share of its own total */
    double least;
    const char *verb;
} sides[] = {
    {"io", 1, 0.2, "waits"}, {"exceptions", 20000, 0.02, "throws"}, {"wall", 0, 0.3, "spends"}};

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

static void post(struct account *account, const struct entry *entry, const struct tree *tree)
{
    /* A framework mostly calls the user's code again, and its own cost is not the caller's doing.
     */
    if (entry->cost < entry->total / 2 || !entry->cost)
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

/* Go's dumps hide the frames in which a goroutine is parked, so only its state tells. */
static bool is_parked(struct part part, int64_t cost)
{
    static const char *const states[] = {"chan ", "select", "sleep", "sem", "sync.", "IO wait"};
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
    return parked > cost / 2;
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
    if (is_parked((struct part){books->scope, its, NULL}, cost))
        blame.frame = NO_ID;
    free(its);
    return blame;
}

static const char *name_with_owner(struct finder *finder, uint32_t frame)
{
    return finder_text(finder, "%s%s", name_of(finder, frame),
                       tree_owner(finder->tree, frame) == OWNER_USER ? "" : ", in a library,");
}

/* Cost that the file gives to no function, as where a text is cut, may be more of the same. */
static const char *bound_of(const struct tree *tree, int64_t cost)
{
    int64_t unplaced = tree_total(tree);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        const char *name = tree_frame(tree, tree->nodes.frame[node])->name;
        if (*name != '[' ||
            (strcmp(name, PRINTED_REMAINDER) != 0 && strcmp(name, "[in no function's self]") != 0))
            unplaced -= MIN(tree->costs.self[node], unplaced);
    }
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

/* A call can often be spared whole, but a function's own work seldom, so that counts for half. */
static void report_self(struct finder *finder, const struct books *books,
                        const struct account *account)
{
    const struct tree *tree = books->scope->tree;
    if (!is_at_least(finder, account->self, SEVERAL_PERCENT))
        return;
    struct blame blame = trace(finder, books, account->frame, ROOT_FRAME, account->self);
    if (blame.frame == NO_ID)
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

static void report_side(struct finder *finder, const struct books *books, const struct side *side,
                        double whole)
{
    const struct tree *tree = books->scope->tree;
    const struct account *account = books->accounts.at;
    double weight = (double)account->in_callee / whole;
    if (weight < side->least || !is_well_sampled(tree, account->in_callee) ||
        tree_owner(tree, account->frame) != OWNER_USER ||
        in_long_waits(books, account->frame) > account->in_callee / 2)
        return;
    struct blame blame = trace(finder, books, account->frame, account->callee, account->in_callee);
    const char *amount =
        side->ns > 0 ? finder_text(finder, "%s%s, in a run of %s,",
                                   format_value(account->in_callee, tree->metric->unit).text,
                                   tree->metric->unit == UNIT_NS ? "" : " times",
                                   format_value(finder->duration, UNIT_NS).text)
                     : finder_text(finder, "%s of the busy '%s'", format_percent(weight).text,
                                   tree->metric->name);
    struct finding *finding =
        finder_add(finder, "own-code", account->frame, MIN(weight, 1),
                   xformat("%s %s %s in %s%s.", name_of(finder, account->frame), side->verb, amount,
                           name_after(finder, account->callee, account->frame),
                           blame_place(finder, &blame, "from")));
    finding_point_at(finding, books->scope, &blame);
    if (side->ns == 1)
        finder->running *= 1 - finding->weight / 2; /* other threads may run meanwhile */
}

static void find_in_side(struct finder *finder, const struct side *side)
{
    struct scope scope;
    if (strcmp(finder->tree->metric->name, side->metric) == 0 ||
        (side->ns > 0 && !finder->duration) || !scope_open_named(&scope, finder, side->metric))
        return;
    double whole = side->ns > 0
                       ? (double)finder->duration / side->ns
                       : (double)(tree_total(scope.tree) -
                                  cost_of_activity(scope.tree, scope.stacks, ACTIVITY_IDLE));
    struct books books = open_books(finder, &scope, (int64_t)(side->least * whole));
    if (books.accounts.count)
        report_side(finder, &books, side, whole);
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
