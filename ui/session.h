/*
 * session.h - the profile being browsed and what the user has chosen of it, with undo.
 *
 * What the views share (the functions, the findings) is computed when first asked for.
 */
#pragma once

#include "src/analysis/absent.h"
#include "src/analysis/comparison.h"
#include "src/analysis/findings.h"
#include "src/analysis/lines.h"

/* The state after one choice. Earlier ones keep their trees, so that undo is instant. */
struct level {
    char *thread;              /* the pattern in force, or NULL */
    size_t transforms, wheres; /* how many are in force */
    bool by_time;
    struct window window;
    struct selected selected;
    struct comparison comparison;
    const struct tree *tree; /* NULL until it is computed */
};

struct session {
    struct profile *profiles[SIDE_COUNT]; /* BEFORE is NULL without a baseline */
    struct study *study;                  /* of the later one */
    bool by_thread, normalize;
    struct selection selection; /* owns its transforms' arguments, and its wheres */
    VEC(struct level) levels;
    const struct tree *tree; /* with a baseline, the pairing's */
    const struct diff *diff; /* or NULL */
    unsigned version;        /* counts the choices that changed the tree */

    struct selected with_threads, with_pieces, by_line;
    line_list lines;
    function_list functions;
    finding_list findings;
    bool has_findings;
};

/*
 * Takes the profiles, which must be set, and applies a first selection. It must be freed either
 * way.
 */
bool session_start(struct session *session, const struct selection *selection, struct diag *diag);
void session_free(struct session *session);

/* Each leaves the session as it was if it fails. */
bool session_transform(struct session *session, struct transform transform, struct diag *diag);
bool session_keep_thread(struct session *session, const char *pattern, struct diag *diag);
bool session_keep_range(struct session *session, struct window window, struct diag *diag);
bool session_keep_label(struct session *session, const char *where, struct diag *diag);
bool session_undo(struct session *session, struct diag *diag);
/* Takes back the first transform of this kind, which must be in force, and keeps all later choices.
 */
bool session_without(struct session *session, enum transform_kind kind, struct diag *diag);
/* Moves so many places on among the metrics, round their end. */
bool session_step_metric(struct session *session, size_t by, struct diag *diag);
/* Takes another later profile, even if it fails. The selection stays if it fits that profile. */
bool session_replace_profile(struct session *session, struct profile *profile, struct diag *diag);

/* The later profile under the same selection, in any shape, with its threads. */
const struct tree *session_tree_with_threads(struct session *session);
/*
 * Likewise, following pieces or by line. NULL after an error, which says what the profile lacks.
 * A call graph is taken without the transforms, which its pieces cannot follow.
 */
const struct tree *session_tree_with_pieces(struct session *session, enum need need,
                                            struct diag *diag);
/* Those of one function, as lines_of orders them. The tree by line must have been made. */
const struct line_cost *session_lines(const struct session *session, uint32_t function,
                                      size_t *count);
/* From marks on the frames of session->tree to marks on those of such a tree. The caller frees it.
 */
bool *session_marks_for(struct session *session, const struct tree *tree, const bool *frames);
/* Those of session->tree, in no order. */
const function_list *session_functions(struct session *session);
/* NULL if the function has no cost. */
const struct function *session_function(struct session *session, uint32_t frame);
const finding_list *session_findings(struct session *session);
/* Whether making them would hold up a key. The first screen has them in any case. */
bool session_findings_wait(struct session *session);
