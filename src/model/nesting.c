#include "model/nesting.h"

struct room {
    int64_t left, last_child;
};

/* Gives each row the deepest parent that still has room for it. */
void nesting_recover(struct nesting_row *rows, size_t count, const struct frame_table *frames,
                     struct diag *diag)
{
    (void)frames;
    (void)diag;
    VEC(struct room) open = {0};
    for (size_t i = 0; i < count; i++) {
        while (open.count && rows[i].total > MIN(VEC_LAST(open).left, VEC_LAST(open).last_child))
            open.count--;
        if (open.count) {
            VEC_LAST(open).left -= rows[i].total;
            VEC_LAST(open).last_child = rows[i].total;
        }
        rows[i].depth = (uint32_t)open.count;
        rows[i].guessed = i > 0;
        rows[i].self_guessed = true;
        VEC_PUSH(open, (struct room){rows[i].total + rows[i].rounding, INT64_MAX});
    }
    free(open.at);
}
