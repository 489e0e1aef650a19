/* selection.h - the metric, threads and transforms that the user chose, applied to a profile. */
#pragma once

#include "src/analysis/transform.h"
#include "src/model/metric_names.h"

struct selection {
    const char *metric; /* NULL for the primary one */
    const char *thread; /* a pattern, or NULL */
    VEC(struct transform) transforms;
};

/* A selection's tree, with what it needs to live. */
struct selected {
    struct tree *tree;
    bool *threads;
    /* Whether the thread's pattern, then each transform's, matched anything. */
    bool *matched;
};

/*  False after an error; `out` must be freed either way. */
bool selection_apply(const struct selection *selection, struct study *study, struct tree_form form,
                     struct selected *out, struct diag *diag);
/* Fails if a pattern matched nothing in any of these. */
bool selection_check(const struct selection *selection, const struct selected *inputs, size_t count,
                     struct diag *diag);
void selected_free(struct selected *selected);
/* Appends the thread and the transforms as flags, quoted for the shell, each after a space. */
void selection_print(const struct selection *selection, struct strbuf *out);
