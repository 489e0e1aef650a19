/* page.h - lines of text that scroll: help, details, a report, or a menu. */
#pragma once

#include "list.h"
#include "report/report.h"

/* All zeros is an empty one. */
struct page {
    VEC(struct line) lines;
    struct list list;
    bool is_menu; /* it has a cursor */
};

/* Adds text, broken at spaces to fit; lines after the first start `hang` cells in. */
void page_add(struct page *page, enum tone tone, const char *text, size_t width, size_t hang);
/* Likewise, but broken at the very edge, so that it can be copied whole. */
void page_add_unbroken(struct page *page, const char *text, size_t width);
/* A report whose lines go to the page. */
struct report page_report(struct page *page, size_t width);
bool page_move(struct page *page, enum action action);
void page_draw(struct page *page, struct area area);
void page_free(struct page *page);
