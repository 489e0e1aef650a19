/* One function's source, with the cost of each line, and below it what the line at the cursor
 * calls. */
#include "src/base/pattern.h"
#include "src/report/caption.h"
#include "src/report/cost_tables.h"
#include "src/report/on_pieces.h"
#include "ui/view.h"

enum { PANE_ROWS = 5, QUOTE_ROWS = 2, SMALLEST_FOR_PANE = 12 };

struct visit {
    uint32_t function;
    size_t row;
};

struct source_view {
    struct context *context;
    const struct tree *tree; /* by line; NULL if there are no lines */
    struct diag why;
    function_list functions; /* that have lines, by self */
    uint32_t function;       /* or NO_ID */
    struct listing listing;
    struct list list;
    VEC(struct visit) walked;
};

static void show_function(struct source_view *view, uint32_t function)
{
    size_t count;
    const struct line_cost *lines = session_lines(&view->context->session, function, &count);
    free(view->listing.rows.at);
    list_free(&view->list);
    view->function = function;
    view->listing = listing_of(view->tree, lines, count, view->context->sources, WHOLE_FILES);
    view->list = (struct list){.cursor = view->listing.hottest};
}

/* The most self cost is often a library's, whose source the user neither has nor wants. */
static uint32_t first_function(const struct source_view *view)
{
    struct session *session = &view->context->session;
    const finding_list *findings = session->diff || session_findings_wait(session)
                                       ? &(finding_list){0}
                                       : session_findings(session);
    for (size_t i = 0; i < findings->count; i++)
        if (findings->at[i].line && findings->at[i].frame != NO_ID &&
            findings->at[i].metric == view->tree->metric)
            return findings->at[i].frame;
    return view->functions.at[0].frame;
}

static void *open_view(struct context *context)
{
    struct source_view *view = xcalloc(1, sizeof *view);
    view->context = context;
    view->function = NO_ID;
    view->tree = session_tree_with_pieces(&context->session, NEED_LINES, &view->why);
    const line_list *lines = &context->session.lines;
    for (size_t i = 0; view->tree && i < lines->count; i++) {
        if (!i || lines->at[i].function != lines->at[i - 1].function)
            VEC_PUSH(view->functions, (struct function){.frame = lines->at[i].function});
        struct cost *cost = &VEC_LAST(view->functions).cost;
        cost->self += lines->at[i].self;
        cost->total = MAX(cost->total, lines->at[i].total);
    }
    if (view->functions.count) {
        functions_sort(&view->functions, view->tree, BY_SELF, 0);
        show_function(view, first_function(view));
    }
    return view;
}

static void close_view(void *state)
{
    struct source_view *view = state;
    list_free(&view->list);
    free(view->listing.rows.at);
    free(view->functions.at);
    free(view->walked.at);
    free(view);
}

static function_list callees_at_cursor(const struct source_view *view)
{
    const struct line_cost *line =
        view->listing.rows.count ? view->listing.rows.at[view->list.cursor].cost : NULL;
    return line && line->line ? line_callees(view->tree, line) : (function_list){0};
}

static void fill_callee(const void *context, const void *item, struct row *row)
{
    const struct tree *tree = context;
    const struct function *callee = item;
    row_function(row, tree, "called from this line (Enter walks to the first)", callee->frame, 0);
    row_percent(row, "total%", callee->cost.total, tree_total(tree))->tone =
        heat_of(callee->cost.total, tree_total(tree));
    row_value(row, NULL, "total", callee->cost.total, tree->metric->unit);
}

static const char *caveat(const struct source_view *view)
{
    const struct session *session = &view->context->session;
    if (view->listing.outdated)
        return OUTDATED_SOURCE;
    if (view->tree->metric->fidelity == FIDELITY_ESTIMATED && session->selection.transforms.count)
        return "The lines of a call graph are shown without the transforms.";
    if (!view->listing.has_source)
        return "Its source is not under the working directory or a --source DIR.";
    return session->diff ? LATER_SIDE_ONLY : NULL;
}

/* The line at the cursor, if it is cut above, and what it calls. */
static void draw_pane(const struct source_view *view, struct area area)
{
    char *text = listing_cut_text(&view->listing.rows.at[view->list.cursor], &view->list.grid);
    if (text)
        draw_sentence(
            area_take_top(&area, text_width(str_of(text)) > area.screen->width ? QUOTE_ROWS : 1),
            text);
    free(text);
    function_list callees = callees_at_cursor(view);
    if (callees.count)
        pane_draw(area, TABLE_OF(callees, fill_callee, view->tree));
    free(callees.at);
}

static void draw(void *state, struct area area)
{
    struct source_view *view = state;
    if (view->function == NO_ID) {
        draw_sentence(area, view->tree ? "Nothing here has any cost." : view->why.message);
        return;
    }
    struct strbuf name = {0};
    caption_append(&name, tree_frame(view->tree, view->function), area.screen->width, false);
    struct line *title = &area_row(area_take_top(&area, area.height > 3), 0)->line;
    screen_add(area.screen, title, TONE_STRONG, strbuf_text(&name));
    free(name.at);
    const struct source_file *file = view_source_place(view, &(uint32_t){0});
    if (file) {
        screen_add(area.screen, title, TONE_FAINT, "  ");
        screen_add(area.screen, title, TONE_FAINT, file->path);
    }
    if (caveat(view) && area.height > 4)
        screen_add(area.screen, &area_row(area_take_bottom(&area, 1), 0)->line, TONE_DOUBT,
                   caveat(view));
    struct area pane = area_take_bottom(&area, area.height >= SMALLEST_FOR_PANE ? PANE_ROWS : 0);
    list_draw(&view->list, area, TABLE_OF(view->listing.rows, fill_listing_row, view->tree));
    if (pane.height && view->listing.rows.count)
        draw_pane(view, pane);
}

/* The hottest of the lines that are cooler than the cursor's, or else the hottest of all. */
static size_t next_hottest(const struct source_view *view)
{
    const struct listing_row *rows = view->listing.rows.at;
    size_t here = view->list.cursor, best = SIZE_MAX;
    for (size_t i = 0; rows[here].cost && i < view->listing.rows.count; i++) {
        int sign = rows[i].cost ? line_compare_heat(rows[i].cost, rows[here].cost) : 1;
        if ((sign < 0 || (!sign && i > here)) &&
            (best == SIZE_MAX || line_compare_heat(rows[i].cost, rows[best].cost) > 0))
            best = i;
    }
    return best == SIZE_MAX ? view->listing.hottest : best;
}

static enum outcome act(void *state, enum action action)
{
    struct source_view *view = state;
    if (view->function == NO_ID)
        return OUTCOME_IGNORED;
    if (action == ACT_HOT_PATH && view->listing.rows.count) {
        list_jump(&view->list, next_hottest(view));
    } else if (action == ACT_TOGGLE || action == ACT_OPEN) {
        function_list callees = callees_at_cursor(view);
        if (callees.count) {
            VEC_PUSH(view->walked, (struct visit){view->function, view->list.cursor});
            show_function(view, callees.at[0].frame);
        } else {
            context_say(view->context, "Nothing is called from this line.");
        }
        free(callees.at);
    } else if ((action == ACT_BACK || action == ACT_CLOSE) && view->walked.count) {
        struct visit back = view->walked.at[--view->walked.count];
        show_function(view, back.function);
        view->list.cursor = back.row;
    } else if (!list_move(&view->list, action, view->listing.rows.count)) {
        return OUTCOME_IGNORED;
    }
    return OUTCOME_DONE;
}

static bool click(void *state, size_t x, size_t y)
{
    struct source_view *view = state;
    (void)x;
    return list_click(&view->list, y, view->listing.rows.count);
}

static struct spot spot(const void *state)
{
    const struct source_view *view = state;
    struct spot spot = NO_SPOT;
    spot.frame = view->context->session.diff ? NO_ID : view->function;
    return spot;
}

static uint32_t frame_at(const void *state, size_t row)
{
    return ((const struct source_view *)state)->functions.at[row].frame;
}

static bool seek(void *state, const bool *frames, enum seek how)
{
    struct source_view *view = state;
    if (view->function == NO_ID)
        return false;
    size_t here = 0;
    while (here + 1 < view->functions.count && frame_at(view, here) != view->function)
        here++;
    bool *marks = session_marks_for(&view->context->session, view->tree, frames);
    size_t row = seek_row(view, frame_at, view->functions.count, here, marks, how);
    free(marks);
    if (row != SIZE_MAX && frame_at(view, row) != view->function) {
        view->walked.count = 0;
        show_function(view, frame_at(view, row));
    }
    return row != SIZE_MAX;
}

const struct source_file *view_source_place(const void *state, uint32_t *line)
{
    const struct source_view *view = state;
    if (!view->listing.rows.count)
        return NULL;
    *line = MAX(view->listing.rows.at[view->list.cursor].line, 1);
    return view->listing.rows.at[view->list.cursor].source;
}

static void command(const void *state, struct strbuf *name, struct strbuf *flags)
{
    const struct source_view *view = state;
    char *pattern = view->function == NO_ID
                        ? xstrdup(".")
                        : pattern_for_exactly(tree_frame(view->tree, view->function)->name);
    strbuf_puts(name, "lines ");
    text_append_shell_word(name, pattern);
    for (size_t i = 0; i < view->context->source_folders.count; i++) {
        strbuf_puts(flags, " --source ");
        text_append_shell_word(flags, view->context->source_folders.at[i]);
    }
    free(pattern);
}

static void write_view(void *state, struct report *report)
{
    const struct source_view *view = state;
    if (view->function == NO_ID)
        return;
    line_list lines = {0};
    lines.at =
        (struct line_cost *)session_lines(&view->context->session, view->function, &lines.count);
    report_lines(report, view->tree, &lines, view->context->sources, 0);
}

void view_source_go_to(void *state, uint32_t line)
{
    struct source_view *view = state;
    for (size_t row = view->listing.rows.count; row-- > 0;)
        if (view->listing.rows.at[row].cost && view->listing.rows.at[row].cost->line == line)
            list_jump(&view->list, row);
}

const struct view_ops view_source = {
    .title = "Source",
    .hints = "e edit  * next hot line  Enter walk to the callee  Esc back  / function",
    .open = open_view,
    .close = close_view,
    .draw = draw,
    .act = act,
    .click = click,
    .spot = spot,
    .seek = seek,
    .command = command,
    .write = write_view,
};
