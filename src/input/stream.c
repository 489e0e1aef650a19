#include "src/input/stream.h"

enum { BLOCK = 128 << 10 }; /* small enough to stay in the processor's cache */

struct stream *stream_new(const struct producer *producer, void *state, struct stream *below,
                          struct diag *diag)
{
    struct stream *stream = xmalloc(1, sizeof *stream);
    *stream = (struct stream){.buffer = xcalloc(BLOCK + STREAM_PADDING, 1),
                              .capacity = BLOCK,
                              .producer = producer,
                              .state = state,
                              .below = below,
                              .diag = diag};
    return stream;
}

struct stream *stream_free(struct stream *stream)
{
    struct stream *below = stream->below;
    stream->producer->release(stream->state);
    free(stream->buffer);
    free(stream);
    return below;
}

/* The buffer grows with the bytes that arrive, never with a size that a file merely claims. */
static void make_room(struct stream *stream)
{
    if (stream->start) {
        memmove(stream->buffer, stream->buffer + stream->start, stream->end - stream->start);
        stream->dropped += stream->start;
        stream->end -= stream->start;
        stream->start = 0;
    }
    if (stream->capacity - stream->end < BLOCK / 2) {
        stream->capacity += stream->capacity / 2;
        stream->buffer = xrealloc(stream->buffer, stream->capacity + STREAM_PADDING, 1);
    }
}

struct str stream_peek(struct stream *stream, size_t wanted)
{
    while (stream->end - stream->start < wanted && !stream->ended) {
        make_room(stream);
        size_t room = MIN(stream->capacity - stream->end, BLOCK);
        size_t count = stream->producer->produce(stream, stream->buffer + stream->end, room);
        stream->end += count;
        stream->produced += count;
        stream->ended = !count;
        memset(stream->buffer + stream->end, 0, STREAM_PADDING);
    }
    return (struct str){stream->buffer + stream->start, stream->end - stream->start};
}
