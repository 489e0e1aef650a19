#include "ui/headlines.h"

#include "src/report/on_several_profiles.h"

enum { SMALLEST_VIEW = 14, PARTS_OF_VIEW = 4, BULLET = 2 };

static void add_text(struct headlines *headlines, char *text)
{
    struct strbuf visible = {0};
    text_append_visible(&visible, str_of(text));
    VEC_PUSH(headlines->texts, strbuf_take(&visible));
    free(text);
}

struct headlines headlines_open(struct context *context)
{
    struct session *session = &context->session;
    struct headlines headlines = {.context = context};
    context->finding = 0;
    if (session->diff) {
        add_text(&headlines, describe_total_change(session->diff));
    } else if (!tree_total(session->tree)) {
        add_text(&headlines,
                 xformat("Nothing here has any cost in '%s'. 7 shows what else the file holds.",
                         session->tree->metric->name));
    } else if (session_findings_wait(session)) {
        add_text(&headlines,
                 xstrdup("With so many functions, findings are made when you press F."));
    } else {
        const finding_list *findings = session_findings(session);
        for (size_t i = 0; i < findings->count; i++)
            add_text(&headlines, xstrdup(findings->at[i].text));
        headlines.are_findings = findings->count;
        if (!findings->count && tree_is_one_level(session->tree))
            add_text(
                &headlines,
                xstrdup("The file is a flat list with no callers, so the tree has one level."));
    }
    return headlines;
}

void headlines_free(struct headlines *headlines)
{
    for (size_t i = 0; i < headlines->texts.count; i++)
        free(headlines->texts.at[i]);
    free(headlines->texts.at);
}

static size_t text_room(const struct headlines *headlines)
{
    return MAX(headlines->context->width, 2 * (size_t)BULLET) -
           (headlines->are_findings ? BULLET : 0);
}

/* Of texts first..end - 1. */
static size_t rows_of(const struct headlines *headlines, size_t first, size_t end)
{
    size_t rows = 0;
    for (size_t i = first; i < end; i++)
        for (struct str rest = str_of(headlines->texts.at[i]); rest.len; rows++)
            text_wrap(&rest, text_room(headlines));
    return rows;
}

/* Whole texts, as many as fit in a quarter of the view. */
size_t headlines_rows(const struct headlines *headlines, size_t height)
{
    size_t most = MIN(height / PARTS_OF_VIEW, COUNT_OF(headlines->row_of)),
           end = headlines->texts.count, tallest = 0;
    for (size_t i = 0; i < end; i++)
        tallest = MAX(tallest, rows_of(headlines, i, i + 1));
    while (end > 1 && rows_of(headlines, 0, end) > most)
        end--;
    return height < SMALLEST_VIEW ? 0 : MIN(MAX(rows_of(headlines, 0, end), tallest), most);
}

void headlines_draw(struct headlines *headlines, struct area area)
{
    size_t selected = headlines->context->finding, row = 0;
    headlines->drawn = area;
    headlines->first = selected ? MIN(headlines->first, selected - 1) : 0;
    while (headlines->first + 1 < selected &&
           rows_of(headlines, headlines->first, selected) > area.height)
        headlines->first++;
    memset(headlines->row_of, 0, sizeof headlines->row_of);
    for (size_t i = headlines->first; i < headlines->texts.count; i++) {
        struct str rest = str_of(headlines->texts.at[i]);
        for (bool starts = true; rest.len && row < area.height; starts = false, row++) {
            struct screen_line *line = area_row(area, row);
            char *piece =
                str_dup(row + 1 < area.height ? text_wrap(&rest, text_room(headlines)) : rest);
            if (headlines->are_findings)
                screen_add(area.screen, &line->line, TONE_HOT,
                           starts ? text_glyph("• ", "* ") : "  ");
            screen_add(area.screen, &line->line, i ? TONE_PLAIN : TONE_STRONG, piece);
            line->selected = i + 1 == selected;
            headlines->row_of[row] = headlines->are_findings ? i + 1 : 0;
            free(piece);
        }
    }
}

enum outcome headlines_act(struct headlines *headlines, enum action action, bool at_top)
{
    struct context *context = headlines->context;
    if (action == ACT_FINDING && !headlines->are_findings &&
        session_findings_wait(&context->session)) {
        struct area drawn = headlines->drawn;
        session_findings(&context->session);
        headlines_free(headlines);
        *headlines = headlines_open(context);
        headlines->drawn = drawn;
    }
    size_t count = headlines->are_findings && headlines->drawn.height ? headlines->texts.count : 0,
           before = context->finding;
    if (action == ACT_FINDING && !count)
        context_say(context, headlines->are_findings
                                 ? "There is no room for findings here; 7 lists them."
                             : context->session.diff ? "7 says where the change lies."
                                                     : "There are no findings.");
    if (before && action == ACT_TOGGLE)
        return OUTCOME_SHOW_EVIDENCE;
    if (count && (action == ACT_FINDING || (before && action == ACT_DOWN)))
        context->finding = before < count ? before + 1 : action == ACT_FINDING;
    else if (action == ACT_UP && (before || at_top))
        context->finding = before ? MAX(before - 1, 1) : count;
    else
        context->finding = 0;
    if (context->finding)
        context_say(context, "Finding %zu of %zu: Enter goes to its evidence.", context->finding,
                    count);
    return context->finding || (before && (action == ACT_DOWN || action == ACT_BACK))
               ? OUTCOME_DONE
               : OUTCOME_IGNORED;
}

bool headlines_click(struct headlines *headlines, size_t y)
{
    size_t before = headlines->context->finding, row = y - headlines->drawn.top;
    headlines->context->finding = row < headlines->drawn.height ? headlines->row_of[row] : 0;
    return before && headlines->context->finding == before;
}
