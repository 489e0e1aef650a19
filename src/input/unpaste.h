/*
 * unpaste.h - undoes what tickets, mail, terminals and logs do to a text.
 *
 * Every line keeps its number, so messages still point into the user's file: a line that is
 * dropped becomes an empty one.
 */
#pragma once

#include "src/base/str.h"

enum paste_mark {
    PASTE_COLOURS,
    PASTE_SPACES, /* no-break and thin ones */
    PASTE_QUOTES,
    PASTE_PREFIX, /* a log's timestamp, level or source */
    PASTE_FENCES,
    PASTE_OUTSIDE, /* the text around the fences */
    PASTE_BARS,    /* of a table, whose cells get tabs between them */
    PASTE_PROMPTS,
    PASTE_GAPS,   /* "..." */
    PASTE_MARKUP, /* "<-- here" behind a row, or Markdown's signs around it */
    PASTE_INDENT,
    PASTE_MARK_COUNT
};

struct paste {
    struct strbuf text;
    size_t filled_lines; /* those that were not empty */
    struct {
        size_t lines, first;
    } marks[PASTE_MARK_COUNT];
    VEC(size_t) blocks; /* the line of each fence that opens */
};

typedef VEC(struct str) line_list;

struct unpasting {
    bool fenced_only; /* a text that has fences loses all that is outside them */
    bool keeps_indent;
};

struct paste unpaste(struct str text, struct unpasting how);
void paste_free(struct paste *paste);
/* What was skipped, as a phrase that the caller frees; it may be empty. */
char *paste_describe(const struct paste *paste);
