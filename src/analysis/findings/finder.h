/* finder.h - what the rules of findings share. */
#pragma once

#include "src/analysis/findings.h"
#include "src/analysis/hot.h"
#include "src/analysis/stacks.h"
#include "src/analysis/threads.h"

enum { HOT_PERCENT = 10, NOTABLE_PERCENT = 5, ENOUGH_SAMPLES_OF_ONE = 10 };

/* One metric under the user's selection. Its tree follows pieces, unless it is a call graph's. */
struct scope {
    struct selected selected;
    const struct tree *tree;
    struct standing *stacks; /* by node */
    uint32_t *answering;     /* by node */
};

struct finder {
    const struct tree *tree;
    struct outline *outline;
    const function_list *functions;
    const struct selection *selection;
    struct scope shown; /* the same metric as `tree` */
    thread_list threads;
    id_list branches; /* of 1% or more */
    int64_t duration; /* of what is chosen of the recording, or 0 if that is not known */
    /* The share of that which no pause or wait takes. It scales what the shown metric says. */
    double running;
    char *(*name)(const struct frame *);
    VEC(char *) texts;
    finding_list found;
};

/* Takes the text. The result is valid until the next is added. */
struct finding *finder_add(struct finder *finder, const char *kind, uint32_t frame, double weight,
                           char *text);
/* Each lives as long as the finder. */
const char *finder_text(struct finder *finder, const char *format, ...) PRINTF_LIKE(2, 3);
const char *name_of(struct finder *finder, uint32_t frame);
/* Without its class, where the sentence has just named that; with its file, for Python's own. */
const char *name_after(struct finder *finder, uint32_t frame, uint32_t named);
/* The words that end "91% of ...". */
const char *whole_name(const struct finder *finder);

static inline double share(const struct finder *finder, int64_t cost)
{
    return MIN(fraction_of(cost, tree_total(finder->tree)), 1);
}

static inline bool is_at_least(const struct finder *finder, int64_t cost, int percent)
{
    return cost >= share_of(tree_total(finder->tree), percent);
}

static inline bool has_a_name(const struct tree *tree, uint32_t frame)
{
    const char *name = tree_frame(tree, frame)->name;
    return *name != '[' && strncmp(name, "0x", 2) != 0;
}

/* The samples behind a cost, or -1 if the metric is not sampled. */
double samples_in(const struct tree *tree, double cost);
/* False if it rests on a handful of samples. */
bool is_well_sampled(const struct tree *tree, int64_t cost);
/* One of the counts that a parser keeps of the whole file; 0 if it has no such key. */
int64_t recorded_count(const struct profile *profile, const char *key);

/* False, with nothing to close, if there is no cost or the selection does not fit the metric. */
bool scope_open(struct scope *scope, const struct finder *finder, const struct metric *metric);
/* Likewise, by name. Once the user has chosen a metric, no other is looked at. */
bool scope_open_named(struct scope *scope, const struct finder *finder, const char *name);
void scope_close(struct scope *scope);

/* A part of a scope's cost: the self of some nodes, under some labels. NULL stands for all. */
struct part {
    const struct scope *scope;
    const bool *nodes, *sets;
};

/* By node of the scope's tree. The caller frees it. */
int64_t *part_by_node(struct part part);
/* By node, whether its stack does this. The caller frees it. */
bool *nodes_that(const struct scope *scope, enum activity activity);
/* Likewise, whether it does anything but idle. */
bool *busy_nodes(const struct scope *scope);

/* A function that answers for some of a part, and its line with most of that. */
struct blame {
    uint32_t frame; /* NO_ID if there is none */
    int64_t cost;
    const struct site *site; /* or NULL */
    int64_t site_cost;
    bool is_start; /* the site is only where the function starts */
};

/* The function that answers for most. */
struct blame blame_for(struct part part);
/* Finds the line of `blame.frame` that most of the part passes. `callee` helps in a call graph. */
void blame_line(struct blame *blame, struct part part, uint32_t callee);
/* Where it has no line because the profile has none for calls, takes the function's first. */
void blame_start(struct blame *blame, const struct profile *profile);
/* ", from Cart.java:41", or ", 60% of it from ...", or "". */
const char *blame_place(struct finder *finder, const struct blame *blame, const char *preposition);
void finding_point_at(struct finding *finding, const struct scope *scope,
                      const struct blame *blame);

/* The values that a key has in a part. */
struct ranking {
    VEC(struct ranked_label {
        uint32_t label;
        int64_t cost;
    }) values; /* heaviest first; free(values.at) releases them */
};

struct ranking rank_labels(struct part part, const char *key);
/* By set, whether it has this label. The caller frees it. */
bool *sets_with(const struct divisions *divisions, uint32_t label);

/* How many thread dumps the profile is made of; 0 if it is of another kind. */
int64_t count_dumps(const struct profile *profile);

/* The rules. */
void find_gc(struct finder *finder);
void find_contention(struct finder *finder);
void find_in_dumps(struct finder *finder);
void find_own_code(struct finder *finder);
void find_in_other_metrics(struct finder *finder);
void find_spike(struct finder *finder);
void find_labels(struct finder *finder);
void find_in_threads(struct finder *finder);
void find_in_calls(struct finder *finder);
void find_in_samples(struct finder *finder);
