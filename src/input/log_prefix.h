/* log_prefix.h - finds what a logger or a CI runner wrote before each line of a text. */
#pragma once

#include "src/base/str.h"

/* Sets each line's length of prefix, with one blank behind it; 0 for a line that has none. */
void log_prefix_measure(const struct str *lines, size_t count, size_t *lengths);
