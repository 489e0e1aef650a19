/* trace.h - a Chrome trace between reading and building. Times are ns on the file's clock. */
#pragma once

#include "parsers/v8/v8.h"

/* A B or an E event. Two of them take the 32 bytes that a span may. */
struct mark {
    int64_t time;
    uint32_t frame; /* NO_ID for an end that names no slice */
    uint32_t order : 31, is_end : 1;
};

/* The beginning or end of an async span. Those of one id nest. */
struct async_mark {
    struct mark mark;
    uint32_t id, track;
};

/* What pairing knows of one name on the track at hand. */
struct name_state {
    uint32_t begins, ends;
    uint32_t latest; /* its innermost open slice, counted from 1; or 0 */
};

/* A sample that names an entry of "stackFrames", as Hermes writes them. */
struct stack_sample {
    int64_t time, weight;
    uint32_t stack, order;
};

struct stack_frame {
    uint32_t parent, definition; /* either may be NO_ID */
    bool listed, named_root;
};

/* By the `order` of events. It may be short, and has 0 for an event with nothing to say. */
typedef VEC(uint32_t) event_column;

/* The labels that events give their slices. A tag is a category and a detail, counted from 1. */
struct trace_labels {
    struct interner tags; /* category NUL detail */
    struct strbuf key;
    event_column of_async;
    struct id_map sets; /* by a slice's tag and that of its detail, within `process` */
    uint32_t process;
    VEC(uint32_t) details; /* by depth of the open slices: the tag that gives the detail */
};

/* What one pid and tid hold. */
struct track {
    uint32_t process;
    char *name;
    uint32_t node;   /* of its thread, once the trace is read */
    uint32_t events; /* so far, to keep their order */
    bool profiled, has_async;
    bool from_samples; /* a sampler wrote its slices, so they are no calls */
    VEC(struct span) spans;
    VEC(struct mark) marks;
    VEC(uint32_t) begun; /* the frames of B events that no E has followed yet */
    VEC(struct stack_sample) samples;
    event_column tags;
    event_column lines; /* frames at their running lines */
};

/* The content of one Profile, ProfileChunk or CpuProfile event. */
struct profile_part {
    uint32_t profile, track; /* the parts of one profile share its number */
    int64_t time;
    size_t order;
    bool starts, whole;
    struct v8_profile content;
};

/* How often the trace has what the user should be told of. */
struct trace_counts {
    int64_t events, async, summaries, unfinished, lost, unbegun, twins, covers;
};

struct trace {
    struct builder *builder;
    struct dimensions wanted;
    struct trace_labels labels;

    bool cut;
    int64_t origin; /* the earliest time seen */
    struct trace_counts counts;
    struct overlaps overlaps;
    VEC(struct name_state) names; /* by frame; all zeros between tracks */

    bool sliced; /* it has B, E or X events, so async spans need not be kept */
    struct interner async_ids;
    VEC(struct async_mark) async;

    struct interner track_keys; /* pid NUL tid */
    VEC(struct track) tracks;
    struct interner pids;
    VEC(char *) process_names;

    struct interner profile_keys;
    VEC(struct profile_part) parts;
    struct interner stack_keys;
    VEC(struct stack_frame) stacks;
    struct definitions definitions;
};

/* events.c. Each reads an array or object that was just entered. */
void trace_read_events(struct trace *trace, struct json *json);
void trace_read_samples(struct trace *trace, struct json *json);

/* pairs.c. Turns the marks into spans. Those with no end last until `last` at most. */
void trace_pair_marks(struct trace *trace, struct track *track, int64_t last);

static inline uint32_t column_get(const event_column *column, uint32_t order)
{
    return order < column->count ? column->at[order] : 0;
}

static inline void column_set(event_column *column, uint32_t order, uint32_t value)
{
    VEC_EXTEND(*column, (size_t)order + 1);
    column->at[order] = value;
}

/* labels.c */
uint32_t trace_tag(struct trace *trace, struct str category, struct str detail);
/* Makes the builder use the labels of what a process does outside any slice. */
void trace_label_process(struct trace *trace, uint32_t process);
/* And those of a slice that has `depth` others around it. Take slices as they nest. */
void trace_label_slice(struct trace *trace, uint32_t process, uint32_t tag, size_t depth);
void trace_labels_free(struct trace_labels *labels);

/* slices.c */
void trace_add_slices(struct trace *trace, struct track *track, uint32_t metric);
void trace_add_async(struct trace *trace, uint32_t metric);

/* samples.c */
uint32_t trace_stack(struct trace *trace, struct str id);
void trace_read_stack_frames(struct trace *trace, struct json *json);
/* Leaves one part for each profile, and moves the origin to the earliest of them. */
void trace_join_profiles(struct trace *trace);
void trace_add_samples(struct trace *trace);
