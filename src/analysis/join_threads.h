/*
 * join_threads.h - a quicker way to the tree that rebuild makes when it only merges threads.
 *
 * Most subtrees of a large profile are on one thread alone, and are copied as they stand.
 */
#pragma once

#include "src/analysis/tree.h"

/* NULL unless the tree is a profile's whole primary metric, exact, and with no empty node. */
struct tree *join_threads(const struct tree *source);
