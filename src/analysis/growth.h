/* growth.h - whether one given function grew from some runs to others, as check and history ask. */
#pragma once

#include "src/analysis/diff.h"
#include "src/analysis/effect.h"

/* Whether nothing shows a machine's noise in the runs, so that costs compare as they are. */
bool runs_are_steady(const struct diff *diff);
/* By frame of the pairing, then by run; zeros where it did not run. The caller frees it. */
struct cost *costs_by_run(const struct pairing *pairing);
/* By run, the cost of one sample. The caller frees it. */
double *grains_by_run(const struct pairing *pairing);

struct growth {
    struct effect effect; /* against the rest, or else as measured */
    double risk;
    bool is_real;
};

/*
 * Whether the part moved by more than `margin`, the way that its means did, and beyond noise.
 * Unless steady, that may show against the rest or as measured, which share the risk.
 */
struct growth growth_of(const struct reading *readings, const size_t counts[SIDE_COUNT],
                        bool steady, double risk, double margin);
