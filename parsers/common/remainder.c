#include "parsers/common/remainder.h"

#include <math.h>

void remainder_count(struct remainder *remainder, int64_t cost, double percent)
{
    remainder->rounding += 0.1;
    remainder->cost += percent > 0 ? (double)cost : 0;
    remainder->percent += MAX(percent, 0);
}

void remainder_consider(struct remainder *remainder, struct remainder row)
{
    if (row.percent > 0 && row.cost > remainder->cost)
        *remainder = row;
}

void remainder_add(const struct remainder *remainder, struct builder *builder, uint32_t metric,
                   bool flat)
{
    double percent = remainder->percent, rounding = remainder->rounding;
    if (percent <= 0 || percent - rounding > 100 || builder_failed(builder))
        return;
    double whole = remainder->cost * (percent + rounding < 100 ? 100 / percent : 1);
    double least = remainder->cost * 100 / MIN(percent + rounding, 100);
    double shown = (double)builder_total(builder, metric), rest = whole - shown;
    if (shown >= least || rest < MAX(whole / 100, 1) || rest > 0x1p62)
        return;
    builder_note(builder,
                 "The rows account for about %.0f%% of the profile; the rest is shown "
                 "as " NOT_IN_THE_TEXT ".",
                 100 * shown / whole);
    uint32_t frame = builder_marker(builder, NOT_IN_THE_TEXT);
    int64_t cost = llround(rest);
    if (flat)
        builder_add_flat(builder, metric, (struct flat_row){frame, cost, cost, 0, 0, 0});
    else
        builder_add(builder, builder_child(builder, ROOT, frame), metric, cost);
}
