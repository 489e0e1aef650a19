#include "method_list.h"

static int compare_frames(const void *left, const void *right)
{
    const struct printed_row *a = left, *b = right;
    return COMPARE(a->frame, b->frame);
}

static int64_t add_saturating(int64_t a, int64_t b)
{
    return a > INT64_MAX - b ? INT64_MAX : a + b;
}

/* Merges the rows of the function at `*next`, and steps past them. */
static struct flat_row merge_overloads(const struct method_list *list, size_t *next, size_t column,
                                       int64_t whole, struct diag *diag)
{
    struct flat_row sum = {.frame = list->rows.at[*next].frame};
    int64_t largest = 0;
    bool callees = false;
    for (; *next < list->rows.count && list->rows.at[*next].frame == sum.frame; ++*next) {
        const struct printed_row *row = &list->rows.at[*next];
        struct printed_value value = row->values[column];
        if (__builtin_add_overflow(sum.self, value.self, &sum.self) ||
            __builtin_add_overflow(sum.calls, MAX(row->calls, 0), &sum.calls))
            diag_fail(diag, "a sum of rows passes the limit of 2^63");
        sum.rounding = add_saturating(sum.rounding, value.rounding);
        sum.total = value.total == UNKNOWN ? UNKNOWN : add_saturating(sum.total, value.total);
        largest = MAX(largest, value.total);
        callees |= value.total > value.self;
    }
    if (sum.total > largest && callees) {
        sum.total = MIN(sum.total, MAX(whole, largest));
        sum.flags = NODE_ESTIMATED;
    }
    return sum;
}

static void add_column(const struct method_list *list, struct builder *builder, uint32_t metric,
                       size_t column)
{
    int64_t whole = 0;
    for (size_t i = 0; i < list->rows.count; i++)
        whole = add_saturating(whole, list->rows.at[i].values[column].self);
    for (size_t next = 0; next < list->rows.count;) {
        struct flat_row row = merge_overloads(list, &next, column, whole, builder->diag);
        builder_add_flat(builder, metric, row);
        if (row.flags)
            builder_note(builder,
                         "The total of a method with overloads is the sum of theirs, which "
                         "is too high where one calls another.");
    }
}

void method_list_finish(struct method_list *list, struct builder *builder, const uint32_t *metrics,
                        size_t count)
{
    diag_leave_place(builder->diag);
    if (!list->rows.count)
        diag_fail(builder->diag, "found no row that names a method");
    VEC_SORT(list->rows, compare_frames);
    for (size_t i = 0; i < count && !builder->diag->failed; i++)
        add_column(list, builder, metrics[i], i);
    free(list->rows.at);
    *list = (struct method_list){0};
}
