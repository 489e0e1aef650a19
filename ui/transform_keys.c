/* The keys that change the tree: transforms, a thread, the metric, and undo. */
#include "src/analysis/threads.h"
#include "src/base/pattern.h"
#include "ui/browser.h"

/* A transform goes by name, as its flag does, so it takes namesakes too. */
static void tell_of_namesakes(struct context *context, const struct tree *tree, const char *name)
{
    function_list functions = functions_of(tree);
    size_t count = 0;
    for (size_t i = 0; i < functions.count; i++)
        count += strcmp(tree_frame(tree, functions.at[i].frame)->name, name) == 0;
    if (count > 1)
        context_say(context, "That applies to all %zu functions named %s.", count, name);
    free(functions.at);
}

static void transform_selected(struct browser *browser, enum transform_kind kind, struct diag *diag)
{
    struct session *session = &browser->context.session;
    uint32_t id = browser_spot(browser).frame;
    if (id == NO_ID || tree_frame(session->tree, id)->kind == FRAME_THREAD) {
        diag_fail(diag, "Select a function first.");
        return;
    }
    const struct frame *frame = tree_frame(session->tree, id);
    if (frame->has_namesake)
        tell_of_namesakes(&browser->context, session->tree, frame->name);
    char *pattern = pattern_for_exactly(frame->name);
    session_transform(session, (struct transform){kind, pattern}, diag);
    free(pattern);
}

static void group_further(struct session *session, struct diag *diag)
{
    const struct level *level = &VEC_LAST(session->levels);
    bool just_transformed = session->levels.count > 1 && level->transforms > level[-1].transforms;
    const struct transform *last =
        just_transformed ? &VEC_LAST(session->selection.transforms) : NULL;
    bool grouped = last && last->kind == TRANSFORM_GROUP_BY;
    const char *next = !grouped ? "class" : strcmp(last->argument, "class") == 0 ? "package" : NULL;
    if ((!grouped || session_undo(session, diag)) && next)
        session_transform(session, (struct transform){TRANSFORM_GROUP_BY, next}, diag);
}

void start_afresh(struct browser *browser, enum view_number shown)
{
    browser_close_views(browser);
    free(browser->followed);
    browser->followed = NULL;
    browser->shown = shown;
    browser_reopen(browser);
}

void choose_thread(struct browser *browser)
{
    struct session *session = &browser->context.session;
    struct diag diag = {0};
    char *label = thread_label(&session->profiles[AFTER]->frames.at[browser_spot(browser).thread]);
    char *pattern = pattern_for_exactly(label);
    if (session_keep_thread(session, pattern, &diag))
        start_afresh(browser, VIEW_TREE);
    else
        context_say(&browser->context, "%s", diag.message);
    free(pattern);
    free(label);
}

void choose_tree(struct browser *browser, enum action action)
{
    static const enum transform_kind kinds[] = {[ACT_FOCUS] = TRANSFORM_FOCUS,
                                                [ACT_HIDE] = TRANSFORM_HIDE,
                                                [ACT_DROP] = TRANSFORM_DROP,
                                                [ACT_COLLAPSE] = TRANSFORM_COLLAPSE};
    struct session *session = &browser->context.session;
    unsigned version = session->version;
    struct diag diag = {0};
    if (action == ACT_UNDO)
        session_undo(session, &diag);
    else if (action == ACT_METRIC)
        session_next_metric(session, &diag);
    else if (action == ACT_GROUP)
        group_further(session, &diag);
    else if (action == ACT_RECURSION)
        session_transform(session, (struct transform){TRANSFORM_COLLAPSE_RECURSION, NULL}, &diag);
    else
        transform_selected(browser, kinds[action], &diag);
    if (diag.failed)
        context_say(&browser->context, "%s", diag.message);
    if (session->version == version)
        return;
    if (action == ACT_METRIC) {
        start_afresh(browser, browser->shown);
    } else {
        browser_close_views(browser);
        browser_reopen(browser);
    }
}
