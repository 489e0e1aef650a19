#include "src/model/nesting/constraints.h"

#include <math.h>

static uint64_t frame_bits(uint32_t frame)
{
    uint64_t hash = hash_u64(frame), one = 1;
    return one << (hash & 63) | one << (hash >> 6 & 63) | one << (hash >> 12 & 63);
}

struct family family_begin(const struct nesting_constraints *constraints, uint32_t parent)
{
    return (struct family){.parent = parent, .last = NO_ID, .room = constraints->rows[parent].high};
}

struct family family_with(const struct nesting_constraints *constraints, struct family family,
                          uint32_t row)
{
    const struct bounded_row *child = &constraints->rows[row];
    family.last = row;
    family.room -= MIN(child->low, family.room);
    family.child_calls += (double)MAX(child->calls, 0);
    family.children |= frame_bits(child->frame);
    return family;
}

bool family_may_have(const struct family *family, uint32_t frame)
{
    return (~family->children & frame_bits(frame)) == 0;
}

static struct bounded_row bound_row(const struct nesting_row *row, bool trust_cut)
{
    int64_t above = MIN(MAX(row->rounding, 1) - 1, INT64_MAX - row->total);
    int64_t below = row->cut && trust_cut ? 0 : MIN(row->rounding / 2, row->total);
    return (struct bounded_row){.frame = row->frame,
                                .total = row->total,
                                .low = row->total - below,
                                .high = row->total + above,
                                .calls = row->calls,
                                .percent = isfinite(row->percent) ? row->percent : -1};
}

/* How many of the open families stay open if the deepest that can takes the row; 0 if none can. */
static size_t deepest_fit(const struct nesting_constraints *constraints, const struct family *open,
                          size_t depth, uint32_t row)
{
    while (depth && !family_admits(constraints, &open[depth - 1], row))
        depth--;
    return depth;
}

static void nest_deepest(struct nesting_constraints *constraints)
{
    VEC(struct family) open = {0};
    VEC_PUSH(open, family_begin(constraints, NESTING_TOP));
    constraints->out_of_order = 0;
    for (uint32_t row = 1; row < constraints->count; row++) {
        size_t depth = deepest_fit(constraints, open.at, open.count, row);
        if (!depth) {
            constraints->rows[row].out_of_order = true;
            constraints->out_of_order++;
            depth = deepest_fit(constraints, open.at, open.count, row);
        }
        open.count = depth;
        constraints->rows[row].deepest = VEC_LAST(open).parent;
        VEC_LAST(open) = family_with(constraints, VEC_LAST(open), row);
        VEC_PUSH(open, family_begin(constraints, row));
    }
    free(open.at);
}

bool nesting_percent_fits(const struct nesting_constraints *constraints, uint32_t row,
                          uint32_t base)
{
    const struct bounded_row *part = &constraints->rows[row], *whole = &constraints->rows[base];
    return 100 * (double)part->low <=
               (part->percent + constraints->percent_step) * (double)whole->high &&
           100 * (double)part->high >=
               (part->percent - constraints->percent_step) * (double)whole->low;
}

static int64_t saturated(double value)
{
    return value < 0x1p63 ? (int64_t)value : INT64_MAX;
}

/* Narrows the top's range to the wholes of which the row's percent can be a share. */
static void narrow_whole(struct nesting_constraints *constraints, const struct bounded_row *row)
{
    struct bounded_row *top = &constraints->rows[NESTING_TOP];
    double most = row->percent + constraints->percent_step,
           least = row->percent - constraints->percent_step;
    top->low = MAX(top->low, saturated(100 * (double)row->low / most));
    if (least > 0)
        top->high = MIN(top->high, saturated(100 * (double)row->high / least + 1));
}

/* Percents are shares of the whole if nearly all of them agree on one whole. */
static void find_percent_base(struct nesting_constraints *constraints)
{
    struct bounded_row *rows = constraints->rows;
    constraints->percent_step = 1;
    for (uint32_t row = 1; row < constraints->count; row++)
        if (rows[row].percent != floor(rows[row].percent))
            constraints->percent_step = 0.1;

    size_t given = 0, misfits = 0;
    for (uint32_t row = 1; row < constraints->count; row++) {
        if (rows[row].percent < 0)
            continue;
        given++;
        if (nesting_percent_fits(constraints, row, NESTING_TOP))
            narrow_whole(constraints, &rows[row]);
        else
            misfits++;
    }
    if (misfits * 10 > given)
        constraints->percent_base = PERCENT_OF_PARENT;
    else if (rows[NESTING_TOP].high < INT64_MAX)
        constraints->percent_base = PERCENT_OF_WHOLE;
}

static void bound_rows(struct nesting_constraints *constraints, const struct nesting_row *rows,
                       bool trust_cut)
{
    for (uint32_t row = 1; row < constraints->count; row++)
        constraints->rows[row] = bound_row(&rows[row - 1], trust_cut);
    nest_deepest(constraints);
}

struct nesting_constraints nesting_constraints_find(const struct nesting_row *rows, size_t count)
{
    struct nesting_constraints constraints = {.rows = xcalloc(count + 1, sizeof *constraints.rows),
                                              .count = (uint32_t)count + 1};
    constraints.rows[NESTING_TOP] =
        (struct bounded_row){.frame = ROOT_FRAME, .high = INT64_MAX, .calls = UNKNOWN};
    bound_rows(&constraints, rows, true);
    /* Rows that were retyped, or went through a spreadsheet, may have been rounded since. */
    if (constraints.out_of_order)
        bound_rows(&constraints, rows, false);
    find_percent_base(&constraints);
    return constraints;
}
