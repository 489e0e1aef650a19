/*
 * browser.h - the browser's whole state. Keys go in, and screens come out; there is no terminal
 * here, so tests and the benchmark can drive it directly.
 */
#pragma once

#include "src/load/load.h"
#include "ui/pager.h"
#include "ui/view.h"

enum view_number {
    VIEW_TREE,
    VIEW_FUNCTIONS,
    VIEW_INVERTED,
    VIEW_CALLS,
    VIEW_FLAME,
    VIEW_THREADS,
    VIEW_INFO,
    VIEW_SOURCE,
    VIEW_TIMELINE,
    VIEW_LABELS,
    VIEW_COUNT
};

/* Where the profile came from, as the command line had it. */
struct origin {
    text_list inputs;
    const char *baseline; /* or NULL */
    text_list flags;      /* that change what is read */
    text_list files;      /* that must never be written over */
    const char *database; /* that the one input is in, or NULL */
    struct loader loader; /* for the other profiles of that database */
};

enum prompt_kind { PROMPT_NONE, PROMPT_SEARCH, PROMPT_FILTER, PROMPT_WRITE, PROMPT_REPLACE };

struct browser {
    struct context context;
    struct origin origin;
    char *other_input; /* DATABASE:NAME, once another profile was opened */
    enum view_number shown, previous;
    void *views[VIEW_COUNT];   /* NULL until shown */
    char *followed;            /* the name of the selected function, or NULL */
    struct spot followed_spot; /* where it was selected; void once the tree changes */
    bool is_touched;           /* a key has done more than change the view */
    size_t path_rank;          /* from 1; 0 before the first ] */

    enum prompt_kind prompt;
    struct strbuf typed;
    char *pattern; /* of the search or filter in force, or NULL */
    struct strbuf match_share;
    bool is_filter;

    struct pager page; /* covers the view while it has lines */
    const char *page_title;
    text_list menu; /* the names behind the page's lines; owned */
    size_t tab_ends[VIEW_COUNT], tab_row;
    const char *edit_path; /* a file that the caller should open an editor on, or NULL */
    uint32_t edit_line;
    bool done;
};

/* The session must be started. The size is the terminal's, for a first screen that fits. */
void browser_start(struct browser *browser, size_t width, size_t height);
void browser_press(struct browser *browser, struct press press);
void browser_draw(struct browser *browser, struct screen *screen);
void browser_free(struct browser *browser);

/* For the browser's own files. */

extern const struct view_ops *const view_table[VIEW_COUNT];
/* The view in front, opened if need be. */
void *browser_view(struct browser *browser);
struct spot browser_spot(struct browser *browser);
void browser_show_view(struct browser *browser, enum view_number number);
void browser_close_page(struct browser *browser);
/* For when the session's tree has changed. Closing a view does not look at its tree. */
void browser_close_views(struct browser *browser);
void browser_reopen(struct browser *browser);
/* Makes the function at the cursor the one that follows from view to view. */
void browser_note_selection(struct browser *browser);
void browser_follow_selection(struct browser *browser);

/* transform_keys.c */
/* Takes an action that transforms the tree, undoes that, or changes the metric. */
void choose_tree(struct browser *browser, enum action action);
/* For a choice that asks a new question, which the selected function has no part in. */
void start_afresh(struct browser *browser, enum view_number shown);
/* Keeps just the thread at the cursor. */
void choose_thread(struct browser *browser);

/* Narrows the session to the finding that is selected, and shows its line, range or thread. */
void show_evidence(struct browser *browser);

/* search.c */
void search_begin(struct browser *browser, enum prompt_kind kind);
/* Applies what has been typed so far. */
void search_update(struct browser *browser);

void search_step(struct browser *browser, enum seek seek);
void search_clear(struct browser *browser);

/* overlays.c: each fills browser->page. */
void show_help(struct browser *browser);
void show_details(struct browser *browser);
void show_command(struct browser *browser);

/* files.c */
void write_to_typed_path(struct browser *browser, bool replace);
void show_other_profiles(struct browser *browser);
void open_other_profile(struct browser *browser, const char *name);
