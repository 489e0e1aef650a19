#include "src/model/stack_table.h"

uint32_t stack_table_place(struct stack_table *table, struct builder *builder, uint32_t thread,
                           uint32_t row)
{
    table->unplaced.count = 0;
    for (; row != NO_ID && table->rows.at[row].thread != thread; row = table->rows.at[row].parent) {
        if (table->unplaced.count == table->rows.count)
            diag_fail(builder_diag(builder),
                      "a stack has no root: its frames are each other's parents");
        if (builder_failed(builder))
            return thread;
        VEC_PUSH(table->unplaced, row);
    }
    uint32_t node = row == NO_ID ? thread : table->rows.at[row].node;
    while (table->unplaced.count) {
        struct stack_row *callee = &table->rows.at[table->unplaced.at[--table->unplaced.count]];
        if (callee->frame != NO_ID)
            node = builder_child(builder, node, callee->frame);
        callee->node = node;
        callee->thread = thread;
    }
    return node;
}

uint32_t stack_table_place_at(struct stack_table *table, struct builder *builder, uint32_t thread,
                              uint32_t row, uint32_t line)
{
    if (!line || table->rows.at[row].frame == NO_ID)
        return stack_table_place(table, builder, thread, row);
    struct stack_row top = table->rows.at[row];
    return builder_child(builder, stack_table_place(table, builder, thread, top.parent),
                         builder_at_line(builder, top.frame, STR(""), line));
}

void stack_table_free(struct stack_table *table)
{
    free(table->rows.at);
    free(table->unplaced.at);
    *table = (struct stack_table){0};
}
