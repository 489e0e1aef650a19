#include "model/printed.h"

#include "model/nesting.h"

struct open_row {
    struct printed_row row;
    uint32_t node;
    uint64_t line;
    struct {
        int64_t total;
        double rounding;
    } children[PRINTED_MAX_METRICS];
};

struct held_row {
    struct printed_row row;
    uint64_t line;
};

struct printed_tree {
    struct builder *builder;
    uint32_t metrics[PRINTED_MAX_METRICS];
    size_t metric_count;
    uint32_t root;
    VEC(struct open_row) open;
    bool holding; /* no indent has yet shown that the nesting survived */
    VEC(struct held_row) held;
    int64_t rows_with_calls, rows_without_calls;
};

struct printed_tree *printed_begin(struct builder *builder, const uint32_t *metrics, size_t count,
                                   enum printed_indents indents)
{
    struct printed_tree *tree = xcalloc(1, sizeof *tree);
    tree->builder = builder;
    memcpy(tree->metrics, metrics, count * sizeof *metrics);
    tree->metric_count = count;
    tree->holding = indents == INDENTS_MAY_BE_LOST;
    return tree;
}

struct printed_row printed_blank_row(uint32_t frame, int64_t indent)
{
    struct printed_row row = {.frame = frame, .indent = indent, .calls = UNKNOWN, .percent = -1};
    for (size_t i = 0; i < PRINTED_MAX_METRICS; i++)
        row.values[i] = (struct printed_value){UNKNOWN, UNKNOWN, 0};
    return row;
}

static void add_total(struct printed_tree *tree, int64_t *sum, int64_t value)
{
    if (value < 0)
        diag_fail(tree->builder->diag, "a cost is negative; a profile can only add up");
    else if (__builtin_add_overflow(*sum, value, sum))
        diag_fail(tree->builder->diag, "a sum of rows passes the limit of 2^63");
}

static void warn_of_overfull_row(struct diag *diag, uint64_t line)
{
    uint64_t reading = diag->line;
    diag->line = line;
    diag_tally(diag, "rows cost less than their children together, by more than rounding explains");
    diag->line = reading;
}

static void close_value(struct printed_tree *tree, const struct open_row *closed, size_t i)
{
    struct builder *builder = tree->builder;
    struct printed_value value = closed->row.values[i];
    int64_t in_children = closed->children[i].total;
    if (value.total == UNKNOWN) {
        value.total = in_children;
        add_total(tree, &value.total, value.self == UNKNOWN ? 0 : value.self);
    }
    if (tree->open.count) {
        add_total(tree, &VEC_LAST(tree->open).children[i].total, value.total);
        VEC_LAST(tree->open).children[i].rounding += (double)value.rounding;
    } else {
        add_total(tree, &(int64_t){0}, value.total);
    }
    if (builder->diag->failed)
        return;

    struct share share = {.own = value.total - in_children,
                          .calls = closed->row.calls == UNKNOWN ? 0 : closed->row.calls,
                          .rounding = (float)value.rounding};
    share.self = value.self == UNKNOWN ? MAX(share.own, 0) : value.self;
    if ((double)-share.own > (double)value.rounding + closed->children[i].rounding)
        warn_of_overfull_row(builder->diag, closed->line);
    if (value.rounding || share.own != share.self)
        builder_set_fidelity(builder, tree->metrics[i], FIDELITY_ROUNDED);
    builder_add_share(builder, closed->node, tree->metrics[i], share);
}

static void close_rows(struct printed_tree *tree, int64_t indent)
{
    while (tree->open.count && VEC_LAST(tree->open).row.indent >= indent) {
        const struct open_row *closed = &tree->open.at[--tree->open.count];
        for (size_t i = 0; i < tree->metric_count; i++)
            close_value(tree, closed, i);
    }
}

static void place_row(struct printed_tree *tree, const struct printed_row *row, uint64_t line,
                      unsigned flags)
{
    close_rows(tree, row->indent);
    if (tree->open.count == MAX_STACK_DEPTH) {
        diag_fail(tree->builder->diag, "a stack is deeper than the limit of %s frames",
                  format_count(MAX_STACK_DEPTH).text);
        return;
    }
    uint32_t parent = tree->open.count ? VEC_LAST(tree->open).node : tree->root;
    uint32_t node = builder_child(tree->builder, parent, row->frame);
    builder_flag(tree->builder, node, flags | (row->collapsed ? NODE_COLLAPSED : 0));
    VEC_PUSH(tree->open, (struct open_row){.row = *row, .node = node, .line = line});
}

static void recover_nesting(struct printed_tree *tree)
{
    struct nesting_row *rows = xcalloc(tree->held.count, sizeof *rows);
    for (size_t i = 0; i < tree->held.count; i++) {
        const struct printed_row *row = &tree->held.at[i].row;
        rows[i] = (struct nesting_row){.frame = row->frame,
                                       .total = row->values[0].total,
                                       .rounding = row->values[0].rounding,
                                       .calls = row->calls,
                                       .percent = row->percent};
    }
    nesting_recover(rows, tree->held.count, &tree->builder->profile->frames, tree->builder->diag);
    for (size_t i = 0; i < tree->held.count; i++) {
        struct held_row *held = &tree->held.at[i];
        bool self_guessed = rows[i].self_guessed && held->row.values[0].self == UNKNOWN;
        held->row.indent = rows[i].depth;
        place_row(tree, &held->row, held->line,
                  (rows[i].guessed ? NODE_GUESSED : 0u) | (self_guessed ? NODE_SELF_GUESSED : 0u));
    }
    for (size_t i = 0; i < tree->metric_count; i++)
        builder_set_fidelity(tree->builder, tree->metrics[i], FIDELITY_INFERRED);
    free(rows);
}

/*
 * Every held row but the first has the same indent. The first often loses its blanks in a paste,
 * so a smaller indent there makes it the parent of the rest only if they can be its children.
 */
static bool nesting_is_lost(const struct printed_tree *tree)
{
    const struct held_row *held = tree->held.at;
    if (tree->held.count < 2)
        return false;
    bool fits = held[0].row.indent < held[1].row.indent;
    double room = (double)held[0].row.values[0].total + (double)held[0].row.values[0].rounding;
    for (size_t i = 0; i < tree->held.count; i++) {
        const struct printed_value *value = &held[i].row.values[0];
        if (value->total < 0)
            return false;
        room -= i ? (double)value->total - (double)value->rounding / 2 : 0;
    }
    return !fits || room < 0;
}

static void release_held_rows(struct printed_tree *tree, bool may_recover)
{
    if (may_recover && !tree->builder->diag->failed && nesting_is_lost(tree))
        recover_nesting(tree);
    else
        for (size_t i = 0; i < tree->held.count; i++)
            place_row(tree, &tree->held.at[i].row, tree->held.at[i].line, 0);
    tree->held.count = 0;
}

void printed_add(struct printed_tree *tree, const struct printed_row *row)
{
    *(row->calls == UNKNOWN ? &tree->rows_without_calls : &tree->rows_with_calls) += 1;
    if (tree->holding && tree->held.count >= 2 && row->indent != tree->held.at[1].row.indent) {
        tree->holding = false;
        release_held_rows(tree, false);
    }
    if (tree->holding)
        VEC_PUSH(tree->held, (struct held_row){*row, tree->builder->diag->line});
    else
        place_row(tree, row, tree->builder->diag->line, 0);
}

void printed_move_to(struct printed_tree *tree, uint32_t node)
{
    release_held_rows(tree, true);
    close_rows(tree, INT64_MIN);
    tree->root = node;
}

void printed_end(struct printed_tree *tree)
{
    printed_move_to(tree, ROOT);
    if (tree->rows_with_calls && tree->rows_without_calls)
        builder_note(tree->builder,
                     "%s of the rows give no call count. A function with rows of both kinds shows "
                     "too few calls, and too high a cost per call.",
                     format_count(tree->rows_without_calls).text);
    free(tree->open.at);
    free(tree->held.at);
    free(tree);
}
