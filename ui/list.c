#include "ui/list.h"

enum { WHEEL_ROWS = 3 };

static size_t moved(size_t row, long by, size_t count)
{
    size_t target = by < 0 ? row - MIN(row, (size_t)-by) : row + (size_t)by;
    return MIN(target, MAX(count, 1) - 1);
}

bool list_move(struct list *list, enum action action, size_t count)
{
    long page = (long)MAX(list->drawn.height, 2), all = (long)count;
    const long steps[] = {[ACT_UP] = -1,
                          [ACT_DOWN] = 1,
                          [ACT_PAGE_UP] = -page,
                          [ACT_PAGE_DOWN] = page,
                          [ACT_HALF_UP] = -page / 2,
                          [ACT_HALF_DOWN] = page / 2,
                          [ACT_FIRST] = -all,
                          [ACT_LAST] = all,
                          [ACT_WHEEL_UP] = -WHEEL_ROWS,
                          [ACT_WHEEL_DOWN] = WHEEL_ROWS};
    if (action == ACT_NONE || action >= COUNT_OF(steps))
        return false;
    list->cursor = moved(list->cursor, steps[action], count);
    if (action != ACT_UP && action != ACT_DOWN)
        list->top = moved(list->top, steps[action], count);
    return true;
}

void list_jump(struct list *list, size_t row)
{
    list->cursor = row;
    if (list->drawn.height && (row < list->top || row >= list->top + list->drawn.height))
        list->top = row - MIN(row, list->drawn.height / 2);
}

bool list_click(struct list *list, size_t y, size_t count)
{
    size_t row = list->top + y - list->drawn.top, before = list->cursor;
    if (y < list->drawn.top || y >= list->drawn.top + list->drawn.height || row >= count)
        return false;
    list->cursor = row;
    return row == before;
}

void list_place(struct list *list, struct area area, size_t count)
{
    bool first_time = !list->drawn.height;
    size_t page = MAX(area.height, 1);
    list->drawn = area;
    list->cursor = moved(list->cursor, 0, count);
    if (first_time)
        list_jump(list, list->cursor);
    list->top = MIN(MIN(list->top, list->cursor), count - MIN(count, page));
    list->top = MAX(list->top, list->cursor - MIN(list->cursor, page - 1));
}

static void draw_rows(struct grid *grid, struct area titles, struct area rows, struct table table,
                      size_t top)
{
    grid->row.dims_foreign = true;
    grid_measure(grid, table, top, rows.height, rows.screen->width);
    grid_titles(grid, &area_row(titles, 0)->line);
    area_row(titles, 0)->ruled = true;
    for (size_t i = 0; i < rows.height && top + i < table.count; i++)
        grid_line(grid, top + i, &area_row(rows, i)->line);
}

void list_draw(struct list *list, struct area area, struct table table)
{
    struct area titles = area_take_top(&area, area.height > 1);
    list_place(list, area, table.count);
    draw_rows(&list->grid, titles, area, table, list->top);
    area_row(area, list->cursor - list->top)->selected = table.count;
}

void pane_draw(struct area area, struct table table)
{
    struct grid grid = {0};
    struct area titles = area_take_top(&area, 1);
    draw_rows(&grid, titles, area, table, 0);
    grid_free(&grid);
}

void list_free(struct list *list)
{
    grid_free(&list->grid);
}
