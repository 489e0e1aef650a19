#include "ui/screen.h"

void screen_reset(struct screen *screen, size_t width, size_t height)
{
    screen->width = MAX(width, 1);
    screen->height = height;
    screen->caret = 0;
    VEC_EXTEND(screen->lines, height + 1);
    for (size_t i = 0; i < screen->lines.count; i++) {
        line_clear(&screen->lines.at[i].line);
        screen->lines.at[i].selected = screen->lines.at[i].ruled = false;
    }
}

void screen_free(struct screen *screen)
{
    for (size_t i = 0; i < screen->lines.count; i++)
        line_free(&screen->lines.at[i].line);
    free(screen->lines.at);
}

struct screen_line *area_row(struct area area, size_t row)
{
    return &area.screen->lines.at[row < area.height ? area.top + row : area.screen->height];
}

struct area area_take_bottom(struct area *area, size_t rows)
{
    rows = MIN(rows, area->height);
    area->height -= rows;
    return (struct area){area->screen, area->top + area->height, rows};
}

struct area area_take_top(struct area *area, size_t rows)
{
    struct area taken = {area->screen, area->top, MIN(rows, area->height)};
    area->top += taken.height;
    area->height -= taken.height;
    return taken;
}

void screen_add(const struct screen *screen, struct line *line, enum tone tone, const char *text)
{
    struct strbuf visible = {0}, clipped = {0};
    text_append_visible(&visible, str_of(text));
    text_append_clipped(&clipped, strbuf_str(&visible),
                        screen->width - MIN(screen->width, line_width(line)));
    line_add(line, tone, strbuf_str(&clipped));
    free(visible.at);
    free(clipped.at);
}
