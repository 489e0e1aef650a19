/*
 * tool.h - what the engine must be told about a profiler's printed report. tools.c has them all.
 *
 * Patterns are PCRE2, and hand over their values in named groups:
 *
 *   name, owner (a class before the name), module, file, line, column
 *   self, total, children (total less self), selfpct, totalpct, calls, recursive (more calls)
 *             A cost that takes part and is empty is 0.
 *   each      the self cost per call, which is only checked
 *   indent    its width is the depth, to which `deeper` adds a number. In a tree, a row without
 *             it is the only child of the row above.
 *   thread    of this row and those that follow; so is a file that has a line to itself
 *   id        makes the row itself a thread or a process
 *   own       the row is no function, but its parent's self
 *   more      the row has callees, though none may follow
 *   close     the row gives the total of its thread's innermost open row; `open` makes one
 *
 * Where a header has a group of such a name that took no part, the rows lack that value too.
 */
#pragma once

#include "src/base/str.h"

enum nesting {
    IGNORED, /* a section that only repeats the others */
    REFUSED, /* a line that shows that the rows are no profile's */
    LIST,
    TREE,      /* callees under their caller */
    CALLERS,   /* each function's self, with the stacks that it came from under it */
    GRAPH,     /* blocks between rules: a function, its callers above and its callees below */
    BY_TITLES, /* a list or a tree, whose columns are understood from their titles */
};

/* One table or tree of a report. */
struct layout {
    enum nesting nesting;
    const char *header; /* the line that opens it, or NULL */
    const char *row;
    const char
        *branch;   /* the lines around a row of CALLERS or GRAPH; in a LIST, rows that tell less */
    bool headless; /* its rows are telling enough without the header */
    const char *opener; /* a text that opens it too, if nothing is open yet */
    const char *advice; /* for a REFUSED one, or an IGNORED one if the text has nothing else */
    const char *unit;   /* in place of the tool's */
};

enum tool_trait {
    SECTIONS = 1,      /* a header that comes again goes on with the same profile */
    ONE_ROOT = 2,      /* a second outermost row starts another profile, unless all are a list */
    LOOSE = 4,         /* its own figures can disagree, which is then only a warning */
    POWERS_OF_TWO = 8, /* a kB is 1024 bytes */
    SIXTIETHS = 16,    /* 1.030 m is one minute and 30 seconds */
    ONE_CALL_A_ROW = 32,
    ECHOES = 64,         /* a callee that has no line and its caller's name is that same call */
    PLAIN_IS_SELF = 128, /* in a tree, a cost that is titled neither self nor total */
    MAY_BE_TOTALS = 256, /* an option turns its self column into totals, and nothing says so */
    PERF_GRAPHS = 512,   /* its branches have the forms that perf_graph.c tells apart */
    ZEROS_LIE = 1024,    /* some versions print 0% on rows that have more */
    DEFINED_AT = 2048,   /* a line is where the function is defined, so it tells namesakes apart */
    TABBED = 4096,       /* tabs stand before its self and its indent, and may have been expanded */
    OWN_ROWS = 8192,   /* self comes in rows of its own, which count only if callees are missing */
    FLOORED = 1 << 14, /* its percents are cut, never rounded */
    RULE_ENDS = 1 << 15,       /* what follows a rule under its rows only repeats them */
    CALLEES_FIRST = 1 << 16,   /* a row of its tree comes after those that it includes */
    FOLDS_RECURSION = 1 << 17, /* a row's calls include those that the function makes of itself */
};

enum { MOST_LAYOUTS = 5 };

struct tool {
    const char *format; /* the name of its struct format */
    const char *name;
    const char *hints;  /* lines of text, one of which every report has; for speed */
    const char *metric; /* unless the facts give one; NULL to name it after the unit */
    const char *unit;   /* of numbers that have none; NULL for counts, "" if only the facts say */
    /*
     * Lines above and below the rows, with the groups whole, metric, unit, file (of all rows), sum
     * (a row's name), or several: the whole adds up several metrics, and so is of no use.
     */
    const char *facts, *footer;
    const char *known; /* other lines of the report */
    const char *frame; /* takes a row's name apart, if it matches */
    const char *note;
    unsigned traits;
    struct layout layouts[MOST_LAYOUTS];
};

extern const struct tool printed_tools[];
extern const size_t printed_tool_count;
