/* samples.h - turns each thread's table of samples into costs. */
#pragma once

#include "parsers/gecko/file.h"

static inline bool gecko_needs_times(const struct gecko *file)
{
    return builder_has_window(file->builder) || builder_wants(file->builder).times;
}

/* Sums the samples of each stack into one row, which loses their times. */
void gecko_merge_samples(struct table *samples, struct diag *diag);
void gecko_build(struct gecko *file);
