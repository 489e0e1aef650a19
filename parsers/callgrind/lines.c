/*
 * A line's total is its self plus its calls. If those lead back to its function, they hold what the
 * line costs in inner activations, so they are cut down until the sum counts that once. An inner
 * activation adds to the line only where another line of the outermost one led to it. That is exact
 * if the file tells the activations apart and one line recurs, and otherwise an upper bound.
 */
#include "parsers/callgrind/layout.h"

struct line_sums {
    uint32_t frame;
    int64_t self;
    wide_sum outer, inner; /* self and calls, by activation */
    wide_sum outer_cycle;  /* the calls in `outer` that stay in its cycle */
    wide_sum counted;      /* self, the calls that leave the cycle, and the others so far added */
};

void callgrind_make_lines(struct layout *layout)
{
    const struct callgrind_calls *calls = layout->calls;
    struct id_map known = {0};
    layout->line_of_spot = xcalloc(calls->spots.list.count, sizeof *layout->line_of_spot);
    for (size_t i = 0; i < calls->spots.list.count; i++) {
        struct spot spot = calls->spots.list.at[i].spot;
        bool own = spot.file == calls->functions.at[spot.function].file;
        struct str file = calls->texts.keys.at[spot.file];
        uint32_t line = builder_at_line(layout->builder, layout->functions[spot.function].frame,
                                        own && str_is(file, "???") ? STR("") : file, spot.line);
        uint32_t *index = id_map_at(&known, line);
        if (*index == NO_ID) {
            *index = (uint32_t)layout->lines.count;
            VEC_PUSH(layout->lines, line);
        }
        layout->line_of_spot[i] = *index;
    }
    id_map_free(&known);
}

static uint32_t callee_of(const struct layout *layout, struct spot spot)
{
    return layout->functions[layout->calls->arcs.at[spot.arc].callee].frame;
}

static bool recurs(const struct layout *layout, struct spot spot)
{
    return spot.arc != NO_ID && layout->cycle[callee_of(layout, spot)] ==
                                    layout->cycle[layout->functions[spot.function].frame];
}

static void add_up(const struct layout *layout, const struct callgrind_costs *costs,
                   struct line_sums *lines)
{
    for (size_t i = 0; i < layout->calls->spots.list.count; i++) {
        struct spot spot = layout->calls->spots.list.at[i].spot;
        struct merged function = layout->functions[spot.function];
        struct line_sums *line = &lines[layout->line_of_spot[i]];
        int64_t cost = i < costs->at_spot.count ? costs->at_spot.at[i] : 0;
        line->frame = function.frame;
        line->self += spot.arc == NO_ID ? cost : 0;
        *(function.inner ? &line->inner : &line->outer) += cost;
        if (!recurs(layout, spot))
            line->counted += cost;
        else if (!function.inner)
            line->outer_cycle += cost;
    }
}

/* How much of a recursive call's cost its line has room for. */
static int64_t take_room(struct line_sums *line, const struct frame_sums *frame, int64_t cost)
{
    wide_sum by_other_lines = MAX(frame->outer_cycle - line->outer_cycle, 0);
    wide_sum total = MIN(line->outer + MIN(line->inner, by_other_lines), frame->total);
    cost = (int64_t)MIN(MAX(total - line->counted, 0), cost);
    line->counted += cost;
    return cost;
}

void callgrind_add_lines(const struct layout *layout, uint32_t metric, struct frame_sums *frames)
{
    const struct callgrind_costs *costs = &layout->calls->costs.at[metric];
    struct line_sums *lines = xcalloc(layout->lines.count, sizeof *lines);
    add_up(layout, costs, lines);
    for (size_t i = 0; i < layout->lines.count; i++) {
        int64_t self = lines[i].self;
        frames[lines[i].frame].at_lines += self;
        if (self)
            builder_add_flat(
                layout->builder, metric,
                (struct flat_row){.frame = layout->lines.at[i], .self = self, .total = self});
    }
    for (size_t i = 0; i < layout->calls->spots.list.count; i++) {
        const struct known_spot *call = &layout->calls->spots.list.at[i];
        if (call->spot.arc == NO_ID)
            continue;
        uint32_t line = layout->line_of_spot[i];
        int64_t cost = i < costs->at_spot.count ? costs->at_spot.at[i] : 0;
        if (recurs(layout, call->spot))
            cost = take_room(&lines[line], &frames[lines[line].frame], cost);
        builder_add_call_line(layout->builder, metric,
                              (struct edge){.caller = layout->lines.at[line],
                                            .callee = callee_of(layout, call->spot),
                                            .total = cost,
                                            .calls = call->calls});
    }
    free(lines);
}
