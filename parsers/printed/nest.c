/* Which row stands under which. */
#include "parsers/printed/sheet.h"
#include "src/base/hash.h"

#define LOST_BLANKS                                                                                \
    ", so the tree has lost blanks of its indent; paste it again inside a code block"

static bool same_name(const struct row *a, const struct row *b)
{
    return str_equal(a->name, b->name) && str_equal(a->owner, b->owner);
}

/* While rows are put in order, `block` is their thread's number. */
static int compare_threads(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return a->block != b->block ? COMPARE(a->block, b->block) : COMPARE(a->line, b->line);
}

static int compare_backwards(const void *left, const void *right)
{
    return -compare_threads(left, right);
}

static void group_threads(struct sheet *sheet)
{
    struct interner threads = {0};
    for (size_t i = 0; i < sheet->rows.count; i++) {
        struct row *row = &sheet->rows.at[i];
        row->block = row->thread.len ? intern(&threads, row->thread) + (size_t)1 : 0;
    }
    if (threads.keys.count > 1)
        VEC_SORT(sheet->rows, compare_threads);
    interner_free(&threads);
}

/* Drops the rows that only say something of another: ends of calls, and echoes. */
static void fold_rows(struct sheet *sheet, const struct tool *tool, struct diag *diag)
{
    struct row *rows = sheet->rows.at;
    VEC(size_t) open = {0};
    size_t kept = 0;
    for (size_t i = 0; i < sheet->rows.count; i++) {
        struct row row = rows[i];
        while (open.count && (rows[VEC_LAST(open)].block != row.block ||
                              rows[VEC_LAST(open)].indent > row.indent))
            open.count--;
        if (row.kind == ROW_CLOSE && open.count && rows[VEC_LAST(open)].indent == row.indent) {
            struct row *call = &rows[open.at[--open.count]];
            call->cost[TOTAL] = row.cost[TOTAL];
            call->kind = ROW_FUNCTION;
        } else if (row.kind == ROW_CLOSE) {
            diag_count_at(diag, row.line, "skipped ends of calls that began above the text");
        } else if (!(tool->traits & ECHOES) || !kept || row.source_line ||
                   rows[kept - 1].indent >= row.indent || rows[kept - 1].line + 1 != row.line ||
                   !same_name(&rows[kept - 1], &row)) {
            if (open.count && rows[VEC_LAST(open)].indent == row.indent &&
                VEC_LAST(open) + 1 == kept && rows[kept - 1].line + 1 == row.line)
                fail_at(diag, row.line,
                        "this call stands beside the one that it is in" LOST_BLANKS);
            if (row.kind == ROW_OPEN)
                VEC_PUSH(open, kept);
            rows[kept++] = row;
        }
    }
    sheet->rows.count = kept;
    for (size_t i = 0; i < kept; i++)
        if (rows[i].kind == ROW_OPEN)
            diag_count_at(diag, rows[i].line,
                          "calls do not end in the text, and count only their callees");
    free(open.at);
}

/* Returns whether any row has a parent. */
static bool find_parents(struct sheet *sheet, struct diag *diag)
{
    struct row *rows = sheet->rows.at;
    bool nests = false;
    for (size_t i = 0; i < sheet->rows.count; i++) {
        struct row *row = &rows[i];
        size_t above =
            i && (sheet->nesting == CALLERS || rows[i - 1].block == row->block) ? i - 1 : NO_ROW;
        bool heads = sheet->layout->branch && row->kind != ROW_BRANCH;
        if (heads || (row->indent == CHAINED && above == NO_ROW)) {
            row->indent = 0;
            continue;
        }
        size_t sibling = NO_ROW;
        for (; row->indent != CHAINED && above != NO_ROW && rows[above].indent >= row->indent;
             above = rows[above].parent)
            sibling = above;
        if (sibling != NO_ROW && (above != NO_ROW || rows[i - 1].line + 1 == row->line) &&
            rows[sibling].drawn_last && rows[sibling].indent == row->indent)
            fail_at(diag, row->line, "this row follows the last branch of its parent" LOST_BLANKS);
        if (row->indent == CHAINED)
            row->indent = rows[above].indent;
        row->parent = above;
        nests |= above != NO_ROW;
    }
    return nests;
}

/* Where the text breaks off, the marks of the branches show whose callees are still to come. */
static void find_cuts(struct sheet *sheet)
{
    struct row *rows = sheet->rows.at;
    const struct row **end = xcalloc(sheet->rows.count, sizeof *end); /* the break under a row */
    for (size_t i = sheet->rows.count; i-- > 0;) {
        if (!end[i] && (i + 1 == sheet->rows.count || rows[i + 1].follows_gap))
            end[i] = &rows[i];
        if (end[i] && rows[i].parent != NO_ROW) {
            end[rows[i].parent] = end[i];
            struct str bars = end[i]->bars;
            rows[rows[i].parent].lacks_callees |=
                rows[i].drawn_more || (rows[i].fork < bars.len && bars.ptr[rows[i].fork] == '|');
        }
    }
    free(end);
}

/* Its rows in brackets repeat what is in the selfs of the others. */
static void turn_to_list(struct sheet *sheet)
{
    size_t kept = 0;
    for (size_t i = 0; i < sheet->rows.count; i++) {
        struct row row = sheet->rows.at[i];
        row.cost[SELF] = row.cost[TOTAL];
        row.percent[SELF] = row.percent[TOTAL];
        row.cost[TOTAL] = row.percent[TOTAL] = NO_FIGURE;
        if (!str_starts(row.name, STR("[")))
            sheet->rows.at[kept++] = row;
    }
    sheet->rows.count = kept;
    sheet->nesting = LIST;
}

static void plain_to_total(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->rows.count; i++) {
        struct row *row = &sheet->rows.at[i];
        row->cost[TOTAL] = row->cost[SELF];
        row->percent[TOTAL] = row->percent[SELF];
        row->each[TOTAL] = row->each[SELF];
        row->cost[SELF] = row->percent[SELF] = row->each[SELF] = NO_FIGURE;
    }
}

/* Percents that cover the whole only when every level is counted are those of selfs. */
static bool percents_are_of_selfs(const struct sheet *sheet)
{
    struct figure sum = NO_FIGURE;
    for (size_t i = 0; i < sheet->rows.count; i++)
        sum = figure_sum(sum, sheet->rows.at[i].percent[SELF]);
    return has(sum) && figures_agree(sum, (struct figure){100, 0});
}

/* If every self starts at a tab stop, an indent starts at the next stop behind that. */
static void measure_from_tab_stops(struct sheet *sheet)
{
    int32_t columns = 0;
    for (size_t i = 0; i < sheet->rows.count; i++)
        columns |= sheet->rows.at[i].self_column;
    int32_t stop = columns % 8 ? 4 : 8;
    for (size_t i = 0; columns % stop == 0 && i < sheet->rows.count; i++) {
        struct row *row = &sheet->rows.at[i];
        row->indent = row->name_column - row->indent_column / stop * stop;
    }
}

void sheet_nest(struct sheet *sheet, const struct tool *tool, struct diag *diag)
{
    if (tool->traits & TABBED)
        measure_from_tab_stops(sheet);
    if (tool->traits & PERF_GRAPHS)
        perf_graph_drop_counted(sheet);
    if (sheet->nesting == TREE) {
        if (tool->traits & CALLEES_FIRST)
            VEC_SORT(sheet->rows, compare_backwards);
        group_threads(sheet);
        fold_rows(sheet, tool, diag);
    }
    if ((sheet->nesting != TREE && sheet->nesting != CALLERS) || !sheet->rows.count)
        return;
    const struct row *first = &sheet->rows.at[0];
    bool has_self = has(first->cost[SELF]) || has(first->percent[SELF]);
    bool nests = find_parents(sheet, diag);
    find_cuts(sheet);
    if (!nests && tool->traits & ONE_ROOT && sheet->rows.count > 1 && !first->indent) {
        turn_to_list(sheet);
    } else if (!nests) {
        bool one_chain = !has_self && !first->thread.len && sheet->rows.count > 1;
        if (has_self && !VEC_LAST(sheet->rows).id.len)
            sheet->nesting = LIST;
        sheet->lost_indent = one_chain && !has(first->percent[TOTAL]) && !(tool->traits & ONE_ROOT);
    } else if (sheet->plain) {
        if (!(tool->traits & PLAIN_IS_SELF) && !percents_are_of_selfs(sheet))
            plain_to_total(sheet);
        sheet->plain = false;
    } else if (tool->traits & PERF_GRAPHS) {
        perf_graph_settle(sheet);
    }
}
