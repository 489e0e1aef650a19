#include "src/cli/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "src/report/progress_text.h"

enum { WIDTH = 70 };

#define FIRST_DELAY 0.5
#define LATER_DELAY 0.1

static bool draw(void *context, const char *source, uint64_t done, uint64_t size)
{
    struct progress_bar *bar = context;
    double now = monotonic_seconds();
    if (now >= bar->next) {
        char *text = progress_text(source, done, size, WIDTH);
        fprintf(stderr, "\r%s\033[K", text);
        free(text);
        *bar = (struct progress_bar){now + LATER_DELAY, true};
    }
    return true;
}

struct progress progress_bar_start(struct progress_bar *bar)
{
    *bar = (struct progress_bar){monotonic_seconds() + FIRST_DELAY, false};
    return (struct progress){isatty(STDERR_FILENO) ? draw : NULL, bar};
}

void progress_bar_end(struct progress_bar *bar)
{
    if (bar->drawn)
        fputs("\r\033[K", stderr);
    progress_bar_start(bar);
}
