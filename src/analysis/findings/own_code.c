/* own-code: the user's functions that answer for most, by what they call or by themselves. */
#include "src/analysis/findings/books.h"

enum { SEVERAL_PERCENT = 15, SELF_PERCENT = 25 };

#define NEARLY_ALL 0.85
#define ALWAYS 0.98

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
        is_marker[frame] = frame_is_unplaced(tree_frame(tree, frame));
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
    struct blame blame =
        books_trace(finder, books, account->frame, account->callee, account->in_callee);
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
    struct blame blame = books_trace(finder, books, account->frame, ROOT_FRAME, account->self);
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

void find_own_code(struct finder *finder)
{
    if (tree_is_one_level(finder->shown.tree))
        return;
    struct books books =
        books_open(finder, &finder->shown, share_of(tree_total(finder->tree), HOT_PERCENT));
    for (size_t i = 0; i < MIN(books.accounts.count, MOST_TRIED); i++) {
        const struct account *account = &books.accounts.at[i];
        if (has_a_name(finder->tree, account->frame) &&
            is_well_sampled(finder->tree, MAX(account->called, account->self))) {
            report_callee(finder, &books, account);
            report_self(finder, &books, account);
        }
    }
    books_close(&books);
    find_in_other_metrics(finder);
}
