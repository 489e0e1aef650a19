#include "src/input/recode.h"

#include <errno.h>
#include <iconv.h>

enum { LONGEST_CHARACTER = 16 };

static size_t recode_produce(struct stream *stream, char *out, size_t room)
{
    size_t left = room;
    while (left == room) {
        struct str raw = stream_peek(stream->below, LONGEST_CHARACTER);
        char *next = (char *)raw.ptr;
        size_t unread = raw.len;
        if (!raw.len)
            break;
        iconv(stream->state, &next, &unread, &out, &left);
        stream_skip(stream->below, raw.len - unread);
        if (unread < raw.len)
            continue;
        if (errno == EINVAL)
            diag_warn(stream->diag, "the file ends in the middle of a character");
        else
            diag_fail(stream->diag, "byte %zu is not valid in this encoding; check --encoding",
                      (size_t)stream->below->dropped + stream->below->start);
        break;
    }
    return room - left;
}

static void recode_release(void *state)
{
    iconv_close(state);
}

struct stream *recode_to_utf8(struct stream *below, const char *encoding)
{
    static const struct producer producer = {.produce = recode_produce, .release = recode_release};
    const struct {
        struct str mark;
        const char *encoding;
    } marks[] = {
        {STR("\xef\xbb\xbf"), NULL},   {STR("\xff\xfe\0\0"), "UTF-32LE"},
        {STR("\xff\xfe"), "UTF-16LE"}, {STR("\0\0\xfe\xff"), "UTF-32BE"},
        {STR("\xfe\xff"), "UTF-16BE"},
    };
    struct str head = stream_peek(below, 4);
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (str_starts(head, marks[i].mark)) {
            stream_skip(below, marks[i].mark.len);
            encoding = marks[i].encoding;
            break;
        }
    }
    if (!encoding)
        return NULL;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        diag_fail(below->diag, "unknown encoding '%s'; `iconv -l` lists them", encoding);
        return NULL;
    }
    return stream_new(&producer, converter, below, below->diag);
}
