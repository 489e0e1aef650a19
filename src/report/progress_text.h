/* progress_text.h - how far reading has come, in one line. */
#pragma once

#include "src/base/str.h"

/* `size` is 0 if it is not known. The text is safe to show; the caller frees it. */
char *progress_text(const char *source, uint64_t done, uint64_t size, size_t width);
double monotonic_seconds(void);
