/* on_one_profile.h - the reports on one profile. Each writes the body that follows report_header.
 */
#pragma once

#include "src/analysis/functions.h"
#include "src/report/header.h"

/* Takes a tree of any shape that kept its threads. `by_thread` needs it in order. */
/* `selection` is the one that made the tree. */
void report_summary(struct report *report, const struct tree *tree,
                    const struct selection *selection, bool by_thread);

struct tree_request {
    bool invert, fold, of_parent;
    size_t depth;       /* 0 for all */
    double min_percent; /* negative if the user did not say */
};

/* Text leaves out the small rows of such a tree unless it is asked for them. */
bool tree_is_large(const struct tree *tree);
void report_tree(struct report *report, const struct tree *tree,
                 const struct tree_request *request);

struct top_request {
    enum function_order order;
    size_t limit; /* 0 for all */
    bool by_thread, spread, frame_types;
};

void report_top(struct report *report, const struct tree *tree, const struct top_request *request);
void report_hot(struct report *report, const struct tree *tree, size_t limit);
/* `chosen` marks, by frame, the functions to show between their callers and callees. */
void report_calls(struct report *report, const struct tree *tree, const bool *chosen, size_t limit,
                  bool by_thread);
void report_threads(struct report *report, const struct tree *tree, size_t limit);
void report_info(struct report *report, const struct tree *tree, size_t limit);

/* "frames": the names from a root down to the node. */
void json_put_path(struct json_writer *json, const struct tree *tree, uint32_t node);

/*
 * The tables of a trace's messages, variables and events, with at most `limit` rows each for
 * people.
 */
void report_trace_tables(struct report *report, const struct profile *profile, size_t limit);
/* Those in a sentence each. */
void report_trace_in_brief(struct report *report, const struct profile *profile);
/* Writes the first `limit` rows (0 for all), and tells people how many of `what` are left out. */
void report_limited(struct report *report, const char *key, enum table_role role,
                    struct table table, size_t limit, const char *what);
