/*
 * printed.h - builds a tree from rows that a tool printed depth first, with inclusive values.
 *
 * Totals are kept as printed. A row's self is the file's own where it has one, and otherwise its
 * total less its children's, never below 0. Siblings of one name are then merged.
 */
#pragma once

#include "src/model/builder.h"

#define PRINTED_MAX_METRICS 3

struct printed_value {
    int64_t total, self; /* one of them may be UNKNOWN */
    int64_t rounding;    /* what the last digit is worth, or 0 if the value is exact */
};

struct printed_row {
    /*
     * A function, a thread from printed_thread, or ROOT_FRAME for a row that sums all those under
     * it, such as "All threads". The last two may give no values.
     */
    uint32_t frame;
    int64_t indent; /* any measure of depth: the parent is the last row with a smaller one */
    struct printed_value values[PRINTED_MAX_METRICS];
    int64_t calls;  /* or UNKNOWN */
    double percent; /* or negative; only used to recover nesting */
    bool cut;       /* its values are cut, never rounded; likewise */
    bool collapsed; /* it has callees, whether or not any follow */
};

enum printed_indents {
    INDENTS_RELIABLE,
    INDENTS_MAY_BE_LOST, /* as in pasted text: if they say nothing, the nesting is recovered */
};

struct printed_tree;

/* `metrics` says which metric each of a row's values belongs to. The first one orders the rows. */
struct printed_tree *printed_begin(struct builder *builder, const uint32_t *metrics, size_t count,
                                   enum printed_indents indents);
/* Makes it an error, not a warning, if a row costs less than its children. */
void printed_must_add_up(struct printed_tree *tree);
/* A row that gives nothing yet. */
struct printed_row printed_blank_row(uint32_t frame, int64_t indent);
/* The frame for a row that is a thread or a process. Under a function, such a row is a function. */
uint32_t printed_thread(struct printed_tree *tree, struct str name, struct str id);
void printed_add(struct printed_tree *tree, const struct printed_row *row);
/* For a row that gives its parent's self cost as its total. Needs INDENTS_RELIABLE. */
void printed_add_self(struct printed_tree *tree, const struct printed_row *row);
/* Ends the open rows. Those that follow stand under `node`: a thread, or ROOT. */
void printed_move_to(struct printed_tree *tree, uint32_t node);
/* Ends the open rows, and frees the tree. It is an error if no row was a function. */
void printed_end(struct printed_tree *tree);
