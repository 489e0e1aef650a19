#include "src/export/gzip.h"

#define ZLIB_CONST
#include <zlib.h>

enum { LEVEL = 3, WITH_GZIP_HEADER = 16, MEMORY_LEVEL = 8, CHUNK = 1 << 16 };

struct gzip {
    z_stream stream;
    FILE *out;
    unsigned char packed[CHUNK];
};

struct gzip *gzip_begin(FILE *out)
{
    struct gzip *gzip = xcalloc(1, sizeof *gzip);
    gzip->out = out;
    if (deflateInit2(&gzip->stream, LEVEL, Z_DEFLATED, MAX_WBITS + WITH_GZIP_HEADER, MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        mem_exhausted();
    return gzip;
}

static void drain(struct gzip *gzip, int flush)
{
    do {
        gzip->stream.next_out = gzip->packed;
        gzip->stream.avail_out = CHUNK;
        deflate(&gzip->stream, flush);
        fwrite(gzip->packed, 1, CHUNK - gzip->stream.avail_out, gzip->out);
    } while (!gzip->stream.avail_out);
}

void gzip_write(struct gzip *gzip, struct str bytes)
{
    while (bytes.len) {
        size_t length = MIN(bytes.len, CHUNK);
        gzip->stream.next_in = (const unsigned char *)bytes.ptr;
        gzip->stream.avail_in = (unsigned)length;
        drain(gzip, Z_NO_FLUSH);
        bytes = str_after(bytes, length);
    }
}

void gzip_end(struct gzip *gzip)
{
    drain(gzip, Z_FINISH);
    deflateEnd(&gzip->stream);
    free(gzip);
}
