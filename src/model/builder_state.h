/* builder_state.h - the inside of a builder, for its own files and the merger. Not for parsers. */
#pragma once

#include "src/model/builder.h"
#include "src/model/draft.h"

struct metric_state {
    int64_t self, calls, gained, lost; /* sums over all nodes; the last two of their own parts */
    struct id_map edges;
    VEC(uint32_t) latest;                     /* by node, its latest piece, from 1 */
    bool has_times, lacks_times, lacks_calls; /* of its pieces */
    VEC(int64_t)
    slow_floor; /* by frame, or for waits by node: calls shorter than this are of no use */
    size_t slow_allowed;
    bool slow_pruned;
};

struct key_state {
    uint32_t values;
    bool dropped;
};

struct label_state {
    struct interner keys, labels;
    VEC(struct key_state) of_key;
    VEC(uint32_t) key_of; /* by label */
    struct id_map sets;
    size_t sets_at_last_drop;
    struct strbuf scratch;
    uint32_t in_use;
};

/* Set in the id of a function at one of its lines. The other bits are the site. */
#define AT_SITE (UINT32_C(1) << 31)

struct timed_call {
    int64_t start, duration;
    uint32_t metric, frame, thread;
};

struct builder {
    struct diag *diag;
    struct window window;
    struct profile *profile;
    struct draft draft;
    VEC(struct metric_state) metrics;
    VEC(struct timed_call) timed; /* not yet in their spreads */

    struct dimensions wanted;
    struct interner site_keys, module_paths;
    struct label_state labels;
    size_t pieces, pieces_allowed, timed_records;
};

static inline uint32_t builder_function_of(const struct builder *builder, uint32_t frame)
{
    return frame & AT_SITE ? builder->profile->divisions.sites.at[frame & ~AT_SITE].frame : frame;
}

/* builder.c */
/* Adds to the tree and to no piece. Returns the node that was charged, or NO_ID after an error. */
uint32_t builder_charge(struct builder *builder, uint32_t node, uint32_t metric,
                        struct share share);
/* Drops the counts of calls that a metric has. False if it has none. */
bool builder_forget_calls(struct builder *builder, uint32_t metric);

/* builder_spreads.c: puts the calls that wait into their spreads. */
void builder_settle_calls(struct builder *builder);

/* builder_pieces.c. These divide cost that is charged apart from them. */
/* `piece.bin` is ignored. */
void builder_piece_at(struct builder *builder, uint32_t metric, int64_t time, struct piece piece);
/* Each ns of start..end is a part of the self. */
void builder_pieces_over(struct builder *builder, uint32_t metric, int64_t start, int64_t end,
                         struct piece piece);
void builder_untimed_piece(struct builder *builder, uint32_t metric, struct piece piece,
                           int64_t calls);
/* Makes the axis cover another one, in bins at least as wide as its. */
void builder_stretch_axis(struct builder *builder, struct axis other);
/* Gives a piece to whatever cost has none, in each metric that has some or that has lines. */
void builder_complete_pieces(struct builder *builder);

/* builder_labels.c: removes the keys that passed a limit. */
void builder_settle_labels(struct builder *builder);

/* builder_slow.c */
void builder_keep_slow(struct builder *builder, uint32_t metric, struct slow_call call);
void builder_settle_slow(struct builder *builder, uint32_t metric);

/* builder_lines.c: lays the draft out as the profile's nodes and trails, with a `costs` a metric.
 */
void builder_lay_out(struct builder *builder, struct costs *costs);
