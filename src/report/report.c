#include "src/report/report.h"

#include <stdarg.h>

#include "src/report/styles.h"

void report_begin(struct report *report)
{
    report->lines = 0;
    if (report->style == STYLE_JSON) {
        report->json = json_writer_new(report->out);
        json_put_object(report->json, NULL);
    }
}

void report_end(struct report *report)
{
    if (report->json) {
        json_end_object(report->json);
        json_writer_free(report->json);
        report->json = NULL;
    }
}

void report_gap(struct report *report)
{
    if (report->style == STYLE_TEXT && report->lines)
        text_write_line(report, &(struct line){0});
}

static void write_wrapped(struct report *report, enum tone tone, const char *bullet,
                          const char *text)
{
    struct strbuf visible = {0};
    struct line line = {0};
    text_append_visible(&visible, str_of(text));
    size_t indent = strlen(bullet),
           width = report->width ? MAX(report->width, 20) - indent : SIZE_MAX;
    for (struct str rest = strbuf_str(&visible); rest.len; bullet = "") {
        line_clear(&line);
        line_printf(&line, TONE_PLAIN, "%-*s", (int)indent, bullet);
        line_add(&line, tone, text_wrap(&rest, width));
        text_write_line(report, &line);
    }
    line_free(&line);
    free(visible.at);
}

/* In Markdown every block ends in an empty line. */
static void write_prose(struct report *report, enum tone tone, const char *markup, const char *text)
{
    if (report->style == STYLE_TEXT) {
        write_wrapped(report, tone, *markup == '-' ? markup : "", text);
    } else if (report->style == STYLE_MARKDOWN) {
        fputs(markup, report->out);
        markdown_write_text(report->out, text);
        fputs("\n\n", report->out);
    }
}

void report_title(struct report *report, const char *text)
{
    write_prose(report, TONE_STRONG, "### ", text);
}

void report_heading(struct report *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    report_gap(report);
    write_prose(report, TONE_STRONG, "#### ", text);
    free(text);
}

void report_sentence(struct report *report, enum tone tone, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    write_prose(report, tone, "", text);
    free(text);
}

void report_item(struct report *report, const char *text)
{
    write_prose(report, TONE_PLAIN, "- ", text);
}

void report_command(struct report *report, const char *arguments)
{
    struct line line = {0};
    line_printf(&line, TONE_FAINT, "  proftree %s FILE", arguments);
    if (report->style == STYLE_TEXT)
        text_write_line(report, &line);
    else if (report->style == STYLE_MARKDOWN)
        fprintf(report->out, "    %s\n\n", strbuf_text(&line.text));
    line_free(&line);
}

void report_drawing(struct report *report, const struct line *line)
{
    if (report->style == STYLE_TEXT)
        text_write_line(report, line);
    else if (report->style == STYLE_MARKDOWN)
        fprintf(report->out, "    %s\n", strbuf_text(&line->text));
}

void report_end_drawing(struct report *report)
{
    if (report->style == STYLE_MARKDOWN)
        putc('\n', report->out);
}

void report_table(struct report *report, const char *key, enum table_role role, struct table table)
{
    if (report->style == STYLE_JSON && key)
        json_write_table(report->json, key, &table);
    else if (report->style == STYLE_CSV && role == TABLE_MAIN)
        csv_write_table(report->out, &table);
    else if (report->style == STYLE_MARKDOWN)
        markdown_write_table(report->out, &table);
    else if (report->style == STYLE_TEXT)
        text_write_table(report, &table);
}
