/* gate.h - the verdict on some runs against others. docs/comparing.md gives the method. */
#pragma once

#include "src/analysis/comparison.h"
#include "src/analysis/culprits.h"

enum ruling { RULING_UNCHANGED, RULING_INCONCLUSIVE, RULING_IMPROVED, RULING_REGRESSED };
enum { MOST_RUNS_ADVISED = 1000 };

const char *ruling_name(enum ruling ruling);

/* Costs are in the metric's unit, and of one run. */
struct gate {
    const struct diff *diff;
    enum ruling ruling;
    double percent, margin; /* the latter is that share of the old total */
    bool is_steady;         /* costs were compared as they are, and not against the rest */

    struct inquiry inquiry; /* regressions come first, and the largest of them */
    struct culprit total;   /* its frame is the function with most of the change */
    bool is_everywhere;     /* the total changed, and so did what the culprits leave */
    bool total_decides;     /* it gives the ruling, and no function does */

    struct suspect
        doubtful; /* the one that grew most over the margin, within noise; or all zeros */
    double detectable, detectable_in_total; /* the first holds for any function; may be infinite */
    size_t runs_needed;                     /* a side; 0 if conclusive, or over MOST_RUNS_ADVISED */
};

/*
 * Also marks as noise whatever in the diff the runs do not bear out. Under `normalize` the total is
 * not judged. False after an error; it must be freed either way.
 */
bool gate_judge(struct gate *gate, struct comparison *comparison, const struct selection *selection,
                double percent, bool normalize, struct diag *diag);
void gate_free(struct gate *gate);

/* The one that the ruling rests on, or NULL. */
const struct culprit *gate_culprit(const struct gate *gate);
