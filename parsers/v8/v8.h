/* v8.h - V8's sampling profile, which is a file of its own and also lies inside Chrome traces. */
#pragma once

#include "src/input/json.h"
#include "src/model/definitions.h"
#include "src/model/lanes.h"

struct v8_node {
    uint32_t id, parent; /* the parent's id, or NO_ID if the node does not name one */
    uint32_t definition;
    bool named_root;
    int64_t hits;
};

/* That a node lists another among its children, by id. */
struct v8_link {
    uint32_t parent, child;
};

struct v8_sample {
    int64_t time; /* as the file has it: since the sample before, unless `absolute` */
    uint32_t id, order;
};

/* An entry of a node's "positionTicks". */
struct v8_ticks {
    uint32_t node; /* by index */
    uint32_t line, count;
};

/* Times are in ns, or UNKNOWN. */
struct v8_profile {
    VEC(struct v8_node) nodes;
    VEC(struct v8_link) links;
    VEC(struct v8_sample) samples;
    VEC(struct v8_ticks) ticks;
    VEC(uint32_t) lines; /* by sample, in the file's order; 0 or absent where there is none */
    size_t ids, times;   /* how many samples have each: they come in two lists */
    bool of_heap; /* set before reading: hits are bytes, and nodes are numbered as they come */
    bool absolute;
    int64_t start, end;
    int64_t end_if_seconds; /* the old form gives it in seconds */
};

#define V8_EMPTY ((struct v8_profile){.start = UNKNOWN, .end = UNKNOWN, .end_if_seconds = UNKNOWN})

bool v8_is_heap_profile(struct str head);
/* Reads a profile's object, which was just entered. */
void v8_read(struct json *json, struct v8_profile *profile, struct definitions *definitions,
             bool with_lines);
/* Reads the value of "lines". A foreign one gives none. */
void v8_read_lines(struct json *json, struct v8_profile *profile);
/* Reads the value of `key` if it is a part of the clock. Takes no offence at a foreign value. */
bool v8_read_clock(struct json *json, struct str key, struct v8_profile *profile);
/* Moves a later part of a profile to its end. */
void v8_append(struct v8_profile *profile, struct v8_profile *part);
void v8_free(struct v8_profile *profile);

/* Makes times absolute and sorts the samples. Then `start` is known if any sample has a time. */
void v8_settle(struct v8_profile *profile, struct diag *diag, bool cut);

/* Where samples go. */
struct sample_sink {
    struct builder *builder;
    struct definitions *definitions;
    uint32_t samples, time; /* metrics; `time` is NO_ID if no sample has one */
    int64_t origin;
};

/* Makes the metrics. `time_name` is NULL for no metric of time. */
void sink_add_metrics(struct sample_sink *sink, const char *time_name);
/* Adds a sample that lasts from `time` until `next`. */
void sink_add(const struct sample_sink *sink, uint32_t node, int64_t time, int64_t next);
/* Adds a settled profile. */
void v8_build(const struct v8_profile *profile, const struct sample_sink *sink, uint32_t thread,
              bool cut);
