/* frame.h - the names that nodes stand for, each stored once. */
#pragma once

#include "src/base/hash.h"

/* The numbers are stored in databases. */
enum frame_kind {
    FRAME_FUNCTION = 0,
    FRAME_MARKER = 1, /* a function that proftree made up, such as [no stack] */
    FRAME_THREAD = 2, /* also a rank or a container; `file` holds its id */
};

/*
 * The first four fields make the identity. The text is clean UTF-8, and "" where the file has none.
 */
struct frame {
    const char *name, *module, *file;
    enum frame_kind kind;
    bool has_namesake;      /* its name alone does not say which frame it is */
    uint8_t folders_needed; /* of its place, beside the last part, to tell it from those */

    /* Only in the copies that frames_split and frames_at_site make; otherwise all are 0. */
    uint32_t original, thread;
    uint32_t site; /* counted from 1 */
};

/* Frame 0 belongs to the root node, and to no other. */
#define ROOT_FRAME 0

struct frame_table {
    struct frame *at;
    size_t count, capacity;
    VEC(bool) is_thread; /* again, by id: walks ask it of every node, and this stays in the cache */
    const struct frame_table *base; /* whose frames come first, under their ids; or NULL */
    struct interner keys;           /* of the frames after those */
    VEC(uint32_t) ranks;            /* by id, of those that frames_rank has seen */
    struct strbuf scratch;
    bool escaped_bytes; /* some name was not UTF-8 */
};

void frames_init(struct frame_table *frames);
/* A table that adds to `base` without changing it. `base` must outlive it, and grow no more. */
void frames_init_over(struct frame_table *frames, const struct frame_table *base);
void frames_free(struct frame_table *frames);
/* The frame's id. Bytes that are not UTF-8 become \xNN. */
uint32_t frames_intern(struct frame_table *frames, enum frame_kind kind, struct str name,
                       struct str module, struct str file);
/* Interns a frame of another table. */
uint32_t frames_adopt(struct frame_table *frames, const struct frame *frame);
uint32_t frames_marker(struct frame_table *frames, const char *name);

/* The markers for what a part leaves of its profile, and for what a profiler's selfs leave. */
#define NOT_IN_THE_TEXT "[not in the text]"
#define IN_NO_SELF "[in no function's self]"
/* Whether it is one of those. */
bool frame_is_unplaced(const struct frame *frame);
/* Adds a copy of a function that stands for its work on one thread. */
uint32_t frames_split(struct frame_table *frames, uint32_t function, uint32_t thread);
/* Adds a copy of a function that stands for one of its lines. */
uint32_t frames_at_site(struct frame_table *frames, uint32_t function, uint32_t site);
/* The function that a frame is, or is a copy of. */
static inline uint32_t frames_original(const struct frame_table *frames, uint32_t id)
{
    return frames->at[id].original ? frames->at[id].original : id;
}

/* What tells it from a namesake. May be "". */
static inline const char *frame_place(const struct frame *frame)
{
    return *frame->file ? frame->file : frame->module;
}

/* Its file, without the place of definition that some have after it. */
struct str frame_source(const struct frame *frame);
/* The last part of a path, with so many of its folders. */
struct str path_tail(struct str path, unsigned folders);
/* Sets has_namesake and folders_needed throughout, once the table is whole. */
void frames_find_namesakes(struct frame_table *frames);
/* Orders by name, then by the rest of the identity. */
int frame_compare(const struct frame *a, const struct frame *b);
