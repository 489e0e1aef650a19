/* samples.h - turns each thread's table of samples into costs. */
#pragma once

#include "parsers/gecko/file.h"

/* Sums the samples of each stack into one row, which loses their times. */
void gecko_merge_samples(struct table *samples, struct diag *diag);
void gecko_build(struct gecko *file);
