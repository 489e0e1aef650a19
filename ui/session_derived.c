/* What the views share of a session's tree. Each is computed when it is first asked for. */
#include "src/report/caption.h"
#include "ui/session.h"

static const struct tree *later_tree(const struct session *session)
{
    return session->diff ? VEC_LAST(session->levels).comparison.sides[AFTER].tree : session->tree;
}

static const struct tree *tree_in_form(struct session *session, struct selected *made,
                                       struct tree_form form, struct diag *diag)
{
    const struct metric *metric = later_tree(session)->metric;
    if (made->tree)
        return made->tree;
    struct selection selection = session->selection;
    selection.metric = metric->name;
    if (metric->fidelity == FIDELITY_ESTIMATED)
        selection.transforms.count = 0;
    selected_free(made);
    if (selection_apply(&selection, session->study, form, made, diag) && form.by_line)
        session->lines = lines_of(made->tree, NULL);
    return made->tree;
}

const struct tree *session_tree_with_threads(struct session *session)
{
    const struct profile *profile = session->profiles[AFTER];
    const struct tree *own = later_tree(session);
    if (session->by_thread || !nodes_have_threads(&profile->nodes, &profile->frames))
        return own;
    if (!session->selection.by_label && !fidelity_is_one_level(own->metric->fidelity)) {
        const struct tree *shared =
            tree_in_form(session, &session->with_pieces, TREE_WITH_PIECES, &(struct diag){0});
        return shared ? shared : own;
    }
    struct selection selection = session->selection;
    selection.metric = own->metric->name;
    if (!session->with_threads.matched)
        selection_apply(&selection, session->study, TREE_ANY_ORDER, &session->with_threads,
                        &(struct diag){0});
    return session->with_threads.tree ? session->with_threads.tree : own;
}

const function_list *session_functions(struct session *session)
{
    if (!session->functions.at)
        session->functions = functions_of(session->tree);
    return &session->functions;
}

const struct function *session_function(struct session *session, uint32_t frame)
{
    const function_list *functions = session_functions(session);
    for (size_t i = 0; i < functions->count; i++)
        if (functions->at[i].frame == frame)
            return &functions->at[i];
    return NULL;
}

bool session_findings_wait(struct session *session)
{
    enum { MOST_AT_ONCE = 200000 };
    return !session->has_findings && session->version > 1 &&
           session->profiles[AFTER]->frames.count > MOST_AT_ONCE;
}

const finding_list *session_findings(struct session *session)
{
    if (!session->has_findings) {
        const struct tree *tree = session_tree_with_threads(session);
        struct outline *merged = outline_new(tree, OUTLINE_MERGED);
        function_list functions = functions_of(tree);
        session->findings = findings_of(
            (struct finding_request){merged, &functions, &session->selection, caption_brief});
        session->has_findings = true;
        free(functions.at);
        outline_free(merged);
    }
    return &session->findings;
}

const struct tree *session_tree_with_pieces(struct session *session, enum need need,
                                            struct diag *diag)
{
    const struct metric *metric = later_tree(session)->metric;
    if (!metric_has(session->profiles[AFTER], metric, need)) {
        absent_fail(session->profiles[AFTER], metric, need, diag);
        return NULL;
    }
    return need == NEED_LINES
               ? tree_in_form(session, &session->by_line, TREE_BY_LINE, diag)
               : tree_in_form(session, &session->with_pieces, TREE_WITH_PIECES, diag);
}

const struct line_cost *session_lines(const struct session *session, uint32_t function,
                                      size_t *count)
{
    const line_list *lines = &session->lines;
    size_t first = 0;
    while (first < lines->count && lines->at[first].function != function)
        first++;
    for (*count = 0;
         first + *count < lines->count && lines->at[first + *count].function == function;)
        ++*count;
    return *count ? lines->at + first : NULL;
}

/* A comparison has frames of its own, so there they go by name. */
bool *session_marks_for(struct session *session, const struct tree *tree, const bool *frames)
{
    const function_list *functions = session_functions(session);
    bool *marks = xcalloc(tree_frame_count(tree), sizeof *marks);
    struct interner names = {0};
    for (size_t i = 0; i < functions->count; i++) {
        uint32_t frame = functions->at[i].frame;
        if (frames[frame] && session->diff)
            intern(&names, str_of(tree_frame(session->tree, frame)->name));
        else if (frames[frame])
            marks[frame] = true;
    }
    for (uint32_t frame = ROOT_FRAME + 1; names.keys.count && frame < tree_frame_count(tree);
         frame++)
        marks[frame] = intern_find(&names, str_of(tree_frame(tree, frame)->name)) != NO_ID;
    interner_free(&names);
    return marks;
}
