/* header.h - the "key: value" lines of a callgrind file, which say what its numbers are. */
#pragma once

#include "parsers/format.h"

/* It becomes a metric at the end of the file, unless some cost of it was negative. */
struct callgrind_event {
    const char *name, *about;
    enum unit unit;
    uint64_t negative_line; /* where, or 0 */
};

struct callgrind_column {
    uint32_t event;
    int64_t factor;
    bool may_shrink; /* a change in memory, which is negative where some was freed */
    uint64_t sum;    /* of the self costs since the last totals: line */
};

/* Those whose self costs fall short of their calls. */
enum callgrind_writer { BY_OTHER, BY_YAPPI, BY_STACKPROF };

struct callgrind_header {
    struct builder *builder;
    VEC(struct callgrind_event) events;
    VEC(struct callgrind_column) columns;
    size_t positions;     /* the columns that come before the costs */
    size_t line_position; /* which of them is the line, from 1; or 0 */
    bool xdebug, old_xdebug, pprofile;
    bool fills_in_counts; /* the format needs a count of calls, and the writer had none */
    enum callgrind_writer writer;
    bool has_creator, has_command;
    bool beyond_cachegrind; /* it has a line that Cachegrind does not write */
    const char *last_key;   /* of the line that this writer ends a file with, or NULL */
    bool ended;             /* that line came after the last events: line */
    struct interner described;
    text_list long_names; /* by id in `described` */
};

enum confidence callgrind_sniff(struct str head, bool whole);
/* False if it is no header line. */
bool callgrind_read_header(struct callgrind_header *header, struct str line);
/* The key of the line that the file should have ended with and has not, or NULL. */
const char *callgrind_missing_end(const struct callgrind_header *header);
/* Once the file is read: whether its calls= lines count calls. */
bool callgrind_counts_calls(const struct callgrind_header *header);
void callgrind_free_header(struct callgrind_header *header);

/* Consumes blanks and a word. */
static inline struct str callgrind_word(struct str *line)
{
    const char *at = line->ptr, *end = at + line->len;
    while (at < end && is_blank(*at))
        at++;
    const char *start = at;
    while (at < end && (*at > ' ' || !is_blank(*at)))
        at++;
    *line = str_between(at, end);
    return str_between(start, at);
}
