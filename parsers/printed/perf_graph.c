/*
 * The call graphs of `perf report --no-children`. The text states neither their direction, nor
 * whether a percent is of the whole event (graph) or of the branch above it (fractal).
 */
#include "parsers/printed/sheet.h"

/* Of the whole, branches cannot outweigh what they hang on. */
static bool is_fractal(struct sheet *sheet)
{
    struct row *rows = sheet->rows.at;
    bool fractal = false;
    for (size_t i = sheet->rows.count; i-- > 0;) {
        struct figure own = rows[i].percent[SELF];
        fractal |= figure_exceeds(rows[i].below, own);
        if (rows[i].parent != NO_ROW)
            rows[rows[i].parent].below =
                figure_sum(rows[rows[i].parent].below, has(own) ? own : rows[i].below);
        rows[i].below = NO_FIGURE;
    }
    return fractal;
}

/* A graph that runs outwards opens with the row's symbol, and one that runs inwards ends in it. */
static bool runs_inward(const struct sheet *sheet)
{
    const struct row *rows = sheet->rows.at;
    int64_t votes = 0;
    for (size_t i = 0, head = 0; i < sheet->rows.count; i++) {
        head = rows[i].parent == NO_ROW ? i : head;
        if (i == head)
            continue;
        bool is_symbol = str_equal(rows[i].name, rows[head].name);
        bool ends = i + 1 == sheet->rows.count || rows[i + 1].parent != i;
        if (rows[i].parent == head)
            votes -= is_symbol && !ends;
        else if (ends)
            votes += is_symbol;
    }
    return votes > 0;
}

void perf_graph_drop_counted(struct sheet *sheet)
{
    bool counted = false;
    for (size_t i = 0; i < sheet->rows.count; i++)
        counted |= sheet->rows.at[i].calls != UNKNOWN;
    size_t kept = 0;
    for (size_t i = 0; i < sheet->rows.count; i++)
        if (!counted || sheet->rows.at[i].kind != ROW_BRANCH)
            sheet->rows.at[kept++] = sheet->rows.at[i];
    sheet->rows.count = kept;
}

void perf_graph_settle(struct sheet *sheet)
{
    sheet->inward = runs_inward(sheet);
    bool fractal = is_fractal(sheet);
    struct row *rows = sheet->rows.at;
    for (size_t i = 0; i < sheet->rows.count; i++) {
        if (rows[i].parent == NO_ROW)
            continue;
        struct figure above = rows[rows[i].parent].percent[SELF], *own = &rows[i].percent[SELF];
        if (!has(*own))
            *own = above;
        else if (fractal)
            *own = (struct figure){own->value * above.value / 100, own->step};
    }
}
