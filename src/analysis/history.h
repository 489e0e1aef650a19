/* history.h - the cost of some functions over a series of profiles. */
#pragma once

#include "src/analysis/growth.h"

struct history_run {
    const char *name;
    pair_list tags;
    int64_t total; /* UNKNOWN if the profile lacks the metric */
    bool has_calls;
    double grain; /* the cost of one sample, or 0 */
};

struct history_point {
    struct cost cost;
    unsigned flags;
    bool present;
};

/* Functions are matched by name. */
struct history_series {
    const char *name;
    int64_t peak;
    VEC(struct history_point) points; /* one for each run, after history_finish */
    size_t largest_step;              /* the run that it leads to; 0 if the cost never moves */
    size_t shift_run;                 /* the first after its clearest change beyond noise, or 0 */
    struct growth shift;
};

struct history {
    struct profile *texts; /* owns the strings */
    struct interner names;
    VEC(struct history_run) runs;
    VEC(struct history_series) series; /* highest peak first, after history_finish */
    bool is_sampled, may_vary;
    bool is_tested; /* for shifts, by history_finish: there are several runs, and they have noise */
};

struct history history_new(void);
/* `tree` is NULL for a profile that lacks the metric. `chosen` is by frame. */
void history_add(struct history *history, const struct profile *profile, const struct tree *tree,
                 const bool *chosen);
void history_finish(struct history *history);
void history_free(struct history *history);
/*
 * What is followed: the total, or the self where a flat list has no total. UNKNOWN without the
 * metric.
 */
int64_t history_value(const struct history_point *point);
/* The change from the last run that has a value; UNKNOWN if there is none. */
int64_t history_step(const struct history_series *series, size_t run);
