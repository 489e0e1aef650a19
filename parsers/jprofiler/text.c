/*
 * JProfiler's rows as text, which is what copying its HTML export from a browser gives. They reach
 * us through tickets and mail: among prose, quoted, wrapped, and often with no indent left.
 */
#include <ctype.h>

#include "parsers/jprofiler/view.h"

enum { LONGEST_WRAPPED_ROW = 4096 };

struct text_reader {
    struct jprofiler_view *view;
    struct diag *diag;
    struct jprofiler_grammar grammar;
    bool in_header;
    bool after_gap;        /* the last line was no row */
    struct strbuf wrapped; /* the start of a row whose rest may be on the next line */
    uint64_t wrapped_line;
    uint64_t stray_line; /* the first line of other text since the last row, or 0 */
};

/* A method, or a node that splits the tree by request, such as "HTTP: /login". */
static bool is_node_name(struct str name)
{
    name = jprofiler_function_name(name);
    return jprofiler_is_qualified(name) || str_starts(name, STR("HTTP: ")) ||
           str_starts(name, STR("URL: "));
}

static struct str unquoted(struct str line)
{
    do
        number_skip_spaces(&line);
    while (str_skip(&line, STR(">")));
    return cell_trim(line);
}

/* A sentence can start with "5 s", so a row needs a percent, a count or a method's name. */
static bool is_telling(const struct jprofiler_row *row)
{
    return str_ends(row->word, STR(".")) || is_node_name(row->name);
}

/* As in "40% - 12 s of it is spent parsing". */
static bool is_prose(const struct jprofiler_row *row)
{
    struct str rest = jprofiler_function_name(row->name), word = str_cut(&rest, ' ');
    return rest.len && islower((unsigned char)word.ptr[0]) && !jprofiler_is_qualified(word);
}

/* A count, or a percent sign that may follow a number. */
static bool has_sign_of_row(struct str line)
{
    return (line.len && memchr(line.ptr + 1, '%', line.len - 1)) || str_find(line, STR(" inv."));
}

enum confidence jprofiler_sniff_text(struct str head)
{
    enum { PLAIN_ROWS_NEEDED = 3 };
    struct diag diag = {0};
    struct jprofiler_grammar grammar = {.diag = &diag};
    struct jprofiler_row row;
    size_t plain_rows = 0;
    bool found = false;
    for (struct str line; !found && str_next_line(&head, &line);) {
        if (!has_sign_of_row(line))
            continue;
        if (jprofiler_match_node(&grammar, line, &row)) {
            plain_rows += !is_prose(&row) && row.percent.len > 2 &&
                          !is_digit(row.percent.ptr[row.percent.len - 2]);
            found = ((row.percent.len || row.count.len) && is_telling(&row)) ||
                    plain_rows == PLAIN_ROWS_NEEDED;
        } else if (jprofiler_match_hot_spot(&grammar, line, &row)) {
            found = is_telling(&row) && (row.count.len || str_find(line, STR("n/a")));
        } else if (jprofiler_opens_row(&grammar, line)) {
            /* It is wrapped, or it shows no time, which the reader explains. */
            struct str rest = head, next = STR("");
            str_next_line(&rest, &next);
            found = str_find(line, STR(" inv.")) || str_find(next, STR("inv. ")) ||
                    (memchr(line.ptr, '-', line.len) && is_node_name(unquoted(next)));
        }
    }
    jprofiler_grammar_free(&grammar);
    diag_clear(&diag);
    return found ? SNIFF_LIKELY : SNIFF_NO;
}

static void skip_damaged(struct text_reader *reader, uint64_t line)
{
    diag_count_at(reader->diag, line, "skipped lines that look like damaged rows");
}

static bool is_header_label(struct str label)
{
    static const char *const labels[] = {"Session",           "Time of export",   "JVM time",
                                         "View mode",         "Thread selection", "Thread status",
                                         "Aggregation level", "Filtered classes"};
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (str_is_folded(cell_trim(label), labels[i]))
            return true;
    return false;
}

/* Labels are translated, so the fields that follow a known one are kept too; a mail's are not. */
static void read_header_line(struct text_reader *reader, struct str line)
{
    enum { LONGEST_LABEL = 40 };
    struct str value = line, label = str_cut(&value, ':');
    bool is_field = label.len < MIN(line.len, LONGEST_LABEL);
    reader->in_header = is_field && (reader->in_header || is_header_label(label));
    if (reader->in_header)
        jprofiler_add_field(reader->view, label, value);
}

/* A closed twisty, as tree widgets draw one. After a line it is the head of an arrow. */
static bool is_collapsed(struct str indent)
{
    if (!indent.len || str_ends(indent, STR("  ")))
        return false;
    const struct str marks[] = {STR("[+]"), STR("►"), STR("▶"), STR("▸")};
    indent = cell_trim(indent);
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (str_ends(indent, marks[i])) {
            indent.len -= marks[i].len;
            return i == 0 || !indent.len || str_ends(indent, STR(" "));
        }
    return false;
}

static void end_stray_text(struct text_reader *reader)
{
    if (reader->stray_line)
        diag_count_at(reader->diag, reader->stray_line,
                      "skipped text between rows, where rows may be cut or missing");
    reader->stray_line = 0;
}

static bool read_node(struct text_reader *reader, struct str line)
{
    struct jprofiler_view *view = reader->view;
    struct jprofiler_row row;
    if (!jprofiler_match_node(&reader->grammar, line, &row))
        return false;
    bool follows_row = view->kind != VIEW_EMPTY && !reader->after_gap;
    if (!follows_row && !is_telling(&row) && (!row.percent.len || is_prose(&row)))
        return false;
    end_stray_text(reader);
    reader->after_gap = false;
    jprofiler_read_node(view, &row, cell_indent_width(row.indent), is_collapsed(row.indent));
    return true;
}

static bool read_hot_spot(struct text_reader *reader, struct str line)
{
    struct jprofiler_row row;
    if (!jprofiler_match_hot_spot(&reader->grammar, line, &row))
        return false;
    bool has_columns = row.count.len || str_ends(cell_trim(line), STR("n/a"));
    if (!has_columns && !is_telling(&row))
        return false;
    end_stray_text(reader);
    jprofiler_read_hot_spot(reader->view, &row);
    return true;
}

static void drop_wrapped(struct text_reader *reader)
{
    if (reader->wrapped.count)
        skip_damaged(reader, reader->wrapped_line);
    strbuf_truncate(&reader->wrapped, 0);
}

/* True if the line continues the row that was begun above it. */
static bool continue_wrapped(struct text_reader *reader, struct str line)
{
    struct str rest = unquoted(line);
    if (!rest.len || reader->wrapped.count + rest.len > LONGEST_WRAPPED_ROW ||
        jprofiler_opens_row(&reader->grammar, line)) {
        drop_wrapped(reader);
        return false;
    }
    strbuf_putc(&reader->wrapped, ' ');
    strbuf_add(&reader->wrapped, rest);
    struct jprofiler_row row;
    if (!jprofiler_match_node(&reader->grammar, strbuf_str(&reader->wrapped), &row))
        return true;
    if (is_node_name(row.name)) {
        read_node(reader, strbuf_str(&reader->wrapped));
        strbuf_truncate(&reader->wrapped, 0);
        builder_note(reader->view->builder, "Rows that were wrapped over lines are joined again.");
    }
    drop_wrapped(reader);
    return true;
}

static bool has_words(struct str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (isalnum((unsigned char)text.ptr[i]) || text.ptr[i] == '.')
            return true;
    return str_find(text, STR("…"));
}

static void read_other_line(struct text_reader *reader, struct str line)
{
    struct diag *diag = reader->diag;
    struct str text = unquoted(line);
    reader->after_gap = true;
    if (!text.len)
        return;
    struct jprofiler_row prose;
    if (jprofiler_opens_row(&reader->grammar, line) &&
        !jprofiler_match_node(&reader->grammar, line, &prose)) {
        strbuf_add(&reader->wrapped, str_between(line.ptr, text.ptr + text.len));
        reader->wrapped_line = diag->line;
    } else if (jprofiler_has_part_of_row(&reader->grammar, line)) {
        skip_damaged(reader, diag->line);
    } else if (reader->view->kind == VIEW_EMPTY) {
        read_header_line(reader, text);
    } else if (!reader->stray_line && has_words(text)) {
        reader->stray_line = diag->line;
    }
}

void jprofiler_read_text(struct input *in, struct jprofiler_view *view)
{
    struct text_reader reader = {.view = view, .diag = in->diag, .grammar.diag = in->diag};
    view->indents = INDENTS_MAY_BE_LOST;
    for (struct str line; input_line(in, &line);) {
        if (reader.wrapped.count && continue_wrapped(&reader, line))
            continue;
        if (!read_node(&reader, line) && !read_hot_spot(&reader, line))
            read_other_line(&reader, line);
    }
    drop_wrapped(&reader);
    free(reader.wrapped.at);
    jprofiler_grammar_free(&reader.grammar);
}
