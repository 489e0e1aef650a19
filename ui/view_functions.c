/* The table of functions. A row opens into its callers. */
#include "src/report/on_one_profile.h"
#include "src/report/on_several_profiles.h"
#include "ui/view.h"

struct entry {
    struct function function;    /* for a caller, the cost of its calls to the function above */
    const struct change *change; /* in a comparison */
    bool is_caller, is_open;
};

struct functions_view {
    struct context *context;
    const struct tree *tree;
    enum function_order order;
    struct function_columns columns;
    VEC(struct entry) entries;
    struct list list;
};

static bool is_listed(const struct context *context, uint32_t frame)
{
    return !context->filtering || context->matches[frame];
}

static void list_functions(struct functions_view *view)
{
    struct session *session = &view->context->session;
    view->order = view->context->order;
    view->entries.count = 0;
    view->columns.spread = view->order == BY_MAX;
    list_free(&view->list);
    for (size_t i = 0; session->diff && i < session->diff->changes.count; i++) {
        const struct change *change = &session->diff->changes.at[i];
        if (is_listed(view->context, change->frame))
            VEC_PUSH(view->entries,
                     (struct entry){.function = {.frame = change->frame, .flags = change->flags},
                                    .change = change});
    }
    function_list functions = session->diff ? (function_list){0} : functions_of(view->tree);
    functions_sort(&functions, view->tree, view->order, 0);
    VEC_RESERVE(view->entries, functions.count);
    for (size_t i = 0; i < functions.count; i++)
        if (is_listed(view->context, functions.at[i].frame))
            VEC_PUSH(view->entries, (struct entry){.function = functions.at[i]});
    free(functions.at);
}

static void *open_view(struct context *context)
{
    struct functions_view *view = xcalloc(1, sizeof *view);
    const struct diff *diff = context->session.diff;
    view->context = context;
    view->tree = context->session.tree;
    view->columns = (struct function_columns){
        .tree = view->tree, .bar = true, .calls = diff && changes_have_calls(diff)};
    list_functions(view);
    return view;
}

static void close_view(void *state)
{
    struct functions_view *view = state;
    list_free(&view->list);
    free(view->entries.at);
    free(view);
}

static void fill_entry(const void *state, const void *item, struct row *row)
{
    const struct functions_view *view = state;
    const struct entry *entry = item;
    if (view->context->session.diff) {
        fill_change(&view->columns, entry->change ? entry->change : &(struct change){0}, row);
    } else {
        fill_function(&view->columns, &entry->function, row);
        strbuf_puts(&row->guide, entry->is_caller ? text_glyph("  ← ", "  <- ")
                                 : entry->is_open ? text_glyph("▾", "-")
                                                  : text_glyph("▸", "+"));
    }
    for (size_t i = 0; entry->is_caller && i < row->cells.count; i++)
        row->cells.at[i].blank = !row->cells.at[i].known || row->cells.at[i].type == CELL_BAR;
    if (view->context->matches && view->context->matches[entry->function.frame])
        row->cells.at[0].tone = TONE_MATCH;
}

static void draw(void *state, struct area area)
{
    struct functions_view *view = state;
    if (view->order != view->context->order) {
        list_functions(view);
        view->list.cursor = view->list.top = 0;
    }
    char *title =
        xformat("function, by %s",
                view->context->session.diff ? "change" : function_order_name(view->order));
    view->columns.title = title;
    list_draw(&view->list, area, TABLE_OF(view->entries, fill_entry, view));
    free(title);
}

/* Replaces the callers listed under a row. */
static void set_callers(struct functions_view *view, size_t row, const link_list *links)
{
    size_t old_end = row + 1, new_end = row + 1 + links->count;
    while (old_end < view->entries.count && view->entries.at[old_end].is_caller)
        old_end++;
    size_t rest = view->entries.count - old_end;
    VEC_RESERVE(view->entries, new_end + rest);
    memmove(view->entries.at + new_end, view->entries.at + old_end,
            rest * sizeof *view->entries.at);
    view->entries.count = new_end + rest;
    view->entries.at[row].is_open = links->count;
    for (size_t i = 0; i < links->count; i++)
        view->entries.at[row + 1 + i] = (struct entry){
            .function = link_as_function(&links->at[i], LINK_CALLERS), .is_caller = true};
}

static void open_callers(struct functions_view *view, size_t row)
{
    uint32_t frame = view->entries.at[row].function.frame;
    struct neighbours all = neighbours_of_one(view->tree, frame);
    link_list callers = links_beside(&all, frame, LINK_CALLERS);
    set_callers(view, row, &callers);
    if (!callers.count)
        context_say(view->context, "Nothing in the profile calls it.");
    neighbours_free(&all);
}

static enum outcome act(void *state, enum action action)
{
    struct functions_view *view = state;
    if (list_move(&view->list, action, view->entries.count))
        return OUTCOME_DONE;
    if (!view->entries.count || (action != ACT_OPEN && action != ACT_CLOSE &&
                                 action != ACT_TOGGLE && action != ACT_CLOSE_ALL))
        return OUTCOME_IGNORED;
    size_t row = view->list.cursor;
    const struct entry *entry = &view->entries.at[row];
    bool opens = action == ACT_OPEN || (action == ACT_TOGGLE && !entry->is_open);
    if (opens && (entry->is_caller || entry->change))
        return OUTCOME_SHOW_CALLS;
    if (opens) {
        open_callers(view, row);
        return OUTCOME_DONE;
    }
    while (view->entries.at[row].is_caller)
        row--;
    if (action == ACT_CLOSE_ALL) {
        for (size_t i = row; i-- > 0;)
            row -= view->entries.at[i].is_caller;
        list_functions(view);
    }
    set_callers(view, row, &(link_list){0});
    list_jump(&view->list, row);
    return OUTCOME_DONE;
}

static bool click(void *state, size_t x, size_t y)
{
    struct functions_view *view = state;
    (void)x;
    return list_click(&view->list, y, view->entries.count);
}

static struct spot spot(const void *state)
{
    const struct functions_view *view = state;
    if (view->list.cursor >= view->entries.count)
        return NO_SPOT;
    const struct function *function = &view->entries.at[view->list.cursor].function;
    return (struct spot){function->frame, NO_ID, function->flags, NO_ID};
}

static uint32_t frame_at(const void *state, size_t row)
{
    const struct entry *entry = &((const struct functions_view *)state)->entries.at[row];
    return entry->is_caller ? NO_ID : entry->function.frame;
}

static bool seek(void *state, const bool *frames, enum seek how)
{
    struct functions_view *view = state;
    if (view->order != view->context->order)
        list_functions(view);
    size_t row = seek_row(view, frame_at, view->entries.count, view->list.cursor, frames, how);
    if (row != SIZE_MAX)
        list_jump(&view->list, row);
    return row != SIZE_MAX;
}

static void command(const void *state, struct strbuf *name, struct strbuf *flags)
{
    const struct functions_view *view = state;
    strbuf_puts(name, view->context->session.diff ? "diff" : "top");
    if (view->order != BY_SELF)
        strbuf_printf(flags, " --sort %s", function_order_name(view->order));
    strbuf_puts(flags, " --limit 0");
}

static void write_view(void *state, struct report *report)
{
    const struct functions_view *view = state;
    const struct diff *diff = view->context->session.diff;
    if (diff) {
        report_verdict(report, diff);
        report_changes(report, diff, 0, false);
    } else {
        report_top(report, view->tree, &(struct top_request){.order = view->order});
    }
}

const struct view_ops view_functions = {
    .title = "Functions",
    .brief_title = "Funcs",
    .hints = "Enter callers  s sort  / search  \\ filter  i details  p group",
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
