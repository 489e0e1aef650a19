/* threads.h - cost by thread or rank, and how evenly each function is spread over them. */
#pragma once

#include "src/analysis/tree.h"

/*
 * By frame, the threads that a pattern chooses: by "name" or "name (id)", their own or that of a
 * container above them. Sets *matched if there is one. The caller frees it.
 */
bool *threads_matching(const struct profile *profile, const char *pattern, bool *matched,
                       struct diag *diag);
/* "name (id)" where the name alone is not enough. The caller frees it. */
char *thread_label(const struct frame *thread);

struct thread_cost {
    uint32_t node, frame;
    uint32_t container; /* the frame of the thread above it, or ROOT_FRAME */
    int64_t total;      /* without the threads that it contains */
    uint32_t hottest;   /* the function with the most self cost on it */
    int64_t hottest_self;
};

/* Threads that have cost, heaviest first. */
typedef VEC(struct thread_cost) thread_list;

/*
 * Of one function's self cost among peers: threads whose names differ only in their digits, and
 * so are taken to share one job. The mean is over all the peers, idle in the function or not.
 */
struct imbalance {
    uint32_t frame;
    uint32_t slowest; /* a thread's frame */
    int64_t sum, max;
    int64_t threads, among; /* it has cost on that many, of this many */
    int64_t alike;   /* how many of them come within a fifth of `max`, the slowest included */
    int64_t busiest; /* the whole cost of the busiest peer */
    double mean;
};

/* Largest excess over the mean first. */
typedef VEC(struct imbalance) imbalance_list;

/* These need a tree that kept its threads. free(list.at) releases each list. */
thread_list threads_of(const struct tree *tree);
/* Each group keeps the order of `threads`, and is released by itself. */
typedef VEC(thread_list) peer_groups;
peer_groups peers_among(const struct tree *tree, const thread_list *threads);
/* A thread with no peer has no rows. A helper that only has its parent's name is no peer. */
imbalance_list imbalance_of(const struct tree *tree, const thread_list *threads);
