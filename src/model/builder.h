/*
 * builder.h - what parsers talk to. It aggregates as it goes, so memory follows the tree.
 *
 * A negative value, a sum past 2^63 or too many nodes is an error in the diag, at the place being
 * read. Every call stays safe after an error, so a parser need not test each one.
 *
 * Built on this: printed.h for rows of a printed tree, lanes.h for enter, leave and spans.
 */
#pragma once

#include "src/base/checked.h"
#include "src/model/profile.h"
#include "src/model/window.h"

struct builder;

/* `format` must outlive the profile. Only what happens inside the window is kept. */
struct builder *builder_new(const char *format, struct window window, struct dimensions wanted,
                            struct diag *diag);
/* What is not wanted is ignored. A parser asks only to spare itself work. */
struct dimensions builder_wants(const struct builder *builder);
struct diag *builder_diag(const struct builder *builder);
bool builder_failed(const struct builder *builder);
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
/* Notes a metric that the file has and the profile lacks. --metric on it then says `why`. */
void builder_refuse_metric(struct builder *builder, const char *name, const char *why);

/* Ids count up from 0. */
uint32_t builder_metric_count(const struct builder *builder);
/* The id of the metric with this name, or NO_ID. */
uint32_t builder_find_metric(const struct builder *builder, const char *name);
const char *builder_metric_name(const struct builder *builder, uint32_t metric);
enum unit builder_metric_unit(const struct builder *builder, uint32_t metric);
/* What has been added so far: the outermost totals, or a list's selfs; and all the calls. */
int64_t builder_total(const struct builder *builder, uint32_t metric);
int64_t builder_calls(const struct builder *builder, uint32_t metric);

/* Frames and nodes. */

/* Whether this is how some profiler names a function that has no name. */
bool name_is_anonymous(struct str name);
/* Those of them that are Python's comprehensions and generator expressions. */
bool name_is_comprehension(struct str name);

/* An anonymous function has its place of definition in `file`, as in "app.js:12:5". */
uint32_t builder_function_in(struct builder *builder, struct str name, struct str module,
                             struct str file);

static inline uint32_t builder_function(struct builder *builder, struct str name)
{
    return builder_function_in(builder, name, STR(""), STR(""));
}

/*
 * The function, as it runs one of its lines: an id that serves wherever a function's does. So a
 * node stands for a stack with its lines, until the builder finishes. `file` may be empty for the
 * function's own. Returns `function` itself if the line is not above 0, or lines are not wanted.
 */
uint32_t builder_at_line(struct builder *builder, uint32_t function, struct str file, int64_t line);
/* Remembers where a module is, and returns the name that its frames should have. */
struct str builder_module(struct builder *builder, struct str path);
/* A frame that the file does not have, named in brackets: "[truncated stacks]". */
uint32_t builder_marker(struct builder *builder, const char *name);
/*
 * The node of a thread, under ROOT or under the thread node that contains it. `id` tells apart
 * threads of one name, and may be empty.
 */
uint32_t builder_thread(struct builder *builder, uint32_t parent, struct str name, struct str id);

/* The node for `frame` called from `parent`: ROOT, a thread or a function's node. */
uint32_t builder_child(struct builder *builder, uint32_t parent, uint32_t frame);

/* The frame of a node, whatever its line; or NO_ID for ROOT. */
uint32_t builder_frame_of(const struct builder *builder, uint32_t node);
/* Ids count up from ROOT_FRAME. The frame moves when another is made; its text does not. */
uint32_t builder_frame_count(const struct builder *builder);
const struct frame *builder_frame(const struct builder *builder, uint32_t frame);

void builder_flag(struct builder *builder, uint32_t node, unsigned flags);

/* Labels. A set of them is an id, and NO_LABELS is the empty one. */

/* The set with this label added, in place of any of that key. An empty value adds nothing. */
uint32_t builder_label(struct builder *builder, uint32_t set, struct str key, struct str value);
/* All that is added from now on has these labels. */
void builder_use_labels(struct builder *builder, uint32_t set);

/* Costs. What is charged to ROOT or to a thread goes to a "[no stack]" marker under it. */

/* Adds self cost to the stack that ends at `node`. */
void builder_add(struct builder *builder, uint32_t node, uint32_t metric, int64_t self);
/* Adds self cost and calls. */
void builder_add_calls(struct builder *builder, uint32_t node, uint32_t metric, int64_t self,
                       int64_t calls);
void builder_add_share(struct builder *builder, uint32_t node, uint32_t metric, struct share share);

/*
 * Time, in ns from the start of the recording. The builder applies --from and --until: a parser
 * hands over all that has a time, and need not know of them. A metric has a timeline if all of its
 * cost comes this way, or through lanes.h.
 */

/*
 * Adds self cost that was seen at one moment. False if that is outside the window.
 * A time of UNKNOWN costs the metric its timeline. */
bool builder_sample(struct builder *builder, uint32_t node, uint32_t metric, int64_t time,
                    int64_t self);
/* Likewise, and counts a call that begins and ends at that moment. */
bool builder_sample_call(struct builder *builder, uint32_t node, uint32_t metric, int64_t time,
                         int64_t self);
/* Adds the part of start..end that is inside the window as self cost. */
void builder_span(struct builder *builder, uint32_t node, uint32_t metric, int64_t start,
                  int64_t end);
/* Likewise, for a wait that `slowest` should list. */
void builder_wait(struct builder *builder, uint32_t node, uint32_t metric, int64_t start,
                  int64_t end);
/* `time` less `origin`; 0 after an error. */
int64_t builder_elapsed(struct builder *builder, int64_t time, int64_t origin);
/*
 * Says that some cost has no time, which is an error if there is a window. `why` ends the sentence
 * "--from and --until need timestamps". False after that error.
 */
bool builder_lacks_times(struct builder *builder, const char *why, ...) PRINTF_LIKE(2, 3);
/* For what is not a cost, and to spare work: the window, and the tests of window.h against it. */
struct window builder_window(const struct builder *builder);
bool builder_has_window(const struct builder *builder);
bool builder_holds(const struct builder *builder, int64_t time);
bool builder_clip(const struct builder *builder, int64_t *start, int64_t *end);

/* A row of a flat list, or a function of a call graph. */
struct flat_row {
    uint32_t frame;
    int64_t self;
    int64_t total;    /* or UNKNOWN */
    int64_t calls;    /* or 0 */
    int64_t rounding; /* what the last printed digit is worth, or 0 */
    unsigned flags;
};

/* The metric's fidelity must be FIDELITY_FLAT or FIDELITY_ESTIMATED. Rows of one frame are summed.
 */
void builder_add_flat(struct builder *builder, uint32_t metric, struct flat_row row);
/* The fidelity must be FIDELITY_ESTIMATED, and the functions are flat rows. Pairs are summed. */
void builder_add_edge(struct builder *builder, uint32_t metric, struct edge edge);

/* A part of an edge: the calls from one line. The caller comes from builder_at_line. */
void builder_add_call_line(struct builder *builder, uint32_t metric, struct edge edge);

/* Details of a function. `thread` is the node that builder_thread returned, or ROOT. */

/* One call's inclusive duration. It adds no cost; lanes.h does both. */
void builder_time_call(struct builder *builder, uint32_t metric, uint32_t frame, uint32_t thread,
                       int64_t start, int64_t duration);

/* Offers the call that `node` ends in to `slowest`. It adds no cost either. */
void builder_slow_call(struct builder *builder, uint32_t node, uint32_t metric, int64_t start,
                       int64_t duration);
/* For files that give only the shortest and longest of some calls. */
void builder_time_range(struct builder *builder, uint32_t metric, uint32_t frame, int64_t calls,
                        int64_t min, int64_t max);
/* Samples that ended in `frame` while it ran as `type`. They must add up to its self. */
void builder_frame_type(struct builder *builder, uint32_t metric, uint32_t frame, uint32_t thread,
                        enum frame_type type, int64_t samples);

/* About the file. Faults in it are warnings: see diag_warn and diag_count. */

/* A clean UTF-8 copy that lives as long as the profile. Equal texts give the same pointer. */
const char *builder_text(struct builder *builder, struct str text);
/* Rows of a trace's tables, with their texts from builder_text. */
void builder_add_message(struct builder *builder, struct message message);
void builder_add_variable(struct builder *builder, struct variable variable);
void builder_add_event(struct builder *builder, struct event event);
/* A header field. Empty values and exact repeats are dropped. */
void builder_meta(struct builder *builder, struct str key, struct str value);

static inline void builder_state(struct builder *builder, struct pair field)
{
    builder_meta(builder, str_of(field.key), str_of(field.value));
}

/* Adds to a figure that `info` lists under "counts". A "longest" one keeps its maximum. */
void builder_count(struct builder *builder, const char *key, int64_t value);
/* A caveat for a sound file, as a sentence: what was assumed, inferred or left out. */
void builder_note(struct builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);
