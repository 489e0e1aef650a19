/*
 * dump.h - the threads of one dump. They are held until it ends, since a thread may wait for a lock
 * that a later one holds.
 */
#pragma once

#include "src/input/input.h"
#include "src/model/builder.h"

/* Texts are ids in the dump's `texts`, or NO_ID. */
struct dumped_thread {
    uint32_t node; /* the builder's, or ROOT for a group of threads */
    uint32_t name, state;
    bool runnable;
    int64_t weight;
    uint32_t labels;            /* those that the file gives it */
    size_t first_frame, frames; /* in the dump's, leaf first */
    size_t carrier_frames;      /* so many at the front are a carrier's, and call the rest */
    uint64_t stack_hash;        /* of its functions and lines */
    bool truncated;             /* its outermost frames are not printed */
    bool is_whole, has_gap;     /* no more frames are due; some were missing */

    uint32_t awaited, class; /* the object that it waits for or on */
    bool queued;             /* that is a lock, and it wants to take it */
    bool has_released;    /* it waits on a monitor that is not named: the next that it has locked */
    uint32_t holder_name; /* where the file names the holder */

    /* Set by dump_trace_locks. */
    uint32_t holder;   /* a thread of the dump, or NO_ID */
    int64_t waiters;   /* for its lock, itself included */
    uint32_t deadlock; /* the names of the threads in its cycle */
};

struct dump {
    struct input *in;
    struct builder *builder;
    VEC(struct dumped_thread) threads;
    VEC(uint32_t) frames;
    struct interner texts, ids;
    struct id_map owners;        /* from the text of a lock to a thread */
    bool open;                   /* the last thread may get more lines */
    bool all_asleep;             /* the runtime says that every thread is deadlocked */
    struct strbuf text, pending; /* for a dialect: scratch, and a frame that is not yet whole */

    int64_t dumps;
    int64_t promised;    /* how many threads the dump says it has, or 0 */
    size_t frame_indent; /* of the pending frame */
    bool is_titled;
    bool awaits_trailer; /* a whole dump of this kind ends in a line that has not come */
    uint32_t subject;    /* in the report of a deadlock, the name of the thread that waits */
    struct id_map told;  /* from such a name to that of the holder */
};

/* One kind of dump. Lines come without the blanks around them. */
struct dialect {
    /* Whether the line heads a thread, and whether it starts a frame. For detection too. */
    bool (*is_header)(struct str line);
    bool (*is_frame)(struct str line);
    void (*read_header)(struct dump *dump, struct str line);
    /* A line under a header. False if it is no part of the thread. */
    bool (*read_line)(struct dump *dump, struct str line, size_t indent);
    /* Whether the line starts a dump. May be NULL. */
    bool (*is_title)(struct str line);
    /* A line outside any thread, a title included. True if it means something. May be NULL. */
    bool (*read_other)(struct dump *dump, struct str line);
    /* Deals with `pending`. May be NULL. */
    void (*end_thread)(struct dump *dump);
};

extern const struct dialect dialect_java, dialect_java_file, dialect_go, dialect_go_grouped,
    dialect_gdb, dialect_python;

/* The JSON of jcmd's Thread.dump_to_file. */
bool java_json_sniff(struct str head);
void java_json_read(struct dump *dump);

uint32_t dump_text(struct dump *dump, struct str text);
/* A thread with no name is a group. An `id` that the dump already has starts the next dump. */
struct dumped_thread *dump_add_thread(struct dump *dump, struct str name, struct str id);
/* Adds a caller to the last thread. */
void dump_add_frame(struct dump *dump, uint32_t function, int64_t line);
/* Hands the threads to the builder, and empties the dump. */
void dump_flush(struct dump *dump);
void dump_free(struct dump *dump);
void dump_trace_locks(struct dump *dump);

static inline struct dumped_thread *dump_thread(struct dump *dump)
{
    return &VEC_LAST(dump->threads);
}

/* What follows the first `mark` in the text; its ptr is NULL if there is none. */
static inline struct str text_after(struct str text, struct str mark)
{
    const char *found = str_find(text, mark);
    return found ? str_between(found + mark.len, text.ptr + text.len) : (struct str){0};
}

/* Consumes the digits at the front. False if there is none. */
static inline bool skip_digits(struct str *text)
{
    size_t count = 0;
    while (count < text->len && is_digit(text->ptr[count]))
        count++;
    *text = str_after(*text, count);
    return count;
}
