/* A flame graph in text cells, callers on top. In a comparison, widths are both sides together. */
#include "src/analysis/hot.h"
#include "src/analysis/ownership.h"
#include "src/export/picture.h"
#include "src/report/caption.h"
#include "src/report/on_one_profile.h"
#include "src/report/on_several_profiles.h"
#include "ui/view.h"

enum { NARROWEST_FOR_CURSOR = 3, ROWS_ABOVE_CURSOR = 2 };

struct box {
    uint32_t node, level;
    size_t left, right;
    long double start; /* in cells, before rounding */
};

struct flame_view {
    struct context *context;
    const struct tree *tree;
    uint32_t zoom, cursor; /* nodes */
    size_t width;
    VEC(struct box) boxes; /* level by level, left to right */
    struct list levels;
};

static long double weight_of(const struct tree *tree, uint32_t node)
{
    return (long double)picture_cost(tree, &tree->costs, node) +
           (tree->baseline.total ? tree->baseline.total[node] : 0);
}

static void lay_out(struct flame_view *view)
{
    const struct tree *tree = view->tree;
    long double whole = weight_of(tree, view->zoom), cell = whole > 0 ? view->width / whole : 0;
    view->boxes.count = 0;
    VEC_PUSH(view->boxes, (struct box){view->zoom, 0, 0, view->width, 0});
    for (size_t i = 0; i < view->boxes.count; i++) {
        struct box parent = view->boxes.at[i];
        long double start = parent.start;
        FOR_CHILDREN(child, &tree->nodes, parent.node) {
            long double end = start + weight_of(tree, child) * cell;
            size_t left = (size_t)MIN(start + 0.5L, parent.right),
                   right = (size_t)MIN(end + 0.5L, parent.right);
            if (right > left && end - start >= 0.5L)
                VEC_PUSH(view->boxes, (struct box){child, parent.level + 1, left, right, start});
            start = end;
        }
    }
}

static const struct box *box_of(const struct flame_view *view, uint32_t node)
{
    for (size_t i = 0; i < view->boxes.count; i++)
        if (view->boxes.at[i].node == node)
            return &view->boxes.at[i];
    return NULL;
}

static void zoom_to(struct flame_view *view, uint32_t node)
{
    view->zoom = node;
    view->levels.top = 0;
    lay_out(view);
}

/* Zooms out or in as far as it takes to make the node wide enough to see. */
static void reveal(void *state, uint32_t node)
{
    struct flame_view *view = state;
    const struct tree *tree = view->tree;
    const struct box *box = box_of(view, view->cursor = node);
    if (!box) {
        long double widest = weight_of(tree, node) * view->width / NARROWEST_FOR_CURSOR;
        while (node != ROOT && weight_of(tree, tree->nodes.parent[node]) <= widest)
            node = tree->nodes.parent[node];
        zoom_to(view, node);
        if (!box_of(view, view->cursor))
            zoom_to(view, view->cursor);
    }
}

static void *open_view(struct context *context)
{
    struct flame_view *view = xcalloc(1, sizeof *view);
    view->context = context;
    view->tree = context->session.tree;
    view->width = context->width;
    lay_out(view);
    return view;
}

static void close_view(void *state)
{
    struct flame_view *view = state;
    free(view->boxes.at);
    free(view);
}

static enum tone tone_of(const struct flame_view *view, const struct box *box)
{
    const struct tree *tree = view->tree;
    const bool *matches = view->context->matches;
    uint32_t frame = tree->nodes.frame[box->node];
    if (box->node == view->cursor)
        return TONE_BOX_CURSOR;
    if (matches)
        return matches[frame] ? TONE_BOX_MATCH : TONE_BOX_GREY;
    if (tree->baseline.total) {
        double change =
            (double)tree->costs.total[box->node] - (double)tree->baseline.total[box->node];
        double notable = 0.01 * (double)weight_of(tree, box->node);
        return change > notable ? TONE_BOX_RED : change < -notable ? TONE_BOX_GREEN : TONE_BOX_GREY;
    }
    if (tree_is_foreign(tree, frame))
        return TONE_BOX_GREY;
    static const enum tone warm[] = {TONE_BOX_RED, TONE_BOX_ORANGE, TONE_BOX_YELLOW};
    return warm[hash_bytes(str_of(tree_frame(tree, frame)->name)) % COUNT_OF(warm)];
}

static void append_name(struct strbuf *out, const struct tree *tree, uint32_t node, size_t width)
{
    bool guessed = tree->nodes.flags[node] & (NODE_GUESSED | NODE_ESTIMATED) && width;
    strbuf_puts(out, guessed ? "~" : "");
    if (node == ROOT)
        text_append_clipped(out, STR("all"), width);
    else
        caption_append(out, tree_frame(tree, tree->nodes.frame[node]), width - guessed, true);
}

static char *figure_of(const struct tree *tree, uint32_t node)
{
    int64_t total = picture_cost(tree, &tree->costs, node);
    if (!tree->baseline.total)
        return xformat(" %s", format_percent(MIN(fraction_of(total, tree_total(tree)), 1)).text);
    return xformat(" %s",
                   format_change(total - tree->baseline.total[node], tree->metric->unit).text);
}

static void draw_box(const struct flame_view *view, const struct box *box, struct line *line)
{
    enum { SHORTEST_NAME = 3, NAME_BEFORE_FIGURE = 16 };
    size_t room = box->right - box->left - 1;
    char *figure = figure_of(view->tree, box->node);
    size_t figure_width = text_width(str_of(figure));
    bool with_figure = room >= figure_width + NAME_BEFORE_FIGURE;
    struct strbuf text = {0};
    strbuf_puts(&text, text_glyph("▏", "|"));
    if (room >= SHORTEST_NAME)
        append_name(&text, view->tree, box->node, room - (with_figure ? figure_width : 0));
    strbuf_puts(&text, with_figure ? figure : "");
    strbuf_repeat(&text, " ", room + 1 - text_width(strbuf_str(&text)));
    line_pad(line, box->left - line_width(line));
    line_add(line, tone_of(view, box), strbuf_str(&text));
    free(text.at);
    free(figure);
}

static void draw_status(const struct flame_view *view, struct area area)
{
    const struct tree *tree = view->tree;
    uint32_t node = view->cursor;
    enum unit unit = tree->metric->unit;
    struct strbuf text = {0};
    if (tree->baseline.total)
        strbuf_printf(&text, "%s %s ", format_value(tree->baseline.total[node], unit).text,
                      text_glyph("→", "->"));
    char *figure = figure_of(tree, node);
    strbuf_printf(&text, "%s %s  self %s%s  ",
                  format_value(picture_cost(tree, &tree->costs, node), unit).text, figure,
                  tree->nodes.flags[node] & (NODE_SELF_GUESSED | NODE_ESTIMATED) ? "~" : "",
                  format_value(tree->costs.self[node], unit).text);
    append_name(&text, tree, node,
                area.screen->width - MIN(area.screen->width, text_width(strbuf_str(&text))));
    strbuf_puts(&text, tree->nodes.flags[node] & NODE_COLLAPSED ? " [+]" : "");
    strbuf_puts(&text, view->zoom == ROOT ? "" : "  (zoomed)");
    screen_add(area.screen, &area_row(area, 0)->line, TONE_STRONG, text.at);
    free(figure);
    free(text.at);
}

static void draw(void *state, struct area area)
{
    struct flame_view *view = state;
    if (view->width != area.screen->width) {
        view->width = area.screen->width;
        lay_out(view);
        reveal(view, view->cursor);
    }
    draw_status(view, area_take_bottom(&area, area.height > 1));
    struct list *levels = &view->levels;
    size_t level = box_of(view, view->cursor)->level;
    if (level != levels->cursor + 1 && level >= levels->top + area.height)
        levels->top = level - MIN(level, ROWS_ABOVE_CURSOR);
    levels->cursor = level;
    levels->drawn = area;
    list_place(levels, area, VEC_LAST(view->boxes).level + 1);
    for (size_t i = 0; i < view->boxes.count && view->boxes.at[i].level < levels->top + area.height;
         i++)
        if (view->boxes.at[i].level >= levels->top)
            draw_box(view, &view->boxes.at[i],
                     &area_row(area, view->boxes.at[i].level - levels->top)->line);
}

static void move_vertically(struct flame_view *view, enum action action)
{
    const struct nodes *nodes = &view->tree->nodes;
    enum { FAR = MAX_STACK_DEPTH };
    struct list steps = {.cursor = FAR, .drawn = view->levels.drawn};
    list_move(&steps, action, 2 * (size_t)FAR);
    uint32_t node = view->cursor;
    for (size_t i = 0; steps.cursor > FAR && i < view->boxes.count; i++) {
        if (view->boxes.at[i].node != ROOT && nodes->parent[view->boxes.at[i].node] == node) {
            node = view->boxes.at[i].node;
            steps.cursor--;
        }
    }
    if (node == view->cursor && steps.cursor > FAR && nodes->last[node] > node)
        context_say(view->context, "Its callees are too narrow to draw; Enter zooms in.");
    for (; steps.cursor < FAR && node != ROOT; steps.cursor++)
        node = nodes->parent[node];
    if (node < view->zoom)
        zoom_to(view, node);
    reveal(view, node);
}

static enum outcome act(void *state, enum action action)
{
    struct flame_view *view = state;
    const struct box *box = box_of(view, view->cursor);
    if (action == ACT_OPEN || action == ACT_CLOSE) {
        size_t beside = (size_t)(box - view->boxes.at) + (action == ACT_OPEN ? 1 : SIZE_MAX);
        if (beside < view->boxes.count && view->boxes.at[beside].level == box->level)
            view->cursor = view->boxes.at[beside].node;
    } else if (action == ACT_TOGGLE) {
        zoom_to(view, view->cursor);
    } else if ((action == ACT_BACK || action == ACT_CLOSE_ALL) && view->zoom != ROOT) {
        zoom_to(view, ROOT);
        while (!box_of(view, view->cursor))
            view->cursor = view->tree->nodes.parent[view->cursor];
    } else if (action == ACT_HOT_PATH) {
        id_list path = hot_path(&(struct outline){.tree = view->tree}, view->cursor);
        reveal(view, path.count ? VEC_LAST(path) : view->cursor);
        free(path.at);
    } else if (list_move(&(struct list){0}, action, 0)) {
        move_vertically(view, action);
    } else {
        return OUTCOME_IGNORED;
    }
    return OUTCOME_DONE;
}

static bool click(void *state, size_t x, size_t y)
{
    struct flame_view *view = state;
    const struct area *drawn = &view->levels.drawn;
    uint32_t before = view->cursor;
    for (size_t i = 0; y >= drawn->top && y < drawn->top + drawn->height && i < view->boxes.count;
         i++) {
        const struct box *box = &view->boxes.at[i];
        if (box->level == view->levels.top + y - drawn->top && x >= box->left && x < box->right)
            return (view->cursor = box->node) == before;
    }
    return false;
}

static struct spot spot(const void *state)
{
    const struct flame_view *view = state;
    const struct nodes *nodes = &view->tree->nodes;
    return view->cursor == ROOT ? NO_SPOT
                                : (struct spot){nodes->frame[view->cursor], view->cursor,
                                                nodes->flags[view->cursor], NO_ID};
}

static bool seek(void *state, const bool *frames, enum seek how)
{
    struct flame_view *view = state;
    uint32_t node = seek_node(view->tree, view->cursor, frames, how);
    if (node != NO_ID)
        reveal(view, node);
    return node != NO_ID;
}

static void command(const void *state, struct strbuf *name, struct strbuf *flags)
{
    const struct flame_view *view = state;
    (void)flags;
    strbuf_puts(name, view->context->session.diff ? "diff --tree" : "tree");
}

static void write_view(void *state, struct report *report)
{
    const struct flame_view *view = state;
    if (view->context->session.diff)
        report_verdict(report, view->context->session.diff);
    report_tree(report, view->tree, &(struct tree_request){.min_percent = -1});
}

const struct view_ops view_flame = {
    .title = "Flame",
    .hints = "arrows move  Enter zoom  Esc zoom out  / search  f focus  u undo",
    .open = open_view,
    .close = close_view,
    .draw = draw,
    .act = act,
    .click = click,
    .spot = spot,
    .seek = seek,
    .reveal = reveal,
    .command = command,
    .shows_threads = true,
    .write = write_view,
};
