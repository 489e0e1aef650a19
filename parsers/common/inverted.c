#include "parsers/common/inverted.h"

/* Turned round, a tree can grow with the square of its depth. */
enum { FREE_STEPS = 5000000, STEPS_PER_ROW = 100 };

/* What a row has beyond its callers is a stack that starts there. */
static void close_rows(struct inverted_tree *tree, size_t depth)
{
    struct builder *builder = tree->builder;
    for (; tree->open.count > depth; tree->open.count--) {
        int64_t rest = VEC_LAST(tree->open).rest;
        if (!rest || builder_failed(builder))
            continue;
        tree->steps += tree->open.count;
        if (tree->steps > FREE_STEPS + STEPS_PER_ROW * tree->rows)
            diag_fail(builder_diag(builder), "the inverted tree is too deep to be turned round");
        uint32_t node = ROOT;
        for (size_t i = tree->open.count - 1; i > 0; i--)
            node = builder_child(builder, node, tree->open.at[i].frame);
        builder_add(builder, node, tree->metric, rest);
    }
}

void inverted_add(struct inverted_tree *tree, size_t depth, uint32_t frame, int64_t total)
{
    struct diag *diag = builder_diag(tree->builder);
    close_rows(tree, depth);
    if (depth > tree->open.count)
        diag_fail(diag, "this row stands under no other row");
    else if (total < 0 || (depth && total > VEC_LAST(tree->open).rest))
        diag_fail(diag, "this row and those beside it cost more than the row above them");
    if (diag->failed)
        return;
    if (depth)
        VEC_LAST(tree->open).rest -= total;
    VEC_PUSH(tree->open, (struct inverted_row){frame, total});
    tree->rows++;
}

void inverted_end(struct inverted_tree *tree)
{
    close_rows(tree, 0);
    free(tree->open.at);
}
