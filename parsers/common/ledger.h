/* ledger.h - the two-level tree of logs that have no stacks: a kind of thing, then whose it is. */
#pragma once

#include "src/model/builder.h"

struct ledger_entry {
    struct str kind;
    struct str owner; /* may be empty */
    int64_t amount, count;
};

struct ledger_nodes {
    uint32_t kind, owner; /* the second is NO_ID if there is no owner */
};

/* What has a time is one thing, so its count is 1. */
static inline void ledger_charge(struct builder *builder, uint32_t node, uint32_t metric,
                                 int64_t time, int64_t amount, int64_t count)
{
    if (time == UNKNOWN)
        builder_add_calls(builder, node, metric, amount, count);
    else
        builder_sample_call(builder, node, metric, time, amount);
}

/* The amount is the owner's self cost, or the kind's if there is none. Both count the calls. */
static inline struct ledger_nodes ledger_add_at(struct builder *builder, uint32_t parent,
                                                uint32_t metric, int64_t time,
                                                struct ledger_entry entry)
{
    struct ledger_nodes nodes = {
        builder_child(builder, parent, builder_function(builder, entry.kind)), NO_ID};
    ledger_charge(builder, nodes.kind, metric, time, entry.owner.len ? 0 : entry.amount,
                  entry.count);
    if (entry.owner.len) {
        nodes.owner = builder_child(builder, nodes.kind, builder_function(builder, entry.owner));
        ledger_charge(builder, nodes.owner, metric, time, entry.amount, entry.count);
    }
    return nodes;
}

static inline void ledger_add(struct builder *builder, uint32_t parent, uint32_t metric,
                              struct ledger_entry entry)
{
    ledger_add_at(builder, parent, metric, UNKNOWN, entry);
}
