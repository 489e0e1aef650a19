/* layout.h - a callgrind file's functions, calls and lines, as they go into the profile. */
#pragma once

#include "parsers/callgrind/calls.h"

/* Sums of nested calls can pass what any one figure may be. */
typedef __int128 wide_sum;

/* What a function of the file becomes in the profile. */
struct merged {
    uint32_t frame;
    bool inner; /* it is an inner activation */
};

struct layout {
    const struct callgrind_calls *calls;
    struct builder *builder;
    uint32_t frame_count;
    struct merged *functions;
    bool has_levels;
    VEC(struct edge) edges; /* between frames */
    uint32_t *edge_of_arc;
    uint32_t *cycle;      /* by frame */
    uint32_t *cycle_size; /* by cycle */
    int64_t *frame_calls;
    VEC(uint32_t) lines;    /* from builder_at_line, each once */
    uint32_t *line_of_spot; /* an index in those */
};

struct frame_sums {
    wide_sum self;
    wide_sum outer;       /* the self and the calls of its outermost activations */
    wide_sum outer_cycle; /* those of these calls that stay in its cycle */
    int64_t total;
    int64_t at_lines; /* the part of its self that has been added with a line */
};

/* Fills `lines` and `line_of_spot`, once the functions have their frames. */
void callgrind_make_lines(struct layout *layout);
/* Adds a row for each line, and its calls. It takes the frames' totals, and sets their at_lines. */
void callgrind_add_lines(const struct layout *layout, uint32_t metric, struct frame_sums *frames);
