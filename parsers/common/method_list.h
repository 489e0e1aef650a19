/*
 * method_list.h - a flat list that gives each method's total as well as its self.
 *
 * Overloads become one function. One often calls another, so their totals cannot simply be added.
 */
#pragma once

#include "src/model/printed.h"

/* Starts as all zeros. */
struct method_list {
    VEC(struct printed_row) rows;
};

/* Adds the rows to the builder, one value to each of `metrics`, and empties the list. */
void method_list_finish(struct method_list *list, struct builder *builder, const uint32_t *metrics,
                        size_t count);
