#include "ui/matches.h"

bool matches_any_case(const char *pattern)
{
    for (; *pattern; pattern += *pattern == '\\' && pattern[1] ? 2 : 1)
        if (*pattern >= 'A' && *pattern <= 'Z')
            return false;
    return true;
}

/* Each stack counts once, however many matches are on it. */
static void describe_matches(struct context *context, struct strbuf *text)
{
    struct session *session = &context->session;
    const struct tree *tree = session->tree;
    const bool *matches = context->matches;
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

    strbuf_printf(text, "%s function%s", format_count(count).text, count == 1 ? "" : "s");
    if (count && !tree_is_one_level(tree))
        strbuf_printf(text, ", %s%s total", tree->metric->fidelity == FIDELITY_ESTIMATED ? "~" : "",
                      format_percent(MIN(fraction_of(total, tree_total(tree)), 1)).text);
    if (count)
        strbuf_printf(text, ", %s self%s",
                      format_percent(MIN(fraction_of(self, tree_total(tree)), 1)).text,
                      session->diff ? " in the later profile" : "");
}

void matches_find(struct context *context, const char *pattern, bool is_filter,
                  struct strbuf *share)
{
    struct diag diag = {0};
    free(context->matches);
    context->matches =
        pattern ? frames_matching(context->session.tree, pattern, matches_any_case(pattern), &diag)
                : NULL;
    context->filtering = context->matches && is_filter;
    strbuf_truncate(share, 0);
    if (context->matches)
        describe_matches(context, share);
    else if (diag.failed)
        strbuf_puts(share,
                    strstr(diag.message, "': ") ? strstr(diag.message, "': ") + 3 : diag.message);
}
