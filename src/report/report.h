/*
 * report.h - a document of headings, sentences and tables, in one of four styles.
 *
 * Prose is for people, and is left out of JSON and CSV. A CSV holds the one main table.
 */
#pragma once

#include "src/report/json_writer.h"
#include "src/report/table.h"

enum report_style { STYLE_TEXT, STYLE_MARKDOWN, STYLE_CSV, STYLE_JSON };

struct report {
    enum report_style style;
    FILE *out;
    size_t width; /* of text; 0 for no limit */
    bool color;
    /* If set, text goes here line by line, and not to `out`. */
    void (*take_line)(void *taker, const struct line *line);
    void *taker;

    struct json_writer *json; /* between report_begin and report_end, in that style only */
    size_t lines;             /* of text written so far */
};

void report_begin(struct report *report);
void report_end(struct report *report);

static inline bool report_is_for_people(const struct report *report)
{
    return report->style == STYLE_TEXT || report->style == STYLE_MARKDOWN;
}

/* Each wraps to the width. */
void report_title(struct report *report, const char *text);
void report_heading(struct report *report, const char *format, ...) PRINTF_LIKE(2, 3);
void report_sentence(struct report *report, enum tone tone, const char *format, ...)
    PRINTF_LIKE(3, 4);
void report_item(struct report *report, const char *text);
/* Under an item: proftree with these arguments, and FILE for its input. It is not wrapped. */
void report_command(struct report *report, const char *arguments);
/* A line of a picture, for a fixed-width font. report_end_drawing follows the last. */
void report_drawing(struct report *report, const struct line *line);
void report_end_drawing(struct report *report);
/* An empty line, where the style needs one. */
void report_gap(struct report *report);

enum table_role { TABLE_MAIN, TABLE_EXTRA };

/* In JSON, adds the cells of one item to the object that is open. */
void report_json_cells(struct report *report, struct table table, const void *item);
/* `key` names it in JSON; with NULL it is left out there. */
void report_table(struct report *report, const char *key, enum table_role role, struct table table);
