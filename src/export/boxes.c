#include "src/export/boxes.h"

#include "src/export/picture.h"

enum { FOLD_PAST_ROWS = 200, MOST_ROWS = 1000, MOST_BOXES = 50000, SHORTEST_FOLD = 4 };

struct packer {
    const struct nodes *nodes;
    const double *widths;
    double least;
    bool folds;
    VEC(struct box) waiting;
};

static bool is_drawn(const struct packer *packer, uint32_t node)
{
    return packer->widths[node] > 0 && packer->widths[node] >= packer->least;
}

/* The child that takes all of the node's width as far as the eye can tell, or NO_ID. */
static uint32_t heir_of(const struct packer *packer, uint32_t node)
{
    FOR_CHILDREN(child, packer->nodes, node)
        if (is_drawn(packer, child))
            return packer->widths[node] - packer->widths[child] < packer->least ? child : NO_ID;
    return NO_ID;
}

/* Queues a box for the frames that only pass cost down from `box`. The last keeps its own. */
static bool fold_run(struct packer *packer, struct boxes *boxes, struct box box)
{
    uint32_t first = heir_of(packer, box.node), last = first, length = 0;
    for (uint32_t next; last != NO_ID && (next = heir_of(packer, last)) != NO_ID; last = next)
        length++;
    if (length < SHORTEST_FOLD)
        return false;
    double whole = packer->widths[ROOT];
    VEC_PUSH(boxes->list,
             (struct box){first, length, box.row + 1, box.left, packer->widths[first] / whole});
    VEC_PUSH(packer->waiting,
             (struct box){last, 0, box.row + 2, box.left, packer->widths[last] / whole});
    boxes->folded += length;
    return true;
}

static void queue_children(struct packer *packer, struct box box)
{
    double left = box.left;
    FOR_CHILDREN(child, packer->nodes, box.node) {
        if (is_drawn(packer, child)) {
            double width = packer->widths[child] / packer->widths[ROOT];
            VEC_PUSH(packer->waiting, (struct box){child, 0, box.row + 1, left, width});
            left += width;
        }
    }
}

/* Goes level by level, so that a limit on boxes cuts the deepest ones. */
static void pack(struct packer *packer, struct boxes *boxes)
{
    VEC_PUSH(packer->waiting, (struct box){.node = ROOT, .width = 1});
    for (size_t i = 0; i < packer->waiting.count && boxes->list.count < MOST_BOXES; i++) {
        struct box box = packer->waiting.at[i];
        VEC_PUSH(boxes->list, box);
        if (box.row < MOST_ROWS &&
            !(packer->folds && box.node != ROOT && fold_run(packer, boxes, box)))
            queue_children(packer, box);
    }
}

struct boxes boxes_of(const struct tree *tree, double narrowest)
{
    double *widths = picture_widths(tree);
    uint32_t *depths = nodes_depths(&tree->nodes);
    struct packer packer = {&tree->nodes, widths, narrowest * widths[ROOT], false, {0}};
    struct boxes boxes = {0};
    int64_t wide_enough = 1;
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        bool drawn = is_drawn(&packer, node);
        wide_enough += drawn;
        boxes.too_narrow += !drawn && widths[node] > 0;
        packer.folds |= drawn && depths[node] > FOLD_PAST_ROWS;
    }
    pack(&packer, &boxes);
    boxes.too_deep = wide_enough - boxes.folded;
    for (size_t i = 0; i < boxes.list.count; i++) {
        boxes.too_deep -= !boxes.list.at[i].folded;
        boxes.rows = MAX(boxes.rows, boxes.list.at[i].row + 1);
    }
    free(packer.waiting.at);
    free(depths);
    free(widths);
    return boxes;
}
