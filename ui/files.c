/* Writing a view or the profile, and opening another profile of the database. */
#include <unistd.h>

#include "src/base/outfile.h"
#include "src/export/export.h"
#include "src/report/header.h"
#include "ui/browser.h"

enum { FILE_WIDTH = 100 };

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && str_is_folded(str_of(dot + 1), extension);
}

static void save_profile(struct browser *browser, const char *path, struct diag *diag)
{
    struct profile *profile = browser->context.session.profiles[AFTER];
    const char *name = profile->name ? profile->name : profile->source;
    struct store *store = store_open(path, STORE_CREATE, diag);
    if (store && store_save(store, profile, name) && store_commit(store))
        context_say(&browser->context, "Stored the whole profile as %s:%s", path, name);
    store_close(store);
}

static void write_report(void *context, FILE *out)
{
    struct browser *browser = context;
    const char *path = strbuf_text(&browser->typed);
    const struct session *session = &browser->context.session;
    struct report report = {.out = out, .width = MAX(browser->context.width, FILE_WIDTH)};
    report.style = has_extension(path, "json")  ? STYLE_JSON
                   : has_extension(path, "csv") ? STYLE_CSV
                   : has_extension(path, "md")  ? STYLE_MARKDOWN
                                                : STYLE_TEXT;
    report_begin(&report);
    report_header(&report, session->tree, &session->selection);
    view_table[browser->shown]->write(browser_view(browser), &report);
    report_end(&report);
}

/* As a picture, or else as a report. */
static void write_view(struct browser *browser, const struct exporter *picture, struct diag *diag)
{
    const struct session *session = &browser->context.session;
    const char *path = strbuf_text(&browser->typed);
    bool quotes = browser->context.source_folders.count && !session->diff;
    struct export_job job = {.exporter = picture,
                             .tree = session->tree,
                             .selection = &session->selection,
                             .diff = session->diff,
                             .sources = quotes ? browser->context.sources : NULL,
                             .diag = diag};
    if (picture ? export_to_file(&job, path) : outfile_write(path, write_report, browser, diag))
        context_say(&browser->context, "Wrote %s", path);
    diag_clear(&job.notes);
}

static bool is_input(const struct origin *origin, const char *path)
{
    for (size_t i = 0; i < origin->files.count; i++)
        if (same_file(path, origin->files.at[i]))
            return true;
    return false;
}

/* No shell has seen the path. */
static void expand_home(struct strbuf *path)
{
    const char *home = getenv("HOME");
    if (!home || !str_starts(strbuf_str(path), STR("~/")))
        return;
    char *typed = strbuf_take(path);
    strbuf_printf(path, "%s%s", home, typed + 1);
    free(typed);
}

void write_to_typed_path(struct browser *browser, bool replace)
{
    expand_home(&browser->typed);
    const char *path = strbuf_text(&browser->typed);
    const struct exporter *exporter = exporter_implied(path);
    bool is_database = store_is_database(path);
    struct diag diag = {0};
    if (!is_database && is_input(&browser->origin, path))
        diag_fail(&diag, "%s is an input, and is never written over", path);
    else if (is_database || has_extension(path, "db") || has_extension(path, "sqlite"))
        save_profile(browser, path, &diag);
    else if (exporter && !exporter->picture)
        diag_fail(&diag, "%s is written by `proftree export`; y gives the flags.", exporter->name);
    else if (!replace && access(path, F_OK) == 0)
        browser->prompt = PROMPT_REPLACE;
    else
        write_view(browser, exporter, &diag);
    if (diag.failed)
        context_say(&browser->context, "%s", diag.message);
}

void show_other_profiles(struct browser *browser)
{
    struct diag diag = {0};
    const char *current = browser->context.session.profiles[AFTER]->name;
    if (!browser->origin.database) {
        context_say(&browser->context, "The input is not one database; w stores it in one.");
        return;
    }
    struct store *store = store_open(browser->origin.database, STORE_READ, &diag);
    stored_list stored = store ? store_list(store) : (stored_list){0};
    store_close(store);
    for (size_t i = 0; i < stored.count; i++) {
        VEC_PUSH(browser->menu, xstrdup(stored.at[i].name));
        VEC_PUSH(browser->page.lines, (struct line){0});
        line_printf(&VEC_LAST(browser->page.lines), TONE_PLAIN, "%s  %s", stored.at[i].imported_at,
                    stored.at[i].name);
        if (strcmp(stored.at[i].name, current) == 0)
            browser->page.list.cursor = i;
    }
    browser->page.is_menu = stored.count;
    browser->page_title = "Open another profile";
    stored_list_free(&stored);
    if (diag.failed)
        context_say(&browser->context, "%s", diag.message);
}

/* The transforms and the baseline stay, where they fit the new profile. */
void open_other_profile(struct browser *browser, const char *name)
{
    struct session *session = &browser->context.session;
    struct diag diag = {0};
    struct store *store = store_open(browser->origin.database, STORE_READ, &diag);
    struct profile *profile = load_stored(&browser->origin.loader, store, name, DEPTH_TREE, &diag);
    store_close(store);

    if (!profile || !session_replace_profile(session, profile, &diag)) {
        context_say(&browser->context, "%s", diag.message);
        return;
    }
    browser_close_views(browser);
    free(browser->other_input);
    browser->other_input = xformat("%s:%s", browser->origin.database, name);
    browser_reopen(browser);
}
