/* The keys that change the tree: transforms, a thread, the metric, a finding, and undo. */
#include "src/analysis/threads.h"
#include "src/base/pattern.h"
#include "src/report/findings_text.h"
#include "ui/browser.h"
#include "ui/matches.h"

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

static void transform_matches(struct browser *browser, enum transform_kind kind, struct diag *diag)
{
    struct context *context = &browser->context;
    bool any = false;
    for (size_t i = 0; context->matches && i < session_functions(&context->session)->count; i++)
        any |= context->matches[context->session.functions.at[i].frame];
    if (!any) {
        diag_fail(diag, "Search for some functions first, with /.");
        return;
    }
    char *pattern =
        xformat("%s%s", matches_any_case(browser->pattern) ? "(?i)" : "", browser->pattern);
    if (session_transform(&context->session, (struct transform){kind, pattern}, diag)) {
        free(browser->pattern);
        browser->pattern = NULL;
    }
    free(pattern);
}

static void toggle_mine(struct context *context, struct diag *diag)
{
    struct session *session = &context->session;
    if (selection_has(&session->selection, TRANSFORM_MINE)) {
        session_without(session, TRANSFORM_MINE, diag);
    } else if (session_transform(session, (struct transform){TRANSFORM_MINE, NULL}, diag)) {
        char *guess = describe_own_code(session->tree);
        context_say(context, "%s", guess);
        free(guess);
    }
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

static bool narrow_to(struct session *session, const struct finding *finding, struct diag *diag)
{
    const struct profile *profile = session->profiles[AFTER];
    size_t count = profile->metrics.count,
           shown = profile_find_metric(profile, session->tree->metric->name);
    size_t by = ((size_t)(finding->metric - profile->metrics.at) + count - shown) % count;
    char *label =
        finding->thread == NO_ID ? NULL : thread_label(&profile->frames.at[finding->thread]);
    char *pattern = label || finding->label.key
                        ? pattern_for_exactly(label ? label : finding->label.value)
                        : NULL;
    char *where = finding->label.key ? xformat("%s=%s", finding->label.key, pattern) : NULL;
    bool sound =
        (!by || session_step_metric(session, by, diag)) &&
        (!window_is_set(finding->window) || session_keep_range(session, finding->window, diag)) &&
        (!label || session_keep_thread(session, pattern, diag)) &&
        (!where || session_keep_label(session, where, diag));
    free(where);
    free(pattern);
    free(label);
    return sound;
}

void show_evidence(struct browser *browser)
{
    struct context *context = &browser->context;
    struct session *session = &context->session;
    struct finding finding =
        session_findings(session)->at[context->finding - 1]; /* its text may go */
    struct diag diag = {0};
    bool in_tree =
        window_is_set(finding.window) || finding.thread != NO_ID || finding.frame == NO_ID;
    context->finding = 0;
    if (!narrow_to(session, &finding, &diag))
        context_say(context, "%s", diag.message);
    browser->previous = VIEW_TREE;
    start_afresh(browser, in_tree ? VIEW_TREE : finding.line ? VIEW_SOURCE : VIEW_CALLS);
    if (finding.frame == NO_ID)
        return;
    free(browser->followed);
    browser->followed = xstrdup(tree_frame(session->tree, finding.frame)->name);
    browser->followed_spot = (struct spot){finding.frame, NO_ID, 0, NO_ID};
    browser_follow_selection(browser);
    if (browser->shown == VIEW_SOURCE)
        view_source_go_to(browser_view(browser), finding.line);
}

void choose_tree(struct browser *browser, enum action action)
{
    static const enum transform_kind kinds[] = {[ACT_FOCUS] = TRANSFORM_FOCUS,
                                                [ACT_HIDE] = TRANSFORM_HIDE,
                                                [ACT_DROP] = TRANSFORM_DROP,
                                                [ACT_COLLAPSE] = TRANSFORM_COLLAPSE};
    struct session *session = &browser->context.session;
    unsigned version = session->version;
    bool changes_metric = action == ACT_METRIC || action == ACT_PREVIOUS_METRIC;
    struct diag diag = {0};
    if (action == ACT_UNDO)
        session_undo(session, &diag);
    else if (changes_metric)
        session_step_metric(
            session, action == ACT_METRIC ? 1 : session->profiles[AFTER]->metrics.count - 1, &diag);
    else if (action == ACT_MINE)
        toggle_mine(&browser->context, &diag);
    else if (action == ACT_HIDE_MATCHES || action == ACT_DROP_MATCHES)
        transform_matches(browser, action == ACT_HIDE_MATCHES ? TRANSFORM_HIDE : TRANSFORM_DROP,
                          &diag);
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
    if (changes_metric) {
        start_afresh(browser, browser->shown);
    } else {
        browser_close_views(browser);
        browser_reopen(browser);
    }
}
