/* Draws what surrounds a view: the title, the tabs, the breadcrumb and the bottom line. */
#include "src/base/pattern.h"
#include "src/report/caption.h"
#include "src/report/header.h"
#include "ui/browser.h"

enum { SMALLEST_FOR_TITLE = 4, SMALLEST_FOR_TABS = 8, NARROWEST_SOURCE = 8, NAME_IN_CRUMB = 30 };

/* The source gives way first: the total, the fidelity and the caveats must stay in view. */
static void draw_title(const struct session *session, struct area area)
{
    const struct tree *tree = session->tree;
    const struct profile *profile = tree->profile;
    const char *fidelity = header_fidelity(tree);
    struct line *line = &area_row(area, 0)->line;
    char *total = header_total(tree);
    struct strbuf source = {0}, clipped = {0}, caveats = {0};
    size_t warnings = profile->warnings.count, count = warnings ? warnings : profile->notes.count;
    if (count)
        strbuf_printf(&caveats, "%s%zu %s%s", *fidelity ? "  " : "", count,
                      warnings ? "warning" : "caveat", count == 1 ? "" : "s");
    size_t width = area.screen->width,
           essential = text_width(str_of(total)) + strlen(fidelity) + caveats.count + 4;
    text_append_visible(&source, str_of(profile->name ? profile->name : profile->source));
    if (text_width(strbuf_str(&source)) + strlen(profile->format) + 2 + essential <= width)
        strbuf_printf(&source, "  %s", profile->format);
    text_append_clipped(&clipped, strbuf_str(&source),
                        MAX(width, essential + NARROWEST_SOURCE) - essential);
    line_add(line, TONE_STRONG, strbuf_str(&clipped));
    line_printf(line, TONE_PLAIN, "  %s  ", total);
    line_add(line, TONE_DOUBT, str_of(fidelity));
    line_add(line, warnings ? TONE_HOT : TONE_DOUBT, strbuf_str(&caveats));
    free(caveats.at);
    free(source.at);
    free(clipped.at);
    free(total);
}

/* The last three views have a tab only if the profile has something for them. */
static bool has_tab(const struct browser *browser, enum view_number number)
{
    const struct profile *profile = browser->context.session.profiles[AFTER];
    bool timed = false;
    for (size_t i = 0; i < profile->metrics.count; i++)
        timed |= profile->metrics.at[i].pieces.timed;
    return number == browser->shown ||
           (number == VIEW_SOURCE     ? profile->divisions.sites.count > 0
            : number == VIEW_TIMELINE ? timed
                                      : number != VIEW_LABELS || profile->divisions.labels.count);
}

enum tab_size { TABS_WHOLE, TABS_BRIEF, TABS_NUMBERS };

static void lay_tabs(struct browser *browser, struct line *line, enum tab_size size)
{
    line_clear(line);
    for (enum view_number number = 0; number < VIEW_COUNT; number++) {
        const struct view_ops *ops = view_table[number];
        bool shown = number == browser->shown, named = shown || size != TABS_NUMBERS;
        if (has_tab(browser, number)) {
            line_pad(line, !number ? 0 : size == TABS_BRIEF ? 1 : 2);
            line_printf(line, shown ? TONE_BOX_CURSOR : TONE_FAINT, "%d%s%s", (number + 1) % 10,
                        named ? " " : "",
                        !named                                   ? ""
                        : size == TABS_BRIEF && ops->brief_title ? ops->brief_title
                                                                 : ops->title);
        }
        browser->tab_ends[number] = line_width(line) + 1;
    }
}

static void draw_tabs(struct browser *browser, struct area area)
{
    struct line *line = &area_row(area, 0)->line;
    browser->tab_row = area.height ? area.top : SIZE_MAX;
    enum tab_size size = TABS_WHOLE;
    do
        lay_tabs(browser, line, size);
    while (line_width(line) > area.screen->width && size++ < TABS_NUMBERS);
}

/* A pattern that the browser made is shown as the name that it stands for. */
static void append_argument(struct strbuf *out, const char *pattern)
{
    struct str text = str_of(pattern);
    struct strbuf name = {0};
    str_skip(&text, STR("^"));
    for (size_t i = 0; i + 1 < text.len; i++) {
        if (text.ptr[i] == '\\' && text.ptr[++i] == 'x' && i + 2 < text.len) {
            strbuf_putc(&name,
                        (char)strtol((char[]){text.ptr[i + 1], text.ptr[i + 2], '\0'}, NULL, 16));
            i += 2;
        } else {
            strbuf_putc(&name, text.ptr[i]);
        }
    }
    char *made = pattern_for_exactly(strbuf_text(&name));
    bool exact = strcmp(made, pattern) == 0;
    strbuf_printf(out, " %s", exact ? "" : pattern);
    if (exact)
        caption_append(out, &(struct frame){.name = strbuf_text(&name), .module = "", .file = ""},
                       NAME_IN_CRUMB, true);
    free(made);
    free(name.at);
}

static void describe_choices(const struct browser *browser, struct strbuf *out)
{
    const struct selection *selection = &browser->context.session.selection;
    const char *arrow = text_glyph(" › ", " > ");
    char *window = header_selection(browser->context.session.tree, &(struct selection){0});
    if (*window)
        strbuf_printf(out, "%s%s", arrow, window);
    free(window);
    if (selection->by_time)
        strbuf_printf(
            out, "%s%s to %s", arrow, format_exact_time(MAX(selection->window.from, 0)).text,
            selection->window.until == INT64_MAX ? "the end"
                                                 : format_exact_time(selection->window.until).text);
    for (size_t i = 0; i < selection->wheres.count; i++) {
        struct str pattern = str_of(selection->wheres.at[i]), key = str_cut(&pattern, '=');
        strbuf_printf(out, "%s%.*s", arrow, (int)key.len, key.ptr);
        append_argument(out, pattern.ptr);
    }
    if (selection->thread) {
        strbuf_printf(out, "%sthread", arrow);
        append_argument(out, selection->thread);
    }
    for (size_t i = 0; i < selection->transforms.count; i++) {
        strbuf_printf(out, "%s%s", arrow, transform_flag(selection->transforms.at[i].kind));
        if (selection->transforms.at[i].argument)
            append_argument(out, selection->transforms.at[i].argument);
    }
}

/* The latest choices are the ones that stay in view. */
static void draw_breadcrumb(const struct strbuf *choices, struct area area)
{
    struct strbuf visible = {0};
    text_append_visible(&visible, strbuf_str(choices));
    struct str tail = text_tail(strbuf_str(&visible), MAX(area.screen->width, 4) - 3);
    struct line *line = &area_row(area, 0)->line;
    line_add(line, TONE_FAINT, tail.len < visible.count ? STR("...") : STR("all"));
    line_add(line, TONE_WARM, tail);
    free(visible.at);
}

static void draw_prompt(const struct browser *browser, struct area area)
{
    static const char *const labels[] = {[PROMPT_SEARCH] = "/",
                                         [PROMPT_FILTER] = "\\",
                                         [PROMPT_WRITE] =
                                             "write to (.txt .md .csv .json .svg .html .db): ",
                                         [PROMPT_REPLACE] = "replace it (y/n)? "};
    struct line *line = &area_row(area, 0)->line;
    struct strbuf typed = {0};
    size_t width = area.screen->width;
    text_append_visible(&typed, strbuf_str(&browser->typed));
    line_add(line, TONE_STRONG, text_tail(str_of(labels[browser->prompt]), width * 2 / 3));
    line_add(line, TONE_PLAIN,
             text_tail(strbuf_str(&typed), width - MIN(width, line_width(line) + 1)));
    area.screen->caret = line_width(line);
    if (browser->prompt == PROMPT_SEARCH || browser->prompt == PROMPT_FILTER)
        line_printf(line, TONE_FAINT, "   %s", strbuf_text(&browser->match_share));
    free(typed.at);
}

static void draw_hints(const struct browser *browser, struct area area)
{
    static const char always[] = "? help  q quit";
    struct line *line = &area_row(area, 0)->line;
    struct str hints = str_of(view_table[browser->shown]->hints);
    while (hints.len && hints.len + sizeof always + 1 > area.screen->width)
        while (--hints.len && !str_starts(str_after(str_of(hints.ptr), hints.len), STR("  ")))
            continue;
    line_printf(line, TONE_FAINT, "%.*s%s%s", (int)hints.len, hints.ptr, hints.len ? "  " : "",
                always);
}

static void draw_bottom(const struct browser *browser, struct area area)
{
    struct line *line = &area_row(area, 0)->line;
    const struct pager *page = &browser->page;
    if (browser->prompt)
        draw_prompt(browser, area);
    else if (browser->context.message.count)
        screen_add(area.screen, line, TONE_WARM, browser->context.message.at);
    else if (page->lines.count)
        line_printf(line, TONE_FAINT, "%s:  %sEsc back", browser->page_title,
                    page->is_menu                                                  ? "Enter open  "
                    : page->list.top + page->list.drawn.height < page->lines.count ? "j more  "
                                                                                   : "");
    else if (browser->pattern)
        line_printf(line, TONE_FAINT, "%c%s   %s   n next  Esc clear",
                    browser->is_filter ? '\\' : '/', browser->pattern,
                    strbuf_text(&browser->match_share));
    else
        draw_hints(browser, area);
}

void browser_draw(struct browser *browser, struct screen *screen)
{
    struct area area = {screen, 0, screen->height};
    struct strbuf choices = {0};
    describe_choices(browser, &choices);
    draw_title(&browser->context.session,
               area_take_top(&area, screen->height >= SMALLEST_FOR_TITLE));
    draw_tabs(browser, area_take_top(&area, screen->height >= SMALLEST_FOR_TABS));
    draw_breadcrumb(&choices,
                    area_take_top(&area, choices.count && screen->height >= SMALLEST_FOR_TABS));
    free(choices.at);
    struct area bottom = area_take_bottom(&area, screen->height > 1 || browser->prompt);
    browser->context.width = screen->width;
    browser->context.body_height = area.height;
    if (browser->page.lines.count)
        pager_draw(&browser->page, area);
    else
        view_table[browser->shown]->draw(browser_view(browser), area);
    draw_bottom(browser, bottom);
}
