#include "parsers/common/negative.h"

#define AS_IN_A_DIFFERENCE "as in a difference of two profiles; give those to `proftree diff`"

void negative_refuse(struct builder *builder, struct negative found, struct negative *first)
{
    found.metric = builder_text(builder, str_of(found.metric));
    builder_refuse_metric(builder, found.metric, "it has negative values, " AS_IN_A_DIFFERENCE);
    if (!first->metric)
        *first = found;
}

void negative_check_rest(struct builder *builder, struct negative first)
{
    if (!first.metric)
        return;
    for (uint32_t metric = 0; metric < builder_metric_count(builder); metric++)
        if (builder_total(builder, metric))
            return;
    struct diag *diag = builder_diag(builder);
    diag->line = first.line;
    diag->offset = first.offset;
    diag_fail(diag, "a value of '%s' is negative, " AS_IN_A_DIFFERENCE, first.metric);
}
