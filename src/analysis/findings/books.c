#include "src/analysis/findings/books.h"

struct entry {
    uint32_t frame, callee;
    int64_t cost, total; /* `total` includes what it calls back */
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
    /* A framework mostly calls the user's code again; its own cost is not the caller's doing. */
    if (entry->cost < entry->total / 2 || !entry->cost ||
        frame_is_unplaced(tree_frame(tree, entry->callee)))
        return;
    account->called += entry->cost;

    if (entry->cost > account->in_callee ||
        (entry->cost == account->in_callee &&
         frame_compare(tree_frame(tree, entry->callee), tree_frame(tree, account->callee)) < 0)) {
        account->callee = entry->callee;
        account->in_callee = entry->cost;
    }
}

struct books books_open(const struct finder *finder, const struct scope *scope, int64_t least)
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
        if (*id >= entries.count) {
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

void books_close(struct books *books)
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

struct blame books_trace(const struct finder *finder, const struct books *books, uint32_t frame,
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
