/* bounds.h - the limits on an input that no one format owns, and the values that stand for "none".
 */
#pragma once

#include <stdint.h>

#define MAX_STACK_DEPTH 1000000
#define MAX_LINE_BYTES ((size_t)64 << 20)
#define MAX_BLANK_LINES 10000000
#define MAX_UNPACKED_BYTES 1000000000 /* of a file that grows by more than the next */
#define MAX_UNPACKING_RATIO 500
#define MAX_NODES 100000000
#define MAX_METRICS 256
#define MAX_META_FIELDS 1000
#define MAX_WARNINGS 50
#define MAX_BINS 4096
#define MAX_PIECES (1 << 25) /* past it, bins grow wider */
#define MAX_LABEL_KEYS 100
#define MAX_LABEL_VALUES 65536 /* of one key */
#define MAX_LABEL_SETS (1 << 20)
#define ALL_SLOW_CALLS 50000 /* up to so many calls, each one is kept; past it, those below */
#define SLOW_CALLS_EACH 10

#define NO_ID UINT32_MAX  /* no node, frame or index */
#define UNKNOWN INT64_MIN /* a value that the profile does not give */
