/* The call tree, and the bottom-up tree. */
#include "src/report/on_one_profile.h"
#include "src/report/on_several_profiles.h"
#include "src/report/tree_table.h"
#include "ui/branches.h"
#include "ui/headlines.h"
#include "ui/view.h"

enum { SMALLEST_FOR_PANE = 14, LARGEST_PANE = 8 };

struct tree_view {
    struct context *context;
    const struct tree *tree;
    struct branches branches;
    size_t shift, first_rows;
    function_list top; /* for the pane */
    enum function_order top_order;
    struct headlines headlines;
    branch_states marked_states;
    uint32_t marked;
};

static bool is_inverted(const struct tree_view *view)
{
    return view->branches.outline->kind == OUTLINE_INVERTED;
}

/* Titles included. The pane grows into what the first screen of the tree left empty. */
static size_t pane_rows(const struct tree_view *view, size_t height)
{
    if (is_inverted(view) || tree_is_one_level(view->tree) || height < SMALLEST_FOR_PANE)
        return 0;
    size_t spare =
        height - MIN(height, 1 + view->first_rows + headlines_rows(&view->headlines, height));
    return MIN(MAX(MIN(spare, height / 4), MAX(height / 7, 3)), 1 + LARGEST_PANE);
}

static struct tree_view *new_view(struct context *context, enum outline_kind kind)
{
    struct tree_view *view = xcalloc(1, sizeof *view);
    view->context = context;
    view->tree = context->session.tree;
    view->branches.outline = outline_new(view->tree, kind);
    view->top_order = ORDER_COUNT;
    view->headlines.context = context;
    if (context->filtering)
        branches_filter(&view->branches, context->matches);
    return view;
}

static void *open_top_down(struct context *context)
{
    struct tree_view *view = new_view(context, OUTLINE_PLAIN);
    const struct diff *diff = context->session.diff;
    size_t height = context->body_height;
    view->headlines = headlines_open(context);
    view->first_rows = height;
    size_t rows = height - MIN(height, 1 + pane_rows(view, height) +
                                           headlines_rows(&view->headlines, height));
    if (context->filtering)
        return view;
    branches_open_overview(&view->branches, MAX(rows, 8));
    for (size_t i = diff ? diff->paths.count : 0; i-- > 0;)
        branches_reveal(&view->branches, diff->paths.at[i].node);
    view->first_rows = view->branches.rows.count;
    return view;
}

static void *open_inverted(struct context *context)
{
    struct tree_view *view = new_view(context, OUTLINE_INVERTED);
    branches_refresh(&view->branches, ROOT);
    return view;
}

static void close_view(void *state)
{
    struct tree_view *view = state;
    branches_free(&view->branches);
    free(view->top.at);
    free(view->marked_states.at);
    headlines_free(&view->headlines);
    free(view);
}

static void draw_pane(struct tree_view *view, struct area area)
{
    struct session *session = &view->context->session;
    struct function_columns columns = {.tree = view->tree, .bar = true};
    if (session->diff) {
        columns.title = "largest changes in self (2 for all)";
        pane_draw(area, TABLE_OF(session->diff->changes, fill_change, &columns));
        return;
    }
    if (view->top_order != view->context->order) {
        function_list all = *session_functions(session);
        view->top_order = view->context->order;
        functions_sort(&all, view->tree, view->top_order, LARGEST_PANE);
        for (view->top.count = 0; view->top.count < MIN(all.count, LARGEST_PANE);) {
            struct function next = all.at[view->top.count];
            VEC_PUSH(view->top, next);
        }
    }
    char *title = xformat("top by %s (2 for all)", function_order_name(view->top_order));
    columns.title = title;
    columns.spread = view->top_order == BY_MAX;
    pane_draw(area, TABLE_OF(view->top, fill_function, &columns));
    free(title);
}

/* The indent slides left as the cursor goes deeper, so that its name stays in view. */
static void follow_indent(struct tree_view *view)
{
    const struct branches *branches = &view->branches;
    size_t room = MAX(branches->list.grid.row.guide_room / 2, 3) - 1;
    size_t indent = branches->rows.count ? branches->rows.at[branches->list.cursor].indent : 0;
    if (indent > view->shift + room || indent < view->shift + (view->shift > 0))
        view->shift = indent > room ? indent - room / 2 : 0;
}

static void draw(void *state, struct area area)
{
    struct tree_view *view = state;
    struct branches *branches = &view->branches;
    size_t height = area.height;
    struct layout_rules *rules = &branches->rules;
    if (view->context->sorts_trees && (!rules->sorted || rules->order != view->context->order)) {
        rules->sorted = true;
        rules->order = view->context->order;
        branches_refresh(branches, branches_cursor(branches));
    }
    headlines_draw(&view->headlines,
                   area_take_top(&area, headlines_rows(&view->headlines, height)));
    if (pane_rows(view, height))
        draw_pane(view, area_take_bottom(&area, pane_rows(view, height)));
    struct tree_columns columns = {.outline = branches->outline,
                                   .title = is_inverted(view) ? "function, then its callers"
                                                              : "function",
                                   .rows = &branches->rows,
                                   .of_parent = view->context->of_parent,
                                   .bar = true,
                                   .handles = &branches->rules,
                                   .matches = view->context->matches};
    struct table table = TABLE_OF(branches->rows, fill_tree_row, &columns);
    grid_measure(&branches->list.grid, table, branches->list.cursor, 1, area.screen->width);
    follow_indent(view);
    columns.shift = view->shift;
    list_draw(&branches->list, area, table);
    for (size_t row = 0; view->context->finding && !is_inverted(view) && row < area.height; row++)
        area_row(area, row)->selected = false;
}

static enum outcome act(void *state, enum action action)
{
    struct tree_view *view = state;
    enum outcome outcome = headlines_act(&view->headlines, action, !view->branches.list.cursor);
    if (outcome != OUTCOME_IGNORED)
        return outcome;
    bool stopped = false;
    bool taken = branches_act(&view->branches, action, &stopped);
    if (stopped)
        context_say(view->context, "Opened the nearest callers; press E further down for more.");
    return taken ? OUTCOME_DONE : OUTCOME_IGNORED;
}

static bool click(void *state, size_t x, size_t y)
{
    struct tree_view *view = state;
    (void)x;
    return headlines_click(&view->headlines, y) ||
           list_click(&view->branches.list, y, view->branches.rows.count);
}

static struct spot spot(const void *state)
{
    const struct tree_view *view = state;
    size_t finding = is_inverted(view) ? 0 : view->context->finding;
    if (finding)
        return (struct spot){session_findings(&view->context->session)->at[finding - 1].frame,
                             NO_ID, 0, NO_ID};
    uint32_t id = branches_cursor(&view->branches);
    struct branch branch = outline_branch(view->branches.outline, id);
    return id == ROOT
               ? NO_SPOT
               : (struct spot){branch.frame, is_inverted(view) ? NO_ID : id, branch.flags, NO_ID};
}

static void reveal(void *state, uint32_t node)
{
    ((struct tree_view *)state)->context->finding = 0;
    branches_reveal(&((struct tree_view *)state)->branches, node);
}

static bool seek_top_down(void *state, const bool *frames, enum seek seek)
{
    struct tree_view *view = state;
    uint32_t node = seek_node(view->tree, branches_cursor(&view->branches), frames, seek);
    if (node != NO_ID)
        reveal(view, node);
    return node != NO_ID;
}

static uint32_t frame_at(const void *state, size_t row)
{
    const struct branches *branches = &((const struct tree_view *)state)->branches;
    return branches->rows.at[row].folded
               ? NO_ID
               : outline_branch(branches->outline, branches->rows.at[row].id).frame;
}

/* A function with no self cost is no root here. It is reached from the heaviest leaf below it. */
static bool reveal_as_caller(struct tree_view *view, uint32_t node)
{
    const struct tree *tree = view->tree;
    struct outline *outline = view->branches.outline;
    uint32_t leaf = node, id = ROOT;
    for (uint32_t below = node; below <= tree->nodes.last[node]; below++)
        leaf = tree->costs.self[below] > tree->costs.self[leaf] ? below : leaf;
    for (uint32_t at = leaf; id != NO_ID && at >= node; at = tree->nodes.parent[at])
        for (id = outline_first(outline, id);
             id != NO_ID && outline_branch(outline, id).frame != tree->nodes.frame[at];)
            id = outline_next(outline, id);
    if (id != NO_ID)
        reveal(view, id);
    return id != NO_ID;
}

static bool seek_inverted(void *state, const bool *frames, enum seek seek)
{
    struct tree_view *view = state;
    size_t row = seek_row(view, frame_at, view->branches.rows.count, view->branches.list.cursor,
                          frames, seek);
    if (row != SIZE_MAX) {
        list_jump(&view->branches.list, row);
        return true;
    }
    uint32_t node = seek_node(view->tree, ROOT, frames, SEEK_BEST);
    return node != NO_ID && reveal_as_caller(view, node);
}

static void bookmark(void *state, enum bookmark what)
{
    struct tree_view *view = state;
    branch_states *current = &view->branches.rules.states;
    branch_states *from = what == BOOKMARK_SET ? current : &view->marked_states;
    branch_states *to = what == BOOKMARK_SET ? &view->marked_states : current;
    VEC_RESERVE(*to, from->count);
    to->count = from->count;
    if (from->count)
        memcpy(to->at, from->at, from->count);
    if (what == BOOKMARK_SET)
        view->marked = branches_cursor(&view->branches);
    else
        branches_refresh(&view->branches, view->marked);
}

static struct tree_request request_of(const struct tree_view *view)
{
    /* The whole of a large inverted tree is more than anyone would read. */
    return (struct tree_request){.invert = is_inverted(view),
                                 .of_parent = view->context->of_parent,
                                 .min_percent = is_inverted(view) ? -1 : 0};
}

static void command(const void *state, struct strbuf *name, struct strbuf *flags)
{
    const struct tree_view *view = state;
    struct tree_request request = request_of(view);
    strbuf_puts(name, view->context->session.diff ? "diff --tree" : "tree");
    strbuf_puts(flags, request.invert              ? " --invert"
                       : tree_is_large(view->tree) ? " --min-percent 0"
                                                   : "");
    strbuf_puts(flags, request.of_parent && !view->context->session.diff ? " --of-parent" : "");
}

static void write_view(void *state, struct report *report)
{
    struct tree_view *view = state;
    struct tree_request request = request_of(view);
    if (view->context->session.diff)
        report_verdict(report, view->context->session.diff);
    report_tree(report, view->tree, &request);
}

const struct view_ops view_tree = {
    .title = "Tree",
    .hints = "Enter open  F findings  a only mine  * hot path  / search  f focus  u undo",
    .open = open_top_down,
    .close = close_view,
    .draw = draw,
    .act = act,
    .click = click,
    .spot = spot,
    .seek = seek_top_down,
    .reveal = reveal,
    .bookmark = bookmark,
    .command = command,
    .shows_threads = true,
    .write = write_view,
};

const struct view_ops view_inverted = {
    .title = "Bottom-up",
    .brief_title = "Up",
    .hints = "Enter callers  * main callers  / search  f focus  m hide  u undo",
    .open = open_inverted,
    .close = close_view,
    .draw = draw,
    .act = act,
    .click = click,
    .spot = spot,
    .seek = seek_inverted,
    .bookmark = bookmark,
    .command = command,
    .shows_threads = true,
    .write = write_view,
};
