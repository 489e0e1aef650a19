/* spelling.h - names for the formats that are lines of text and have no quoting. */
#pragma once

#include "src/export/export.h"

/*
 * Appends text that stays on its line, survives trimming and is safe in a terminal: control
 * characters, and a blank at either end, become \xNN. Everything else is kept.
 */
void spelling_append(struct strbuf *out, struct str text);
/* Appends one byte as \xNN. */
void spelling_escape(struct strbuf *out, char byte);

/* The names that could not be written as they are. All zeros is none. */
struct respelled {
    int64_t count;
    char *example;
};

void spelling_compare(struct respelled *respelled, const char *name, const char *written);
/* Tells the job of them, if there are any, and frees them. */
void spelling_note(struct respelled *respelled, struct export_job *job);
