/* stacks.h - turns a chunk's methods and stack traces into frames and nodes. */
#pragma once

#include "parsers/jfr/chunk.h"
#include "src/model/builder.h"

/* As async-profiler uses them. From 3.0, only its wall-clock samples have one of the last two. */
enum jfr_state { STATE_OTHER, STATE_RUNNABLE, STATE_SLEEPING };

struct jfr_stack {
    uint32_t node; /* of the leaf; the thread's own if there are no frames */
    bool truncated;
    uint8_t leaf_type; /* an enum frame_type; FRAME_TYPE_COUNT if the file does not say */
};

/* All zeros but for the first two is an empty one. */
struct jfr_stacks {
    struct jfr_chunk *chunk;
    struct builder *builder;
    VEC(struct jfr_memo) memos; /* by entry + 1, so that NO_ID has one too */
    struct id_map sites;        /* by function and line, for all chunks */
    struct jfr_recent *recent;
    uint32_t chunks;
    VEC(uint32_t) path;
    struct strbuf name;
};

/* Forgets what the entries of the chunk before stood for. */
void jfr_stacks_reset(struct jfr_stacks *stacks);
void jfr_stacks_free(struct jfr_stacks *stacks);

/* Each takes an entry of the chunk, or NO_ID. */

/* The frame of a Java method. */
uint32_t jfr_method(struct jfr_stacks *stacks, uint32_t entry);
/* Places a stack trace under a thread's node. */
struct jfr_stack jfr_stack(struct jfr_stacks *stacks, uint32_t entry, uint32_t thread,
                           bool with_lines);
/* Gives the method entries of a stack trace, leaf first, and returns how many. Makes no frames. */
size_t jfr_inner_methods(struct jfr_stacks *stacks, uint32_t entry, uint32_t *methods, size_t most);
enum jfr_state jfr_state(struct jfr_stacks *stacks, uint32_t entry);
