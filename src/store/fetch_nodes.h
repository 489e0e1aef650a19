/* fetch_nodes.h - loads nodes and their costs. */
#pragma once

#include "src/store/fetch.h"

/* The nodes with the primary metric, then each further metric. */
void fetch_tree(struct fetch *fetch);
void fetch_node_values(struct fetch *fetch, uint32_t index);
/* In place of those: one node for each frame, under the same number, then each metric. */
void fetch_no_tree(struct fetch *fetch);
void fetch_functions(struct fetch *fetch, struct metric *metric, int64_t metric_id);
