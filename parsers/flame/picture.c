#include "parsers/flame/picture.h"

/* Of the boxes that touch a box from below. Only those with no width come in such numbers. */
enum { MOST_CANDIDATES = 256 };

static int compare_boxes(const void *left, const void *right)
{
    const struct flame_box *a = left, *b = right;
    return a->y != b->y           ? COMPARE(a->y, b->y)
           : a->left != b->left   ? COMPARE(a->left, b->left)
           : a->right != b->right ? COMPARE(a->right, b->right)
                                  : COMPARE(a->line, b->line);
}

/* The whole is the box named so that lies in the top or bottom row. `y` then counts from it. */
static bool sort_from_whole(flame_boxes *boxes)
{
    int64_t top = INT64_MAX, bottom = INT64_MIN, whole = UNKNOWN;
    for (size_t i = 0; i < boxes->count; i++) {
        top = MIN(top, boxes->at[i].y);
        bottom = MAX(bottom, boxes->at[i].y);
    }
    size_t found = 0;
    for (size_t i = 0; i < boxes->count; i++) {
        const struct flame_box *box = &boxes->at[i];
        if (box->frame == ROOT_FRAME && (box->y == top || box->y == bottom) &&
            (whole == UNKNOWN || box->value.total > boxes->at[found].value.total)) {
            whole = box->y;
            found = i;
        }
    }
    if (whole == UNKNOWN)
        return false;
    for (size_t i = 0; i < boxes->count; i++)
        boxes->at[i].y = i == found ? -1 : llabs(boxes->at[i].y - whole);
    VEC_SORT(*boxes, compare_boxes);
    return true;
}

/*
 * The box of at least its cost that it overlaps most, from `first` up to `end`. Where rounding
 * leaves several, one that still has room for it is taken, and `certain` is false if two have.
 */
static uint32_t find_parent(const flame_boxes *boxes, const struct flame_box *box, size_t first,
                            size_t end, bool *certain)
{
    uint32_t best = NO_ID;
    int64_t best_score = INT64_MIN;
    for (size_t i = first; i < MIN(end, first + MOST_CANDIDATES); i++) {
        const struct flame_box *below = &boxes->at[i];
        if (below->left > box->right + box->blur)
            break;
        int64_t overlap = MIN(box->right, below->right) - MAX(box->left, below->left);
        if (overlap < -box->blur || (!box->blur && overlap < box->right - box->left) ||
            below->value.total < box->value.total)
            continue;
        int64_t score = 2 * overlap + (below->room >= box->value.total);
        if (score >= best_score)
            *certain = score > best_score;
        if (score > best_score) {
            best = (uint32_t)i;
            best_score = score;
        }
    }
    return best;
}

bool picture_link(flame_boxes *boxes, struct builder *builder)
{
    if (!sort_from_whole(boxes))
        return false;
    struct flame_box *all = boxes->at;
    for (size_t i = 0; i < boxes->count; i++) {
        all[i].parent = all[i].first_child = all[i].next_sibling = NO_ID;
        all[i].room = all[i].value.total;
    }
    int64_t guessed = 0;
    for (size_t i = 1, row = 0, first = 0; i < boxes->count; i++) {
        struct flame_box *box = &all[i];
        if (box->y != all[row].y) {
            first = row;
            row = i;
        }
        while (first < row && all[first].right < box->left - box->blur)
            first++;
        bool certain = true;
        box->parent = find_parent(boxes, box, first, row, &certain);
        guessed += !certain;
        if (box->parent == NO_ID) {
            diag_count_at(builder_diag(builder), box->line,
                          "skipped frames that stand on no other frame, with all that they call");
            continue;
        }
        struct flame_box *parent = &all[box->parent];
        parent->room = MAX(parent->room, 0) - box->value.total;
        box->next_sibling = parent->first_child;
        parent->first_child = (uint32_t)i;
    }
    if (guessed)
        diag_warn(builder_diag(builder),
                  "%s frames are too narrow to show which frame they stand on, so their callers "
                  "are a guess",
                  format_count(guessed).text);
    return true;
}
