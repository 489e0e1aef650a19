/* The views, and the selected function that follows from one to the next. */
#include "ui/browser.h"

#include "src/analysis/stacks.h"
#include "ui/matches.h"

enum { BAR_ROWS = 3 };

const struct view_ops *const view_table[VIEW_COUNT] = {
    &view_tree,    &view_functions, &view_inverted, &view_calls,    &view_flame,
    &view_threads, &view_info,      &view_source,   &view_timeline, &view_labels};

void *browser_view(struct browser *browser)
{
    void **view = &browser->views[browser->shown];
    if (!*view)
        *view = view_table[browser->shown]->open(&browser->context);
    return *view;
}

struct spot browser_spot(struct browser *browser)
{
    const struct view_ops *ops = view_table[browser->shown];
    return ops->spot ? ops->spot(browser_view(browser)) : NO_SPOT;
}

void browser_note_selection(struct browser *browser)
{
    struct spot spot = browser_spot(browser);
    if (spot.frame == NO_ID)
        return;
    free(browser->followed);
    browser->followed = xstrdup(tree_frame(browser->context.session.tree, spot.frame)->name);
    browser->followed_spot = spot;
}

/*
 * To the very node if both views show nodes, else to the function, and across a transform by name.
 */
void browser_follow_selection(struct browser *browser)
{
    const struct view_ops *ops = view_table[browser->shown];
    const struct tree *tree = browser->context.session.tree;
    struct spot wanted = browser->followed_spot, here = browser_spot(browser);
    if (!browser->followed || !ops->seek)
        return;
    if (wanted.node != NO_ID && ops->reveal) {
        ops->reveal(browser_view(browser), wanted.node);
        return;
    }
    bool *frames = xcalloc(tree_frame_count(tree), sizeof *frames);
    for (uint32_t id = ROOT_FRAME + 1; id < tree_frame_count(tree); id++)
        frames[id] = wanted.frame == NO_ID
                         ? strcmp(tree_frame(tree, id)->name, browser->followed) == 0
                         : id == wanted.frame;
    if (here.frame == NO_ID || !frames[here.frame] || browser->shown == VIEW_CALLS)
        ops->seek(browser_view(browser), frames, SEEK_BEST);
    free(frames);
}

void browser_show_view(struct browser *browser, enum view_number number)
{
    if (number != browser->shown)
        browser->previous = browser->shown;
    browser->shown = number;
    if (number != VIEW_TREE)
        browser->context.finding = 0;
    /* The tree opens on a frame that has little self, far down in any ranking. */
    if (browser->is_touched ||
        (number != VIEW_FUNCTIONS && number != VIEW_INVERTED && number != VIEW_SOURCE))
        browser_follow_selection(browser);
}

void browser_close_views(struct browser *browser)
{
    for (enum view_number number = 0; number < VIEW_COUNT; number++) {
        if (browser->views[number])
            view_table[number]->close(browser->views[number]);
        browser->views[number] = NULL;
    }
    browser->followed_spot = NO_SPOT;
    browser->path_rank = 0;
    browser->context.finding = 0;
}

void browser_reopen(struct browser *browser)
{
    if (!context_can_sort(&browser->context, browser->context.order))
        browser->context.order = BY_SELF;
    matches_find(&browser->context, browser->pattern, browser->is_filter, &browser->match_share);
    browser_follow_selection(browser);
    browser_note_selection(browser);
}

void browser_start(struct browser *browser, size_t width, size_t height)
{
    browser->context.width = MAX(width, 1);
    browser->context.body_height = height - MIN(height, BAR_ROWS);
    browser->followed_spot = NO_SPOT;
    struct session *session = &browser->context.session;
    const struct tree *whole = session->tree;
    if (idle_to_set_aside(whole) &&
        session_transform(session, (struct transform){TRANSFORM_BUSY, NULL}, &(struct diag){0}))
        context_say(
            &browser->context, "Idle threads, %s of the total, are set aside; u brings them back.",
            format_percent(1 - fraction_of(tree_total(session->tree), tree_total(whole))).text);
    browser_note_selection(browser);
}

void browser_close_page(struct browser *browser)
{
    pager_free(&browser->page);
    while (browser->menu.count)
        free((char *)browser->menu.at[--browser->menu.count]);
}

void browser_free(struct browser *browser)
{
    browser_close_views(browser);
    browser_close_page(browser);
    session_free(&browser->context.session);
    sources_free(browser->context.sources);
    free(browser->context.matches);
    free(browser->context.message.at);
    free(browser->other_input);
    free(browser->followed);
    free(browser->typed.at);
    free(browser->pattern);
    free(browser->match_share.at);
    free(browser->menu.at);
}
