/*
 * Times the browser on a stored profile, with no terminal: from opening the database to the first
 * screen, and from each key to its screen. Prints lines of "group, what, milliseconds".
 */
#include <locale.h>
#include <time.h>

#include "src/store/store.h"
#include "ui/browser.h"

enum { WIDTH = 160, HEIGHT = 50 };

/* In each, the keys before the bar set the scene; the slowest of those after it is the figure. */
static const struct {
    const char *group, *what, *keys;
} trials[] = {
    {"move", "down, up, first, last", "|jjjkkGg"},
    {"move", "open, close, hot path", "g|lllhh\n\n*"},
    {"move", "open all below the largest root", "g|E"},
    {"move", "move and close with all open", "|Gkh\n\ngj\n\n"},
    {"move", "close all", "|C"},
    {"move", "next hot path", "|]]]["},
    {"view", "change view", "|2345671"},
    {"move", "in the function table", "2g|jGg\n\n"},
    {"move", "in the bottom-up tree", "3g|j\nj\nj\nh"},
    {"move", "in calls", "4|k\nj\n"},
    {"move", "in the flame graph", "5|kkjjl\n"},
    {"view", "search, as typed", "1|/Buffer.*read\nnN"},
    {"view", "filter, as typed", "|\\Token\n\033"},
    {"view", "sort", "2|ssssss"},
    {"view", "focus, undo", "1g|fu"},
    {"view", "hide, drop, collapse", "]|mu]du]cu"},
    {"view", "collapse recursion", "|ru"},
    {"view", "group", "|ppu"},
    {"view", "only own code, its findings", "|aFa"},
    {"view", "open source, timeline, labels", "|890"},
    {"move", "in the timeline", "9|lllLLLH"},
    {"range", "choose a tenth of the time", "9glLLLLLLLLLLLL|\n"},
    {"view", "undo that", "|u"},
    {"view", "the tree of that range", "9glLLLLLLLLLLLL\n|1u"},
};

static double cpu_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double press_and_draw(struct browser *browser, struct screen *screen, uint32_t key)
{
    double start = cpu_milliseconds();
    browser_press(browser, (struct press){.key = key});
    screen_reset(screen, WIDTH, HEIGHT);
    browser_draw(browser, screen);
    return cpu_milliseconds() - start;
}

static void run_trials(struct browser *browser, struct screen *screen)
{
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        if (strcmp(trials[i].group, "range") == 0 &&
            !browser->context.session.tree->metric->pieces.timed)
            break;
        double slowest = 0;
        for (const char *key = trials[i].keys; *key; key++) {
            double taken = press_and_draw(browser, screen, (uint32_t)*key);
            slowest = *key == '|' ? 0 : MAX(slowest, taken);
        }
        printf("%s\t%s\t%.1f\n", trials[i].group, trials[i].what, slowest);
    }
}

int main(int argc, char **argv)
{
    struct diag diag = {0};
    struct browser browser = {0};
    struct screen screen = {0};
    struct session *session = &browser.context.session;
    setlocale(LC_CTYPE, "C.UTF-8");
    mem_prepare_heap();
    double start = cpu_milliseconds();
    struct store *store = argc == 2 ? store_open(argv[1], STORE_READ, &diag) : NULL;
    session->profiles[AFTER] = store ? store_load(store, NULL, DEPTH_PIECES) : NULL;
    store_close(store);
    if (!session->profiles[AFTER] || !session_start(session, &(struct selection){0}, &diag)) {
        fprintf(stderr, "usage: keys DATABASE\n%s\n", diag.message);
        return 2;
    }
    browser.context.sources = sources_new(NULL, 0, &diag);
    browser_start(&browser, WIDTH, HEIGHT);
    press_and_draw(&browser, &screen, PRESS_NOTHING);
    printf("open\tfirst screen\t%.1f\n", cpu_milliseconds() - start);
    run_trials(&browser, &screen);
    browser_free(&browser);
    screen_free(&screen);
    return 0;
}
