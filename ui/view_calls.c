/* One function, with its callers above and its callees below. Enter walks to another. */
#include "src/base/pattern.h"
#include "src/report/cost_tables.h"
#include "src/report/on_one_profile.h"
#include "ui/view.h"

struct calls_view {
    struct context *context;
    const struct tree *tree;
    VEC(uint32_t) trail; /* the functions walked through; the last is shown */
    call_rows rows;
    char *footnote;
    struct list list;
};

static void show_last(struct calls_view *view)
{
    const struct function *function =
        session_function(&view->context->session, VEC_LAST(view->trail));
    struct neighbours links = neighbours_of_one(view->tree, function->frame);
    view->rows.count = 0;
    call_rows_add(&view->rows, &links, function);
    neighbours_free(&links);
    free(view->footnote);
    view->footnote = view->context->session.diff ? xstrdup(LATER_SIDE_ONLY)
                                                 : describe_spread(view->tree, function);
    list_free(&view->list);
    view->list = (struct list){0};
    while (view->rows.at[view->list.cursor].relation != CALL_FUNCTION)
        view->list.cursor++;
}

static bool walk_to(struct calls_view *view, uint32_t frame)
{
    if (!session_function(&view->context->session, frame))
        return false;
    if (!view->trail.count || VEC_LAST(view->trail) != frame)
        VEC_PUSH(view->trail, frame);
    show_last(view);
    return true;
}

/* Of the marked functions, or of all for NULL. */
static uint32_t hottest(struct session *session, const bool *frames)
{
    const function_list *functions = session_functions(session);
    const struct function *best = NULL;
    for (size_t i = 0; i < functions->count; i++)
        if ((!frames || frames[functions->at[i].frame]) &&
            (!best || functions->at[i].cost.self > best->cost.self))
            best = &functions->at[i];
    return best ? best->frame : NO_ID;
}

static void *open_view(struct context *context)
{
    struct calls_view *view = xcalloc(1, sizeof *view);
    view->context = context;
    view->tree = context->session.tree;
    walk_to(view, hottest(&context->session, NULL));
    return view;
}

static void close_view(void *state)
{
    struct calls_view *view = state;
    list_free(&view->list);
    free(view->trail.at);
    free(view->rows.at);
    free(view->footnote);
    free(view);
}

static void fill_row(const void *state, const void *item, struct row *row)
{
    const struct calls_view *view = state;
    const bool *matches = view->context->matches;
    fill_call(&(struct function_columns){.tree = view->tree}, item, row);
    for (size_t i = 0; matches && matches[((const struct call_row *)item)->function.frame] &&
                       i < row->cells.count;
         i++)
        if (row->cells.at[i].type == CELL_NAME)
            row->cells.at[i].tone = TONE_MATCH;
}

static void draw(void *state, struct area area)
{
    struct calls_view *view = state;
    if (view->footnote && area.height > 4) {
        struct line *line = &area_row(area_take_bottom(&area, 1), 0)->line;
        screen_add(area.screen, line, TONE_PLAIN, view->footnote);
    }
    list_draw(&view->list, area, TABLE_OF(view->rows, fill_row, view));
}

static struct spot spot(const void *state)
{
    const struct calls_view *view = state;
    if (view->list.cursor >= view->rows.count)
        return NO_SPOT;
    const struct function *function = &view->rows.at[view->list.cursor].function;
    return (struct spot){function->frame, NO_ID, function->flags, NO_ID};
}

static enum outcome act(void *state, enum action action)
{
    struct calls_view *view = state;
    if (list_move(&view->list, action, view->rows.count))
        return OUTCOME_DONE;
    if (action == ACT_TOGGLE || action == ACT_OPEN)
        return walk_to(view, spot(view).frame) ? OUTCOME_DONE : OUTCOME_IGNORED;
    if ((action != ACT_BACK && action != ACT_CLOSE) || view->trail.count < 2)
        return OUTCOME_IGNORED;
    view->trail.count--;
    show_last(view);
    return OUTCOME_DONE;
}

static bool click(void *state, size_t x, size_t y)
{
    struct calls_view *view = state;
    (void)x;
    return list_click(&view->list, y, view->rows.count);
}

static uint32_t frame_at(const void *functions, size_t row)
{
    return ((const function_list *)functions)->at[row].frame;
}

static bool seek(void *state, const bool *frames, enum seek how)
{
    struct calls_view *view = state;
    struct session *session = &view->context->session;
    const function_list *functions = session_functions(session);
    uint32_t frame = hottest(session, frames);
    if (frame == NO_ID)
        return false;
    if (how != SEEK_BEST) {
        size_t shown = (size_t)(session_function(session, VEC_LAST(view->trail)) - functions->at);
        frame = frame_at(functions,
                         seek_row(functions, frame_at, functions->count, shown, frames, how));
    }
    view->trail.count = 0;
    return walk_to(view, frame);
}

static void command(const void *state, struct strbuf *name, struct strbuf *flags)
{
    const struct calls_view *view = state;
    char *pattern = pattern_for_exactly(
        view->trail.count ? tree_frame(view->tree, VEC_LAST(view->trail))->name : "");
    (void)flags;
    strbuf_puts(name, "calls ");
    text_append_shell_word(name, pattern);
    free(pattern);
}

static void write_view(void *state, struct report *report)
{
    const struct calls_view *view = state;
    bool *chosen = xcalloc(tree_frame_count(view->tree), sizeof *chosen);
    chosen[view->trail.count ? VEC_LAST(view->trail) : ROOT_FRAME] = true;
    report_calls(report, view->tree, chosen, 0, false);
    free(chosen);
}

const struct view_ops view_calls = {
    .title = "Calls",
    .hints = "Enter walk there  Esc back  i details  f focus  m hide  u undo",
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
