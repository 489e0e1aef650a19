/* paste.h - the text around a pasted profile, and texts that hold more than one. */
#pragma once

#include "parsers/format.h"
#include "src/input/unpaste.h"

/* A line that introduces one side of a comparison, such as "Before:". */
bool paste_is_label(struct str line);
/* Words as people write them, not as tools do. */
bool paste_is_sentence(struct str line);

typedef VEC(size_t) line_numbers;

/*
 * Divides the text at its fences, labels, and where it starts again, and returns the first line of
 * each piece that the format reads by itself. If there are several, only `wanted` (from 0) is left.
 */
line_numbers paste_keep_part(struct paste *paste, const struct format *format, size_t wanted);
/* Warns of several profiles, unless --part chose one. Fails if there is no such part. */
bool paste_tell_parts(const size_t *starts, size_t count, int64_t part, struct diag *diag);
