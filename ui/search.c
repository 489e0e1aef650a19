/* Search and filter, both as you type. */
#include "ui/browser.h"

static bool has_capitals(const char *pattern)
{
    for (; *pattern; pattern += *pattern == '\\' && pattern[1] ? 2 : 1)
        if (*pattern >= 'A' && *pattern <= 'Z')
            return true;
    return false;
}

/* Each stack counts once, however many matches are on it. */
static void describe_matches(struct browser *browser)
{
    struct session *session = &browser->context.session;
    const struct tree *tree = session->tree;
    const bool *matches = browser->context.matches;
    const function_list *functions = session_functions(session);
    int64_t self = 0, total = 0, count = 0;
    for (size_t i = 0; i < functions->count; i++) {
        count += matches[functions->at[i].frame];
        self += matches[functions->at[i].frame] ? functions->at[i].cost.self : 0;
    }
    for (size_t i = 0; session->diff && i < session->diff->changes.count; i++) {
        const struct change *change = &session->diff->changes.at[i];
        count += matches[change->frame] && !change->present[AFTER];
    }
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        if (matches[tree->nodes.frame[node]]) {
            total += tree->costs.total[node];
            node = tree->nodes.last[node];
        }
    }
    struct strbuf *text = &browser->match_share;
    strbuf_printf(text, "%s function%s", format_count(count).text, count == 1 ? "" : "s");
    if (count && !tree->one_level)
        strbuf_printf(text, ", %s%s total", tree->metric->fidelity == FIDELITY_ESTIMATED ? "~" : "",
                      format_percent(MIN(fraction_of(total, tree_total(tree)), 1)).text);
    if (count)
        strbuf_printf(text, ", %s self%s",
                      format_percent(MIN(fraction_of(self, tree_total(tree)), 1)).text,
                      session->diff ? " in the later profile" : "");
}

void search_rematch(struct browser *browser)
{
    struct context *context = &browser->context;
    struct diag diag = {0};
    free(context->matches);
    context->matches = browser->pattern ? frames_matching(context->session.tree, browser->pattern,
                                                          !has_capitals(browser->pattern), &diag)
                                        : NULL;
    context->filtering = context->matches && browser->is_filter;
    strbuf_truncate(&browser->match_share, 0);
    if (context->matches)
        describe_matches(browser);
    else if (diag.failed)
        strbuf_puts(&browser->match_share,
                    strstr(diag.message, "': ") ? strstr(diag.message, "': ") + 3 : diag.message);
}

/* A filter changes what every view lists, so they are all opened anew. */
static void set_pattern(struct browser *browser, const char *pattern)
{
    bool was_filtering = browser->context.filtering;
    free(browser->pattern);
    browser->pattern = pattern ? xstrdup(pattern) : NULL;
    search_rematch(browser);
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
