/* view.h - what a view of the browser is. Each keeps its own state, and none knows ncurses. */
#pragma once

#include "src/report/report.h"
#include "src/source/source.h"
#include "ui/list.h"
#include "ui/session.h"

/* What the browser shares with its views. */
struct context {
    struct session session;
    struct sources *sources;
    text_list source_folders; /* as --source gave them */
    enum function_order order;
    bool sorts_trees; /* once it was chosen */
    size_t finding;   /* the one that is selected, counted from 1; or 0 */
    bool of_parent;
    bool *matches;         /* by frame, of the search or filter; or NULL */
    bool filtering;        /* only the matches are shown */
    struct strbuf message; /* for the bottom line, until the next key */
    size_t width, body_height;
};

/* Where a view's cursor is. */
struct spot {
    uint32_t frame; /* or NO_ID */
    uint32_t node;  /* of the session's tree, if it stands for just one; or NO_ID */
    unsigned flags;
    uint32_t thread; /* a frame of the later profile, in the view of threads; or NO_ID */
};

enum outcome {
    OUTCOME_IGNORED,
    OUTCOME_DONE,
    OUTCOME_SHOW_CALLS,    /* of the function at the cursor */
    OUTCOME_KEEP_THREAD,   /* the one at the cursor */
    OUTCOME_SHOW_EVIDENCE, /* of the finding that is selected */
    OUTCOME_NARROWED,      /* the view has changed the session's tree, and must be closed */
};

enum bookmark { BOOKMARK_SET, BOOKMARK_RETURN };
enum seek { SEEK_PREVIOUS = -1, SEEK_BEST = 0, SEEK_NEXT = 1 };

struct view_ops {
    const char *title, *brief_title; /* the second may be NULL */
    const char *hints;
    bool shows_threads; /* if --by-thread is given */
    /* A view lives until the session's tree or the filter changes. */
    void *(*open)(struct context *context);
    void (*close)(void *view);
    void (*draw)(void *view, struct area area);
    enum outcome (*act)(void *view, enum action action);
    /*
     * True if the cursor was at the click already. This, `spot` and `seek` are NULL with no cursor.
     */
    bool (*click)(void *view, size_t x, size_t y);
    /* The button was let go here. May be NULL. */
    enum outcome (*release)(void *view, size_t x, size_t y);
    struct spot (*spot)(const void *view);
    /* Moves to a function that is marked in `frames`, opening the way. False if there is none. */
    bool (*seek)(void *view, const bool *frames, enum seek seek);
    /* Moves to one node of the session's tree. NULL if the view cannot. */
    void (*reveal)(void *view, uint32_t node);
    /* Remembers what is open, or goes back to that. NULL if seeking opens nothing. */
    void (*bookmark)(void *view, enum bookmark what);
    /* The command, and its flags, that print the same numbers. */
    void (*command)(const void *view, struct strbuf *name, struct strbuf *flags);
    /* What that command prints after its header. */
    void (*write)(void *view, struct report *report);
};

extern const struct view_ops view_tree, view_functions, view_inverted, view_calls, view_flame,
    view_threads, view_info, view_source, view_timeline, view_labels;

/* The file and line at the cursor of a view_source. NULL if it has no source. */
const struct source_file *view_source_place(const void *state, uint32_t *line);

/* Moves a view_source to a line of the function that it shows. */
void view_source_go_to(void *state, uint32_t line);

#define LATER_SIDE_ONLY "These figures are the later profile's."
#define NO_SPOT ((struct spot){NO_ID, NO_ID, 0, NO_ID})

void context_say(struct context *context, const char *format, ...) PRINTF_LIKE(2, 3);
/* Fills an area with a sentence, such as why there is nothing to show. */
void draw_sentence(struct area area, const char *text);
/* Whether the session's tree has the figures for that order. */
bool context_can_sort(const struct context *context, enum function_order order);
/* The next row, from the cursor and round the end, whose frame is marked. SIZE_MAX if none is. */
size_t seek_row(const void *view, uint32_t (*frame_at)(const void *view, size_t row), size_t count,
                size_t cursor, const bool *frames, enum seek seek);
/* Likewise among a tree's nodes; the best is the heaviest. NO_ID if none is. */
uint32_t seek_node(const struct tree *tree, uint32_t from, const bool *frames, enum seek seek);
