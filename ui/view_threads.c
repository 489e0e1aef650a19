/* Threads or ranks, and below them the functions that are spread most unevenly. */
#include "src/report/cost_tables.h"
#include "src/report/on_one_profile.h"
#include "ui/view.h"

struct threads_view {
    struct context *context;
    const struct tree *tree;
    thread_list threads;
    imbalance_list imbalance;
    struct list upper, lower;
    bool in_lower;
};

static void *open_view(struct context *context)
{
    struct threads_view *view = xcalloc(1, sizeof *view);
    view->context = context;
    view->tree = session_tree_with_threads(&context->session);
    view->threads = threads_of(view->tree);
    view->imbalance = imbalance_of(view->tree, &view->threads);
    return view;
}

static void close_view(void *state)
{
    struct threads_view *view = state;
    free(view->threads.at);
    free(view->imbalance.at);
    list_free(&view->upper);
    list_free(&view->lower);
    free(view);
}

static void draw(void *state, struct area area)
{
    struct threads_view *view = state;
    if (!view->threads.count) {
        screen_add(area.screen, &area_row(area, 0)->line, TONE_PLAIN,
                   describe_no_threads(view->tree));
        return;
    }
    if (view->context->session.diff && area.height > 4)
        screen_add(area.screen, &area_row(area_take_bottom(&area, 1), 0)->line, TONE_PLAIN,
                   LATER_SIDE_ONLY);
    size_t most = view->imbalance.count ? (area.height + 1) / 2 : area.height;
    list_draw(&view->upper, area_take_top(&area, MIN(view->threads.count + 1, most)),
              TABLE_OF(view->threads, fill_thread, view->tree));
    area_take_top(&area, 1);
    if (view->imbalance.count)
        list_draw(&view->lower, area, TABLE_OF(view->imbalance, fill_imbalance, view->tree));
    const struct list *idle = view->in_lower ? &view->upper : &view->lower;
    if (idle->drawn.screen)
        area_row(idle->drawn, idle->cursor - idle->top)->selected = false;
}

/* The cursor runs through both tables. */
static enum outcome act(void *state, enum action action)
{
    struct threads_view *view = state;
    if (!view->threads.count)
        return OUTCOME_IGNORED;
    if (action == ACT_TOGGLE || action == ACT_OPEN)
        return OUTCOME_KEEP_THREAD;
    struct list *list = view->in_lower ? &view->lower : &view->upper;
    size_t before = list->cursor;
    if (!list_move(list, action, view->in_lower ? view->imbalance.count : view->threads.count))
        return OUTCOME_IGNORED;
    bool downwards = action == ACT_DOWN || action == ACT_PAGE_DOWN || action == ACT_HALF_DOWN ||
                     action == ACT_LAST || action == ACT_WHEEL_DOWN;
    if (list->cursor == before)
        view->in_lower = downwards && view->imbalance.count;
    return OUTCOME_DONE;
}

static bool click(void *state, size_t x, size_t y)
{
    struct threads_view *view = state;
    bool was_lower = view->in_lower;
    (void)x;
    view->in_lower = view->imbalance.count && y >= view->lower.drawn.top;
    bool again = view->in_lower ? list_click(&view->lower, y, view->imbalance.count)
                                : list_click(&view->upper, y, view->threads.count);
    return again && was_lower == view->in_lower;
}

/* In a comparison this tree's frames are not the session's, so only the thread is told. */
static struct spot spot(const void *state)
{
    const struct threads_view *view = state;
    struct spot spot = NO_SPOT;
    if (view->in_lower) {
        spot.frame =
            view->context->session.diff ? NO_ID : view->imbalance.at[view->lower.cursor].frame;
        spot.thread = view->imbalance.at[view->lower.cursor].slowest;
    } else if (view->threads.count) {
        spot.thread = view->threads.at[view->upper.cursor].frame;
    }
    return spot;
}

static uint32_t frame_at(const void *state, size_t row)
{
    return ((const struct threads_view *)state)->imbalance.at[row].frame;
}

static bool seek(void *state, const bool *frames, enum seek how)
{
    struct threads_view *view = state;
    size_t row = view->context->session.diff ? SIZE_MAX
                                             : seek_row(view, frame_at, view->imbalance.count,
                                                        view->lower.cursor, frames, how);
    if (row == SIZE_MAX)
        return false;
    list_jump(&view->lower, row);
    view->in_lower |= frames == view->context->matches;
    return true;
}

static void command(const void *state, struct strbuf *name, struct strbuf *flags)
{
    (void)state;
    strbuf_puts(name, "threads");
    strbuf_puts(flags, " --limit 0");
}

static void write_view(void *state, struct report *report)
{
    report_threads(report, ((struct threads_view *)state)->tree, 0);
}

const struct view_ops view_threads = {
    .title = "Threads",
    .hints = "Enter keep just this thread (for a function, its slowest)  u undo",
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
