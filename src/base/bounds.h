/* bounds.h - the limits that docs/limits.md states, and the values that stand for "none". */
#pragma once

#include <stdint.h>

#define MAX_STACK_DEPTH 1000000
#define MAX_LINE_BYTES ((size_t)64 << 20)
#define MAX_NODES 100000000
#define MAX_METRICS 256

#define NO_ID UINT32_MAX  /* no node, frame or index */
#define UNKNOWN INT64_MIN /* a value that the profile does not give */
