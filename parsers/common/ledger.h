/* ledger.h - the two-level tree of logs that have no stacks: a kind of thing, then whose it is. */
#pragma once

#include "src/model/builder.h"

struct ledger_entry {
    struct str kind;
    struct str owner; /* may be empty */
    int64_t amount, count;
};

/* The amount is the owner's self cost, or the kind's if there is none. Both count the calls. */
static inline void ledger_add(struct builder *builder, uint32_t parent, uint32_t metric,
                              struct ledger_entry entry)
{
    uint32_t node = builder_child(builder, parent, builder_function(builder, entry.kind));
    if (entry.owner.len) {
        builder_add_calls(builder, node, metric, 0, entry.count);
        node = builder_child(builder, node, builder_function(builder, entry.owner));
    }
    builder_add_calls(builder, node, metric, entry.amount, entry.count);
}
