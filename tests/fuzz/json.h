/* json.h - the JSON reader on its own, with no format above it. */
#pragma once

#include "src/base/str.h"

/*
 * All that the reader makes of `bytes` when they arrive `piece` at a time, which the caller frees.
 * Each line is "token KIND OFFSET HEX", "warning TEXT" or "error TEXT".
 */
char *fuzz_json_describe(struct str bytes, size_t piece);
/* Aborts unless pieces of this size give the same description as `whole`. */
void fuzz_json_compare(struct str bytes, size_t piece, const char *whole);
/* Whether they are read with neither an error nor a warning. */
bool fuzz_json_is_valid(struct str bytes);
/* The fuzz target. */
bool fuzz_json(struct str bytes, uint64_t choices);
