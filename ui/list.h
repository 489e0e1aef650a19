/* list.h - a cursor in rows that scroll, and the drawing of a table through it. */
#pragma once

#include "src/report/grid.h"
#include "ui/keys.h"
#include "ui/screen.h"

/* All zeros is a fresh one. */
struct list {
    size_t cursor, top;
    struct area drawn; /* where its rows were last shown */
    struct grid grid;
};

/* Takes the actions that move a cursor. False for any other. */
bool list_move(struct list *list, enum action action, size_t count);
/* Puts the cursor on a row, in the middle of the page if it is not in view. */
void list_jump(struct list *list, size_t row);
/* Moves to the row at a screen line. True if the cursor was there already. */
bool list_click(struct list *list, size_t y, size_t count);
/* Scrolls so that the cursor is within the area, and remembers the area. */
void list_place(struct list *list, struct area area, size_t count);
/* A line of titles, then the rows. */
void list_draw(struct list *list, struct area area, struct table table);
/* The first rows of a table, with no cursor. */
void pane_draw(struct area area, struct table table);
void list_free(struct list *list);
