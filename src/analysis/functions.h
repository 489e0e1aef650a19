/* functions.h - cost by function, with each stack counted once however often a function recurs. */
#pragma once

#include "src/analysis/tree.h"

/* What is known of a node or a function. `total` and `calls` may be UNKNOWN. */
struct cost {
    int64_t self, total, calls;
};

struct function {
    uint32_t frame;
    unsigned flags; /* of its nodes: COLLAPSED, SELF_GUESSED and ESTIMATED */
    struct cost cost;
    double rounding; /* how far printing may have moved its self */
    bool took_self;  /* see NODE_TOOK_SELF */
};

/* Every function with cost or calls, in no order. free(list.at) releases it. */
typedef VEC(struct function) function_list;

enum function_order { BY_SELF, BY_TOTAL, BY_CALLS, BY_PER_CALL, BY_MAX, BY_NAME, ORDER_COUNT };

/* As --sort spells it. */
const char *function_order_name(enum function_order order);
function_list functions_of(const struct tree *tree);
/*
 * Largest first, unknown last, and ties by self and then by name. Only the first `wanted` are
 * sure to be in order; 0 wants all.
 */
void functions_sort(function_list *functions, const struct tree *tree, enum function_order order,
                    size_t wanted);

/* No calls, if the recorded ones are not those that the tree now shows for the function. */
struct spread_figures function_spread(const struct tree *tree, const struct function *function);
/* Splits the function's self by frame type. False if that is not known. */
bool function_frame_types(const struct tree *tree, const struct function *function,
                          int64_t by_type[FRAME_TYPE_COUNT]);
const char *frame_type_name(enum frame_type type);
