/* selection.h - the metric, filters and transforms that the user chose, applied to a profile. */
#pragma once

#include "src/analysis/transform.h"
#include "src/model/metric_names.h"

typedef VEC(struct transform) transform_list;

struct selection {
    const char *metric; /* NULL for the primary one */
    const char *thread; /* a pattern, or NULL */
    transform_list transforms;
    text_list wheres;     /* each is KEY=PATTERN, and all must hold */
    const char *app;      /* a pattern for the user's own code, or NULL */
    const char *by_label; /* a key, or NULL */
    bool by_time;
    struct window window; /* if so; for a profile that was not cut to it when it was read */
};

/* Whether it needs the pieces of a profile. */
static inline bool selection_divides(const struct selection *selection)
{
    return selection->wheres.count || selection->by_label || selection->by_time;
}

static inline bool selection_has(const struct selection *selection, enum transform_kind kind)
{
    for (size_t i = 0; i < selection->transforms.count; i++)
        if (selection->transforms.at[i].kind == kind)
            return true;
    return false;
}

/* The thread, each transform, each of `wheres`, the key and `app` must match something. */
static inline size_t selection_steps(const struct selection *selection)
{
    return selection->transforms.count + selection->wheres.count + 3;
}

/* A selection's tree, with what it needs to live. */
struct selected {
    struct tree *tree;
    bool *threads, *sets;
    bool *matched; /* by step */
};

/* False after an error; `out` must be freed either way. */
bool selection_apply(const struct selection *selection, struct study *study, struct tree_form form,
                     struct selected *out, struct diag *diag);
/* Fails if a pattern matched nothing in any of these. */
bool selection_check(const struct selection *selection, const struct selected *inputs, size_t count,
                     struct diag *diag);
void selected_free(struct selected *selected);
/* Appends all but the metric as flags, quoted for the shell, each after a space. */
void selection_print(const struct selection *selection, struct strbuf *out);
