/* gzip.h - compresses bytes on their way to a stream, whose errors the caller tests. */
#pragma once

#include <stdio.h>

#include "src/base/str.h"

struct gzip;

struct gzip *gzip_begin(FILE *out);
void gzip_write(struct gzip *gzip, struct str bytes);
/* Writes the rest, and frees it. */
void gzip_end(struct gzip *gzip);
