/* reading.h - one pass over a file under some rules: the line that matched, and its values. */
#pragma once

#include "parsers/rules/rules.h"

enum time_style { STYLE_NONE, STYLE_NUMBER, STYLE_CLOCK, STYLE_DATE };

struct reading {
    const struct rules *rules;
    struct input *in;
    struct builder *builder;
    const struct read_options *options;
    const struct rule *rule; /* that the present line matched */
    int64_t skipped;
    VEC(int64_t) matches; /* by rule */
    uint32_t metric;      /* NO_ID until a value has shown its unit */

    enum decimal_mark mark; /* given, or proved by a number */
    uint64_t assumed_line;  /* of the first number read before the mark was known, or 0 */
    enum time_style style;
    int64_t origin, previous, days;
    int64_t end; /* the latest time so far */
};

struct amount {
    int64_t value;    /* UNKNOWN if the group took nothing */
    int64_t rounding; /* as in struct printed_value */
};

/* Moves to the next line that a rule matches. */
bool reading_next(struct reading *reading);
/* What a group took, as it stands; empty if it took no part. */
struct str reading_raw(const struct reading *reading, enum rule_group group);
/* The same without blanks around it. */
struct str reading_text(const struct reading *reading, enum rule_group group);
/* The name, or a stand-in if it is empty. */
struct str reading_name(const struct reading *reading);
/* The node of the line's thread, or ROOT. */
uint32_t reading_thread(struct reading *reading);
/* The metric of the values, made on first use. */
uint32_t reading_metric(struct reading *reading, enum unit unit);

/* These record an error, after which their result means nothing. */

/* A cost, in the unit behind the number, in the group `unit` or in the rules. Makes the metric. */
struct amount reading_amount(struct reading *reading, enum rule_group group);
/* A whole number, or UNKNOWN if the group took nothing. */
int64_t reading_whole(struct reading *reading, enum rule_group group);
/* Negative if the group took nothing. */
double reading_percent(struct reading *reading);
/* The group `time`, in ns from the first one. */
int64_t reading_time(struct reading *reading);

/* Each reads the whole file under one kind of rules. */
void reading_rows(struct reading *reading);
void reading_calls(struct reading *reading);
void reading_events(struct reading *reading);
