#include "src/analysis/hot.h"

id_list hot_path(struct outline *outline, uint32_t from)
{
    id_list path = {0};
    for (uint32_t child; (child = outline_first(outline, from)) != NO_ID; from = child) {
        if (outline_branch(outline, from).cost.self > outline_total(outline, child))
            break;
        VEC_PUSH(path, child);
    }
    return path;
}

int64_t share_of(int64_t whole, int percent)
{
    return MAX(1, (int64_t)(((__int128)whole * percent + 99) / 100));
}

bool is_fork(struct outline *outline, uint32_t id, int64_t significant)
{
    uint32_t first = outline_first(outline, id);
    uint32_t second = first == NO_ID ? NO_ID : outline_next(outline, first);
    return second != NO_ID && outline_total(outline, second) >= significant;
}

bool is_pass_through(struct outline *outline, uint32_t id, int64_t significant)
{
    uint32_t first = outline_first(outline, id);
    return first != NO_ID && outline_total(outline, first) >= significant &&
           outline_branch(outline, id).cost.self < significant &&
           !is_fork(outline, id, significant);
}

id_list branches_from(struct outline *outline, int64_t least)
{
    id_list found = {0};
    for (size_t done = 0; done <= found.count; done++)
        for (uint32_t child = outline_first(outline, done ? found.at[done - 1] : ROOT);
             child != NO_ID && outline_total(outline, child) >= least;
             child = outline_next(outline, child))
            VEC_PUSH(found, child);
    return found;
}

static int compare_by_self(const void *left, const void *right, void *self_column)
{
    const int64_t *self = self_column;
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return self[a] != self[b] ? COMPARE(self[b], self[a]) : COMPARE(a, b);
}

id_list hot_nodes(const struct tree *tree, size_t limit)
{
    id_list nodes = {0};
    int64_t *self = tree->costs.self, floor = 0;
    VEC_RESERVE(nodes, 1);
    for (uint32_t node = 1; node <= tree->nodes.count; node++) {
        bool at_end = node == tree->nodes.count;
        if (!at_end && self[node] > floor)
            VEC_PUSH(nodes, node);
        if (at_end || (limit && nodes.count / 2 >= limit)) {
            qsort_r(nodes.at, nodes.count, sizeof *nodes.at, compare_by_self, self);
            if (limit && nodes.count >= limit) {
                nodes.count = limit;
                floor = self[VEC_LAST(nodes)];
            }
        }
    }
    return nodes;
}

id_list path_to(const struct outline *outline, uint32_t id)
{
    id_list path = {0};
    size_t length = 0;
    for (uint32_t at = id; at != ROOT; at = outline_parent(outline, at))
        length++;
    VEC_EXTEND(path, length);
    for (; length; id = outline_parent(outline, id))
        path.at[--length] = id;
    return path;
}
