#include <unistd.h>

#include "src/cli/inputs.h"
#include "src/report/progress_text.h"
#include "ui/browser.h"
#include "ui/editor.h"
#include "ui/terminal.h"

#define FIRST_DELAY 0.5
#define LATER_DELAY 0.05

struct loading {
    struct job *job;
    struct screen screen;
    double next;
    bool said_waiting;
};

/*
 * While a pipe is still silent the terminal is left alone: its writer may be asking for a password.
 */
static bool show_progress(void *context, const char *source, uint64_t done, uint64_t size)
{
    struct loading *loading = context;
    if (monotonic_seconds() < loading->next)
        return true;
    loading->next = monotonic_seconds() + LATER_DELAY;
    if (!done && !size && !terminal_is_open()) {
        if (!loading->said_waiting)
            tell_user("waiting for %s; Ctrl-C cancels", source);
        loading->said_waiting = true;
        return true;
    }
    if (!terminal_open(loading->job->report.color, &loading->job->diag))
        return false;
    struct screen *screen = &loading->screen;
    terminal_prepare(screen);
    struct area area = {screen, 0, screen->height};
    char *text = progress_text(source, done, size, screen->width);
    screen_add(screen, &area_row(area, 0)->line, TONE_PLAIN, text);
    screen_add(screen, &area_row(area, 1)->line, TONE_FAINT, "q or Esc cancels");
    free(text);
    terminal_show(screen);
    uint32_t key = terminal_read(false).key;
    return key != 'q' && key != PRESS_ESCAPE && key != PRESS_HANG_UP;
}

static bool load(struct job *job, struct session *session, struct loading *loading)
{
    const struct options *options = &job->options;
    job->loader.reading.progress = (struct progress){show_progress, loading};
    job->loader.loaded = NULL; /* the browser shows warnings itself */
    session->by_thread = options->by_thread;
    session->normalize = options->normalize;
    return (!options->baseline || (session->profiles[BEFORE] = load_input(
                                       &job->loader, options->baseline, DEPTH_TREE, &job->diag))) &&
           (session->profiles[AFTER] = load_merged(&job->loader, job->arguments,
                                                   job->argument_count, DEPTH_TREE, &job->diag)) &&
           session_start(session, &options->selection, &job->diag);
}

static const char *file_of(const char *word)
{
    return strcmp(word, "-") == 0 ? "/dev/stdin" : word;
}

static struct origin origin_of(const struct job *job, const struct location *first)
{
    const struct options *options = &job->options;
    struct origin origin = {
        .baseline = options->baseline,
        .loader = {.reading.dimensions = ALL_DIMENSIONS, .demangle = options->demangle}};
    origin.database = job->argument_count == 1 && first->is_database ? first->path : NULL;
    for (size_t i = 0; i < job->argument_count; i++) {
        VEC_PUSH(origin.inputs, job->arguments[i]);
        VEC_PUSH(origin.files, file_of(job->arguments[i]));
    }
    if (options->baseline)
        VEC_PUSH(origin.files, file_of(options->baseline));
    if (options->reading.rules)
        VEC_PUSH(origin.files, file_of(options->reading.rules));
    for (size_t i = 0; i < options->reading_words.count && !options->selection.by_time; i++)
        VEC_PUSH(origin.flags, options->reading_words.at[i]);
    if (options->demangle)
        VEC_PUSH(origin.flags, "--demangle");
    return origin;
}

static void interact(struct browser *browser, struct screen *screen)
{
    terminal_prepare(screen);
    browser_start(browser, screen->width, screen->height);
    if (browser->context.session.normalize && !browser->origin.baseline)
        context_say(&browser->context, "--normalize does nothing without --baseline.");
    while (!browser->done) {
        terminal_prepare(screen);
        browser_draw(browser, screen);
        terminal_show(screen);
        browser_press(browser, terminal_read(true));
        struct diag diag = {0};
        if (browser->edit_path && !editor_run(browser->edit_path, browser->edit_line, &diag))
            context_say(&browser->context, "%s", diag.message);
        browser->edit_path = NULL;
    }
}

static void run(struct job *job)
{
    if (!isatty(STDOUT_FILENO)) {
        diag_fail(&job->diag, "the browser needs a terminal; `proftree summary` prints a report");
        return;
    }
    struct location first = load_locate(job->arguments[0]);
    struct browser browser = {.origin = origin_of(job, &first)};
    struct loading loading = {.job = job, .next = monotonic_seconds() + FIRST_DELAY};
    const text_list *folders = &job->options.sources;
    browser.context.source_folders = *folders;
    browser.context.sources = sources_new(folders->at, folders->count, &job->diag);
    if (browser.context.sources && load(job, &browser.context.session, &loading) &&
        terminal_open(job->report.color, &job->diag))
        interact(&browser, &loading.screen);
    terminal_close();
    job->loader.reading.progress = (struct progress){0};
    screen_free(&loading.screen);
    browser_free(&browser);
    free(browser.origin.inputs.at);
    free(browser.origin.files.at);
    free(browser.origin.flags.at);
    free(first.path);
}

const struct command command_browse = {
    .name = "browse",
    .bit = BROWSE,
    .arguments = "INPUT...",
    .fewest = 1,
    .most = ANY_NUMBER,
    .summary = "explore a profile in the terminal",
    .details = "It opens on the findings and the hot path. The digits change the view, ? lists the "
               "keys and q quits. Keys come from the terminal, so the profile may come from a "
               "pipe.",
    .example = "proftree browse new.jfr --baseline old.jfr",
    .needs = {.lines = true, .times = true, .labels = true, .slow_calls = true},
    .run = run,
};
