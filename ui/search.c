/* Search and filter, both as you type. */
#include "ui/browser.h"
#include "ui/matches.h"

/* A filter changes what every view lists, so they are all opened anew. */
static void set_pattern(struct browser *browser, const char *pattern)
{
    bool was_filtering = browser->context.filtering;
    free(browser->pattern);
    browser->pattern = pattern ? xstrdup(pattern) : NULL;
    matches_find(&browser->context, browser->pattern, browser->is_filter, &browser->match_share);
    if (was_filtering || browser->context.filtering) {
        browser_close_views(browser);
        if (!browser->context.filtering)
            browser_reopen(browser);
    }
}

void search_clear(struct browser *browser)
{
    set_pattern(browser, NULL);
}

void search_begin(struct browser *browser, enum prompt_kind kind)
{
    search_clear(browser);
    strbuf_truncate(&browser->typed, 0);
    browser->prompt = kind;
    browser->is_filter = kind == PROMPT_FILTER;
    if (view_table[browser->shown]->bookmark)
        view_table[browser->shown]->bookmark(browser_view(browser), BOOKMARK_SET);
}

/* Each try starts from where the search began, so that it leaves only its last way open. */
void search_update(struct browser *browser)
{
    const struct view_ops *ops = view_table[browser->shown];
    set_pattern(browser, browser->typed.count ? browser->typed.at : NULL);
    if (ops->bookmark && !browser->is_filter)
        ops->bookmark(browser_view(browser), BOOKMARK_RETURN);
    if (browser->context.matches)
        ops->seek(browser_view(browser), browser->context.matches, SEEK_BEST);
    else if (!browser->is_filter && !ops->bookmark)
        browser_follow_selection(browser);
}

void search_step(struct browser *browser, enum seek seek)
{
    const struct view_ops *ops = view_table[browser->shown];
    if (!browser->context.matches)
        context_say(&browser->context, "Press / to search.");
    else if (!ops->seek || !ops->seek(browser_view(browser), browser->context.matches, seek))
        context_say(&browser->context, "Nothing in this view matches.");
    browser_note_selection(browser);
}
