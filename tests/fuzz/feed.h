/* feed.h - gives bytes to one of the readers, and aborts if a promise about bad input is broken. */
#pragma once

#include "src/base/str.h"

/* Parts a rules or budget file from the input that follows it. */
#define FUZZ_MARKER "\n%%\n"

/*
 * `reader` is the name of a format, "detect", "json", "rules", "budget" or "database". Returns
 * whether the bytes were accepted. The same bytes always take the same path.
 */
bool fuzz_feed(const char *reader, struct str bytes);
/* With no reading option, which a sound input might not suit. */
bool fuzz_feed_plainly(const char *reader, struct str bytes);
