/* Row rules: a printed tree, or a flat list. */
#include "parsers/common/cells.h"
#include "parsers/rules/reading.h"

static struct printed_row read_row(struct reading *reading)
{
    int64_t depth = reading_whole(reading, GROUP_DEPTH);
    if (depth == UNKNOWN)
        depth = cell_indent_width(reading_raw(reading, GROUP_INDENT));
    struct printed_row row =
        printed_blank_row(builder_function(reading->builder, reading_name(reading)), depth);
    struct amount total = reading_amount(reading, GROUP_TOTAL);
    struct amount self = reading_amount(reading, GROUP_SELF);
    row.values[0] = (struct printed_value){total.value, self.value,
                                           total.value == UNKNOWN ? self.rounding : total.rounding};
    row.calls = reading_whole(reading, GROUP_CALLS);
    row.percent = reading_percent(reading);
    return row;
}

static void add_flat(struct reading *reading, uint32_t metric, const struct printed_row *row)
{
    struct printed_value value = row->values[0];
    if (value.self == UNKNOWN)
        input_fail(reading->in, "this row of a flat list has no self value");
    builder_set_fidelity(reading->builder, metric, FIDELITY_FLAT);
    builder_add_flat(reading->builder, metric,
                     (struct flat_row){row->frame, value.self, value.total, MAX(row->calls, 0),
                                       value.rounding, 0});
}

struct held_row {
    struct printed_row row;
    uint32_t thread;
};

struct tree {
    bool flat, indented;
    struct printed_tree *printed;
    uint32_t thread;
    int64_t rows, first_indent;
    bool nests;
    VEC(struct held_row) held; /* until a value shows the unit, and so the metric */
};

static void place_row(struct reading *reading, struct tree *tree, const struct held_row *held)
{
    if (tree->flat) {
        add_flat(reading, reading->metric, &held->row);
        return;
    }
    if (!tree->printed) {
        tree->printed = printed_begin(reading->builder, &reading->metric, 1,
                                      tree->indented ? INDENTS_RELIABLE : INDENTS_MAY_BE_LOST);
        tree->first_indent = held->row.indent;
    }
    if (held->thread != tree->thread)
        printed_move_to(tree->printed, tree->thread = held->thread);
    tree->rows++;
    tree->nests |= held->row.indent != tree->first_indent;
    printed_add(tree->printed, &held->row);
}

static void place_held_rows(struct reading *reading, struct tree *tree)
{
    for (size_t i = 0; i < tree->held.count && input_ok(reading->in); i++)
        place_row(reading, tree, &tree->held.at[i]);
    tree->held.count = 0;
}

/* Nesting is recovered from totals, so with no totals either the rows can only be a list. */
void reading_rows(struct reading *reading)
{
    const struct rules *rules = reading->rules;
    struct tree tree = {.indented = rules_have_group(rules, GROUP_INDENT) ||
                                    rules_have_group(rules, GROUP_DEPTH)};
    tree.flat = rules->flat || (!tree.indented && !rules_have_group(rules, GROUP_TOTAL));
    while (reading_next(reading)) {
        struct held_row held = {read_row(reading), ROOT};
        held.thread = reading_thread(reading);
        if (!tree.indented && !tree.flat && held.row.values[0].total == UNKNOWN)
            input_fail(reading->in, "this row has no total, so its nesting cannot be recovered");
        VEC_PUSH(tree.held, held);
        if (reading->metric != NO_ID)
            place_held_rows(reading, &tree);
    }
    if (reading->metric == NO_ID)
        reading_metric(reading, rules->unit.unit);
    place_held_rows(reading, &tree);
    if (tree.printed)
        printed_end(tree.printed);
    if (tree.indented && tree.rows > 1 && !tree.nests)
        builder_note(reading->builder, "All rows are at one level. If the nesting was lost, take "
                                       "indent and depth out of the rules to recover it.");
    free(tree.held.at);
}
