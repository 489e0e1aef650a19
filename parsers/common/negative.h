/* negative.h - metrics with negative values, which are refused one by one. */
#pragma once

#include "src/model/builder.h"

/* A metric that was refused, and the line or else the offset of a negative value of it. */
struct negative {
    const char *metric;
    uint64_t line, offset;
};

/* Refuses the metric, and keeps it in `first` if that is still all zeros. */
void negative_refuse(struct builder *builder, struct negative found, struct negative *first);
/* Fails if a metric was refused and no other has any cost. */
void negative_check_rest(struct builder *builder, struct negative first);
