/* loader.h - what the files that load a profile share. Nothing in the database is trusted. */
#pragma once

#include "src/store/database.h"

struct range {
    int64_t first, last;
};

struct loader {
    struct store *store;
    struct profile *profile;
    int64_t id;
    struct range frames, nodes, metrics;
    VEC(int64_t) totals; /* by metric */
};

/* Records the error, and returns 0. */
uint32_t loader_damaged(struct loader *loader, const char *what);

/* An id's place in its range; 0 after an error. */
static inline uint32_t loader_index(struct loader *loader, struct range range, int64_t id)
{
    return id >= range.first && id <= range.last
               ? (uint32_t)(id - range.first)
               : loader_damaged(loader, "a row refers to one that is missing");
}

/* The nodes with the primary metric, then each further metric. */
void load_tree(struct loader *loader);
void load_node_values(struct loader *loader, uint32_t index);
/* In place of those: one node for each frame, under the same number, then each metric. */
void load_no_tree(struct loader *loader);
void load_functions(struct loader *loader, struct metric *metric, int64_t metric_id);
