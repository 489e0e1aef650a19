/* on_pieces.h - the reports on lines, time and labels. Each writes what follows report_header. */
#pragma once

#include "src/analysis/labels.h"
#include "src/analysis/slowest.h"
#include "src/report/listing.h"
#include "src/report/on_one_profile.h"

/* Takes a tree made by line, and what lines_of gave. `limit` is 0 for all. */
void report_lines(struct report *report, const struct tree *tree, const line_list *lines,
                  struct sources *sources, size_t limit);

/* The rest take a tree that follows pieces. */

struct timeline_request {
    size_t bins;  /* 0 for as many as suit the width */
    size_t limit; /* on the rows of threads or values; 0 for all */
    bool by_thread;
    const char *by_label; /* or NULL */
};

void report_timeline(struct report *report, const struct tree *tree,
                     const struct timeline_request *request);
void report_slowest(struct report *report, const struct tree *tree, const struct slowest *slowest,
                    size_t limit);
/* `limit` is for each key. */
void report_labels(struct report *report, const struct tree *tree, size_t limit);
/* Of struct label_cost, with the tree. */
void fill_label(const void *context, const void *item, struct row *row);
