/* matcher.h - a pattern of a tool, with the groups that tool.h explains. */
#pragma once

#include "src/base/pattern.h"

enum group {
    G_NAME,
    G_OWNER,
    G_MODULE,
    G_FILE,
    G_LINE,
    G_COLUMN,
    G_ID,
    G_THREAD,
    G_SELF,
    G_TOTAL,
    G_CHILDREN,
    G_SELF_PERCENT,
    G_TOTAL_PERCENT,
    G_CALLS,
    G_RECURSIVE,
    G_EACH,
    G_INDENT,
    G_DEEPER,
    G_OWN,
    G_OPEN,
    G_CLOSE,
    G_WHOLE,
    G_METRIC,
    G_SUM,
    G_SEVERAL,
    G_UNIT,
    G_MORE,
    GROUP_COUNT
};

/* Compiled when it is first needed. */
struct matcher {
    struct pattern *pattern;
    int groups[GROUP_COUNT];
};

/* `text` is the pattern, or NULL for none. `groups` changes only on a match. */
bool matcher_match(struct matcher *matcher, const char *text, struct str line, struct str *groups);
