#include "ui/session.h"
#include "src/model/frame_sort.h"

static char *copy_or_null(const char *text)
{
    return text ? xstrdup(text) : NULL;
}

static void forget_derived(struct session *session)
{
    selected_free(&session->with_threads);
    selected_free(&session->with_pieces);
    selected_free(&session->by_line);
    free(session->lines.at);
    session->lines = (line_list){0};
    free(session->functions.at);
    session->functions = (function_list){0};
    findings_free(&session->findings);
    session->has_findings = false;
}

static void forget_tree(struct level *level)
{
    selected_free(&level->selected);
    comparison_free(&level->comparison);
    level->tree = NULL;
}

/* The selection as it is at one level. */
static struct selection selection_at(const struct session *session, const struct level *level)
{
    struct selection selection = session->selection;
    selection.thread = level->thread;
    selection.transforms.count = level->transforms;
    selection.wheres.count = level->wheres;
    selection.by_time = level->by_time;
    selection.window = level->window;
    return selection;
}

/* Makes a level of the session's selection, once one thing in that has been changed. */
static void push_level(struct session *session)
{
    struct selection *selection = &session->selection;
    VEC_PUSH(session->levels, (struct level){.thread = copy_or_null(selection->thread),
                                             .transforms = selection->transforms.count,
                                             .wheres = selection->wheres.count,
                                             .by_time = selection->by_time,
                                             .window = selection->window});
    selection->thread = VEC_LAST(session->levels).thread;
}

static void push_thread(struct session *session, const char *pattern)
{
    session->selection.thread = pattern;
    push_level(session);
}

static void push_transform(struct session *session, struct transform transform)
{
    transform.argument = copy_or_null(transform.argument);
    VEC_PUSH(session->selection.transforms, transform);
    push_level(session);
}

static void push_range(struct session *session, struct window window)
{
    session->selection.by_time = true;
    session->selection.window = window;
    push_level(session);
}

static void push_where(struct session *session, const char *where)
{
    VEC_PUSH(session->selection.wheres, xstrdup(where));
    push_level(session);
}

static void pop_level(struct session *session)
{
    struct selection *selection = &session->selection;
    struct level *level = &session->levels.at[--session->levels.count];
    const struct level *below = session->levels.count ? level - 1 : &(struct level){0};
    forget_tree(level);
    free(level->thread);
    while (selection->transforms.count > below->transforms)
        free((char *)selection->transforms.at[--selection->transforms.count].argument);
    while (selection->wheres.count > below->wheres)
        free((char *)selection->wheres.at[--selection->wheres.count]);
    *selection = selection_at(session, below);
}

static bool compute(struct session *session, struct level *level, const struct selection *selection,
                    struct diag *diag)
{
    struct tree_form form = session->by_thread ? TREE_BY_THREAD : TREE_MERGED;
    if (session->profiles[BEFORE]) {
        if (comparison_make(&level->comparison, session->profiles, selection, form,
                            session->normalize, diag))
            level->tree = level->comparison.diff.pairing.tree;
    } else if (selection_apply(selection, session->study, form, &level->selected, diag) &&
               selection_check(selection, &level->selected, 1, diag)) {
        level->tree = level->selected.tree;
    }
    if (!level->tree)
        forget_tree(level);
    return level->tree != NULL;
}

/* Makes the last level the one in view. */
static bool settle(struct session *session, struct diag *diag)
{
    struct level *level = &VEC_LAST(session->levels);
    bool sound =
        !diag->failed && (level->tree || compute(session, level, &session->selection, diag));
    if (!sound && session->tree) {
        pop_level(session);
        level = &VEC_LAST(session->levels);
    }
    if (sound)
        forget_derived(session);
    session->version += sound;
    session->tree = level->tree;
    session->diff = session->profiles[BEFORE] ? &level->comparison.diff : NULL;
    return sound;
}

bool session_start(struct session *session, const struct selection *selection, struct diag *diag)
{
    session->study = study_new(session->profiles[AFTER]);
    frames_rank(&session->study->frames);
    session->selection.metric = selection->metric;
    session->selection.by_label = selection->by_label;
    session->selection.app = selection->app;
    push_level(session);
    if (selection->by_time)
        push_range(session, selection->window);
    if (selection->thread)
        push_thread(session, selection->thread);
    for (size_t i = 0; i < selection->wheres.count; i++)
        push_where(session, selection->wheres.at[i]);
    for (size_t i = 0; i < selection->transforms.count; i++)
        push_transform(session, selection->transforms.at[i]);
    return settle(session, diag);
}

void session_free(struct session *session)
{
    forget_derived(session);
    while (session->levels.count)
        pop_level(session);
    free(session->levels.at);
    free(session->selection.transforms.at);
    free(session->selection.wheres.at);
    study_free(session->study);
    profile_free(session->profiles[AFTER]);
    profile_free(session->profiles[BEFORE]);
    *session = (struct session){0};
}

bool session_transform(struct session *session, struct transform transform, struct diag *diag)
{
    push_transform(session, transform);
    struct level *level = &VEC_LAST(session->levels);
    bool matched = false;
    if (!session->diff && !session->selection.by_label && !session->selection.wheres.count)
        level->tree = level->selected.tree =
            transform_apply(session->tree, transform, &matched, diag);
    return settle(session, diag);
}

bool session_keep_thread(struct session *session, const char *pattern, struct diag *diag)
{
    push_thread(session, pattern);
    return settle(session, diag);
}

bool session_keep_range(struct session *session, struct window window, struct diag *diag)
{
    push_range(session, window);
    return settle(session, diag);
}

bool session_keep_label(struct session *session, const char *where, struct diag *diag)
{
    push_where(session, where);
    return settle(session, diag);
}

bool session_undo(struct session *session, struct diag *diag)
{
    if (session->levels.count < 2)
        return diag_fail(diag, "There is nothing to undo.");
    struct level *below = &VEC_LAST(session->levels) - 1;
    struct selection earlier = selection_at(session, below);
    if (!below->tree && !compute(session, below, &earlier, diag))
        return false;
    forget_derived(session);
    pop_level(session);
    return settle(session, diag);
}

bool session_without(struct session *session, enum transform_kind kind, struct diag *diag)
{
    transform_list *transforms = &session->selection.transforms;
    size_t at = 0, kept = 0;
    while (transforms->at[at].kind != kind)
        at++;
    forget_derived(session);
    free((char *)transforms->at[at].argument);
    memmove(&transforms->at[at], &transforms->at[at + 1],
            (--transforms->count - at) * sizeof *transforms->at);
    for (size_t i = 0; i < session->levels.count; i++) {
        struct level level = session->levels.at[i];
        bool is_later = level.transforms > at;
        if (is_later)
            forget_tree(&level);
        level.transforms -= is_later;
        if (is_later && kept == i)
            free(level.thread);
        else
            session->levels.at[kept++] = level;
    }
    session->levels.count = kept;
    session->selection = selection_at(session, &VEC_LAST(session->levels));
    /* A later choice may have named what only this one made. */
    while (session->levels.count > 1 && !VEC_LAST(session->levels).tree &&
           !compute(session, &VEC_LAST(session->levels), &session->selection, &(struct diag){0}))
        pop_level(session);
    return settle(session, diag);
}

bool session_step_metric(struct session *session, size_t by, struct diag *diag)
{
    const struct profile *profile = session->profiles[AFTER];
    size_t current = profile_find_metric(profile, session->tree->metric->name);
    struct selection selection = session->selection;
    struct level fresh = VEC_LAST(session->levels);
    fresh.selected = (struct selected){0};
    fresh.comparison = (struct comparison){0};
    fresh.tree = NULL;
    /* A metric that the selection or the baseline rules out is passed over. */
    for (size_t step = 1; step < profile->metrics.count && !fresh.tree; step++) {
        selection.metric = profile->metrics.at[(current + step * by) % profile->metrics.count].name;
        compute(session, &fresh, &selection, &(struct diag){0});
    }
    if (!fresh.tree)
        return diag_fail(diag, "There is no other metric to show.");
    forget_derived(session);
    for (size_t i = 0; i < session->levels.count; i++)
        forget_tree(&session->levels.at[i]);
    VEC_LAST(session->levels) = fresh;
    session->selection.metric = selection.metric;
    return settle(session, diag);
}

bool session_replace_profile(struct session *session, struct profile *profile, struct diag *diag)
{
    struct selection kept = session->selection;
    uint32_t metric = kept.metric ? profile_find_metric(profile, kept.metric) : NO_ID;
    kept.metric = metric == NO_ID ? NULL : profile->metrics.at[metric].name;
    const struct selection tries[] = {kept, {0}};
    for (size_t i = 0; i < COUNT_OF(tries); i++) {
        struct session fresh = {.profiles = {profile, session->profiles[BEFORE]},
                                .by_thread = session->by_thread,
                                .normalize = session->normalize};
        if (session_start(&fresh, &tries[i], i ? diag : &(struct diag){0})) {
            session->profiles[BEFORE] = NULL;
            session_free(session);
            *session = fresh;
            return true;
        }
        fresh.profiles[AFTER] = fresh.profiles[BEFORE] = NULL;
        session_free(&fresh);
    }
    profile_free(profile);
    return false;
}
