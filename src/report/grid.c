#include "src/report/grid.h"

#include "src/report/caption.h"

enum {
    ROOMY = 100,
    WANTED_NAME = 30,
    NAME_BESIDE_GUIDE = 22,
    NARROWEST_TEXT = 14,
    NO_LIMIT = 1 << 28,
    UNLIMITED_GUIDE = 200
};

/* Leaves the cell's text, safe to show, in grid->text. */
static struct str shown_text(struct grid *grid, const struct cell *cell)
{
    struct strbuf raw = {0};
    cell_format(cell, &raw);
    strbuf_truncate(&grid->text, 0);
    text_append_visible(&grid->text, strbuf_str(&raw));
    free(raw.at);
    return strbuf_str(&grid->text);
}

static size_t width_around_name(const struct row *row, const struct cell *cell)
{
    return text_width(strbuf_str(&row->guide)) + cell->guessed +
           text_width(strbuf_str(&row->suffix));
}

static struct str shown_name(struct grid *grid, const struct cell *cell, size_t width, bool brief)
{
    if (!cell->frame) {
        shown_text(grid, cell);
        char *whole = strbuf_take(&grid->text);
        text_append_clipped(&grid->text, str_of(whole), width);
        free(whole);
    } else {
        strbuf_truncate(&grid->text, 0);
        caption_append(&grid->text, cell->frame, width, brief);
    }
    return strbuf_str(&grid->text);
}

static size_t name_width(struct grid *grid, const struct cell *cell, bool brief)
{
    return width_around_name(&grid->row, cell) +
           text_width(shown_name(grid, cell, NO_LIMIT, brief));
}

/* The width of all shown columns but the name, each with the gap that follows it. */
static size_t fixed_width(const struct grid *grid)
{
    size_t sum = 0;
    for (size_t i = 0; i < grid->columns.count; i++)
        if (i != grid->name_column && grid->columns.at[i].width)
            sum += grid->columns.at[i].width + grid->gap;
    return sum;
}

/* Narrows long text before it drops a spare column, and further only when none is left. */
static bool give_up_room(struct grid *grid, size_t excess)
{
    struct grid_column *spare = NULL, *widest = NULL;
    for (size_t i = 0; i < grid->columns.count; i++) {
        struct grid_column *column = &grid->columns.at[i];
        if (column->width && column->spare && (!spare || column->spare >= spare->spare))
            spare = column;
        if (column->is_text && column->width > (widest ? widest->width : NARROWEST_TEXT))
            widest = column;
    }
    if (spare && (!widest || widest->width <= 2 * (size_t)NARROWEST_TEXT))
        spare->width = 0;
    else if (widest)
        widest->width -= MIN(excess, (widest->width - NARROWEST_TEXT + 7) / 8);
    return spare || widest;
}

static void start_columns(struct grid *grid)
{
    table_fill(&grid->table, NULL, &grid->row);
    grid->name_column = SIZE_MAX;
    VEC_EXTEND(grid->columns, grid->row.cells.count);
    grid->columns.count = grid->row.cells.count;
    for (size_t i = 0; i < grid->row.cells.count; i++) {
        const struct cell *cell = &grid->row.cells.at[i];
        size_t widest = cell->title && cell->type != CELL_BAR ? grid->columns.at[i].widest : 0;
        size_t title =
            cell->title
                ? text_width(shown_text(grid, &(struct cell){.known = true, .text = cell->title}))
                : 0;
        grid->columns.at[i] = (struct grid_column){
            cell->title ? MAX(MAX(title, widest), 1) : 0, widest, cell_is_number(cell),
            cell->type == CELL_TEXT && !cell->is_figure, cell->spare};
        if (cell->type == CELL_NAME && cell->title)
            grid->name_column = i;
    }
}

void grid_measure(struct grid *grid, struct table table, size_t first, size_t count, size_t width)
{
    bool unlimited = !width || table.verbatim;
    grid->table = table;
    grid->gap = unlimited || width >= ROOMY ? 2 : 1;
    grid->row.guide_room = unlimited ? UNLIMITED_GUIDE : width / 2;
    grid->row.bar_cells = 4 * grid->gap;
    start_columns(grid);
    size_t longest = 0, longest_brief = 0;
    for (size_t i = first; i < MIN(first + count, table.count); i++) {
        table_fill(&table, table_item(&table, i), &grid->row);
        for (size_t c = 0; c < grid->columns.count; c++) {
            const struct cell *cell = &grid->row.cells.at[c];
            struct grid_column *column = &grid->columns.at[c];
            column->is_number |= cell_is_number(cell);
            if (c == grid->name_column) {
                size_t full = name_width(grid, cell, false);
                longest = MAX(longest, full);
                if (longest_brief < WANTED_NAME)
                    longest_brief = MAX(longest_brief, name_width(grid, cell, true));
            } else if (column->width) {
                size_t needed = text_width(shown_text(grid, cell));
                column->widest = column->width = MAX(column->width, needed);
            }
        }
    }
    size_t room = unlimited ? NO_LIMIT : width + (grid->name_column == SIZE_MAX ? grid->gap : 0);
    size_t wanted = MIN(longest_brief, WANTED_NAME);
    while (fixed_width(grid) + wanted > room &&
           give_up_room(grid, fixed_width(grid) + wanted - room))
        continue;
    if (grid->name_column != SIZE_MAX) {
        size_t left = MAX(room, fixed_width(grid) + NARROWEST_TEXT) - fixed_width(grid);
        grid->columns.at[grid->name_column].width = left;
        grid->brief |= longest > left;
        grid->row.guide_room = MIN(MAX(left, 2 * (size_t)NAME_BESIDE_GUIDE) - NAME_BESIDE_GUIDE,
                                   MIN(left * 2 / 3, UNLIMITED_GUIDE));
    }
}

void grid_free(struct grid *grid)
{
    free(grid->columns.at);
    free(grid->text.at);
    row_free(&grid->row);
    *grid = (struct grid){0};
}

/* A long text loses its middle: threads differ in their last digits, and places end in a line. */
static void add_aligned(const struct grid *grid, struct line *line,
                        const struct grid_column *column, enum tone tone, struct str text)
{
    struct strbuf clipped = {0};
    struct str tail =
        text_width(text) > column->width ? text_tail(text, column->width / 3) : STR("");
    text_append_clipped(&clipped, text, column->width - text_width(tail));
    strbuf_add(&clipped, tail);
    size_t padding = column->width - text_width(strbuf_str(&clipped));
    line_pad(line, column->is_number ? padding : 0);
    line_add(line, tone, strbuf_str(&clipped));
    line_pad(line, (column->is_number ? 0 : padding) + grid->gap);
    free(clipped.at);
}

void grid_titles(struct grid *grid, struct line *line)
{
    table_fill(&grid->table, NULL, &grid->row);
    for (size_t c = 0; c < grid->columns.count; c++) {
        struct cell title = {.known = true, .text = grid->row.cells.at[c].title};
        if (c != grid->name_column && grid->columns.at[c].width)
            add_aligned(grid, line, &grid->columns.at[c], TONE_FAINT, shown_text(grid, &title));
    }
    if (grid->name_column != SIZE_MAX) {
        struct cell title = {.known = true, .text = grid->row.cells.at[grid->name_column].title};
        line_add(line, TONE_FAINT,
                 shown_name(grid, &title, grid->columns.at[grid->name_column].width, false));
    }
}

void grid_line(struct grid *grid, size_t i, struct line *line)
{
    const struct row *row = &grid->row;
    table_fill(&grid->table, table_item(&grid->table, i), &grid->row);
    for (size_t c = 0; c < grid->columns.count; c++) {
        const struct cell *cell = &row->cells.at[c];
        if (c != grid->name_column && grid->columns.at[c].width)
            add_aligned(grid, line, &grid->columns.at[c], cell->guessed ? TONE_DOUBT : cell->tone,
                        shown_text(grid, cell));
    }
    if (grid->name_column == SIZE_MAX)
        return;
    const struct cell *name = &row->cells.at[grid->name_column];
    size_t width = grid->columns.at[grid->name_column].width;
    line_add(line, TONE_FAINT, strbuf_str(&row->guide));
    line_add(line, TONE_DOUBT, name->guessed ? STR("~") : STR(""));
    line_add(
        line, name->tone,
        shown_name(grid, name, width - MIN(width_around_name(row, name), width - 1), grid->brief));
    line_add(line, TONE_FAINT, strbuf_str(&row->suffix));
}
