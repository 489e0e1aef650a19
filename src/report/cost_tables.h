/* cost_tables.h - the tables of functions, calls and threads, for reports and the browser. */
#pragma once

#include "src/analysis/callers.h"
#include "src/analysis/functions.h"
#include "src/analysis/threads.h"
#include "src/report/table.h"

/* Red from a fifth of the whole, yellow from a twentieth. */
enum tone heat_of(int64_t part, int64_t whole);
/* In a tree drawn from a call graph the selfs are apportioned too; in the graph itself, never. */
bool self_is_guessed(const struct tree *tree, unsigned flags);
/* The name, with its marks; for programs also its module, file and thread. */
struct cell *row_function(struct row *row, const struct tree *tree, const char *title, uint32_t id,
                          unsigned flags);
/* A thread by its frame; unknown for NO_ID and ROOT_FRAME. */
struct cell *row_thread(struct row *row, const char *key, const char *title,
                        const struct tree *tree, uint32_t frame);
/* A signed change, red for more and green for less; and after / before. */
struct cell *row_change(struct row *row, const char *key, const char *title, int64_t change,
                        enum unit unit);
struct cell *row_ratio(struct row *row, int64_t before, int64_t after);
/* The marks, for programs. */
void row_marks(struct row *row, unsigned flags);

struct function_columns {
    const struct tree *tree;
    const char *title; /* of the names; NULL for "function" */
    bool by_thread, spread, frame_types, bar;
    bool calls;  /* in a comparison: either side has some */
    bool totals; /* likewise: people see the totals, before the change in self */
};

/* Of struct function, with struct function_columns. */
void fill_function(const void *context, const void *item, struct row *row);

/* A function between its callers and its callees. */
struct call_row {
    enum { CALL_FUNCTION, CALL_CALLER, CALL_CALLEE } relation;
    uint32_t subject;         /* the function's frame */
    struct function function; /* for a caller or callee, the cost of the calls between the two */
};

typedef VEC(struct call_row) call_rows;

/* Appends the function's callers, lightest first, the function, and its callees, heaviest first. */
void call_rows_add(call_rows *rows, const struct neighbours *links,
                   const struct function *function);
/* Of struct call_row, with struct function_columns. */
void fill_call(const void *context, const void *item, struct row *row);
/* "min 1 ms, median ...", or NULL if the single calls are not known. The caller frees it. */
char *describe_spread(const struct tree *tree, const struct function *function);

/* Why there are no threads to list. */
const char *describe_no_threads(const struct tree *tree);
/* Of struct thread_cost and struct imbalance, with the tree. */
void fill_thread(const void *context, const void *item, struct row *row);
void fill_imbalance(const void *context, const void *item, struct row *row);
