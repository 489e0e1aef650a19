/* diff.h - what changed between two profiles, and why. docs/comparing.md states the rules. */
#pragma once

#include "src/analysis/functions.h"
#include "src/analysis/pairing.h"

enum cause {
    CAUSE_SAME,
    CAUSE_NOISE,
    CAUSE_NEW,
    CAUSE_GONE,
    CAUSE_CALLS,
    CAUSE_PER_CALL,
    CAUSE_BOTH,
    CAUSE_COST
};

const char *cause_name(enum cause cause);

/* One function. It is its self cost that changes. */
struct change {
    uint32_t frame; /* of the pairing */
    unsigned flags;
    struct cost costs[SIDE_COUNT];
    struct cost sums[SIDE_COUNT]; /* over the runs, of which `costs` are the rounded means */
    size_t runs[SIDE_COUNT];
    bool present[SIDE_COUNT];
    int64_t amount;
    int64_t from_calls, from_per_call; /* they add up to the amount; UNKNOWN without call counts */
    enum cause cause;
};

/* A place in the tree, and the part of the change that lies there and in no deeper such place. */
struct changed_path {
    uint32_t node;
    int64_t amount;
};

struct diff {
    struct pairing pairing;
    long double scale; /* by which costs before were multiplied */
    int64_t totals[SIDE_COUNT];
    bool total_is_noise;
    VEC(struct change) changes;     /* largest first */
    VEC(struct changed_path) paths; /* likewise; a few */
};

/*
 * Takes at least one run a side, the later side's first, and compares their means. Fails if they
 * cannot be compared. `diff` must be freed either way.
 */
bool diff_compare(struct diff *diff, const struct paired_run *runs, size_t count, bool normalize,
                  struct diag *diag);
void diff_free(struct diff *diff);

static inline int64_t diff_total_change(const struct diff *diff)
{
    return diff->totals[AFTER] - diff->totals[BEFORE];
}

/* Whether it is more than `percent` of the old total. */
bool diff_is_over(const struct diff *diff, int64_t growth, double percent);
/* Growth beyond noise by more than `percent` of the old total: of the total, or of one function. */
bool diff_total_is_over(const struct diff *diff, double percent);
const struct change *diff_function_over(const struct diff *diff, double percent);
