#include "ui/pager.h"

static struct line *new_line(struct pager *page)
{
    VEC_PUSH(page->lines, (struct line){0});
    return &VEC_LAST(page->lines);
}

void pager_add(struct pager *page, enum tone tone, const char *text, size_t width, size_t hang)
{
    struct strbuf visible = {0};
    text_append_visible(&visible, str_of(text));
    struct str rest = strbuf_str(&visible);
    size_t indent = 0;
    do {
        struct line *line = new_line(page);
        line_pad(line, indent);
        line_add(line, tone, text_wrap(&rest, width - indent));
        indent = hang < width / 2 ? hang : 0;
    } while (rest.len);
    free(visible.at);
}

/* Shortens `head` to whole words if it can, and says whether it then ends inside quotes. */
static bool cut_command(struct str *head, bool quoted)
{
    size_t words = 0;
    for (size_t i = 0; i < head->len; i++) {
        if (head->ptr[i] == '\'')
            quoted = !quoted;
        else if (!quoted && head->ptr[i] == ' ')
            words = i + 1;
        else if (!quoted && head->ptr[i] == '\\' && ++i == head->len)
            head->len--;
    }
    head->len = words ? words : head->len;
    return quoted && !words;
}

void pager_add_command(struct pager *page, const char *text, size_t width)
{
    enum { MARKS = 3, NARROWEST = 8 };
    struct strbuf visible = {0};
    text_append_visible(&visible, str_of(text));
    struct str rest = strbuf_str(&visible);
    bool quoted = false;
    width = MAX(width, NARROWEST);
    while (quoted + text_width(rest) > width) {
        struct line *line = new_line(page);
        struct str head = text_head(rest, width - MARKS);
        line_add(line, TONE_PLAIN, quoted ? STR("'") : STR(""));
        quoted = cut_command(&head, quoted);
        line_add(line, TONE_PLAIN, head);
        /* Some terminals would copy blanks after the backslash. */
        if (!quoted && head.ptr[head.len - 1] == ' ')
            line_pad(line, width - 1 - line_width(line));
        line_add(line, TONE_PLAIN, quoted ? STR("'\\") : STR("\\"));
        rest = str_after(rest, head.len);
    }
    line_printf(new_line(page), TONE_PLAIN, "%s%s", quoted ? "'" : "", rest.ptr);
    free(visible.at);
}

static void copy_runs(struct line *into, const struct line *from)
{
    for (size_t i = 0, start = 0; i < from->runs.count; start = from->runs.at[i++].end)
        line_add(into, from->runs.at[i].tone,
                 (struct str){from->text.at + start, from->runs.at[i].end - start});
}

static void take_line(void *page, const struct line *line)
{
    copy_runs(new_line(page), line);
}

struct report pager_report(struct pager *page, size_t width)
{
    return (struct report){
        .style = STYLE_TEXT, .width = width, .take_line = take_line, .taker = page};
}

bool pager_move(struct pager *page, enum action action)
{
    size_t hidden = page->lines.count - MIN(page->lines.count, page->list.drawn.height);
    return list_move(&page->list, action, page->is_menu ? page->lines.count : hidden + 1);
}

void pager_draw(struct pager *page, struct area area)
{
    struct list *list = &page->list;
    if (page->is_menu) {
        list_place(list, area, page->lines.count);
        area_row(area, list->cursor - list->top)->selected = true;
    } else {
        list->drawn = area;
        list->top = list->cursor =
            MIN(list->cursor, page->lines.count - MIN(page->lines.count, area.height));
    }
    for (size_t row = 0; row < area.height && list->top + row < page->lines.count; row++)
        copy_runs(&area_row(area, row)->line, &page->lines.at[list->top + row]);
}

void pager_free(struct pager *page)
{
    for (size_t i = 0; i < page->lines.count; i++)
        line_free(&page->lines.at[i]);
    free(page->lines.at);
    *page = (struct pager){0};
}
