/* The findings, then all that `proftree info` prints. */
#include "src/report/on_one_profile.h"
#include "src/report/on_several_profiles.h"
#include "ui/pager.h"
#include "ui/view.h"

enum { ROWS_OF_A_TABLE = 1000 };

struct info_view {
    struct context *context;
    struct pager page;
    size_t width;
};

static void *open_view(struct context *context)
{
    struct info_view *view = xcalloc(1, sizeof *view);
    view->context = context;
    return view;
}

static void close_view(void *state)
{
    pager_free(&((struct info_view *)state)->page);
    free(state);
}

static void write_info(struct session *session, struct report *report, size_t limit)
{
    const finding_list *findings = session_findings(session);
    if (session->diff && report_is_for_people(report))
        report_verdict(report, session->diff);
    if (findings->count)
        report_heading(report, "Findings");
    for (size_t i = 0; i < findings->count; i++)
        report_item(report, findings->at[i].text);
    report_info(report, session_tree_with_threads(session), limit);
}

static void draw(void *state, struct area area)
{
    struct info_view *view = state;
    if (view->width != area.screen->width) {
        view->width = area.screen->width;
        pager_free(&view->page);
        struct report report = pager_report(&view->page, view->width);
        write_info(&view->context->session, &report, ROWS_OF_A_TABLE);
    }
    pager_draw(&view->page, area);
}

static enum outcome act(void *state, enum action action)
{
    return pager_move(&((struct info_view *)state)->page, action) ? OUTCOME_DONE : OUTCOME_IGNORED;
}

static void command(const void *state, struct strbuf *name, struct strbuf *flags)
{
    (void)state;
    strbuf_puts(name, "info");
    strbuf_puts(flags, " --limit 0");
}

static void write_view(void *state, struct report *report)
{
    write_info(&((struct info_view *)state)->context->session, report, 0);
}

const struct view_ops view_info = {
    .title = "Info",
    .hints = "Tab next metric  w write  o other profile",
    .open = open_view,
    .close = close_view,
    .draw = draw,
    .act = act,
    .command = command,
    .write = write_view,
};
