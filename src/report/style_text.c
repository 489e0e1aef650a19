#include "src/report/grid.h"
#include "src/report/styles.h"

static void print_line(struct report *report, const struct line *line)
{
    static const char *const escapes[TONE_COUNT] = {
        [TONE_STRONG] = "1", [TONE_FAINT] = "2", [TONE_HOT] = "31",
        [TONE_WARM] = "33",  [TONE_COOL] = "32", [TONE_DOUBT] = "35"};
    size_t length = line->text.count, start = 0;
    while (length && line->text.at[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < line->runs.count && start < length; i++) {
        const char *escape = report->color ? escapes[line->runs.at[i].tone] : NULL;
        size_t end = MIN(line->runs.at[i].end, length);
        if (escape)
            fprintf(report->out, "\033[%sm", escape);
        fwrite(line->text.at + start, 1, end - start, report->out);
        if (escape)
            fputs("\033[0m", report->out);
        start = end;
    }
    putc('\n', report->out);
}

void text_write_line(struct report *report, const struct line *line)
{
    if (report->take_line)
        report->take_line(report->taker, line);
    else
        print_line(report, line);
    report->lines++;
}

void text_write_table(struct report *report, const struct table *table)
{
    struct grid grid = {0};
    struct line line = {0};
    grid_measure(&grid, *table, 0, table->count, report->width);
    grid_titles(&grid, &line);
    if (str_trim(strbuf_str(&line.text)).len)
        text_write_line(report, &line);
    for (size_t i = 0; i < table->count && !(report->out && ferror(report->out)); i++) {
        line_clear(&line);
        grid_line(&grid, i, &line);
        text_write_line(report, &line);
    }
    line_free(&line);
    grid_free(&grid);
}
