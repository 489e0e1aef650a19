/* unpack.h - streams that undo compression and archiving, told by their first bytes. */
#pragma once

#include "src/input/stream.h"

/* A new stream over `below` if that is gzip, zstd, xz or bzip2; otherwise NULL. */
struct stream *unpack_compressed(struct stream *below);
/* A new stream over `below` if that is a zip or tar archive; otherwise NULL. It starts empty. */
struct stream *unpack_archive(struct stream *below);
/* Moves an archive's stream to its next file. Returns the name, or NULL after the last. */
const char *unpack_next_member(struct stream *archive);
