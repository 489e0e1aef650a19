#include "src/report/line.h"

static void end_run(struct line *line, enum tone tone)
{
    if (line->runs.count && VEC_LAST(line->runs).tone == tone)
        VEC_LAST(line->runs).end = line->text.count;
    else
        VEC_PUSH(line->runs, (struct run){line->text.count, tone});
}

void line_add(struct line *line, enum tone tone, struct str text)
{
    text_append_visible(&line->text, text);
    if (text.len)
        end_run(line, tone);
}

void line_printf(struct line *line, enum tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    line_add(line, tone, str_of(text));
    free(text);
}

void line_pad(struct line *line, size_t spaces)
{
    strbuf_repeat(&line->text, " ", spaces);
    if (spaces)
        end_run(line, TONE_PLAIN);
}

size_t line_width(const struct line *line)
{
    return text_width(strbuf_str(&line->text));
}

void line_clear(struct line *line)
{
    strbuf_truncate(&line->text, 0);
    line->runs.count = 0;
}

void line_free(struct line *line)
{
    free(line->text.at);
    free(line->runs.at);
    *line = (struct line){0};
}
