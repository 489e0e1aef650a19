/* From a key or a click to what it does. */
#include "src/analysis/hot.h"
#include "ui/browser.h"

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
            browser_show_view(browser, VIEW_TREE);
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
    if (context->session.diff) {
        context_say(context, "A comparison is sorted by change.");
        return;
    }
    do
        context->order = (context->order + 1) % ORDER_COUNT;
    while (!context_can_sort(context, context->order));
    context->sorts_trees = true;
    context_say(context, "Functions are sorted by %s.", function_order_name(context->order));
}

static void show_calls(struct browser *browser)
{
    if (session_function(&browser->context.session, browser_spot(browser).frame))
        browser_show_view(browser, VIEW_CALLS);
    else
        context_say(&browser->context, "The later profile has no cost in it; 3 shows its callers.");
}

/* From another view, the line is the selected function's hottest. */
static void ask_for_editor(struct browser *browser)
{
    if (browser->shown != VIEW_SOURCE)
        browser_show_view(browser, VIEW_SOURCE);
    const struct source_file *file = view_source_place(browser_view(browser), &browser->edit_line);
    browser->edit_path = file ? file->path : NULL;
    if (!file)
        context_say(&browser->context, "There is no source to edit.");
}

static void pass_to_view(struct browser *browser, enum action action)
{
    enum outcome outcome = view_table[browser->shown]->act(browser_view(browser), action);
    if (outcome == OUTCOME_NARROWED)
        start_afresh(browser, browser->shown);
    else if (outcome != OUTCOME_IGNORED)
        browser_note_selection(browser);
    if (outcome == OUTCOME_SHOW_CALLS)
        show_calls(browser);
    else if (outcome == OUTCOME_SHOW_EVIDENCE)
        show_evidence(browser);
    else if (outcome == OUTCOME_KEEP_THREAD)
        choose_thread(browser);
    else if (outcome == OUTCOME_IGNORED && action == ACT_BACK && browser->shown != VIEW_TREE)
        browser_show_view(browser,
                          browser->previous == browser->shown ? VIEW_TREE : browser->previous);
}

static void take_action(struct browser *browser, enum action action, uint32_t key)
{
    struct context *context = &browser->context;
    switch (action) {
    case ACT_VIEW:
        browser_show_view(browser, key == '0' ? VIEW_LABELS : key - '1');
        break;
    case ACT_NEXT_PATH:
    case ACT_PREVIOUS_PATH:
        step_hot_path(browser, action == ACT_NEXT_PATH);
        browser_note_selection(browser);
        break;
    case ACT_SEARCH:
    case ACT_FILTER:
        if (!view_table[browser->shown]->seek)
            browser_show_view(browser, VIEW_TREE);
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
    case ACT_HIDE_MATCHES:
    case ACT_DROP_MATCHES:
    case ACT_MINE:
    case ACT_METRIC:
    case ACT_PREVIOUS_METRIC:
        choose_tree(browser, action);
        break;
    case ACT_FINDING:
        browser_show_view(browser, VIEW_TREE);
        pass_to_view(browser, action);
        break;
    case ACT_EDIT:
        ask_for_editor(browser);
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
    struct pager *page = &browser->page;
    enum action action = action_for(press.key);
    if (press.key == PRESS_CLICK && page->is_menu &&
        !list_click(&page->list, press.y, page->lines.count))
        return;
    if (pager_move(page, action))
        return;
    if (page->is_menu && (action == ACT_TOGGLE || press.key == PRESS_CLICK))
        open_other_profile(browser, browser->menu.at[page->list.cursor]);
    browser_close_page(browser);
    if (action == ACT_VIEW)
        take_action(browser, action, press.key);
}

static void take_click(struct browser *browser, size_t x, size_t y)
{
    const struct view_ops *ops = view_table[browser->shown];
    for (enum view_number number = 0; y == browser->tab_row && number < VIEW_COUNT; number++) {
        if (x < browser->tab_ends[number]) {
            browser_show_view(browser, number);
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
    const struct view_ops *ops = view_table[browser->shown];
    if (press.key == PRESS_RELEASE && ops->release &&
        ops->release(browser_view(browser), press.x, press.y) == OUTCOME_NARROWED)
        start_afresh(browser, browser->shown);
    if (press.key == PRESS_NOTHING || press.key == PRESS_RELEASE)
        return;
    strbuf_truncate(&browser->context.message, 0);
    browser->is_touched |= action_for(press.key) != ACT_VIEW &&
                           !(press.key == PRESS_CLICK && press.y == browser->tab_row);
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
