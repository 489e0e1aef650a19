/* matches.h - the functions that a search matches, and their share of the cost. */
#pragma once

#include "ui/view.h"

/* Sets context->matches, and words their share, or the pattern's fault. `pattern` may be NULL. */
void matches_find(struct context *context, const char *pattern, bool is_filter,
                  struct strbuf *share);
/* A pattern with no capitals does. */
bool matches_any_case(const char *pattern);
