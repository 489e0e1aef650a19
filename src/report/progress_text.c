#include "src/report/progress_text.h"

#include <time.h>

#include "src/base/text.h"
#include "src/base/units.h"

enum { BAR_CELLS = 20, FIGURES = 46 };

char *progress_text(const char *source, uint64_t done, uint64_t size, size_t width)
{
    struct strbuf name = {0}, text = {0};
    text_append_visible(&name, str_of(basename(source)));
    strbuf_puts(&text, "reading ");
    text_append_clipped(&text, strbuf_str(&name), MAX(width, FIGURES + 8) - FIGURES);
    if (size) {
        double fraction = (double)MIN(done, size) / (double)size;
        size_t filled = (size_t)(fraction * BAR_CELLS);
        strbuf_puts(&text, " [");
        strbuf_repeat(&text, "#", filled);
        strbuf_repeat(&text, ".", BAR_CELLS - filled);
        strbuf_printf(&text, "] %3.0f%%", 100 * fraction);
    }
    strbuf_printf(&text, " %s", format_mean((double)done, UNIT_BYTES).text);
    free(name.at);
    return strbuf_take(&text);
}

double monotonic_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
