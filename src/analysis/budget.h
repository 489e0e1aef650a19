/* budget.h - rules of the form "REGEX self|total|calls|per-call <= LIMIT", and their verdicts. */
#pragma once

#include "src/analysis/diff.h"
#include "src/base/pattern.h"

enum measure { MEASURE_SELF, MEASURE_TOTAL, MEASURE_CALLS, MEASURE_PER_CALL };

struct budget_rule {
    char *text; /* as written, without its comment */
    uint64_t line;
    struct pattern *pattern;
    enum measure measure;
    bool over_baseline; /* +5% or +10ms */
    bool is_percent;
    enum unit unit;
    long double amount;
};

/* All zeros is an empty one. */
struct budget {
    VEC(struct budget_rule) rules;
};

/* Takes the line that the diag is at. */
bool budget_add_line(struct budget *budget, struct str line, struct diag *diag);
void budget_free(struct budget *budget);

enum { SKIPPED_NAMED = 5 };

/* A rule held against one function. */
struct verdict_row {
    const struct budget_rule *rule;
    uint32_t frame;
    unsigned flags;
    enum unit unit;
    long double measured, limit;
    long double allowed; /* growth over the baseline */
    size_t matches;      /* functions that the rule was held against */
    size_t skipped;      /* matches that lack the figure, of which the first are named */
    uint32_t skipped_frames[SKIPPED_NAMED];
    bool broken;
    bool is_noise; /* it is over the limit, but several runs do not bear that out */
};

typedef VEC(struct verdict_row) verdict_list;

/*
 * For each rule, every function that breaks it, worst first, or else the one nearest its limit.
 * `diff` is NULL without a baseline; otherwise `tree` is its pairing's. A rule that matches nothing
 * or cannot be measured is an error at its line.
 */
verdict_list budget_check(const struct budget *budget, const struct tree *tree,
                          const struct diff *diff, struct diag *diag);
