/* roles.h - what each column of a table is. */
#pragma once

#include "parsers/printed/table.h"

#define NONE SIZE_MAX
#define SECOND 1000000000

struct roles {
    const struct table *table;
    size_t rows;                /* without a last one that sums the others */
    struct cell_reading *cells; /* row by row */
    struct kind {
        unsigned meanings;
        bool numeric, percent, fractional, has_unit;
        enum unit unit;
    } kinds[MOST_COLUMNS];
    size_t cost[SIDES], percent[SIDES], each[SIDES], children, calls, module, file, line, depth;
    bool plain;
    size_t doubt; /* the column that could not be placed */
};

static inline struct cell_reading *cell_at(const struct roles *roles, size_t row, size_t column)
{
    return &roles->cells[row * roles->table->width + column];
}

static inline struct figure figure_at(const struct roles *roles, size_t row, size_t column)
{
    return column == NONE ? NO_FIGURE : cell_at(roles, row, column)->figure;
}

static inline struct str text_at(const struct table *table, size_t row, size_t column)
{
    return column == NONE ? (struct str){0} : table->cells.at[row * table->width + column];
}

/* False if too little says that the table is a profile. The caller frees `cells` either way. */
bool roles_find(struct roles *roles, const struct table *table, unsigned traits);
/* Whether a row of this name sums the others. */
bool roles_is_sum_name(struct str name);
