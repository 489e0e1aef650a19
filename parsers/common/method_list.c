#include "parsers/common/method_list.h"

static int compare_frames(const void *left, const void *right)
{
    const struct printed_row *a = left, *b = right;
    return COMPARE(a->frame, b->frame);
}

/* Merges the rows of the function at `*next`, and steps past them. */
static struct flat_row merge_overloads(const struct method_list *list, size_t *next, size_t column,
                                       struct diag *diag)
{
    struct flat_row merged = {.frame = list->rows.at[*next].frame, .total = UNKNOWN};
    double sum_of_totals = 0;
    for (; *next < list->rows.count && list->rows.at[*next].frame == merged.frame; ++*next) {
        const struct printed_row *row = &list->rows.at[*next];
        struct printed_value value = row->values[column];
        add_checked(&merged.self, value.self, "a sum of rows", diag);
        add_checked(&merged.calls, MAX(row->calls, 0), "a sum of rows", diag);
        merged.rounding = MAX(merged.rounding, value.rounding);
        merged.total = MAX(merged.total, value.total);
        sum_of_totals += (double)value.total;
    }
    if (merged.total != UNKNOWN) {
        merged.total = MAX(merged.total, merged.self);
        merged.flags = sum_of_totals > (double)merged.total ? NODE_ESTIMATED : 0;
    }
    return merged;
}

static void add_column(const struct method_list *list, struct builder *builder, uint32_t metric,
                       size_t column)
{
    builder_set_fidelity(builder, metric, FIDELITY_FLAT);
    for (size_t next = 0; next < list->rows.count;) {
        struct flat_row row = merge_overloads(list, &next, column, builder_diag(builder));
        builder_add_flat(builder, metric, row);
        if (row.flags)
            builder_note(builder,
                         "A method with overloads has the total of the largest, as one may "
                         "call another; the truth may be higher.");
    }
}

void method_list_finish(struct method_list *list, struct builder *builder, const uint32_t *metrics,
                        size_t count)
{
    diag_leave_place(builder_diag(builder));
    if (!list->rows.count)
        diag_fail(builder_diag(builder), "found no row that names a method");
    VEC_SORT(list->rows, compare_frames);
    for (size_t i = 0; i < count && !builder_failed(builder); i++)
        add_column(list, builder, metrics[i], i);
    free(list->rows.at);
    *list = (struct method_list){0};
}
