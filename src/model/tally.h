/*
 * tally.h - counts by thread and bucket, for one function: its calls by duration, or its samples
 * by frame type. The thread is kept so that --thread applies to these too.
 */
#pragma once

#include "src/base/bounds.h"
#include "src/base/mem.h"

#define TALLY_BUCKETS 4096
#define TALLY_LARGEST_ENTRY ((1 << 25) - 1)

/* All zeros is an empty one; free(tally.at) releases it. */
struct tally {
    uint64_t *at; /* bucket:12, thread + 1:27, count:25; a pair may come more than once */
    size_t count, capacity;
};

struct tally_entry {
    uint32_t bucket;
    uint32_t thread; /* a frame, or NO_ID */
    int64_t count;
};

void tally_add(struct tally *tally, struct tally_entry entry);
/* Sorts by bucket and joins equal pairs, which makes equal tallies equal byte for byte. */
void tally_compact(struct tally *tally);
struct tally_entry tally_entry(const struct tally *tally, size_t i);
/* Adds all of `from`; `frame_map` gives the new id of each of its threads. */
void tally_merge(struct tally *into, const struct tally *from, const uint32_t *frame_map);

/* `threads` marks the frames that are chosen; NULL chooses everything. */
static inline bool tally_entry_chosen(struct tally_entry entry, const bool *threads)
{
    return !threads || (entry.thread != NO_ID && threads[entry.thread]);
}
