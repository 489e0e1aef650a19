/* samples.h - the stacks of every metric at once, with their lines, and their cost by labels. */
#pragma once

#include "src/export/export.h"

/* The part of a node's self that has one set of labels. */
struct labelled {
    uint32_t node, set;
    size_t first; /* in `values`, where it has one for each metric */
};

struct samples {
    struct nodes nodes;            /* of all metrics together; a frame may stand for a line */
    struct costs *costs;           /* by metric; `self` is only what has no label */
    VEC(struct labelled) labelled; /* by node */
    VEC(int64_t) values;
};

/* Applies the job's selection to each metric. The samples must be freed even after an error. */
void samples_gather(struct samples *samples, struct export_job *job);
/* The frames in all of them, for stacks_fit. */
uint64_t samples_size(const struct samples *samples, size_t metrics);
void samples_free(struct samples *samples, size_t metrics);
