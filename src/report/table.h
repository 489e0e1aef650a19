/*
 * table.h - rows of typed cells. One table serves text, Markdown, CSV, JSON and the browser, so
 * they cannot disagree.
 */
#pragma once

#include "src/model/profile.h"
#include "src/report/line.h"

enum cell_type {
    CELL_NAME, /* shown last, in the room that the others leave */
    CELL_TEXT,
    CELL_VALUE,
    CELL_MEAN,    /* a quotient: shown from `real`, exported as `number` */
    CELL_INTEGER, /* shown as plain digits */
    CELL_REAL,
    CELL_PERCENT, /* `real` is a fraction of 1 */
    CELL_RATIO,
    CELL_BAR,
    CELL_BOOL,
};

struct cell {
    const char *key;   /* in JSON and CSV; NULL to leave it out of them */
    const char *title; /* where people read it; likewise */
    enum cell_type type;
    enum unit unit;
    bool known;
    bool blank; /* shown as nothing rather than as "-" */
    bool is_signed, all_digits;
    bool is_figure; /* text that is aligned, and kept whole, like a number */
    bool guessed;   /* shown with a ~ */
    uint8_t spare;  /* where room is short, the columns with the highest go first; 0 never does */
    enum tone tone;
    int64_t number;
    double real;
    const char *text;
    const pair_list *pairs;    /* makes the text an object in JSON */
    const struct frame *frame; /* of a name, unless it is just `text` */
};

struct row {
    VEC(struct cell) cells;
    struct strbuf guide, suffix; /* shown before and after the name */
    size_t guide_room;           /* the most cells that the guide may take */
    size_t bar_cells;
    bool dims_foreign; /* functions that are not the user's own are faint */
    VEC(char *) owned;
};

struct table {
    const void *items;
    size_t count, item_size;
    /* Adds the same columns for every item, and for one that is all zeros. */
    void (*fill)(const void *context, const void *item, struct row *row);
    const void *context;
    /* For rows too many to hold, in JSON and CSV only: returns each item in turn, then NULL. */
    const void *(*next)(void *source);
    void *source;
    bool verbatim; /* nothing is cut to fit */
};

#define TABLE_OF(list, filler, with)                                                               \
    ((struct table){.items = (list).at,                                                            \
                    .count = (list).count,                                                         \
                    .item_size = sizeof *(list).at,                                                \
                    .fill = (filler),                                                              \
                    .context = (with)})

/* Fills `row` from an item; NULL gives a row that serves for its keys and titles. */
void table_fill(const struct table *table, const void *item, struct row *row);
/* Item i, or NULL past the end. A table with `next` must be read in order. */
const void *table_item(const struct table *table, size_t i);
void row_free(struct row *row);

/*
 * Each adds a cell, which stays valid until the next is added. UNKNOWN, NaN and NULL are unknown.
 */
struct cell *row_name(struct row *row, const char *key, const char *title,
                      const struct frame *frame);
struct cell *row_text(struct row *row, const char *key, const char *title, const char *text);
struct cell *row_pairs(struct row *row, const char *key, const char *title, const pair_list *pairs);
struct cell *row_value(struct row *row, const char *key, const char *title, int64_t value,
                       enum unit unit);
struct cell *row_per_call(struct row *row, const char *key, const char *title, int64_t cost,
                          int64_t calls, enum unit unit);
struct cell *row_real(struct row *row, const char *key, const char *title, enum cell_type type,
                      double value);
/* A bar for a part of the whole, which is the first column to go where room is short. */
void row_bar(struct row *row, int64_t part, int64_t whole, enum tone tone);
/* For people only: programs can divide. */
struct cell *row_percent(struct row *row, const char *title, int64_t part, int64_t whole);
/* For programs only. */
void row_flag(struct row *row, const char *key, bool value);
/* Frees `text` with the row, and returns it. */
const char *row_own(struct row *row, char *text);

/* Appends a cell as people read it. Text comes as it is, not yet safe to show. */
void cell_format(const struct cell *cell, struct strbuf *out);
bool cell_is_number(const struct cell *cell);
