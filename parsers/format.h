/* format.h - what a parser is, and how a file finds its parser. */
#pragma once

#include "src/input/input.h"
#include "src/model/lanes.h"

/* The reading options. They act while a file is parsed, and are stored with the profile. */
struct read_options {
    const char *format;     /* NULL to tell it from the content */
    const char *encoding;   /* NULL for UTF-8 */
    const char *rules;      /* the path of a rules file */
    const char *state_type; /* a pattern */
    const char *symfs;      /* the folder that stands for "/" to a recording's binaries */
    int64_t time_unit;      /* ns in one unit of the file's clock; 0 if not given */
    int64_t part;           /* which of the profiles in one text, from 1; 0 if not given */
    struct window window;
    struct dimensions dimensions;

    struct progress progress;
};

/* The options that only some formats obey. Giving one to any other format is an error. */
enum format_takes {
    TAKES_WINDOW = 1,
    TAKES_TIME_UNIT = 2,
    TAKES_STATE_TYPE = 4,
    TAKES_SYMFS = 8,
    TAKES_PART = 16, /* it finds the profiles of a text by itself; for the others, paste.h does */
};

/* The surest format reads the file. A tie at the top is an error that asks for --format. */
enum confidence {
    SNIFF_NO,
    SNIFF_GUESS,   /* a table whose titles sound like costs */
    SNIFF_MAYBE,   /* it has the loose shape of the format, as most tables of numbers do */
    SNIFF_LIKELY,  /* rows or keys that are typical of it */
    SNIFF_ROWS,    /* rows that match its own in every column, without their header */
    SNIFF_CERTAIN, /* a magic number or a header that nothing else has */
};

struct format {
    const char *name;
    const char *summary;
    unsigned takes;
    bool is_log; /* of records that recur, so neither a repeated line nor an indent shows a paste */
    bool last_resort; /* it is asked only if no format before it has answered */
    /*
     * Sees the start of the file, unpacked and in UTF-8: 32 kB at first, then 8 MB if no format
     * answered. `whole` says that there is no more. NULL if only an option selects the format.
     */
    enum confidence (*sniff)(struct str head, bool whole);
    /* Talks to the builder, never to SQLite or the screen. Errors and warnings go to in->diag. */
    void (*parse)(struct input *in, struct builder *builder, const struct read_options *options);
    /* If files may be joined with cat: the time that one covers, by the clock, from its header. */
    bool (*span)(struct str head, struct window *span);
};

/* In the order that `proftree formats` lists them. */
extern const struct format *const formats[];
extern const size_t formats_count;

/* Reads an input that was just opened. NULL after an error. */
struct profile *format_read(struct input *in, const struct read_options *options);
/* The format of the first profile in an input that was just opened, or NULL. */
const struct format *format_guess(struct input *in);
/* What to tell the user about a kind of file that is known but not read, or NULL. */
const char *format_advice(struct str head);
/* What a file that no format takes looks like, and what to do. */
const char *format_describe_unknown(struct str head);
