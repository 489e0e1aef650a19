/* recode.h - a stream that turns text into UTF-8. */
#pragma once

#include "src/input/stream.h"

/*
 * Consumes a byte-order mark, which outranks `encoding` (NULL for UTF-8). Returns a new stream
 * over `below`, or NULL if the text needs no recoding or the encoding is unknown (an error).
 */
struct stream *recode_to_utf8(struct stream *below, const char *encoding);
