/* Cost over time, with the selected function's share, and the phases. A range can be kept. */
#include "src/report/caption.h"
#include "src/report/chart.h"
#include "src/report/on_pieces.h"
#include "ui/view.h"

enum { TALLEST_CHART = 10, WIDEST_COLUMN = 4, NAME_WIDTH = 40 };

struct timeline_view {
    struct context *context;
    const struct tree *tree; /* NULL if there are no times */
    struct diag why;
    struct phases phases;
    struct list list; /* of the phases */
    bool on_phase;    /* the range is that of the phase at the list's cursor */

    /* These follow the screen's width. */
    size_t width, stretch;
    struct timeline *timeline;
    uint32_t *leaders;
    int64_t *share; /* by column, of the marked functions with their callees; or NULL */
    uint32_t cursor, anchor;
    struct area chart;
    bool dragging;

    bool *marks;    /* by frame, or NULL */
    uint32_t named; /* the one that is marked; NO_ID if several are */
};

static void find_share(struct timeline_view *view)
{
    const struct nodes *nodes = &view->tree->nodes;
    uint32_t *rows = xmalloc(nodes->count, sizeof *rows);
    rows[ROOT] = NO_ID;
    for (uint32_t node = 1; node < nodes->count; node++)
        rows[node] = view->marks && view->marks[nodes->frame[node]] ? 0 : rows[nodes->parent[node]];
    free(view->share);
    view->share = view->marks ? timeline_by_node(view->timeline, rows, 1) : NULL;
    free(rows);
}

static void fit_to(struct timeline_view *view, size_t width)
{
    timeline_free(view->timeline);
    free(view->leaders);
    view->width = width;
    view->timeline = timeline_new(view->tree, width);
    view->leaders = timeline_leaders(view->timeline);
    view->stretch = MIN(width / view->timeline->count, WIDEST_COLUMN);
    view->cursor = view->anchor = MIN(view->cursor, view->timeline->count - 1);
    find_share(view);
}

static void *open_view(struct context *context)
{
    struct timeline_view *view = xcalloc(1, sizeof *view);
    view->context = context;
    view->named = NO_ID;
    view->tree = session_tree_with_pieces(&context->session, NEED_TIMES, &view->why);
    if (!view->tree)
        return view;
    function_list functions = functions_of(view->tree);
    view->phases = phases_of(view->tree, &functions);
    free(functions.at);
    fit_to(view, context->width);
    return view;
}

static void close_view(void *state)
{
    struct timeline_view *view = state;
    timeline_free(view->timeline);
    list_free(&view->list);
    free(view->phases.list.at);
    free(view->leaders);
    free(view->share);
    free(view->marks);
    free(view);
}

static struct window chosen_range(const struct timeline_view *view)
{
    if (view->on_phase)
        return view->phases.list.at[view->list.cursor].window;
    return timeline_window(view->timeline, MIN(view->cursor, view->anchor),
                           MAX(view->cursor, view->anchor) + 1);
}

static bool is_chosen(const struct timeline_view *view, uint32_t column)
{
    struct window range = chosen_range(view),
                  own = timeline_window(view->timeline, column, column + 1);
    int64_t middle = own.from + (own.until - own.from) / 2;
    return window_holds(range, middle) || (range.from >= own.from && range.until <= own.until);
}

static void draw_legend(const struct timeline_view *view, struct area area)
{
    const struct timeline *timeline = view->timeline;
    struct line *line = &area_row(area, 0)->line;
    line_printf(
        line, TONE_FAINT, "up to %s in %s",
        format_value(chart_peak(timeline->totals, timeline->count), view->tree->metric->unit).text,
        format_value(timeline->step, UNIT_NS).text);
    if (!view->share)
        return;
    int64_t sum = 0;
    for (uint32_t column = 0; column < timeline->count; column++)
        sum += view->share[column];
    struct strbuf text = {0};
    strbuf_printf(&text, "   %s %s ", chart_bar(8),
                  format_percent(fraction_of(sum, tree_total(view->tree))).text);
    if (view->named == NO_ID)
        strbuf_puts(&text, "the matches");
    else
        caption_append(&text, tree_frame(view->tree, view->named), NAME_WIDTH, true);
    screen_add(area.screen, line, TONE_HOT, text.at);
    free(text.at);
}

/*
 * A cell has one colour, so the share takes those that it fills half of, and always the lowest.
 * The rest is shaded, which also shows without colour.
 */
static void draw_chart(const struct timeline_view *view, struct area area)
{
    const struct timeline *timeline = view->timeline;
    int64_t peak = chart_peak(timeline->totals, timeline->count);
    for (size_t y = 0; y < area.height; y++) {
        int floor = 8 * (int)(area.height - 1 - y);
        for (size_t x = 0; x < timeline->count * view->stretch; x++) {
            int whole = MIN(
                chart_height(timeline->totals[x / view->stretch], peak, area.height) - floor, 8);
            int part = view->share
                           ? chart_height(view->share[x / view->stretch], peak, area.height) - floor
                           : 0;
            bool shared = part > 0 && (!floor || 2 * part >= whole);
            const char *bar =
                view->share && !shared && whole == 8 ? text_glyph("░", ":") : chart_bar(whole);
            line_add(&area_row(area, y)->line, shared ? TONE_HOT : TONE_FAINT, str_of(bar));
        }
    }
}

static void draw_range(const struct timeline_view *view, struct area area)
{
    const struct timeline *timeline = view->timeline;
    struct line *marks = &area_row(area, 0)->line;
    int64_t total = 0;
    for (uint32_t column = 0; column < timeline->count; column++) {
        bool chosen = is_chosen(view, column);
        total += chosen ? timeline->totals[column] : 0;
        for (size_t cell = 0; cell < view->stretch; cell++)
            line_add(marks, TONE_MATCH, str_of(chosen ? text_glyph("▀", "^") : ""));
        line_pad(marks, chosen ? 0 : view->stretch);
    }
    chart_axis(&area_row(area, 1)->line, timeline, view->stretch);
    char *range =
        describe_window(chosen_range(view), view->on_phase ? view->phases.step : timeline->step);
    struct strbuf text = {0};
    total = view->on_phase ? view->phases.list.at[view->list.cursor].total : total;
    strbuf_printf(&text, "%s: %s, %s", range, format_value(total, view->tree->metric->unit).text,
                  format_percent(fraction_of(total, tree_total(view->tree))).text);
    if (!view->on_phase && view->cursor == view->anchor && total) {
        strbuf_puts(&text, "; most self in ");
        caption_append(&text, tree_frame(view->tree, view->leaders[view->cursor]), NAME_WIDTH,
                       true);
    }
    screen_add(area.screen, &area_row(area, 2)->line, TONE_STRONG, text.at);
    free(text.at);
    free(range);
}

static void fill_phase(const void *state, const void *item, struct row *row)
{
    const struct timeline_view *view = state;
    const struct phase *phase = item;
    row_text(row, NULL, "phase", row_own(row, describe_window(phase->window, view->phases.step)));
    row_percent(row, "total%", phase->total, tree_total(view->tree));
    row_percent(row, "of it", phase->cost, phase->total)->blank = phase->frame == ROOT_FRAME;
    struct cell *name = row_name(
        row, NULL, "in", phase->frame != ROOT_FRAME ? tree_frame(view->tree, phase->frame) : NULL);
    name->text = phase->frame != ROOT_FRAME ? name->text
                 : phase->total             ? "almost nothing"
                                            : "nothing";
}

static void draw(void *state, struct area area)
{
    struct timeline_view *view = state;
    if (!view->tree) {
        draw_sentence(area, view->why.message);
        return;
    }
    if (view->width != area.screen->width)
        fit_to(view, area.screen->width);
    if (view->context->session.diff && area.height > 8)
        draw_sentence(area_take_bottom(&area, 1), LATER_SIDE_ONLY);
    draw_legend(view, area_take_top(&area, area.height > 5));
    size_t spare = area.height - MIN(area.height, 3),
           listed = MIN(view->phases.list.count + 2, spare / 2);
    view->chart = area_take_top(&area, MIN(spare - listed, TALLEST_CHART));
    draw_chart(view, view->chart);
    draw_range(view, area_take_top(&area, 3));
    area_take_top(&area, area.height > 2);
    list_draw(&view->list, area, TABLE_OF(view->phases.list, fill_phase, view));
    area_row(view->list.drawn, view->list.cursor - view->list.top)->selected = view->on_phase;
}

static void mark_one(struct timeline_view *view, uint32_t frame)
{
    free(view->marks);
    view->marks = xcalloc(tree_frame_count(view->tree), sizeof *view->marks);
    view->marks[view->named = frame] = true;
    find_share(view);
}

static void choose_phase(struct timeline_view *view)
{
    const struct phase *phase = &view->phases.list.at[view->list.cursor];
    view->on_phase = true;
    for (uint32_t column = view->timeline->count; column-- > 0;)
        if (is_chosen(view, column))
            view->cursor = view->anchor = column;
    if (phase->frame != ROOT_FRAME)
        mark_one(view, phase->frame);
}

static enum outcome keep_range(struct timeline_view *view)
{
    struct context *context = view->context;
    struct diag diag = {0};
    struct window range = axis_round(view->tree->profile->divisions.axis, chosen_range(view));
    range.from = MAX(range.from, view->timeline->covered.from);
    bool kept = session_keep_range(&context->session, range, &diag);
    context_say(context, "%s",
                kept ? "Every view now shows only this range; u undoes it." : diag.message);
    return kept ? OUTCOME_NARROWED : OUTCOME_DONE;
}

static enum outcome act(void *state, enum action action)
{
    struct timeline_view *view = state;
    if (!view->tree)
        return OUTCOME_IGNORED;
    uint32_t last = view->timeline->count - 1;
    bool extends = action == ACT_EXTEND_LEFT || action == ACT_EXTEND_RIGHT;
    if (action == ACT_TOGGLE)
        return keep_range(view);
    if (action == ACT_CLOSE || action == ACT_EXTEND_LEFT)
        view->cursor -= view->cursor > 0;
    else if (action == ACT_OPEN || action == ACT_EXTEND_RIGHT)
        view->cursor += view->cursor < last;
    else if (action == ACT_FIRST || action == ACT_LAST)
        view->cursor = action == ACT_LAST ? last : 0;
    else if (action == ACT_PAGE_UP || action == ACT_PAGE_DOWN)
        view->cursor = action == ACT_PAGE_UP ? view->cursor - MIN(view->cursor, 10)
                                             : MIN(view->cursor + 10, last);
    else if (list_move(&view->list, action, view->on_phase ? view->phases.list.count : 1)) {
        choose_phase(view);
        return OUTCOME_DONE;
    } else {
        return OUTCOME_IGNORED;
    }
    view->anchor = extends ? view->anchor : view->cursor;
    view->on_phase = false;
    return OUTCOME_DONE;
}

static uint32_t column_at(const struct timeline_view *view, size_t x)
{
    return (uint32_t)MIN(x / view->stretch, view->timeline->count - 1);
}

static bool click(void *state, size_t x, size_t y)
{
    struct timeline_view *view = state;
    if (!view->tree)
        return false;
    view->dragging = y >= view->chart.top && y < view->chart.top + view->chart.height + 2;
    if (view->dragging) {
        view->cursor = view->anchor = column_at(view, x);
        view->on_phase = false;
        return false;
    }
    if (y < view->list.drawn.top ||
        y - view->list.drawn.top + view->list.top >= view->phases.list.count)
        return false;
    bool again = list_click(&view->list, y, view->phases.list.count) && view->on_phase;
    choose_phase(view);
    return again;
}

static enum outcome release(void *state, size_t x, size_t y)
{
    struct timeline_view *view = state;
    bool dragged = view->dragging && column_at(view, x) != view->anchor;
    (void)y;
    view->dragging = false;
    if (!dragged)
        return OUTCOME_IGNORED;
    view->cursor = column_at(view, x);
    return keep_range(view);
}

static struct spot spot(const void *state)
{
    const struct timeline_view *view = state;
    struct spot spot = NO_SPOT;
    spot.frame = view->context->session.diff ? NO_ID : view->named;
    return spot;
}

static bool seek(void *state, const bool *frames, enum seek how)
{
    struct timeline_view *view = state;
    (void)how;
    if (!view->tree)
        return false;
    free(view->marks);
    view->marks = session_marks_for(&view->context->session, view->tree, frames);
    size_t count = 0;
    for (uint32_t frame = 0; frame < tree_frame_count(view->tree); frame++)
        if (view->marks[frame])
            view->named = count++ ? NO_ID : frame;
    if (!count) {
        free(view->marks);
        view->marks = NULL;
        view->named = NO_ID;
    }
    find_share(view);
    return count;
}

static void command(const void *state, struct strbuf *name, struct strbuf *flags)
{
    (void)state, (void)flags;
    strbuf_puts(name, "timeline");
}

static void write_view(void *state, struct report *report)
{
    const struct timeline_view *view = state;
    if (view->tree)
        report_timeline(report, view->tree, &(struct timeline_request){0});
}

const struct view_ops view_timeline = {
    .title = "Timeline",
    .brief_title = "Time",
    .hints = "h l move  H L select  j k phase  Enter keep the range  u undo",
    .open = open_view,
    .close = close_view,
    .draw = draw,
    .act = act,
    .click = click,
    .release = release,
    .spot = spot,
    .seek = seek,
    .command = command,
    .write = write_view,
};
