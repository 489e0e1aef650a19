/*
 * stack_table.h - stacks as many files store them: rows that each name a frame and a caller's row.
 */
#pragma once

#include "src/model/builder.h"

struct stack_row {
    uint32_t parent;       /* a row, or NO_ID */
    uint32_t frame;        /* NO_ID for a row that is no function, such as "(root)" */
    uint32_t node, thread; /* where the row was last placed */
};

/* All zeros is an empty one. */
struct stack_table {
    VEC(struct stack_row) rows;
    VEC(uint32_t) unplaced;
};

/* A parent may be added after its child, but before any row is placed. */
static inline void stack_table_add(struct stack_table *table, uint32_t parent, uint32_t frame)
{
    VEC_PUSH(table->rows, (struct stack_row){parent, frame, NO_ID, NO_ID});
}

/*
 * The node under `thread` for the stack that ends at `row`. A row is walked once, as long as
 * threads are taken one after another. Rows that are their own callers are an error.
 */
uint32_t stack_table_place(struct stack_table *table, struct builder *builder, uint32_t thread,
                           uint32_t row);
/* Likewise, with the row's own function at a line, unless that is 0. */
uint32_t stack_table_place_at(struct stack_table *table, struct builder *builder, uint32_t thread,
                              uint32_t row, uint32_t line);
void stack_table_free(struct stack_table *table);
