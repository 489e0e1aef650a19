/*
 * tree_table.h - an outline as a table: drawn with guides for people, or node by node for programs.
 */
#pragma once

#include "src/analysis/layout.h"
#include "src/report/table.h"

struct tree_columns {
    struct outline *outline;
    const char *title;
    const layout *rows;
    size_t shift;   /* outer levels of indent that are not drawn */
    bool of_parent; /* percents are of the parent, not of the whole */
    bool bar;
    const struct layout_rules *handles; /* if set, marks which rows are open and which can be */
    const bool *matches;                /* by frame; may be NULL */
};

/* Of struct layout_row, with struct tree_columns. */
void fill_tree_row(const void *context, const void *item, struct row *row);

struct node_row {
    uint32_t id, depth;
};

/* Of struct node_row, with struct tree_columns. */
void fill_node(const void *context, const void *item, struct row *row);

/* Visits the branches that the rules admit in preorder, holding no more than one path of them. */
struct node_walk {
    struct outline *outline;
    const struct layout_rules *rules;
    struct node_row at; /* starts as ROOT */
};

const void *node_walk_next(void *source);
