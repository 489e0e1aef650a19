#include "src/report/chart.h"

#include <math.h>
#include <stdio.h>

#include "src/report/caption.h"

const char *chart_bar(int eighths)
{
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const marks[] = {" ", "_", ".", ":", "-", "=", "+", "*", "#"};
    int level = MIN(MAX(eighths, 0), 8);
    return text_glyph(bars[level], marks[level]);
}

int chart_height(int64_t value, int64_t peak, size_t rows)
{
    return value ? (int)MAX(lround(fraction_of(value, peak) * 8 * (double)rows), 1) : 0;
}

int64_t chart_peak(const int64_t *values, size_t count)
{
    int64_t peak = 0;
    for (size_t i = 0; i < count; i++)
        peak = MAX(peak, values[i]);
    return peak;
}

void chart_sparkline(struct line *line, enum tone tone, const int64_t *values, size_t count,
                     int64_t peak, size_t stretch)
{
    for (size_t cell = 0; cell < count * stretch; cell++)
        line_add(line, tone, str_of(chart_bar(chart_height(values[cell / stretch], peak, 1))));
}

struct time_style {
    double unit;
    const char *name;
    int decimals;
};

/* The unit that suits the latest time, and as many decimals as show a step, to within a tenth. */
static struct time_style style_for(int64_t latest, int64_t step)
{
    const char *const names[] = {"ns", text_glyph("µs", "us"), "ms", "s"};
    struct time_style style = {1, names[0], 0};
    for (size_t i = 1; i < COUNT_OF(names) && (double)latest >= 1000 * style.unit; i++)
        style = (struct time_style){1000 * style.unit, names[i], 0};
    for (int64_t digit = (int64_t)style.unit; step % digit && digit > step / 10; digit /= 10)
        style.decimals++;
    return style;
}

void chart_axis(struct line *line, const struct timeline *timeline, size_t stretch)
{
    static const uint32_t spacings[] = {1, 2, 4, 5, 10, 20, 25, 50, 100};
    size_t origin = line_width(line), width = timeline->count * stretch;
    struct time_style style = {0};
    uint32_t spacing = 1;
    for (size_t i = 0; i < COUNT_OF(spacings); i++) {
        spacing = spacings[i];
        style = style_for(timeline->covered.until,
                          (int64_t)MIN((__int128)timeline->step * spacing, INT64_MAX));
        if (spacing * stretch >= (size_t)snprintf(NULL, 0, "%.*f", style.decimals,
                                                  (double)timeline->covered.until / style.unit) +
                                     6)
            break;
    }
    for (uint32_t column = 0; column < timeline->count; column++) {
        int64_t time = timeline->start + column * timeline->step;
        if (time / timeline->step % spacing)
            continue;
        char *text = xformat("%s%.*f %s", text_glyph("▏", "|"), time ? style.decimals : 0,
                             (double)time / style.unit, style.name);
        size_t at = column * stretch;
        if (origin + at >= line_width(line) && (!at || at + text_width(str_of(text)) <= width)) {
            line_pad(line, origin + at - line_width(line));
            line_add(line, TONE_FAINT, str_of(text));
        }
        free(text);
    }
}

char *describe_window(struct window window, int64_t step)
{
    struct time_style style = style_for(window.until, step);
    return xformat("%.*f to %.*f %s", style.decimals, (double)window.from / style.unit,
                   style.decimals, (double)window.until / style.unit, style.name);
}

char *describe_phase(const struct tree *tree, const struct phases *phases,
                     const struct phase *phase)
{
    char *window = describe_window(phase->window, phases->step);
    char *name = caption_brief(tree_frame(tree, phase->frame));
    char *text =
        phase->frame != ROOT_FRAME
            ? xformat("%s: %s, %.0f%%", window, name, 100 * fraction_of(phase->cost, phase->total))
            : xformat("%s: %snothing", window, phase->total ? "almost " : "");
    free(name);
    free(window);
    return text;
}
