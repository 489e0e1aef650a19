/* rules.h - a user's description of a home-made format. docs/rules.md gives the syntax. */
#pragma once

#include "parsers/format.h"
#include "src/base/pattern.h"
#include "src/input/number.h"

enum rule_kind { RULE_ROW, RULE_ENTER, RULE_LEAVE, RULE_EVENT, RULE_KIND_COUNT };

enum rule_group {
    GROUP_NAME,
    GROUP_INDENT,
    GROUP_DEPTH,
    GROUP_TOTAL,
    GROUP_SELF,
    GROUP_CALLS,
    GROUP_PERCENT,
    GROUP_UNIT,
    GROUP_TIME,
    GROUP_THREAD,
    GROUP_OBJECT,
    GROUP_VALUE,
    GROUP_COUNT
};

struct rule {
    enum rule_kind kind;
    struct pattern *pattern;
    int groups[GROUP_COUNT]; /* their numbers in the pattern, or -1 */
    uint64_t line;           /* in the rules file */
};

/* All are rows, or all are events, or they are enters and leaves. There is at least one. */
struct rules {
    VEC(struct rule) list;
    struct scale unit;      /* its factor is 0 if none is given */
    bool samples;           /* the unit counts samples */
    char *metric;           /* or NULL */
    enum decimal_mark mark; /* MARK_UNKNOWN if not given */
    bool flat;
    const char *odd_group; /* the first group of no known name, perhaps a slip; or NULL */
};

/* Reads a rules file from an input that was just opened. NULL after an error. */
struct rules *rules_load(struct input *text);
void rules_free(struct rules *rules);
/* Whether any rule has the group. */
bool rules_have_group(const struct rules *rules, enum rule_group group);
/* Reads `in` as the rules direct. */
void rules_apply(const struct rules *rules, struct input *in, struct builder *builder,
                 const struct read_options *options);
