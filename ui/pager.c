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

void pager_add_unbroken(struct pager *page, const char *text, size_t width)
{
    struct strbuf visible = {0};
    text_append_visible(&visible, str_of(text));
    for (struct str rest = strbuf_str(&visible), head; rest.len; rest = str_after(rest, head.len)) {
        head = text_head(rest, MAX(width, 2));
        line_add(new_line(page), TONE_PLAIN, head);
    }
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
