/* pager.h - lines of text that scroll: help, details, a report, or a menu. */
#pragma once

#include "src/report/report.h"
#include "ui/list.h"

/* All zeros is an empty one. */
struct pager {
    VEC(struct line) lines;
    struct list list;
    bool is_menu; /* it has a cursor */
};

/* Adds text, broken at spaces to fit; lines after the first start `hang` cells in. */
void pager_add(struct pager *page, enum tone tone, const char *text, size_t width, size_t hang);
/* Breaks it as a shell allows, so that it still runs when it is copied from the screen. */
void pager_add_command(struct pager *page, const char *text, size_t width);
/* A report whose lines go to the page. */
struct report pager_report(struct pager *page, size_t width);
bool pager_move(struct pager *page, enum action action);
void pager_draw(struct pager *page, struct area area);
void pager_free(struct pager *page);
