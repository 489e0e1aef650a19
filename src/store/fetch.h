/* fetch.h - what the files that load a profile share. Nothing in the database is trusted. */
#pragma once

#include "src/store/database.h"

struct range {
    int64_t first, last;
};

struct fetch {
    struct store *store;
    struct profile *profile;
    int64_t id;
    struct range frames, nodes, metrics;
    VEC(int64_t) totals; /* by metric */
};

static inline void fetch_damaged(struct fetch *fetch, const char *what)
{
    db_fail(fetch->store, "the database is damaged: %s", what);
}

/* An id's place in its range. After an error it is the first place, which is safe to use. */
static inline uint32_t fetch_index(struct fetch *fetch, struct range range, int64_t id)
{
    if (id >= range.first && id <= range.last)
        return (uint32_t)(id - range.first);
    fetch_damaged(fetch, "a row refers to one that is missing");
    return 0;
}
