/* screen.h - one frame of the browser as lines of toned text. Only terminal.c knows ncurses. */
#pragma once

#include "src/report/line.h"

struct screen_line {
    struct line line;
    bool ruled;    /* underlined, across the whole width */
    bool selected; /* drawn in reverse, across the whole width */
};

/* All zeros is an empty one. */
struct screen {
    size_t width, height;
    VEC(struct screen_line) lines;
    size_t caret; /* where the terminal's cursor stands in the last line; 0 hides it */
};

/* The rows that a view may draw on. */
struct area {
    struct screen *screen;
    size_t top, height;
};

/* Empties the screen for a new frame. */
void screen_reset(struct screen *screen, size_t width, size_t height);
void screen_free(struct screen *screen);
/* A row past the area's end is a spare one that is never shown, so small screens need no care. */
struct screen_line *area_row(struct area area, size_t row);
/* Removes up to `rows` from the area's end, or start, and returns them. */
struct area area_take_bottom(struct area *area, size_t rows);
struct area area_take_top(struct area *area, size_t rows);
/* Adds text to a line, cut at the screen's edge. */
void screen_add(const struct screen *screen, struct line *line, enum tone tone, const char *text);
