/* threads.h - follows each thread through the chunks of its JVM, whatever it is called in them. */
#pragma once

#include "parsers/jfr/chunk.h"
#include "src/model/builder.h"

struct jfr_thread {
    uint32_t node;     /* shared by all virtual threads that have no name */
    uint32_t identity; /* counts up from 0 through the file, and is shared likewise */
    int64_t os_id, java_id;
};

/* All zeros but for the first two is an empty one. */
struct jfr_threads {
    struct jfr_chunk *chunk;
    struct builder *builder;
    /* These count up from 1. A stretch is chunks of one JVM with no gap between them. */
    int64_t jvm, stretch;
    struct jfr_header last_chunk;
    struct id_map by_entry; /* for this chunk, as is the next */
    VEC(struct jfr_thread) in_chunk;
    struct interner identities;
    VEC(struct jfr_known_thread) known; /* by identity */
    int64_t renamed;
    const char *first_name, *later_name; /* of the first that was */
    struct strbuf key;
};

/* Forgets the entries of the chunk before, and its threads too if another JVM wrote it. */
void jfr_threads_open_chunk(struct jfr_threads *threads);
/* Says which threads are not shown under every name that they had. */
void jfr_threads_finish(const struct jfr_threads *threads);
void jfr_threads_free(struct jfr_threads *threads);

/* Each takes an entry of the chunk, or NO_ID. */

struct jfr_thread jfr_thread(struct jfr_threads *threads, uint32_t entry);
/* Makes no node, so it suits an event outside the window. */
uint32_t jfr_thread_identity(struct jfr_threads *threads, uint32_t entry);
/* The name that it is shown under, so far. Makes no node either, and lasts as jfr_text does. */
struct str jfr_thread_name(struct jfr_threads *threads, uint32_t entry);
