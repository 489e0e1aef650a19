/*
 * input.h - what a parser reads: the bytes of a file or pipe, unpacked and recoded to UTF-8.
 *
 * Slices point into a buffer, and last until the next call that reads. STREAM_PADDING readable
 * bytes follow each. After any error, the builder's included, reading reports the end of the
 * input, so a parser's loop stops by itself.
 */
#pragma once

#include "src/base/sixteen.h"
#include "src/input/stream.h"

#define CANCELLED "cancelled" /* ends the message of a read that `progress` stopped */

/* Called as the file is read; `size` is 0 for a pipe. Returning false cancels with an error. */
struct progress {
    bool (*report)(void *context, const char *source, uint64_t done, uint64_t size);
    void *context;
};

struct input {
    struct diag *diag;
    bool recoded;      /* it was not UTF-8, so an encoding that it declares no longer holds */
    bool unterminated; /* the last line returned had no line end: the file may be cut there */

    struct stream *top;
    struct stream *archive; /* the zip or tar among the streams, if any */
    const char *encoding;
    const char *member;   /* the name of the archive's current file */
    uint32_t blank_lines; /* in a row */
    bool started;
    char line_end;
};

/* Opens a file, or standard input for "-". NULL after an error. `progress` may be NULL. */
struct input *input_open(const char *path, const char *encoding, const struct progress *progress,
                         struct diag *diag);
/* Reads files one after another, as cat would give them. The arguments outlive the input. */
struct input *input_open_series(char *const *paths, size_t count, const struct progress *progress,
                                struct diag *diag);
/* Reads from memory that outlives the input. */
struct input *input_from_memory(struct str bytes, struct diag *diag);
/* Moves to the first file, then to each further one in an archive. False when none is left. */
bool input_next_file(struct input *in);
/* For pread and fstat: the regular file whose very bytes are being read, or else -1. */
int input_descriptor(const struct input *in);
/* Reads a copy of `text` in place of the rest of the current file. */
void input_replace(struct input *in, struct str text);
void input_close(struct input *in);

/* For input_line. */
bool input_any_line(struct input *in, struct str *line);

/* The next line, without its end (LF, CRLF or CR). Keeps diag->line current. */
static inline bool input_line(struct input *in, struct str *line)
{
    enum { SHORT_LINE = 128 };
    struct stream *stream = in->top;
    const char *start = stream->buffer + stream->start;
    size_t length = 0;
    for (size_t at = 0; at < SHORT_LINE && stream->start + at < stream->end; at += 32) {
        uint64_t ends = BITS_WHERE(sixteen_at(start + at) == '\n') |
                        BITS_WHERE(sixteen_at(start + at + 16) == '\n') << 16;
        if (ends) {
            length = at + (size_t)__builtin_ctzll(ends);
            break;
        }
    }
    if (!length || start[length - 1] <= ' ' || in->line_end != '\n' || in->diag->failed)
        return input_any_line(in, line);
    *line = (struct str){start, length};
    stream_skip(stream, length + 1);
    in->diag->line++;
    in->blank_lines = 0;
    in->unterminated = false;
    return true;
}

/* At least `wanted` bytes, perhaps more, without consuming them; fewer only at the end. */
static inline struct str input_peek(struct input *in, size_t wanted)
{
    return in->diag->failed ? STR("") : stream_peek(in->top, wanted);
}

/* Consumes bytes that input_peek has shown. */
static inline void input_skip(struct input *in, size_t count)
{
    stream_skip(in->top, count);
}

/* Bytes consumed so far, counted after unpacking. Binary parsers copy it to diag->offset. */
static inline uint64_t input_offset(const struct input *in)
{
    return in->top->dropped + in->top->start;
}

static inline bool input_ok(const struct input *in)
{
    return !in->diag->failed;
}

#define input_fail(in, ...) diag_fail((in)->diag, __VA_ARGS__)
