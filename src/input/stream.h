/*
 * stream.h - a buffer over a producer of bytes. Streams stack: a file, then what unpacks it, then
 * what recodes it. Parsers use input.h, not this.
 */
#pragma once

#include "src/base/diag.h"

/* Zero bytes that follow whatever a stream has buffered, so that wide loads may run past it. */
#define STREAM_PADDING 64

struct stream;

struct producer {
    /* Writes up to `room` bytes. Returns 0 at the end, or after recording an error. */
    size_t (*produce)(struct stream *stream, char *out, size_t room);
    void (*release)(void *state);
    /* Of a file: whether unpacking it will pass MAX_UNPACKED_BYTES. NULL if it cannot tell. */
    bool (*unpacks_too_far)(const struct stream *stream);
};

struct stream {
    char *buffer;
    size_t start, end, capacity; /* the bytes not yet consumed are buffer[start..end) */
    uint64_t dropped;            /* bytes that came before buffer[0] */
    uint64_t produced;           /* in all, over every file of an archive */
    bool ended;
    const struct producer *producer;
    void *state;
    struct stream *below;
    struct diag *diag;
};

struct stream *stream_new(const struct producer *producer, void *state, struct stream *below,
                          struct diag *diag);
/* Frees one stream and returns the one below it. */
struct stream *stream_free(struct stream *stream);
/* Everything buffered, after reading until that is `wanted` bytes or the stream has ended. */
struct str stream_peek(struct stream *stream, size_t wanted);

static inline void stream_skip(struct stream *stream, size_t count)
{
    stream->start += count;
}
