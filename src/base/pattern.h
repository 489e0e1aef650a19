/*
 * pattern.h - PCRE2 patterns. A pattern remembers its last match.
 *
 * It matches characters. It matches bytes if it or the subject is not UTF-8, or if it spells out a
 * byte from \x80 on.
 */
#pragma once

#include "src/base/diag.h"

struct pattern;

enum pattern_flags {
    PATTERN_PLAIN = 0,
    PATTERN_ANY_CASE = 1,
    PATTERN_BYTES = 2,
    PATTERN_AS_SHOWN = 4
};

/* NULL on a bad pattern, with the cause and its offset in `diag`. */
struct pattern *pattern_compile(const char *text, unsigned flags, struct diag *diag);
void pattern_free(struct pattern *pattern);

/* True if it matches anywhere in `subject`. Reaching PCRE2's match limit is an error in `diag`. */
bool pattern_match(struct pattern *pattern, struct str subject, struct diag *diag);
/* The number of a named group, or -1. */
int pattern_group_number(const struct pattern *pattern, const char *name);
/* The name of the nth named group, from 0 and in alphabetical order; NULL past the last. */
const char *pattern_group_name(const struct pattern *pattern, size_t n);
/* What a group took in the last match; ptr is NULL if it took no part or `number` is -1. */
struct str pattern_group(const struct pattern *pattern, int number);

const char *pattern_text(const struct pattern *pattern);

/*
 * Calls `search` with the pattern, and returns what that does. If it finds nothing, or the text is
 * no pattern, it gets a second try with the text as a name that a report has shown.
 */
bool pattern_search(const char *text, unsigned flags,
                    bool (*search)(void *context, struct pattern *pattern, struct diag *diag),
                    void *context, struct diag *diag);
/* Whether this is that second try. */
bool pattern_is_as_shown(const struct pattern *pattern);

/* A pattern in printable ASCII that matches just this text. The caller frees it. */
char *pattern_for_exactly(const char *text);
