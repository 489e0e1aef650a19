/* From a key to a change of state. */
#include "browser.h"

#include "analysis/hot.h"
#include "analysis/threads.h"
#include "base/pattern.h"

enum { CHROME_ROWS = 3 };

const struct view_ops *const view_table[VIEW_COUNT] = {&view_tree,  &view_functions, &view_inverted,
                                                       &view_calls, &view_flame,     &view_threads,
                                                       &view_info};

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

/* To the very node if both views show nodes, else to the function, and across a transform by name.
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

static void show_view(struct browser *browser, enum view_number number)
{
    if (number != browser->shown)
        browser->previous = browser->shown;
    browser->shown = number;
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
}

void browser_reopen(struct browser *browser)
{
    search_rematch(browser);
    browser_follow_selection(browser);
    browser_note_selection(browser);
}

void browser_start(struct browser *browser, size_t width, size_t height)
{
    browser->context.width = MAX(width, 1);
    browser->context.body_height = height - MIN(height, CHROME_ROWS);
    browser->followed_spot = NO_SPOT;
    browser->version = browser->context.session.version;
    browser_note_selection(browser);
}

static void close_page(struct browser *browser)
{
    page_free(&browser->page);
    while (browser->menu.count)
        free((char *)browser->menu.at[--browser->menu.count]);
}

void browser_free(struct browser *browser)
{
    browser_close_views(browser);
    close_page(browser);
    session_free(&browser->context.session);
    free(browser->context.matches);
    free(browser->context.message.at);
    free(browser->other_input);
    free(browser->followed);
    free(browser->typed.at);
    free(browser->pattern);
    free(browser->match_share.at);
    free(browser->menu.at);
}

static void transform_selected(struct session *session, enum transform_kind kind, uint32_t frame,
                               struct diag *diag)
{
    if (frame == NO_ID || tree_frame(session->tree, frame)->kind == FRAME_THREAD) {
        diag_fail(diag, "select a function first");
        return;
    }
    char *pattern = pattern_for_exactly(tree_frame(session->tree, frame)->name);
    session_transform(session, (struct transform){kind, pattern}, diag);
    free(pattern);
}

static void group_further(struct session *session, struct diag *diag)
{
    const struct level *level = &VEC_LAST(session->levels);
    bool just_transformed = session->levels.count > 1 && level->transforms > level[-1].transforms;
    const struct transform *last =
        just_transformed ? &VEC_LAST(session->selection.transforms) : NULL;
    bool grouped = last && last->kind == TRANSFORM_GROUP_BY;
    const char *next = !grouped ? "class" : strcmp(last->argument, "class") == 0 ? "package" : NULL;
    if ((!grouped || session_undo(session, diag)) && next)
        session_transform(session, (struct transform){TRANSFORM_GROUP_BY, next}, diag);
}

static void keep_thread(struct session *session, uint32_t thread, struct diag *diag)
{
    char *label = thread_label(&session->profiles[AFTER]->frames.at[thread]);
    char *pattern = pattern_for_exactly(label);
    session_keep_thread(session, pattern, diag);
    free(pattern);
    free(label);
}

/* ACT_TOGGLE stands for keeping the thread at the cursor. */
static void change_tree(struct browser *browser, enum action action)
{
    static const enum transform_kind kinds[] = {[ACT_FOCUS] = TRANSFORM_FOCUS,
                                                [ACT_HIDE] = TRANSFORM_HIDE,
                                                [ACT_DROP] = TRANSFORM_DROP,
                                                [ACT_COLLAPSE] = TRANSFORM_COLLAPSE};
    struct session *session = &browser->context.session;
    struct spot spot = browser_spot(browser);
    struct diag diag = {0};

    if (action == ACT_UNDO)
        session_undo(session, &diag);
    else if (action == ACT_METRIC)
        session_next_metric(session, &diag);
    else if (action == ACT_GROUP)
        group_further(session, &diag);
    else if (action == ACT_RECURSION)
        session_transform(session, (struct transform){TRANSFORM_COLLAPSE_RECURSION, NULL}, &diag);
    else if (action == ACT_TOGGLE)
        keep_thread(session, spot.thread, &diag);
    else
        transform_selected(session, kinds[action], spot.frame, &diag);
    if (diag.failed)
        context_say(&browser->context, "%s", diag.message);
    if (session->version == browser->version)
        return;
    browser->version = session->version;
    browser_close_views(browser);
    if (action == ACT_TOGGLE || action == ACT_METRIC) { /* these ask a new question */
        free(browser->followed);
        browser->followed = NULL;
        browser->shown = action == ACT_TOGGLE ? VIEW_TREE : browser->shown;
    }
    browser_reopen(browser);
}

static void step_hot_path(struct browser *browser, bool forwards)
{
    const struct tree *tree = browser->context.session.tree;
    size_t rank = forwards ? browser->path_rank + 1 : MAX(browser->path_rank, 2) - 1;
    id_list nodes = hot_nodes(tree, rank);
    if (nodes.count < rank) {
        context_say(&browser->context, "There are no more paths.");
    } else {
        browser->path_rank = rank;
        if (!view_table[browser->shown]->reveal)
            show_view(browser, VIEW_TREE);
        view_table[browser->shown]->reveal(browser_view(browser), VEC_LAST(nodes));
        int64_t self = tree->costs.self[VEC_LAST(nodes)];
        context_say(&browser->context, "Hot path %zu: %s%s of self cost, %s of the total.", rank,
                    tree->nodes.flags[VEC_LAST(nodes)] & (NODE_SELF_GUESSED | NODE_ESTIMATED) ? "~"
                                                                                              : "",
                    format_value(self, tree->metric->unit).text,
                    format_percent(fraction_of(self, tree_total(tree))).text);
    }
    free(nodes.at);
}

static void sort_by_next(struct context *context)
{
    const struct tree *tree = context->session.tree;
    const bool possible[ORDER_COUNT] = {[BY_SELF] = true,
                                        [BY_TOTAL] = !tree->lacks_total,
                                        [BY_CALLS] = tree_has_calls(tree),
                                        [BY_PER_CALL] = tree_has_calls(tree),
                                        [BY_MAX] = tree->metric->spreads.count,
                                        [BY_NAME] = true};
    if (context->session.diff) {
        context_say(context, "A comparison is sorted by change.");
        return;
    }
    do
        context->order = (context->order + 1) % ORDER_COUNT;
    while (!possible[context->order]);
    context_say(context, "Functions are sorted by %s.", function_order_name(context->order));
}

static void pass_to_view(struct browser *browser, enum action action)
{
    enum outcome outcome = view_table[browser->shown]->act(browser_view(browser), action);
    if (outcome != OUTCOME_IGNORED)
        browser_note_selection(browser);
    if (outcome == OUTCOME_SHOW_CALLS)
        show_view(browser, VIEW_CALLS);
    else if (outcome == OUTCOME_KEEP_THREAD)
        change_tree(browser, ACT_TOGGLE);
    else if (outcome == OUTCOME_IGNORED && action == ACT_BACK && browser->shown != VIEW_TREE)
        show_view(browser, browser->previous == browser->shown ? VIEW_TREE : browser->previous);
}

static void take_action(struct browser *browser, enum action action, uint32_t key)
{
    struct context *context = &browser->context;
    switch (action) {
    case ACT_VIEW:
        show_view(browser, key - '1');
        break;
    case ACT_NEXT_PATH:
    case ACT_PREVIOUS_PATH:
        step_hot_path(browser, action == ACT_NEXT_PATH);
        browser_note_selection(browser);
        break;
    case ACT_SEARCH:
    case ACT_FILTER:
        if (!view_table[browser->shown]->seek)
            show_view(browser, VIEW_TREE);
        search_begin(browser, action == ACT_SEARCH ? PROMPT_SEARCH : PROMPT_FILTER);
        break;
    case ACT_NEXT_MATCH:
    case ACT_PREVIOUS_MATCH:
        search_step(browser, action == ACT_NEXT_MATCH ? SEEK_NEXT : SEEK_PREVIOUS);
        break;
    case ACT_FOCUS:
    case ACT_HIDE:
    case ACT_DROP:
    case ACT_COLLAPSE:
    case ACT_RECURSION:
    case ACT_GROUP:
    case ACT_UNDO:
    case ACT_METRIC:
        change_tree(browser, action);
        break;
    case ACT_SORT:
        sort_by_next(context);
        break;
    case ACT_PERCENT:
        context->of_parent = !context->of_parent;
        context_say(context, "In the trees, percents are of the %s.",
                    context->of_parent ? "parent" : "whole");
        break;
    case ACT_DETAILS:
        show_details(browser);
        break;
    case ACT_COMMAND:
        show_command(browser);
        break;
    case ACT_WRITE:
        strbuf_truncate(&browser->typed, 0);
        browser->prompt = PROMPT_WRITE;
        break;
    case ACT_OTHER_PROFILE:
        show_other_profiles(browser);
        break;
    case ACT_HELP:
        show_help(browser);
        break;
    case ACT_QUIT:
        browser->done = true;
        break;
    default:
        if (action == ACT_BACK && browser->pattern)
            search_clear(browser);
        else
            pass_to_view(browser, action);
    }
}

static void press_in_prompt(struct browser *browser, uint32_t key)
{
    struct strbuf *typed = &browser->typed;
    enum prompt_kind prompt = browser->prompt;
    bool searching = prompt == PROMPT_SEARCH || prompt == PROMPT_FILTER;
    if (key == PRESS_ENTER || key == PRESS_ESCAPE || prompt == PROMPT_REPLACE) {
        browser->prompt = PROMPT_NONE;
        if (searching && key == PRESS_ESCAPE) {
            strbuf_truncate(typed, 0);
            search_update(browser);
        }
        if (typed->count &&
            (prompt == PROMPT_WRITE ? key == PRESS_ENTER : prompt == PROMPT_REPLACE && key == 'y'))
            write_to_typed_path(browser, prompt == PROMPT_REPLACE);
        browser_note_selection(browser);
        return;
    }
    size_t kept = typed->count;
    while (key == PRESS_BACKSPACE && kept && (typed->at[--kept] & 0xC0) == 0x80)
        continue;
    if (key == PRESS_BACKSPACE || key == CONTROL('U'))
        strbuf_truncate(typed, key == PRESS_BACKSPACE ? kept : 0);
    else if (key >= ' ' && key < PRESS_UP)
        utf8_append(typed, key);
    else
        return;
    if (searching)
        search_update(browser);
}

static void press_in_page(struct browser *browser, struct press press)
{
    struct page *page = &browser->page;
    enum action action = action_for(press.key);
    if (press.key == PRESS_CLICK && page->is_menu &&
        !list_click(&page->list, press.y, page->lines.count))
        return;
    if (page_move(page, action))
        return;
    if (page->is_menu && (action == ACT_TOGGLE || press.key == PRESS_CLICK))
        open_other_profile(browser, browser->menu.at[page->list.cursor]);
    close_page(browser);
    if (action == ACT_VIEW)
        take_action(browser, action, press.key);
}

static void take_click(struct browser *browser, size_t x, size_t y)
{
    const struct view_ops *ops = view_table[browser->shown];
    for (enum view_number number = 0; y == browser->tab_row && number < VIEW_COUNT; number++) {
        if (x < browser->tab_ends[number]) {
            show_view(browser, number);
            return;
        }
    }
    if (ops->click && ops->click(browser_view(browser), x, y))
        pass_to_view(browser, ACT_TOGGLE);
    else
        browser_note_selection(browser);
}

void browser_press(struct browser *browser, struct press press)
{
    if (press.key == PRESS_NOTHING)
        return;
    strbuf_truncate(&browser->context.message, 0);
    if (press.key == PRESS_HANG_UP)
        browser->done = true;
    else if (browser->prompt)
        press_in_prompt(browser, press.key);
    else if (browser->page.lines.count)
        press_in_page(browser, press);
    else if (press.key == PRESS_CLICK)
        take_click(browser, press.x, press.y);
    else
        take_action(browser, action_for(press.key), press.key);
}
