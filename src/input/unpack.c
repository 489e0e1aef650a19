/* gzip goes through zlib, because libarchive does not verify its checksum. */
#include "src/input/unpack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#define ZLIB_CONST
#include <zlib.h>

#include "src/base/bounds.h"
#include "src/base/units.h"
#include "src/base/workers.h"

enum { TAR_MAGIC_AT = 257, GZIP_ONLY = 16, GZIP_BLOCK = 1 << 20, WORTH_A_THREAD = 128 << 10 };

/* A little more than the longest line, whose own refusal comes sooner. */
#define SUSPECT_BYTES (MAX_LINE_BYTES + MAX_LINE_BYTES / 4)
#define GZIP_MAGIC STR("\x1f\x8b\x08")

static const struct stream *file_under(const struct stream *stream)
{
    while (stream->below)
        stream = stream->below;
    return stream;
}

static void warn_cut_short(struct stream *stream)
{
    diag_warn(stream->diag, "the compressed data is cut short, at byte %zu of the file",
              (size_t)file_under(stream)->produced);
}

/*
 * What is streamed takes no memory, so only this keeps a tiny file from being read for hours.
 * Parsing up to the limit can take ten times as long as unpacking, so the file is asked earlier.
 */
static bool check_growth(const struct stream *stream)
{
    const struct stream *file = file_under(stream);
    if (stream->produced / MAX_UNPACKING_RATIO <= file->produced)
        return true;
    bool too_far = stream->produced > MAX_UNPACKED_BYTES ||
                   (stream->produced > SUSPECT_BYTES && file->producer->unpacks_too_far &&
                    file->producer->unpacks_too_far(file));
    return !too_far ||
           diag_fail(stream->diag,
                     "it unpacks to more than the limit of %s, at over %d times its size; if it is "
                     "sound, unpack it with another tool and pipe that to `proftree -`",
                     format_value(MAX_UNPACKED_BYTES, UNIT_BYTES).text, MAX_UNPACKING_RATIO);
}

/*
 * While the parser reads one block, another thread inflates the next, touching only z and status.
 */
struct gzip {
    z_stream z;
    int status;
    char *next;

    struct task inflating;
    bool busy, between_members;
    size_t offered;    /* packed bytes that the worker was given */
    struct str unread; /* of the other block */
    char blocks[2][GZIP_BLOCK];
};

/* Joined gzip files are one file, and zeros may pad each. */
static bool start_next_member(struct stream *stream)
{
    struct gzip *gzip = stream->state;
    struct str next;
    while ((next = stream_peek(stream->below, GZIP_MAGIC.len)).len && !next.ptr[0])
        stream_skip(stream->below, 1);
    if (!str_starts(next, GZIP_MAGIC)) {
        if (next.len)
            diag_warn(stream->diag, "ignored bytes that follow the end of the gzip data");
        return false;
    }
    gzip->between_members = false;
    return inflateReset(&gzip->z) == Z_OK;
}

static void inflate_block(void *state)
{
    struct gzip *gzip = state;
    gzip->status = inflate(&gzip->z, Z_NO_FLUSH);
}

/* Does nothing at the end of the data. After a short block, a thread is not worth starting. */
static void start_block(struct stream *stream)
{
    struct gzip *gzip = stream->state;
    if (gzip->between_members && !start_next_member(stream))
        return;
    struct str packed = stream_peek(stream->below, 1);
    gzip->offered = packed.len;
    gzip->z.next_in = (const Bytef *)packed.ptr;
    gzip->z.avail_in = (uInt)packed.len;
    gzip->z.next_out = (Bytef *)gzip->next;
    gzip->z.avail_out = GZIP_BLOCK;
    if (gzip->unread.len >= WORTH_A_THREAD)
        task_start(&gzip->inflating);
    gzip->busy = true;
}

/* Makes the inflated block the current one, and starts on the one after it. */
static void take_block(struct stream *stream)
{
    struct gzip *gzip = stream->state;
    task_finish(&gzip->inflating);
    gzip->busy = false;
    stream_skip(stream->below, gzip->offered - gzip->z.avail_in);
    gzip->unread = (struct str){gzip->next, GZIP_BLOCK - gzip->z.avail_out};
    gzip->next = gzip->blocks[gzip->next == gzip->blocks[0]];
    gzip->between_members = gzip->status == Z_STREAM_END;
    if (gzip->status == Z_BUF_ERROR)
        warn_cut_short(stream);
    else if (gzip->status != Z_OK && gzip->status != Z_STREAM_END)
        diag_fail(stream->diag, "damaged gzip data: %s",
                  gzip->z.msg ? gzip->z.msg : zError(gzip->status));
    else
        start_block(stream);
}

static size_t gzip_produce(struct stream *stream, char *out, size_t room)
{
    struct gzip *gzip = stream->state;
    while (!gzip->unread.len && gzip->busy)
        take_block(stream);
    if (stream->diag->failed || !check_growth(stream))
        return 0;
    size_t count = MIN(room, gzip->unread.len);
    memcpy(out, gzip->unread.ptr, count);
    gzip->unread = str_after(gzip->unread, count);
    return count;
}

static void gzip_release(void *state)
{
    struct gzip *gzip = state;
    if (gzip->inflating.threaded)
        task_finish(&gzip->inflating);
    inflateEnd(&gzip->z);
    free(gzip);
}

static struct stream *open_gzip(struct stream *below)
{
    static const struct producer producer = {.produce = gzip_produce, .release = gzip_release};
    struct gzip *gzip = xcalloc(1, sizeof *gzip);
    if (inflateInit2(&gzip->z, GZIP_ONLY + MAX_WBITS) != Z_OK)
        mem_exhausted();
    gzip->inflating = (struct task){.run = inflate_block, .context = gzip};
    gzip->next = gzip->blocks[0];
    gzip->unread = STR("");
    struct stream *stream = stream_new(&producer, gzip, below, below->diag);
    start_block(stream);
    return stream;
}

struct unpacker {
    struct archive *archive;
    bool starved; /* libarchive has asked for more than there is */
    bool stopped; /* it may not be called again */
};

static la_ssize_t feed_archive(struct archive *archive, void *context, const void **bytes)
{
    (void)archive;
    struct stream *stream = context;
    struct str packed = stream_peek(stream->below, 1);
    stream_skip(stream->below, packed.len);
    ((struct unpacker *)stream->state)->starved = !packed.len;
    *bytes = packed.ptr;
    return (la_ssize_t)packed.len;
}

/* libarchive has no code for a cut file, and words it differently for each format. */
static bool fail_archive(struct stream *stream)
{
    struct unpacker *unpacker = stream->state;
    const char *cause = archive_error_string(unpacker->archive);
    cause = cause ? cause : "it is damaged";
    if (archive_errno(unpacker->archive) == ENOMEM)
        mem_exhausted();
    if (unpacker->starved)
        warn_cut_short(stream);
    else
        diag_fail(stream->diag, "cannot unpack it: %.*s", (int)strcspn(cause, "\n"), cause);
    unpacker->stopped = true;
    return false;
}

static size_t archive_produce(struct stream *stream, char *out, size_t room)
{
    struct unpacker *unpacker = stream->state;
    if (stream->diag->failed || !check_growth(stream))
        return 0;
    la_ssize_t count = archive_read_data(unpacker->archive, out, room);
    return count < 0 ? fail_archive(stream) : (size_t)count;
}

static void archive_release(void *state)
{
    archive_read_free(((struct unpacker *)state)->archive);
    free(state);
}

/* Filters and formats are enabled by name: enabling all of them may run outside programs. */
static struct stream *open_archive(struct stream *below, int (*filter)(struct archive *),
                                   int (*format)(struct archive *))
{
    static const struct producer producer = {.produce = archive_produce,
                                             .release = archive_release};
    struct archive *archive = mem_check(archive_read_new());
    struct unpacker *unpacker = xmalloc(1, sizeof *unpacker);
    *unpacker = (struct unpacker){.archive = archive};
    struct stream *stream = stream_new(&producer, unpacker, below, below->diag);
    if (filter(archive) != ARCHIVE_OK || format(archive) != ARCHIVE_OK ||
        archive_read_open(archive, stream, NULL, feed_archive, NULL) != ARCHIVE_OK)
        fail_archive(stream);
    stream->ended = true;
    return stream;
}

const char *unpack_next_member(struct stream *archive)
{
    struct unpacker *unpacker = archive->state;
    archive->start = archive->end = archive->dropped = 0;
    archive->ended = true;
    while (!archive->diag->failed && !unpacker->stopped) {
        struct archive_entry *entry;
        int status = archive_read_next_header(unpacker->archive, &entry);
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            fail_archive(archive);
        } else if (archive_entry_filetype(entry) == AE_IFREG) {
            const char *name = archive_entry_pathname(entry);
            archive->ended = false;
            return name ? name : "";
        }
    }
    return NULL;
}

struct stream *unpack_compressed(struct stream *below)
{
    struct str head = stream_peek(below, 10);
    int (*filter)(struct archive *);
    if (str_starts(head, GZIP_MAGIC))
        return open_gzip(below);
    /* pzstd starts with a frame that is there to be skipped. */
    if (str_starts(head, STR("\x28\xb5\x2f\xfd")) || str_starts(head, STR("\x50\x2a\x4d\x18")))
        filter = archive_read_support_filter_zstd;
    else if (str_starts(head, STR("\3757zXZ\0")))
        filter = archive_read_support_filter_xz;
    else if (str_skip(&head, STR("BZh")) && head.len &&
             str_starts(str_after(head, 1), STR("1AY&SY")))
        filter = archive_read_support_filter_bzip2;
    else
        return NULL;
    struct stream *stream = open_archive(below, filter, archive_read_support_format_raw);
    unpack_next_member(stream);
    return stream;
}

struct stream *unpack_archive(struct stream *below)
{
    struct str head = stream_peek(below, TAR_MAGIC_AT + 8);
    if (str_starts(head, STR("PK\3\4")))
        return open_archive(below, archive_read_support_filter_none,
                            archive_read_support_format_zip_streamable);
    head = str_after(head, MIN(head.len, TAR_MAGIC_AT));
    if (str_starts(head, STR("ustar\0")) || str_starts(head, STR("ustar  \0")))
        return open_archive(below, archive_read_support_filter_none,
                            archive_read_support_format_tar);
    return NULL;
}
