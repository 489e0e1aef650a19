#include "parsers/printed/matcher.h"

#include <assert.h>

enum { LONGEST_LINE = 64 << 10 };

static const char *const group_names[GROUP_COUNT] = {
    "name",      "owner",  "module", "file",     "line",    "column",   "id",
    "thread",    "self",   "total",  "children", "selfpct", "totalpct", "calls",
    "recursive", "each",   "indent", "deeper",   "own",     "open",     "close",
    "whole",     "metric", "sum",    "several",  "unit",    "more"};

bool matcher_match(struct matcher *matcher, const char *text, struct str line, struct str *groups)
{
    if (!text || line.len > LONGEST_LINE)
        return false;
    if (!matcher->pattern) {
        matcher->pattern = pattern_compile(text, PATTERN_BYTES, &(struct diag){0});
        assert(matcher->pattern);
        for (size_t i = 0; i < GROUP_COUNT; i++)
            matcher->groups[i] = pattern_group_number(matcher->pattern, group_names[i]);
    }
    struct diag limit = {0}; /* a line that is too hard to match is no row */
    if (!pattern_match(matcher->pattern, line, &limit))
        return false;
    for (size_t i = 0; i < GROUP_COUNT; i++)
        groups[i] = pattern_group(matcher->pattern, matcher->groups[i]);
    return true;
}
