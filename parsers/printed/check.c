/*
 * Holds a sheet to what it says of itself. Tools round or cut their last digit, so each figure
 * stands for a range, and two disagree only if their ranges do not meet.
 */
#include <math.h>

#include "parsers/printed/sheet.h"

struct checker {
    struct sheet *sheet;
    const struct report_part *part;
    struct diag *diag;
};

/* Coarse costs that add up to more than this many times their whole are worse than the percents. */
#define ROUNDED_UP 1.02
#define ADVICE "; the text may be damaged, or mix two profiles"

static void disagree(const struct checker *checker, const struct row *row, const char *what)
{
    /* Rows that are known by their shape alone may be another tool's. */
    if (checker->part->tool->traits & LOOSE &&
        (checker->sheet->has_header || !has(row->each[SELF])))
        diag_count_at(checker->diag, row->line, "rows have figures that disagree with each other");
    else
        fail_at(checker->diag, row->line, "this row does not add up: %s" ADVICE, what);
}

/* A branch's percent may be of something else than the whole. */
static bool counts(const struct sheet *sheet, const struct row *row)
{
    return sheet->nesting == CALLERS ? row->parent == NO_ROW : row->kind != ROW_BRANCH;
}

/* The part of the whole that this row alone accounts for, from its costs or its percents. */
static struct figure portion(const struct sheet *sheet, const struct row *row,
                             const struct figure *figures)
{
    if (sheet->nesting == TREE && has(figures[TOTAL]))
        return row->parent == NO_ROW ? figures[TOTAL] : NO_FIGURE;
    return counts(sheet, row) ? figures[SELF] : NO_FIGURE;
}

struct range {
    double low, high;
};

/* The wholes of which `cost` can be this percent, if `leeway` of each last digit is in doubt. */
static struct range wholes_of(struct figure cost, struct figure percent, double leeway)
{
    double least = percent.value - leeway * percent.step;
    return (struct range){100 * (cost.value - leeway * cost.step) /
                              (percent.value + leeway * percent.step),
                          least > 0 ? 100 * (cost.value + leeway * cost.step) / least : INFINITY};
}

static struct range meet(struct range a, struct range b)
{
    return (struct range){MAX(a.low, b.low), MIN(a.high, b.high)};
}

/* What the pairs of a cost and its percent leave for the whole; `high` is infinite if none does. */
static struct range implied_wholes(const struct checker *checker)
{
    const struct sheet *sheet = checker->sheet;
    struct figure stated = sheet->whole;
    struct range wide = {0, INFINITY}, narrow = wide;
    if (has(stated))
        wide = (struct range){stated.value - stated.step, stated.value + stated.step};
    for (size_t i = 0; i < sheet->rows.count; i++) {
        const struct row *row = &sheet->rows.at[i];
        for (enum side side = SELF; side < SIDES && counts(sheet, row); side++) {
            if (!has(row->cost[side]) || !has(row->percent[side]) ||
                (row->percent[side].value == 0 && checker->part->tool->traits & ZEROS_LIE))
                continue;
            struct range both = meet(wide, wholes_of(row->cost[side], row->percent[side], 1));
            if (both.low > both.high * (1 + 1e-6)) {
                disagree(checker, row,
                         has(stated) ? "its percent is not its share of the stated total"
                                     : "its percent is not of the same total as those before it");
                continue;
            }
            wide = both;
            narrow = meet(narrow, wholes_of(row->cost[side], row->percent[side], 0.501));
        }
    }
    return narrow.low <= narrow.high ? narrow : wide;
}

static struct figure sum_of_portions(const struct sheet *sheet, bool by_percent)
{
    struct figure sum = NO_FIGURE;
    for (size_t i = 0; i < sheet->rows.count; i++) {
        const struct row *row = &sheet->rows.at[i];
        sum = figure_sum(sum, portion(sheet, row, by_percent ? row->percent : row->cost));
    }
    return sum;
}

static struct figure largest_cost(const struct sheet *sheet)
{
    struct figure largest = NO_FIGURE;
    for (size_t i = 0; i < sheet->rows.count; i++)
        for (enum side side = SELF; side < SIDES; side++)
            if (sheet->rows.at[i].cost[side].value > largest.value)
                largest = sheet->rows.at[i].cost[side];
    return largest;
}

/* The whole that the costs and their percents give, taken together. */
static double ratio_of_sums(const struct sheet *sheet)
{
    double costs = 0, percents = 0;
    for (size_t i = 0; i < sheet->rows.count; i++) {
        const struct row *row = &sheet->rows.at[i];
        for (enum side side = SELF; side < SIDES && counts(sheet, row); side++)
            if (has(row->cost[side]) && row->percent[side].value > 0) {
                costs += row->cost[side].value;
                percents += row->percent[side].value;
            }
    }
    return percents > 0 ? 100 * costs / percents : 0;
}

/* A figure of the text itself is preferred to an estimate, wherever the percents allow it. */
static struct figure find_whole(const struct checker *checker)
{
    const struct sheet *sheet = checker->sheet;
    struct range range = implied_wholes(checker);
    if (has(sheet->whole))
        return sheet->whole;
    struct figure sum = sum_of_portions(sheet, false), largest = largest_cost(sheet);
    if (isinf(range.high))
        return has(sum) && sum.value >= largest.value - largest.step ? sum : largest;
    double estimate = fmin(fmax(ratio_of_sums(sheet), range.low), range.high);
    struct figure implied = {estimate, (range.high - range.low) / 2};
    struct figure percents = sum_of_portions(sheet, true);
    percents.step /= 2;
    bool complete =
        has(percents) ? !figure_exceeds((struct figure){100, 0}, percents) : sum.value >= range.low;
    if (has(sum) && complete && sum.value <= range.high * ROUNDED_UP &&
        figures_agree(sum, (struct figure){range.low + implied.step, implied.step}))
        return sum;
    return largest.value >= range.low && largest.value <= range.high ? largest : implied;
}

/* 0.014 s of 0.051945 s would be shown as 27.0%, where the row says 27.26%. */
static bool says_more(struct figure cost, struct figure whole)
{
    return whole.step > 0 && whole.step * 10 <= cost.step && cost.step * 1000 > whole.value;
}

/* Gives the rows the costs that their percents, their calls or the row above them imply. */
static void fill_costs(struct sheet *sheet)
{
    struct figure sum = sum_of_portions(sheet, false);
    bool coarse = sheet->unitless ||
                  (sum.value > sheet->whole.value * ROUNDED_UP && figures_agree(sum, sheet->whole));
    for (size_t i = 0; i < sheet->rows.count; i++) {
        struct row *row = &sheet->rows.at[i];
        for (enum side side = SELF; side < SIDES; side++) {
            struct figure *cost = &row->cost[side],
                          implied = figure_times(row->percent[side], sheet->whole.value / 100);
            if (!has(*cost))
                *cost = implied;
            else if (sheet->nesting == LIST && has(implied) && implied.step * 10 <= cost->step &&
                     figures_agree(implied, *cost) && (coarse || says_more(*cost, sheet->whole)))
                cost->value = implied.value;
        }
        if (sheet->nesting == CALLERS && !has(row->cost[SELF]))
            row->cost[SELF] = row->parent == NO_ROW ? (struct figure){0, 0}
                                                    : sheet->rows.at[row->parent].cost[SELF];
    }
}

static void check_row(const struct checker *checker, struct row *row)
{
    if (figure_exceeds(row->cost[SELF], row->cost[TOTAL]))
        disagree(checker, row, "its self is more than its total");
    bool passes =
        figure_exceeds(row->cost[TOTAL], checker->sheet->whole) && row->kind != ROW_BRANCH;
    if (passes && checker->sheet->columns && checker->sheet->nesting == LIST &&
        has(row->percent[SELF])) {
        diag_count_at(checker->diag, row->line,
                      "left out totals that pass the whole, as those of a recursion can");
        row->cost[TOTAL] = row->each[TOTAL] = NO_FIGURE;
    } else if (passes) {
        disagree(checker, row, "it costs more than the whole profile");
    }
    for (enum side side = SELF; side < SIDES && row->calls > 0; side++)
        if (!figures_agree(figure_times(row->each[side], (double)row->calls), row->cost[side]))
            disagree(checker, row, "its cost is not its calls times its cost per call");
}

/* Where a tool folds its recursions, a sample is under several siblings, but in one self. */
static bool keep_selfs(const struct checker *checker, const struct row *odd)
{
    struct sheet *sheet = checker->sheet;
    if (!(checker->part->tool->traits & LOOSE) || sheet->nesting != TREE || !has(odd->cost[SELF]))
        return false;
    diag_warn(checker->diag,
              "the rows under line %zu cost more than it does, as when recursions are folded, so "
              "only the selfs are read",
              odd->line);
    sheet->nesting = LIST;
    for (size_t i = 0; i < sheet->rows.count; i++)
        sheet->rows.at[i].cost[TOTAL] = NO_FIGURE;
    return true;
}

/* Backwards, so that a row's children are summed before it is reached. */
static void check_nesting(const struct checker *checker)
{
    struct sheet *sheet = checker->sheet;
    struct row *rows = sheet->rows.at;
    enum side side = sheet->nesting == CALLERS ? SELF : TOTAL;
    const struct row *first = NULL;
    for (size_t i = sheet->rows.count; i-- > 0;) {
        struct row *row = &rows[i];
        struct figure held = side == SELF ? row->below : figure_sum(row->below, row->cost[SELF]);
        if (figure_exceeds(held, row->cost[side]))
            first = row;
        if (row->parent == NO_ROW)
            continue;
        struct row *parent = &rows[row->parent];
        if (row->kind == ROW_OWN)
            parent->cost[SELF] = row->cost[TOTAL];
        else
            parent->below =
                figure_sum(parent->below, has(row->cost[side]) ? row->cost[side] : held);
    }
    if (first && !keep_selfs(checker, first))
        fail_at(checker->diag, first->line,
                "this row costs less than the rows under it; the text may have lost blanks of its "
                "indent, or the tree may be inverted");
}

static void turn_to_totals(struct sheet *sheet)
{
    sheet->lacks_self = true;
    for (size_t i = 0; i < sheet->rows.count; i++) {
        struct row *row = &sheet->rows.at[i];
        row->cost[TOTAL] = has(row->cost[TOTAL]) ? row->cost[TOTAL] : row->cost[SELF];
        row->cost[SELF] = NO_FIGURE;
    }
}

static void check_sum(const struct checker *checker)
{
    struct sheet *sheet = checker->sheet;
    struct figure sum = NO_FIGURE;
    for (size_t i = 0; i < sheet->rows.count && !sheet->lost_indent; i++) {
        struct row *row = &sheet->rows.at[i];
        sum = figure_sum(sum, portion(sheet, row, row->cost));
        if (!figure_exceeds(sum, sheet->whole))
            continue;
        if (sheet->nesting == LIST && (sheet->plain || checker->part->tool->traits & MAY_BE_TOTALS))
            turn_to_totals(sheet);
        else
            fail_at(checker->diag, row->line,
                    "with this row, the costs pass 100%% of the profile; the text may have lost "
                    "its indent, or mix two profiles, which a line 'After:' would keep apart");
        return;
    }
    if (sheet->nesting == LIST && !has(sum))
        turn_to_totals(sheet);
}

void sheet_check(struct sheet *sheet, const struct report_part *part, struct diag *diag)
{
    struct checker checker = {sheet, part, diag};
    bool has_costs = has(largest_cost(sheet));
    bool root_is_whole = sheet->nesting == TREE && part->tool->traits & ONE_ROOT;
    if (has(part->whole.figure) && !has(sheet->whole) && !sheet->unitless && !root_is_whole &&
        (!sheet->unit_known || sheet->unit == part->whole.unit)) {
        sheet->whole = part->whole.figure;
        sheet->unit = part->whole.unit;
    }
    if (has_costs) {
        sheet->whole = find_whole(&checker);
    } else if (!has(sheet->whole)) {
        sheet->whole = (struct figure){SHARE_WHOLE, 0};
        sheet->unit = UNIT_SHARE;
    }
    sheet->whole.value = MAX(sheet->whole.value, 0);
    fill_costs(sheet);
    for (size_t i = 0; i < sheet->rows.count; i++)
        check_row(&checker, &sheet->rows.at[i]);
    if (sheet->nesting == TREE || sheet->nesting == CALLERS)
        check_nesting(&checker);
    check_sum(&checker);
}
