#include "src/model/printed.h"

#include <assert.h>
#include <math.h>

#include "src/model/builder_state.h"
#include "src/model/nesting/nesting.h"

enum { MOST_STRAY_BLANKS = 2 };

struct open_row {
    struct printed_row row;
    uint32_t node;
    bool is_function;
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
    size_t open_functions;
    bool strict, pasted;
    bool holding; /* no indent has yet shown that the nesting survived */
    VEC(struct held_row) held;
    int64_t least_indent, most_indent; /* of those after the first */
    double outermost_percents;
    int64_t rows_with_calls, rows_without_calls, rows_missing_callees;
};

struct printed_tree *printed_begin(struct builder *builder, const uint32_t *metrics, size_t count,
                                   enum printed_indents indents)
{
    assert(count <= PRINTED_MAX_METRICS);
    struct printed_tree *tree = xcalloc(1, sizeof *tree);
    tree->builder = builder;
    memcpy(tree->metrics, metrics, count * sizeof *metrics);
    tree->metric_count = count;
    tree->holding = tree->pasted = indents == INDENTS_MAY_BE_LOST;
    return tree;
}

void printed_must_add_up(struct printed_tree *tree)
{
    tree->strict = true;
}

struct printed_row printed_blank_row(uint32_t frame, int64_t indent)
{
    struct printed_row row = {.frame = frame, .indent = indent, .calls = UNKNOWN, .percent = -1};
    for (size_t i = 0; i < PRINTED_MAX_METRICS; i++)
        row.values[i] = (struct printed_value){UNKNOWN, UNKNOWN, 0};
    return row;
}

uint32_t printed_thread(struct printed_tree *tree, struct str name, struct str id)
{
    return frames_intern(&tree->builder->profile->frames, FRAME_THREAD, name, STR(""), id);
}

static void add_total(struct printed_tree *tree, int64_t *sum, int64_t value)
{
    if (value < 0)
        diag_fail(tree->builder->diag, "a cost is negative; a profile can only add up");
    else
        add_checked(sum, value, "a sum of rows", tree->builder->diag);
}

/* Returns the cost of the callees that are left out, if that is more than rounding. */
static int64_t check_fit(struct printed_tree *tree, const struct open_row *closed, size_t i,
                         struct share share)
{
    double slack = (double)closed->row.values[i].rounding + closed->children[i].rounding;
    double unexplained = (double)share.own - (double)share.self;
    if (-unexplained > slack && tree->strict) {
        tree->builder->diag->line = closed->line;
        diag_fail(tree->builder->diag, "this row costs less than the rows under it; the text may "
                                       "have lost blanks of its indent");
    }
    if (-unexplained > slack)
        diag_count_at(
            tree->builder->diag, closed->line,
            "rows cost less than their children together, by more than rounding explains");
    tree->rows_missing_callees += unexplained > slack && i == 0;
    return unexplained > slack ? share.own - share.self : 0;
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
    add_total(tree, &(int64_t){0}, value.total);
    if (builder->diag->failed)
        return;

    struct share share = {.own = value.total - in_children,
                          .calls = closed->row.calls == UNKNOWN ? 0 : closed->row.calls,
                          .rounding = (float)value.rounding};
    share.self = value.self == UNKNOWN ? MAX(share.own, 0) : value.self;
    int64_t left_out = check_fit(tree, closed, i, share);
    if (left_out) {
        builder_add(builder,
                    builder_child(builder, closed->node, builder_marker(builder, NOT_IN_THE_TEXT)),
                    tree->metrics[i], left_out);
        share.own = share.self;
        in_children += left_out;
    }
    if (!closed->is_function) {
        /* A thread's total is the sum of what is under it; the remainder has no stack. */
        share.own = share.self;
        value.total = in_children;
        add_total(tree, &value.total, share.own);
    }
    if (tree->open.count) {
        add_total(tree, &VEC_LAST(tree->open).children[i].total, value.total);
        VEC_LAST(tree->open).children[i].rounding += (double)value.rounding;
    }
    if (value.rounding || share.own != share.self)
        builder_set_fidelity(builder, tree->metrics[i], FIDELITY_ROUNDED);
    if (closed->is_function)
        builder_add_share(builder, closed->node, tree->metrics[i], share);
    else if (share.self)
        builder_add(builder, closed->node, tree->metrics[i], share.self);
}

static void close_rows(struct printed_tree *tree, int64_t indent)
{
    while (tree->open.count && VEC_LAST(tree->open).row.indent >= indent) {
        const struct open_row *closed = &tree->open.at[--tree->open.count];
        tree->open_functions -= closed->is_function;
        if (closed->row.collapsed && closed->is_function)
            builder_flag(tree->builder, closed->node, NODE_COLLAPSED);
        for (size_t i = 0; i < tree->metric_count; i++)
            close_value(tree, closed, i);
    }
}

static void place_row(struct printed_tree *tree, const struct printed_row *row, uint64_t line,
                      unsigned flags)
{
    struct builder *builder = tree->builder;
    close_rows(tree, row->indent);
    if (tree->open.count == MAX_STACK_DEPTH) {
        profile_too_deep(builder->diag);
        return;
    }
    if (!tree->open.count && tree->pasted &&
        (tree->outermost_percents += MAX(row->percent - 0.5, 0)) > 100) {
        builder->diag->line = line;
        diag_fail(builder->diag,
                  "with this row, the outermost ones pass 100%%; the text may have lost "
                  "its indent, or mix two profiles, which a line 'After:' would keep apart");
    }
    uint32_t node = tree->open.count ? VEC_LAST(tree->open).node : tree->root, id = row->frame;
    if (tree->open.count)
        VEC_LAST(tree->open).row.collapsed = false;
    const struct frame_table *frames = &builder->profile->frames;
    bool is_function = id != ROOT_FRAME && (id & AT_SITE || !frames->is_thread.at[id]);
    if (!is_function && tree->open_functions) {
        id = builder_function(builder, id == ROOT_FRAME ? STR("All") : str_of(frames->at[id].name));
        is_function = true;
    }
    if (id != ROOT_FRAME)
        node = builder_child(builder, node, id);
    if (flags && is_function)
        builder_flag(builder, node, flags);
    tree->open_functions += is_function;
    if (is_function)
        *(row->calls == UNKNOWN ? &tree->rows_without_calls : &tree->rows_with_calls) += 1;
    VEC_PUSH(tree->open, (struct open_row){
                             .row = *row, .node = node, .is_function = is_function, .line = line});
}

static void recover_nesting(struct printed_tree *tree)
{
    struct nesting_row *rows = xcalloc(tree->held.count, sizeof *rows);
    for (size_t i = 0; i < tree->held.count; i++) {
        const struct printed_row *row = &tree->held.at[i].row;
        rows[i] = (struct nesting_row){.frame = row->frame,
                                       .total = row->values[0].total,
                                       .rounding = row->values[0].rounding,
                                       .cut = row->cut,
                                       .calls = row->calls,
                                       .percent = row->percent};
    }
    tree->pasted = false; /* the recovery reports what does not fit */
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
    bool all_leaves = true, fits = held[0].row.indent < held[1].row.indent;
    double room = (double)held[0].row.values[0].total + (double)held[0].row.values[0].rounding;
    for (size_t i = 0; i < tree->held.count; i++) {
        const struct printed_value *value = &held[i].row.values[0];
        if (value->total < 0)
            return false;
        all_leaves &= value->self == value->total;
        room -= i ? (double)value->total - (double)value->rounding / 2 : 0;
    }
    return !all_leaves && (!fits || room < 0);
}

/* Whether the outermost of the held rows pass 100%, if the indents are believed. */
static bool roots_pass_whole(const struct printed_tree *tree)
{
    double sum = 0;
    int64_t outermost = INT64_MAX;
    for (size_t i = 0; i < tree->held.count; i++) {
        const struct printed_row *row = &tree->held.at[i].row;
        if (row->indent > outermost)
            continue;
        outermost = row->indent;
        if ((sum += MAX(row->percent - 0.5, 0)) > 100)
            return true;
    }
    return false;
}

static bool children_outweigh(const struct printed_tree *tree)
{
    const struct held_row *held = tree->held.at;
    double room = INFINITY;
    int64_t outer = INT64_MAX, inner = INT64_MAX;
    for (size_t i = 0; i < tree->held.count; i++) {
        struct printed_value value = held[i].row.values[0];
        if (held[i].row.indent <= outer) {
            outer = held[i].row.indent;
            inner = INT64_MAX;
            room = value.total < 0 ? INFINITY : (double)value.total + (double)value.rounding;
        } else if (held[i].row.indent <= inner) {
            inner = held[i].row.indent;
            if ((room -= (double)value.total - (double)value.rounding) < 0)
                return true;
        }
    }
    return false;
}

/* A few rows have a blank more or less than the rest, and the figures deny that it is nesting. */
static bool indents_are_stray(const struct printed_tree *tree)
{
    if (tree->least_indent - tree->held.at[0].row.indent == tree->most_indent - tree->least_indent)
        return false; /* three levels, evenly spaced */
    size_t at_least = 0;
    for (size_t i = 1; i < tree->held.count; i++) {
        if (tree->held.at[i].row.values[0].total < 0)
            return false;
        at_least += tree->held.at[i].row.indent == tree->least_indent;
    }
    size_t strays = MIN(at_least, tree->held.count - 1 - at_least);
    return strays <= 1 + tree->held.count / 8 &&
           (roots_pass_whole(tree) || children_outweigh(tree));
}

static void release_held_rows(struct printed_tree *tree, bool may_recover)
{
    if (may_recover && !tree->builder->diag->failed &&
        (tree->least_indent < tree->most_indent ? indents_are_stray(tree) : nesting_is_lost(tree)))
        recover_nesting(tree);
    else
        for (size_t i = 0; i < tree->held.count; i++)
            place_row(tree, &tree->held.at[i].row, tree->held.at[i].line, 0);
    tree->held.count = 0;
    tree->least_indent = tree->most_indent = 0;
}

void printed_add(struct printed_tree *tree, const struct printed_row *row)
{
    if (tree->holding && tree->held.count) {
        tree->least_indent =
            tree->held.count > 1 ? MIN(tree->least_indent, row->indent) : row->indent;
        tree->most_indent =
            tree->held.count > 1 ? MAX(tree->most_indent, row->indent) : row->indent;
    }
    if (tree->holding && tree->most_indent - tree->least_indent > MOST_STRAY_BLANKS) {
        tree->holding = false;
        release_held_rows(tree, false);
    }
    if (tree->holding)
        VEC_PUSH(tree->held, (struct held_row){*row, tree->builder->diag->line});
    else
        place_row(tree, row, tree->builder->diag->line, 0);
}

void printed_add_self(struct printed_tree *tree, const struct printed_row *row)
{
    close_rows(tree, row->indent);
    if (!tree->open.count) {
        diag_fail(tree->builder->diag, "this row of self cost stands under no other row; the rows "
                                       "have lost their indent");
        return;
    }
    struct open_row *parent = &VEC_LAST(tree->open);
    for (size_t i = 0; i < tree->metric_count; i++) {
        parent->row.values[i].self = row->values[i].total;
        parent->children[i].rounding += (double)row->values[i].rounding;
    }
}

void printed_move_to(struct printed_tree *tree, uint32_t node)
{
    release_held_rows(tree, true);
    close_rows(tree, INT64_MIN);
    tree->root = node;
    tree->outermost_percents = 0;
}

void printed_end(struct printed_tree *tree)
{
    printed_move_to(tree, ROOT);
    if (tree->rows_with_calls && tree->rows_without_calls)
        builder_note(tree->builder,
                     "%s of the rows give no call count. A function with rows of both kinds shows "
                     "too few calls, and too high a cost per call.",
                     format_count(tree->rows_without_calls).text);
    if (tree->rows_missing_callees)
        builder_note(tree->builder,
                     "The file leaves out callees of %s of its rows; their cost is shown "
                     "as " NOT_IN_THE_TEXT ".",
                     format_count(tree->rows_missing_callees).text);
    if (!tree->rows_with_calls && !tree->rows_without_calls)
        diag_fail(tree->builder->diag, "found no row of a call tree that names a function");
    free(tree->open.at);
    free(tree->held.at);
    free(tree);
}
