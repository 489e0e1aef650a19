/* Cost by the values of labels. */
#include "src/base/pattern.h"
#include "src/report/on_pieces.h"
#include "ui/view.h"

struct labels_view {
    struct context *context;
    const struct tree *tree; /* NULL if there are no labels */
    struct diag why;
    label_list labels;
    struct list list;
};

static void *open_view(struct context *context)
{
    struct labels_view *view = xcalloc(1, sizeof *view);
    view->context = context;
    view->tree = session_tree_with_pieces(&context->session, NEED_LABELS, &view->why);
    if (view->tree)
        view->labels = labels_of(view->tree, NULL);
    return view;
}

static void close_view(void *state)
{
    struct labels_view *view = state;
    list_free(&view->list);
    free(view->labels.at);
    free(view);
}

static void draw(void *state, struct area area)
{
    struct labels_view *view = state;
    if (view->context->session.diff && area.height > 4)
        draw_sentence(area_take_bottom(&area, 1), LATER_SIDE_ONLY);
    if (view->labels.count)
        list_draw(&view->list, area, TABLE_OF(view->labels, fill_label, view->tree));
    else
        draw_sentence(area, view->tree ? "None of this cost has a label." : view->why.message);
}

static enum outcome act(void *state, enum action action)
{
    struct labels_view *view = state;
    if (list_move(&view->list, action, view->labels.count))
        return OUTCOME_DONE;
    if (!view->labels.count || (action != ACT_TOGGLE && action != ACT_OPEN))
        return OUTCOME_IGNORED;
    const struct label_cost *label = &view->labels.at[view->list.cursor];
    if (!label->value) {
        context_say(view->context, "Only a value can be kept.");
        return OUTCOME_DONE;
    }
    struct diag diag = {0};
    char *pattern = pattern_for_exactly(label->value),
         *where = xformat("%s=%s", label->key, pattern);
    bool kept = session_keep_label(&view->context->session, where, &diag);
    context_say(view->context, "%s",
                kept ? "Every view now shows only that; u undoes it." : diag.message);
    free(where);
    free(pattern);
    return kept ? OUTCOME_NARROWED : OUTCOME_DONE;
}

static bool click(void *state, size_t x, size_t y)
{
    struct labels_view *view = state;
    (void)x;
    return list_click(&view->list, y, view->labels.count);
}

static void command(const void *state, struct strbuf *name, struct strbuf *flags)
{
    (void)state;
    strbuf_puts(name, "labels");
    strbuf_puts(flags, " --limit 0");
}

static void write_view(void *state, struct report *report)
{
    const struct labels_view *view = state;
    if (view->tree)
        report_labels(report, view->tree, 0);
}

const struct view_ops view_labels = {
    .title = "Labels",
    .hints = "Enter keep just this value  u undo  Tab next metric",
    .open = open_view,
    .close = close_view,
    .draw = draw,
    .act = act,
    .click = click,
    .command = command,
    .write = write_view,
};
