#include "src/input/input.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/bounds.h"
#include "src/base/units.h"
#include "src/input/recode.h"
#include "src/input/unpack.h"

enum { MAX_WRAPPINGS = 4, PROGRESS_WAIT_MS = 100, LINE_END_PROBE = 64 << 10 };

/* As much of a file as may not yet reach the limit on unpacking. */
enum { REHEARSED_BYTES = MAX_UNPACKED_BYTES / MAX_UNPACKING_RATIO };

struct file {
    int descriptor;
    uint64_t done, size;
    struct strbuf start; /* of a pipe, which cannot be read twice; it may run ahead of `done` */
    bool rehearsed;
    struct progress progress;
};

/* Reports progress, and goes on doing so while a pipe is silent, so that it can be cancelled. */
static bool wait_for_bytes(struct file *file, struct diag *diag)
{
    struct pollfd watch = {.fd = file->descriptor, .events = POLLIN};
    do {
        if (!file->progress.report(file->progress.context, diag->source, file->done, file->size)) {
            diag_leave_place(diag);
            return diag_fail(diag, CANCELLED);
        }
    } while (!file->size && poll(&watch, 1, PROGRESS_WAIT_MS) <= 0);
    return true;
}

static size_t file_read(struct file *file, char *out, size_t room, struct diag *diag)
{
    if (file->progress.report && !wait_for_bytes(file, diag))
        return 0;
    ssize_t count = TEMP_FAILURE_RETRY(read(file->descriptor, out, room));
    if (count < 0)
        return diag_fail(diag, "cannot read it: %s", strerror(errno));
    if (!file->size && file->start.count < REHEARSED_BYTES)
        strbuf_add(&file->start, (struct str){out, (size_t)count});
    return (size_t)count;
}

static size_t file_produce(struct stream *stream, char *out, size_t room)
{
    struct file *file = stream->state;
    size_t count = file->done < file->start.count ? MIN(room, file->start.count - file->done) : 0;
    if (count)
        memcpy(out, file->start.at + file->done, count);
    else
        count = file_read(file, out, room, stream->diag);
    file->done += count;
    return count;
}

static void file_release(void *state)
{
    struct file *file = state;
    if (file->descriptor != STDIN_FILENO)
        close(file->descriptor);
    free(file->start.at);
    free(file);
}

static struct input *input_over(struct stream *stream, const char *encoding)
{
    struct input *in = xmalloc(1, sizeof *in);
    *in = (struct input){.diag = stream->diag, .top = stream, .encoding = encoding};
    return in;
}

static size_t memory_produce(struct stream *stream, char *out, size_t room)
{
    struct str *left = stream->state;
    size_t count = MIN(room, left->len);
    if (count) {
        memcpy(out, left->ptr, count);
        *left = str_after(*left, count);
    }
    return count;
}

static const struct producer from_memory = {.produce = memory_produce, .release = free};

struct input *input_from_memory(struct str bytes, struct diag *diag)
{
    struct str *left = xmalloc(1, sizeof *left);
    *left = bytes;
    return input_over(stream_new(&from_memory, left, NULL, diag), NULL);
}

static void unwrap(struct input *in)
{
    struct stream *above;
    for (int layer = 0; layer < MAX_WRAPPINGS && (above = unpack_compressed(in->top)); layer++)
        in->top = above;
}

/* Lines end in LF, with or without CR before it, unless the text has only CRs. */
static char find_line_end(struct input *in)
{
    struct str head = input_peek(in, LINE_END_PROBE);
    head.len = MIN(head.len, LINE_END_PROBE - 1);
    return !memchr(head.ptr, '\n', head.len + 1) && memchr(head.ptr, '\r', head.len) ? '\r' : '\n';
}

void input_replace(struct input *in, struct str text)
{
    struct str *left = xmalloc(sizeof *left + text.len, 1);
    *left = (struct str){memcpy(left + 1, text.ptr, text.len), text.len};
    stream_skip(in->top, stream_peek(in->top, 1).len);
    in->top = stream_new(&from_memory, left, in->top, in->diag);
    in->line_end = find_line_end(in);
}

/* The pictures of an HTML export, and what macOS puts beside each file that it packs. */
static bool is_attachment(struct str head)
{
    return str_starts(head, STR("\x89PNG")) || str_starts(head, STR("GIF87a")) ||
           str_starts(head, STR("GIF89a")) || str_starts(head, STR("\xff\xd8\xff")) ||
           str_starts(head, STR("\0\5\x16\7")) || str_starts(head, STR("\0\0\0\1Bud1"));
}

static bool next_member(struct input *in)
{
    while (in->top != in->archive)
        in->top = stream_free(in->top);
    while ((in->member = unpack_next_member(in->archive)))
        if (!is_attachment(stream_peek(in->archive, 8)))
            return true;
    /* A tar ends before the compressed data around it does, and so before the checksum. */
    struct stream *below = in->archive->below;
    for (size_t count; below->below && input_ok(in) && (count = stream_peek(below, 1).len);)
        stream_skip(below, count);
    return false;
}

/* Leaves the next file on top, unpacked. */
static bool next_unpacked(struct input *in)
{
    if (!in->started) {
        in->started = true;
        unwrap(in);
        in->archive = unpack_archive(in->top);
        in->top = in->archive ? in->archive : in->top;
    } else if (!in->archive) {
        return false;
    }
    if (in->archive) {
        if (!next_member(in))
            return false;
        unwrap(in);
    }
    return true;
}

bool input_next_file(struct input *in)
{
    if (!next_unpacked(in))
        return false;
    struct stream *recoded = recode_to_utf8(in->top, in->encoding);
    in->recoded = recoded != NULL;
    in->top = recoded ? recoded : in->top;
    in->line_end = find_line_end(in);
    return input_ok(in);
}

/* Unpacks the start of the file once, only to measure it. What a pipe gives for that is kept. */
static bool file_unpacks_too_far(const struct stream *bottom)
{
    struct file *file = bottom->state;
    if (file->rehearsed)
        return false;
    file->rehearsed = true;
    char *start = xmalloc(REHEARSED_BYTES, 1);
    while (!file->size && file->start.count < REHEARSED_BYTES &&
           file_read(file, start, REHEARSED_BYTES, bottom->diag))
        ;
    struct str bytes = strbuf_str(&file->start);
    ssize_t length = file->size ? pread(file->descriptor, start, REHEARSED_BYTES, 0) : 0;
    if (length > 0)
        bytes = (struct str){start, (size_t)length};
    bytes.len = MIN(bytes.len, REHEARSED_BYTES);
    struct diag diag = {0};
    struct input *trial = input_from_memory(bytes, &diag);
    bool too_far = false;
    while (!too_far && next_unpacked(trial)) {
        for (size_t count; (count = input_peek(trial, 1).len);)
            input_skip(trial, count);
        for (const struct stream *stream = trial->top; stream; stream = stream->below)
            too_far |= stream->produced > MAX_UNPACKED_BYTES;
    }
    input_close(trial);
    diag_clear(&diag);
    free(start);
    return too_far;
}

struct input *input_open(const char *path, const char *encoding, const struct progress *progress,
                         struct diag *diag)
{
    static const struct producer producer = {file_produce, file_release, file_unpacks_too_far};
    int descriptor = strcmp(path, "-") == 0 ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        diag_fail(diag, "cannot open it: %s", strerror(errno));
        return NULL;
    }
    struct file *file = xcalloc(1, sizeof *file);
    file->descriptor = descriptor;
    file->size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    if (progress)
        file->progress = *progress;
    return input_over(stream_new(&producer, file, NULL, diag), encoding);
}

struct series {
    char *const *paths;
    size_t left;
    const struct progress *progress;
    struct input *open;
};

static size_t series_produce(struct stream *stream, char *out, size_t room)
{
    struct series *series = stream->state;
    size_t count = series->open ? file_produce(series->open->top, out, room) : 0;
    for (; !count && series->left && !stream->diag->failed; series->left--) {
        input_close(series->open);
        series->open = input_open(*series->paths++, NULL, series->progress, stream->diag);
        count = series->open ? file_produce(series->open->top, out, room) : 0;
    }
    return count;
}

static void series_release(void *state)
{
    input_close(((struct series *)state)->open);
    free(state);
}

struct input *input_open_series(char *const *paths, size_t count, const struct progress *progress,
                                struct diag *diag)
{
    static const struct producer producer = {.produce = series_produce, .release = series_release};
    struct series *series = xmalloc(1, sizeof *series);
    *series = (struct series){paths, count, progress, NULL};
    return input_over(stream_new(&producer, series, NULL, diag), NULL);
}

int input_descriptor(const struct input *in)
{
    const struct file *file = in->top->producer->produce == file_produce ? in->top->state : NULL;
    bool from_start =
        file && file->size && lseek(file->descriptor, 0, SEEK_CUR) == (off_t)file->done;
    return from_start ? file->descriptor : -1;
}

void input_close(struct input *in)
{
    if (!in)
        return;
    while (in->top)
        in->top = stream_free(in->top);
    free(in);
}

/*
 * Reads on until the buffer holds a whole line. Returns its end, or NULL if the input ends first.
 */
static const char *read_to_line_end(struct input *in, struct str *buffered)
{
    for (size_t searched = buffered->len; searched <= MAX_LINE_BYTES; searched = buffered->len) {
        *buffered = stream_peek(in->top, searched + 1);
        const char *end = memchr(buffered->ptr + searched, in->line_end, buffered->len - searched);
        if (end || buffered->len == searched)
            return end;
    }
    return NULL;
}

bool input_any_line(struct input *in, struct str *line)
{
    struct stream *stream = in->top;
    struct str buffered = {stream->buffer + stream->start, stream->end - stream->start};
    const char *end = memchr(buffered.ptr, in->line_end, buffered.len);
    if (!end)
        end = read_to_line_end(in, &buffered);
    if (!buffered.len || !input_ok(in))
        return false;
    in->diag->line++;
    in->unterminated = !end;
    *line = end ? str_between(buffered.ptr, end) : buffered;
    if (line->len > MAX_LINE_BYTES)
        return input_fail(in, "this line is longer than the limit of %zu MB", MAX_LINE_BYTES >> 20);
    stream_skip(stream, line->len + (end != NULL));
    while (line->len && line->ptr[line->len - 1] == '\r')
        line->len--;
    bool blank = !line->len || (is_blank(line->ptr[line->len - 1]) && !str_trim(*line).len);
    in->blank_lines = blank ? in->blank_lines + 1 : 0;
    return in->blank_lines <= MAX_BLANK_LINES ||
           input_fail(in, "more than the limit of %s lines in a row are blank",
                      format_count(MAX_BLANK_LINES).text);
}
