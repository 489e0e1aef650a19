/* options.h - the command line. One table drives parsing, help, the man page and completions. */
#pragma once

#include "parsers/format.h"
#include "src/analysis/functions.h"
#include "src/analysis/pairing.h"
#include "src/analysis/selection.h"
#include "src/report/report.h"

/* Commands, as bits, so that an option can list those that take it. */
enum command_bit {
    BROWSE = 1 << 0,
    SUMMARY = 1 << 1,
    TREE = 1 << 2,
    TOP = 1 << 3,
    HOT = 1 << 4,
    CALLS = 1 << 5,
    THREADS = 1 << 6,
    INFO = 1 << 7,
    DIFF = 1 << 8,
    CHECK = 1 << 9,
    EXPORT = 1 << 10,
    IMPORT = 1 << 11,
    LIST = 1 << 12,
    REMOVE = 1 << 13,
    HISTORY = 1 << 14,
    SQL = 1 << 15,
    FORMATS = 1 << 16,
    SOURCE_LINES = 1 << 17,
    TIMELINE = 1 << 18,
    SLOWEST = 1 << 19,
    LABELS = 1 << 20,
    EVERY_COMMAND = (1 << 21) - 1,
};

enum color_choice { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

#define NOT_GIVEN (-1)

struct options {
    text_list words; /* the arguments that are not options, the command's name among them */
    text_list
        runs[SIDE_COUNT];  /* those after --before and --after, which are not among the words */
    text_list *next_words; /* the one of these that the next argument joins */
    VEC(const struct option *) given;
    text_list reading_words; /* the reading options, as typed */

    struct read_options reading;
    bool strict, demangle;
    int64_t max_memory, jobs;
    struct selection selection;

    enum report_style style;
    enum color_choice color;
    int64_t width;

    bool invert, fold, of_parent, by_thread, spread, frame_types, diff_tree, normalize, merge, help,
        version;
    int64_t depth, limit, bins, last;
    double min_percent, fail_over;
    enum function_order order;
    const char *baseline, *budget, *export_to, *output, *database, *name;
    text_list tags, sources;
};

enum option_group {
    GROUP_OWN,
    GROUP_READING,
    GROUP_CHOOSING,
    GROUP_TRANSFORMS,
    GROUP_OUTPUT,
    GROUP_GENERAL,
    GROUP_COUNT
};

struct option {
    const char *name;
    char letter;          /* or 0 */
    const char *argument; /* its placeholder, or its choices joined by "|"; NULL for a flag */
    enum option_group group;
    unsigned commands;
    const char *help;
    /* Returns NULL, or what the argument should have been. */
    const char *(*set)(struct options *options, const struct option *option, const char *argument);
    size_t detail; /* for `set`: the offset of a field, or a constant */
};

extern const struct option option_table[];
extern const size_t option_count;

/* The value so far of an option that holds one text, or NULL. */
const char *option_text(struct options *options, const struct option *option);

/* False after an error. The options point into argv, and must be freed either way. */
bool options_parse(struct options *options, int argc, char **argv, struct diag *diag);
void options_free(struct options *options);
