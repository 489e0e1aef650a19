#include "src/analysis/timeline.h"

#include <assert.h>

#include "src/model/graph.h"

static __int128 columns_in(struct window window, __int128 step)
{
    return (window.until - 1) / step - window.from / step + 1;
}

/* The narrowest round width that is made of whole bins, and needs at most so many columns. */
static int64_t choose_step(struct window window, int64_t bin, size_t most)
{
    static const int tenths[] = {10, 15, 20, 25, 30, 40, 50, 60, 80};
    for (__int128 power = 1;; power *= 10) {
        for (size_t i = 0; i < COUNT_OF(tenths); i++) {
            __int128 step = power * tenths[i] / 10;
            if (step > INT64_MAX)
                return INT64_MAX;
            if (step % bin == 0 && columns_in(window, step) <= (__int128)most)
                return (int64_t)step;
        }
    }
}

struct timeline *timeline_new(const struct tree *tree, size_t most)
{
    struct axis axis = tree->profile->divisions.axis;
    const struct pieces *pieces = &tree->metric->pieces;
    assert(pieces->timed && tree->node_of && most);
    struct timeline *timeline = xcalloc(1, sizeof *timeline);
    struct window covered = {axis.from, axis.end};
    if (tree->filter.by_time) {
        struct window chosen = axis_round(axis, tree->filter.asked);
        covered = (struct window){MAX(covered.from, chosen.from), MIN(covered.until, chosen.until)};
    }
    covered.from = MIN(covered.from, INT64_MAX - 1);
    covered.until = MAX(covered.until, covered.from + 1);
    timeline->tree = tree;
    timeline->covered = covered;
    timeline->step = choose_step(covered, axis.step, MIN(most, MAX_BINS));
    timeline->start = covered.from - covered.from % timeline->step;
    timeline->count = (uint32_t)columns_in(covered, timeline->step);
    for (int bin = 0; bin < MAX_BINS; bin++) {
        int64_t column =
            (MAX(axis_time(axis, bin), timeline->start) - timeline->start) / timeline->step;
        timeline->column_of[bin] = (uint16_t)MIN(column, timeline->count - 1);
    }
    timeline->totals = xcalloc(timeline->count, sizeof *timeline->totals);
    for (size_t i = 0; i < pieces->list.count; i++) {
        const struct piece *piece = &pieces->list.at[i];
        int64_t self = tree_node_of(tree, piece) == NO_ID ? 0 : piece->self;
        timeline->totals[timeline->column_of[piece->bin]] += self;
        timeline->early += piece->early ? self : 0;
    }
    return timeline;
}

void timeline_free(struct timeline *timeline)
{
    if (timeline)
        free(timeline->totals);
    free(timeline);
}

struct window timeline_window(const struct timeline *timeline, uint32_t first, uint32_t end)
{
    __int128 start = timeline->start, step = timeline->step;
    return (struct window){(int64_t)MAX(start + first * step, timeline->covered.from),
                           (int64_t)MIN(start + end * step, timeline->covered.until)};
}

uint32_t *timeline_leaders(const struct timeline *timeline)
{
    const struct tree *tree = timeline->tree;
    const struct pieces *pieces = &tree->metric->pieces;
    uint32_t *columns = xmalloc(pieces->list.count, sizeof *columns);
    for (size_t i = 0; i < pieces->list.count; i++) {
        const struct piece *piece = &pieces->list.at[i];
        columns[i] = piece->self && tree_node_of(tree, piece) != NO_ID
                         ? timeline->column_of[piece->bin]
                         : timeline->count;
    }
    struct groups groups = groups_by_key(columns, pieces->list.count, timeline->count + 1);
    free(columns);

    uint32_t *leaders = xcalloc(timeline->count, sizeof *leaders);
    int64_t *self = xcalloc(tree_frame_count(tree), sizeof *self);
    VEC(uint32_t) seen = {0};
    for (uint32_t column = 0; column < timeline->count; column++) {
        FOR_GROUP(i, groups, column) {
            uint32_t frame = tree->nodes.frame[tree_node_of(tree, &pieces->list.at[*i])];
            if (!self[frame])
                VEC_PUSH(seen, frame);
            self[frame] += pieces->list.at[*i].self;
        }
        for (int64_t most = 0; seen.count;) {
            uint32_t frame = seen.at[--seen.count];
            if (self[frame] > most ||
                (self[frame] == most &&
                 frame_compare(tree_frame(tree, frame), tree_frame(tree, leaders[column])) < 0)) {
                most = self[frame];
                leaders[column] = frame;
            }
            self[frame] = 0;
        }
    }
    free(seen.at);
    free(self);
    groups_free(&groups);
    return leaders;
}

int64_t *timeline_of_functions(const struct timeline *timeline, const uint32_t *frames, size_t rows)
{
    const struct tree *tree = timeline->tree;
    const struct pieces *pieces = &tree->metric->pieces;
    assert(rows <= MOST_FUNCTION_ROWS);
    uint32_t *bits = xcalloc(tree_frame_count(tree), sizeof *bits);
    uint32_t *on_stack = xcalloc(tree->nodes.count, sizeof *on_stack);
    for (size_t row = 0; row < rows; row++)
        bits[frames[row]] |= UINT32_C(1) << row;
    for (uint32_t node = 1; node < tree->nodes.count; node++)
        on_stack[node] = on_stack[tree->nodes.parent[node]] | bits[tree->nodes.frame[node]];
    int64_t *values = xcalloc(rows * timeline->count, sizeof *values);
    for (size_t i = 0; i < pieces->list.count; i++) {
        const struct piece *piece = &pieces->list.at[i];
        uint32_t node = tree_node_of(tree, piece);
        for (uint32_t left = node == NO_ID ? 0 : on_stack[node]; left; left &= left - 1)
            values[(size_t)__builtin_ctz(left) * timeline->count +
                   timeline->column_of[piece->bin]] += piece->self;
    }
    free(on_stack);
    free(bits);
    return values;
}

static int64_t *sum_rows(const struct timeline *timeline, const uint32_t *row_of, size_t rows,
                         bool by_set)
{
    const struct pieces *pieces = &timeline->tree->metric->pieces;
    int64_t *values = xcalloc(rows * timeline->count, sizeof *values);
    for (size_t i = 0; i < pieces->list.count; i++) {
        const struct piece *piece = &pieces->list.at[i];
        uint32_t node = tree_node_of(timeline->tree, piece);
        uint32_t row = node == NO_ID ? NO_ID : row_of[by_set ? piece->labels : node];
        if (row != NO_ID)
            values[(size_t)row * timeline->count + timeline->column_of[piece->bin]] += piece->self;
    }
    return values;
}

int64_t *timeline_by_node(const struct timeline *timeline, const uint32_t *row_of, size_t rows)
{
    return sum_rows(timeline, row_of, rows, false);
}

int64_t *timeline_by_set(const struct timeline *timeline, const uint32_t *row_of, size_t rows)
{
    return sum_rows(timeline, row_of, rows, true);
}
