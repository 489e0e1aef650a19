#include "src/report/cost_tables.h"

#include "src/analysis/ownership.h"

#include <math.h>

enum tone heat_of(int64_t part, int64_t whole)
{
    double share = fraction_of(part, whole);
    return share >= 0.2 ? TONE_HOT : share >= 0.05 ? TONE_WARM : TONE_PLAIN;
}

static const char *text_or_null(const char *text)
{
    return *text ? text : NULL;
}

struct cell *row_thread(struct row *row, const char *key, const char *title,
                        const struct tree *tree, uint32_t frame)
{
    bool none = frame == NO_ID || frame == ROOT_FRAME;
    return row_text(row, key, title,
                    none ? NULL : row_own(row, thread_label(tree_frame(tree, frame))));
}

struct cell *row_function(struct row *row, const struct tree *tree, const char *title, uint32_t id,
                          unsigned flags)
{
    const struct frame *frame = tree_frame(tree, id);
    size_t at = row->cells.count;
    struct cell *name = row_name(row, "name", title, frame);
    name->guessed = flags & NODE_GUESSED;
    if (row->dims_foreign && tree_is_foreign(tree, id))
        name->tone = TONE_FAINT;
    row_text(row, "module", NULL, text_or_null(frame->module));
    row_text(row, "file", NULL, frame->kind == FRAME_THREAD ? NULL : text_or_null(frame->file));
    strbuf_puts(&row->suffix, frame->kind == FRAME_THREAD ? " [thread]"
                              : flags & NODE_COLLAPSED    ? " [+]"
                                                          : "");
    return &row->cells.at[at];
}

void row_marks(struct row *row, unsigned flags)
{
    row_flag(row, "self_guessed", flags & NODE_SELF_GUESSED);
    row_flag(row, "collapsed", flags & NODE_COLLAPSED);
    row_flag(row, "estimated", flags & NODE_ESTIMATED);
}

bool self_is_guessed(const struct tree *tree, unsigned flags)
{
    return flags & NODE_SELF_GUESSED ||
           (flags & NODE_ESTIMATED && !tree_follows_graph(tree) && !tree_is_one_level(tree));
}

/* Of a link, which has no self, a redrawn call graph may have only some of the calls. */
static bool has_partial_calls(const struct tree *tree, const struct function *function)
{
    return function->cost.self == UNKNOWN && tree_is_redrawn(tree);
}

static void add_calls(struct row *row, const struct tree *tree, const struct function *function,
                      bool beside_self)
{
    bool shown = tree_has_calls(tree), by_self = tree_lacks_total(tree) && beside_self;
    enum unit unit = tree->metric->unit;
    struct cost cost = function->cost;
    bool partial = has_partial_calls(tree, function);
    struct cell *cell = row_value(row, "calls", shown ? "calls" : NULL, cost.calls, UNIT_COUNT);
    cell->guessed = partial;
    cell->spare = 1;
    cell = row_per_call(row, "per_call", shown && !by_self ? "per call" : NULL, cost.total,
                        cost.calls, unit);
    cell->guessed = partial || function->flags & NODE_ESTIMATED;
    cell->spare = 2;
    if (beside_self)
        row_per_call(row, "self_per_call", shown && by_self ? "self/call" : NULL, cost.self,
                     cost.calls, unit)
            ->spare = 2;
}

static void add_spread(struct row *row, const struct tree *tree, const struct function *function,
                       bool shown)
{
    struct spread_figures spread = function_spread(tree, function);
    row_value(row, "min", shown ? "min" : NULL, spread.min, UNIT_NS)->spare = 4;
    row_value(row, "median", shown ? "median" : NULL, spread.median, UNIT_NS);
    row_value(row, "p95", shown ? "p95" : NULL, spread.p95, UNIT_NS)->spare = 4;
    row_value(row, "p99", shown ? "p99" : NULL, spread.p99, UNIT_NS)->spare = 3;
    row_value(row, "max", shown ? "max" : NULL, spread.max, UNIT_NS);
    row_thread(row, "slowest_thread", shown ? "slowest on" : NULL, tree, spread.slowest_thread)
        ->spare = 3;
    row_value(row, "slowest_start", shown ? "at" : NULL, spread.slowest_start, UNIT_NS)->spare = 3;
}

static void add_frame_types(struct row *row, const struct tree *tree,
                            const struct function *function)
{
    int64_t by_type[FRAME_TYPE_COUNT];
    bool known = function_frame_types(tree, function, by_type);
    for (enum frame_type type = 0; type < FRAME_TYPE_COUNT; type++)
        row_value(row, frame_type_name(type), frame_type_name(type),
                  known ? by_type[type] : UNKNOWN, tree->metric->unit);
}

void fill_function(const void *context, const void *item, struct row *row)
{
    const struct function_columns *columns = context;
    const struct function *function = item;
    const struct tree *tree = columns->tree;
    struct cost cost = function->cost;
    int64_t whole = tree_total(tree);
    bool totals = !tree_lacks_total(tree) && !columns->spread;
    row_function(row, tree, columns->title ? columns->title : "function", function->frame,
                 function->flags);
    if (columns->bar)
        row_bar(row, cost.self, whole, heat_of(cost.self, whole));
    row_percent(row, columns->spread ? NULL : "self%", cost.self, whole)->tone =
        heat_of(cost.self, whole);
    row_value(row, "self", columns->spread ? NULL : "self", cost.self, tree->metric->unit)
        ->guessed = self_is_guessed(tree, function->flags);
    row_percent(row, totals ? "total%" : NULL, cost.total, whole)->spare = 5;
    row_value(row, "total", tree_lacks_total(tree) ? NULL : "total", cost.total, tree->metric->unit)
        ->guessed = function->flags & NODE_ESTIMATED;
    add_calls(row, tree, function, true);
    if (columns->spread)
        row->cells.at[row->cells.count - 2].title = NULL; /* the median says more than the mean */
    if (tree->metric->spreads.count || columns->spread)
        add_spread(row, tree, function, columns->spread);
    if (columns->frame_types)
        add_frame_types(row, tree, function);
    if (columns->by_thread)
        row_thread(row, "thread", "thread", tree, tree_frame(tree, function->frame)->thread);
    row_marks(row, function->flags);
}

static void add_links(call_rows *rows, const struct neighbours *all, uint32_t subject,
                      enum link_side side)
{
    link_list links = links_beside(all, subject, side);
    for (size_t i = 0; i < links.count; i++) {
        const struct link *link = &links.at[side == LINK_CALLERS ? links.count - 1 - i : i];
        struct function other = link_as_function(link, side);
        VEC_PUSH(*rows, (struct call_row){side == LINK_CALLERS ? CALL_CALLER : CALL_CALLEE, subject,
                                          other});
    }
}

void call_rows_add(call_rows *rows, const struct neighbours *links, const struct function *function)
{
    add_links(rows, links, function->frame, LINK_CALLERS);
    VEC_PUSH(*rows, (struct call_row){CALL_FUNCTION, function->frame, *function});
    add_links(rows, links, function->frame, LINK_CALLEES);
}

void fill_call(const void *context, const void *item, struct row *row)
{
    static const char *const relations[] = {"function", "caller", "callee"};
    const struct function_columns *columns = context;
    const struct call_row *call = item;
    const struct tree *tree = columns->tree;
    const struct function *function = &call->function;
    bool is_subject = call->relation == CALL_FUNCTION;
    row_text(row, "function", NULL, tree_frame(tree, call->subject)->name);
    row_text(row, "relation", NULL, relations[call->relation]);
    row_function(row, tree, "callers, function, callees", function->frame, function->flags)->tone =
        is_subject ? TONE_STRONG : TONE_PLAIN;
    strbuf_puts(&row->guide, is_subject                      ? ""
                             : call->relation == CALL_CALLER ? text_glyph("  ← ", "  <- ")
                                                             : text_glyph("  → ", "  -> "));
    row_percent(row, "total%", function->cost.total, tree_total(tree))->tone =
        heat_of(function->cost.total, tree_total(tree));
    row_value(row, "total", "total", function->cost.total, tree->metric->unit)->guessed =
        function->flags & NODE_ESTIMATED;
    struct cell *self = row_value(row, "self", "self", function->cost.self, tree->metric->unit);
    self->blank = !is_subject;
    self->guessed = self_is_guessed(tree, function->flags);
    add_calls(row, tree, function, false);
    if (columns->by_thread)
        row_thread(row, "thread", "thread", tree, tree_frame(tree, call->subject)->thread);
    row_flag(row, "guessed", function->flags & NODE_GUESSED);
    row_flag(row, "estimated", function->flags & NODE_ESTIMATED);
    row_flag(row, "calls_partial",
             function->cost.calls != UNKNOWN && has_partial_calls(tree, function));
}

char *describe_spread(const struct tree *tree, const struct function *function)
{
    static const char *const names[] = {"min", "median", "p95", "p99", "max"};
    struct spread_figures spread = function_spread(tree, function);
    const int64_t values[] = {spread.min, spread.median, spread.p95, spread.p99, spread.max};
    if (!spread.calls)
        return NULL;
    struct strbuf text = {0};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (values[i] != UNKNOWN)
            strbuf_printf(&text, "%s%s %s", text.count ? ", " : "", names[i],
                          format_value(values[i], UNIT_NS).text);
    if (spread.slowest_thread != NO_ID) {
        char *thread = thread_label(tree_frame(tree, spread.slowest_thread));
        strbuf_printf(&text, " on %s", thread);
        free(thread);
    }
    if (spread.slowest_start != UNKNOWN)
        strbuf_printf(&text, " at %s", format_value(spread.slowest_start, UNIT_NS).text);
    return strbuf_take(&text);
}

const char *describe_no_threads(const struct tree *tree)
{
    return nodes_have_threads(&tree->profile->nodes, &tree->profile->frames)
               ? "No thread has any cost here."
               : "This profile does not say which thread did what.";
}

void fill_thread(const void *context, const void *item, struct row *row)
{
    const struct tree *tree = context;
    const struct thread_cost *thread = item;
    const struct frame *frame = tree_frame(tree, thread->frame);
    row_text(row, "name", NULL, frame->name);
    row_text(row, "id", NULL, text_or_null(frame->file));
    row_percent(row, "total%", thread->total, tree_total(tree))->tone =
        heat_of(thread->total, tree_total(tree));
    row_value(row, "total", "total", thread->total, tree->metric->unit);
    row_thread(row, NULL, "thread", tree, thread->frame);
    row_thread(row, "container", NULL, tree, thread->container);
    if (thread->container != ROOT_FRAME) {
        struct cell *shown = &row->cells.at[row->cells.count - 2];
        shown->text = row_own(row, xformat("%s in %s", shown->text, VEC_LAST(row->cells).text));
    }
    row_name(row, "hottest", "its hottest function", tree_frame(tree, thread->hottest));
    row_value(row, "hottest_self", NULL, thread->hottest_self, tree->metric->unit);
    strbuf_printf(&row->suffix, " %s",
                  format_percent(fraction_of(thread->hottest_self, thread->total)).text);
}

void fill_imbalance(const void *context, const void *item, struct row *row)
{
    const struct tree *tree = context;
    const struct imbalance *imbalance = item;
    enum unit unit = tree->metric->unit;
    row_function(row, tree, "function", imbalance->frame, 0);
    row_real(row, "imbalance", "max/mean", CELL_RATIO,
             imbalance->mean > 0 ? (double)imbalance->max / imbalance->mean : NAN);
    row_value(row, "self", "self", imbalance->sum, unit)->spare = 2;
    row_per_call(row, "mean", "mean", imbalance->sum, imbalance->among, unit);
    row_value(row, "max", "max", imbalance->max, unit);
    row_value(row, "threads", "threads", imbalance->threads, UNIT_COUNT)->spare = 1;
    row_value(row, "peers", "of peers", imbalance->among, UNIT_COUNT)->spare = 1;
    row_thread(row, "slowest", "slowest", tree, imbalance->slowest);
}

struct cell *row_change(struct row *row, const char *key, const char *title, int64_t change,
                        enum unit unit)
{
    struct cell *cell = row_value(row, key, title, change, unit);
    cell->is_signed = true;
    cell->tone = change > 0 ? TONE_HOT : change < 0 ? TONE_COOL : TONE_PLAIN;
    return cell;
}

struct cell *row_ratio(struct row *row, int64_t before, int64_t after)
{
    return row_real(row, "ratio", "ratio", CELL_RATIO,
                    before > 0 ? fraction_of(after, before) : NAN);
}
