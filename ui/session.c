#include "ui/session.h"

#include "src/report/caption.h"

static char *copy_or_null(const char *text)
{
    return text ? xstrdup(text) : NULL;
}

static void forget_derived(struct session *session)
{
    selected_free(&session->with_threads);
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

static void push_level(struct session *session, const char *thread,
                       const struct transform *transform)
{
    if (transform)
        VEC_PUSH(session->selection.transforms,
                 (struct transform){transform->kind, copy_or_null(transform->argument)});
    VEC_PUSH(session->levels, (struct level){.thread = copy_or_null(thread),
                                             .transforms = session->selection.transforms.count});
    session->selection.thread = VEC_LAST(session->levels).thread;
}

static void pop_level(struct session *session)
{
    struct level *level = &session->levels.at[--session->levels.count];
    const struct level *below = session->levels.count ? level - 1 : &(struct level){0};
    forget_tree(level);
    free(level->thread);
    while (session->selection.transforms.count > below->transforms)
        free((char *)session->selection.transforms.at[--session->selection.transforms.count]
                 .argument);
    session->selection.thread = below->thread;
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
    session->selection.metric = selection->metric;
    push_level(session, NULL, NULL);
    if (selection->thread)
        push_level(session, selection->thread, NULL);
    for (size_t i = 0; i < selection->transforms.count; i++)
        push_level(session, selection->thread, &selection->transforms.at[i]);
    return settle(session, diag);
}

void session_free(struct session *session)
{
    forget_derived(session);
    while (session->levels.count)
        pop_level(session);
    free(session->levels.at);
    free(session->selection.transforms.at);
    study_free(session->study);
    profile_free(session->profiles[AFTER]);
    profile_free(session->profiles[BEFORE]);
    *session = (struct session){0};
}

bool session_transform(struct session *session, struct transform transform, struct diag *diag)
{
    push_level(session, session->selection.thread, &transform);
    struct level *level = &VEC_LAST(session->levels);
    bool matched = false;
    if (!session->diff)
        level->tree = level->selected.tree =
            transform_apply(session->tree, transform, &matched, diag);
    return settle(session, diag);
}

bool session_keep_thread(struct session *session, const char *pattern, struct diag *diag)
{
    push_level(session, pattern, NULL);
    return settle(session, diag);
}

bool session_undo(struct session *session, struct diag *diag)
{
    if (session->levels.count < 2)
        return diag_fail(diag, "There is nothing to undo.");
    struct level *below = &VEC_LAST(session->levels) - 1;
    struct selection earlier = session->selection;
    earlier.thread = below->thread;
    earlier.transforms.count = below->transforms;
    if (!below->tree && !compute(session, below, &earlier, diag))
        return false;
    forget_derived(session);
    pop_level(session);
    return settle(session, diag);
}

bool session_next_metric(struct session *session, struct diag *diag)
{
    const struct profile *profile = session->profiles[AFTER];
    size_t current = profile_find_metric(profile, session->tree->metric->name);
    struct selection selection = session->selection;
    struct level fresh = VEC_LAST(session->levels);
    fresh = (struct level){.thread = fresh.thread, .transforms = fresh.transforms};
    /* A metric that the selection or the baseline rules out is passed over. */
    for (size_t step = 1; step < profile->metrics.count && !fresh.tree; step++) {
        selection.metric = profile->metrics.at[(current + step) % profile->metrics.count].name;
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

const struct tree *session_tree_with_threads(struct session *session)
{
    const struct profile *profile = session->profiles[AFTER];
    const struct tree *own =
        session->diff ? VEC_LAST(session->levels).comparison.sides[AFTER].tree : session->tree;
    if (session->by_thread || !nodes_have_threads(&profile->nodes, &profile->frames))
        return own;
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

const finding_list *session_findings(struct session *session)
{
    if (!session->has_findings) {
        const struct tree *tree = session_tree_with_threads(session);
        struct outline *merged = outline_new(tree, OUTLINE_MERGED);
        function_list functions = functions_of(tree);
        session->findings = findings_of(merged, &functions, caption_brief);
        session->has_findings = true;
        free(functions.at);
        outline_free(merged);
    }
    return &session->findings;
}
