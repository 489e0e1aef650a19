/*
 * builder.h - what parsers talk to. It aggregates as it goes, so memory follows the tree.
 *
 * A negative value, a sum past 2^63 or too many nodes is an error in the diag, at the place being
 * read. Every call stays safe after an error, so a parser need not test each one.
 *
 * Built on this: printed.h for rows of a printed tree, lanes.h for enter, leave and spans.
 */
#pragma once

#include "src/model/draft.h"
#include "src/model/profile.h"

struct metric_sums {
    int64_t self, calls, gained, lost;
    struct id_map edges;
};

struct timed_call {
    int64_t start, duration;
    uint32_t metric, frame, thread;
};

struct builder {
    struct diag *diag;
    /* Parsers append messages, variables and events here, with text from profile_text. */
    struct profile *profile;
    struct draft draft;
    VEC(struct metric_sums) sums;
    VEC(struct timed_call) timed; /* not yet in their spreads */
};

struct builder *builder_new(struct diag *diag);
/*
 * Frees the builder and returns the validated profile, which takes the diag's warnings.
 * NULL if there was an error.
 */
struct profile *builder_finish(struct builder *builder);

/* Metrics. The first is the primary one until builder_set_primary says otherwise. */

/* The id of the metric with this name, made (exact, not sampled) if it is new. */
uint32_t builder_metric(struct builder *builder, struct str name, enum unit unit);
void builder_set_primary(struct builder *builder, uint32_t metric);
/* Lowers the metric's fidelity; it never rises. */
void builder_set_fidelity(struct builder *builder, uint32_t metric, enum fidelity fidelity);
/* Says which metric counts the samples behind this one. A count of samples names itself. */
void builder_set_samples(struct builder *builder, uint32_t metric, uint32_t samples);
/* Says in a short phrase what the values mean. Shown wherever the metric is listed. */
void builder_describe(struct builder *builder, uint32_t metric, const char *about);

/* Frames and nodes. */

/* An anonymous function has its place of definition in `file`, as in "app.js:12:5". */
static inline uint32_t builder_function_in(struct builder *builder, struct str name,
                                           struct str module, struct str file)
{
    return frames_intern(&builder->profile->frames, FRAME_FUNCTION, name, module, file);
}

static inline uint32_t builder_function(struct builder *builder, struct str name)
{
    return builder_function_in(builder, name, STR(""), STR(""));
}

/* A frame that the file does not have, named in brackets: "[truncated stacks]". */
uint32_t builder_marker(struct builder *builder, const char *name);
/*
 * The node of a thread, under ROOT or under the thread node that contains it. `id` tells apart
 * threads of one name, and may be empty.
 */
uint32_t builder_thread(struct builder *builder, uint32_t parent, struct str name, struct str id);
uint32_t builder_too_many_nodes(struct builder *builder);

/* The node for `frame` called from `parent`: ROOT, a thread or a function's node. */
static inline uint32_t builder_child(struct builder *builder, uint32_t parent, uint32_t frame)
{
    if (builder->draft.count > MAX_NODES)
        return builder_too_many_nodes(builder);
    return draft_child(&builder->draft, parent, frame);
}

/* The frame of a node, or NO_ID for ROOT. */
static inline uint32_t builder_frame_of(const struct builder *builder, uint32_t node)
{
    return node == ROOT ? NO_ID : builder->draft.frame[node];
}

void builder_flag(struct builder *builder, uint32_t node, unsigned flags);

/* Costs. What is charged to ROOT or to a thread goes to a "[no stack]" marker under it. */

/* Adds self cost to the stack that ends at `node`. */
void builder_add(struct builder *builder, uint32_t node, uint32_t metric, int64_t self);
/* Adds self cost and calls. */
void builder_add_calls(struct builder *builder, uint32_t node, uint32_t metric, int64_t self,
                       int64_t calls);
void builder_add_share(struct builder *builder, uint32_t node, uint32_t metric, struct share share);

/* A row of a flat list, or a function of a call graph. */
struct flat_row {
    uint32_t frame;
    int64_t self;
    int64_t total;    /* or UNKNOWN */
    int64_t calls;    /* or 0 */
    int64_t rounding; /* what the last printed digit is worth, or 0 */
    unsigned flags;
};

/* Makes the metric flat, unless it has edges. Rows of one frame are summed. */
void builder_add_flat(struct builder *builder, uint32_t metric, struct flat_row row);
/* Makes the metric a call graph, whose functions come from builder_add_flat. Pairs are summed. */
void builder_add_edge(struct builder *builder, uint32_t metric, struct edge edge);

/* Details of a function. `thread` is the node that builder_thread returned, or ROOT. */

/* One call's inclusive duration. It adds no cost; lanes.h does both. */
void builder_time_call(struct builder *builder, uint32_t metric, uint32_t frame, uint32_t thread,
                       int64_t start, int64_t duration);
/* Puts the calls that wait into their spreads. builder_finish sees to it. */
void builder_settle_calls(struct builder *builder);
/* For files that give only the shortest and longest of some calls. */
void builder_time_range(struct builder *builder, uint32_t metric, uint32_t frame, int64_t calls,
                        int64_t min, int64_t max);
/* Samples that ended in `frame` while it ran as `type`. They must add up to its self. */
void builder_frame_type(struct builder *builder, uint32_t metric, uint32_t frame, uint32_t thread,
                        enum frame_type type, int64_t samples);

/* About the file. Faults in it are warnings: see diag_warn and diag_count. */

/* A header field. Empty values and exact repeats are dropped. */
void builder_meta(struct builder *builder, struct str key, struct str value);
/* Adds to a figure that `info` lists under "counts". */
void builder_count(struct builder *builder, const char *key, int64_t value);
/* A caveat for a sound file, as a sentence: what was assumed, inferred or left out. */
void builder_note(struct builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);
