/* ranges.h - finds which of many ranges of addresses holds one. They may nest and overlap. */
#pragma once

#include "src/base/hash.h"

struct address_range {
    uint64_t start, end;
    uint32_t id;
    uint32_t outer; /* the nearest one before it that ends later, or NO_ID */
};

/* All zeros is an empty table; free(ranges.at) releases it. */
struct ranges {
    struct address_range *at;
    size_t count, capacity;
};

void ranges_add(struct ranges *ranges, uint64_t start, uint64_t end, uint32_t id);
/* For symbols of no known size: cuts the chosen ranges, or all, where a later one starts. */
void ranges_end_at_next(struct ranges *ranges, bool (*chosen)(const void *context, uint32_t id),
                        const void *context);
/* Orders them by start, then by id, and readies the table for ranges_find. */
void ranges_finish(struct ranges *ranges);
/* Of those that hold the address, the last in the order; or NULL. */
const struct address_range *ranges_find(const struct ranges *ranges, uint64_t address);
