#include "src/report/caption.h"
#include "src/report/styles.h"

enum { GUIDE_ROOM = 60, WIDEST_NAME = 120 };

void markdown_write_text(FILE *out, const char *text)
{
    struct strbuf visible = {0};
    text_append_visible(&visible, str_of(text));
    for (size_t i = 0; i < visible.count; i++) {
        char c = visible.at[i];
        if (c == '<' || c == '&') {
            fputs(c == '<' ? "&lt;" : "&amp;", out);
            continue;
        }
        if (strchr("\\`*_[]>|~#$!@", c) || (!i && strchr("-+=", c)))
            putc('\\', out);
        putc(c, out);
    }
    free(visible.at);
}

/*
 * A code span, fenced by more backticks than it holds in a row. Its spaces are kept from merging.
 */
static void write_code(FILE *out, struct str guide, struct str text)
{
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < text.len; i++) {
        run = text.ptr[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    struct strbuf span = {0};
    strbuf_repeat(&span, "`", longest + 1);
    strbuf_puts(&span, longest ? " " : "");
    for (size_t i = 0; i < guide.len; i++)
        strbuf_add(&span, guide.ptr[i] == ' ' ? STR("\u00a0") : (struct str){guide.ptr + i, 1});
    for (size_t i = 0; i < text.len; i++)
        strbuf_add(&span, text.ptr[i] == '|' ? STR("\\|") : (struct str){text.ptr + i, 1});
    strbuf_puts(&span, longest ? " " : "");
    strbuf_repeat(&span, "`", longest + 1);
    if (guide.len || text.len)
        fputs(span.at, out);
    free(span.at);
}

static void write_cell(FILE *out, const struct row *row, const struct cell *cell)
{
    struct strbuf text = {0};
    if (cell->type != CELL_NAME) {
        cell_format(cell, &text);
        if (cell_is_number(cell) && !cell->guessed)
            fputs(strbuf_text(&text), out);
        else
            markdown_write_text(out, strbuf_text(&text));
    } else {
        strbuf_puts(&text, cell->guessed ? "~" : "");
        if (cell->frame)
            caption_append(&text, cell->frame, WIDEST_NAME, false);
        else
            text_append_visible(&text, str_of(cell->text));
        strbuf_add(&text, strbuf_str(&row->suffix));
        write_code(out, strbuf_str(&row->guide), strbuf_str(&text));
    }
    free(text.at);
}

enum part { TITLES, RULE, CELLS };

static void write_row(FILE *out, const struct row *row, enum part part)
{
    for (int names = 0; names <= 1; names++) {
        for (size_t i = 0; i < row->cells.count; i++) {
            const struct cell *cell = &row->cells.at[i];
            if (!cell->title || cell->type == CELL_BAR || (cell->type == CELL_NAME) != names)
                continue;
            fputs("| ", out);
            if (part == TITLES)
                markdown_write_text(out, cell->title);
            else if (part == RULE)
                fputs(cell_is_number(cell) ? "--:" : "---", out);
            else
                write_cell(out, row, cell);
            putc(' ', out);
        }
    }
    fputs("|\n", out);
}

void markdown_write_table(FILE *out, const struct table *table)
{
    struct row row = {.guide_room = GUIDE_ROOM};
    table_fill(table, NULL, &row);
    write_row(out, &row, TITLES);
    write_row(out, &row, RULE);
    for (size_t i = 0; i < table->count && !ferror(out); i++) {
        table_fill(table, table_item(table, i), &row);
        write_row(out, &row, CELLS);
    }
    putc('\n', out);
    row_free(&row);
}
