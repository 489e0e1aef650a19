#include "src/input/csv.h"

#include <csv.h>
#include <inttypes.h>

#include "src/base/bounds.h"

enum { MAX_TITLE_LINES = 100, LONGEST_HEADER = 4096, LOOK_AHEAD = 4 << 20 };

/* Turns lines into rows. */
struct csv_splitter {
    struct csv_parser parser;
    struct csv_row *row;
    bool complete; /* no quote is open */
};

static void add_cell(struct csv_row *row, struct str text)
{
    number_append_plain_spaces(&row->text, text);
    VEC_PUSH(row->ends, row->text.count);
}

static void empty_row(struct csv_row *row)
{
    strbuf_truncate(&row->text, 0);
    row->ends.count = 0;
}

static void free_row(struct csv_row *row)
{
    free(row->text.at);
    free(row->ends.at);
}

static void on_cell(void *bytes, size_t length, void *context)
{
    add_cell(((struct csv_splitter *)context)->row, (struct str){length ? bytes : "", length});
}

static void on_row_end(int terminator, void *context)
{
    (void)terminator;
    ((struct csv_splitter *)context)->complete = true;
}

static int is_never_padding(unsigned char c)
{
    (void)c;
    return 0;
}

static int is_line_feed(unsigned char c)
{
    return c == '\n';
}

/* Spaces around cells are padding, and dropped, only if the header has them before a quote. */
static void splitter_init(struct csv_splitter *splitter, char separator, struct str header)
{
    csv_init(&splitter->parser, CSV_REPALL_NL);
    csv_set_delim(&splitter->parser, (unsigned char)separator);
    csv_set_blk_size(&splitter->parser, 64 << 10);
    csv_set_term_func(&splitter->parser, is_line_feed);
    if (!str_find(header, STR(" \"")) && !str_find(header, STR("\" ")))
        csv_set_space_func(&splitter->parser, is_never_padding);
}

static void split_more(struct csv_splitter *splitter, struct str line)
{
    splitter->complete = false;
    if (csv_parse(&splitter->parser, line.ptr, line.len, on_cell, on_row_end, splitter) <
            line.len ||
        !csv_parse(&splitter->parser, "\n", 1, on_cell, on_row_end, splitter))
        mem_exhausted();
}

static void split(struct csv_splitter *splitter, struct str line, struct csv_row *row)
{
    csv_fini(&splitter->parser, NULL, NULL, NULL);
    splitter->row = row;
    empty_row(row);
    split_more(splitter, line);
}

/* Spares the splitting of binary files, and of the long lines of folded stacks. */
static bool may_be_header(struct str line)
{
    enum { LONG_LINE = 300 };
    return line.len && line.len <= LONGEST_HEADER && !memchr(line.ptr, '\0', line.len) &&
           (line.len < LONG_LINE || !is_digit(line.ptr[line.len - 1]));
}

/* The separator under which the line is a header, or 0. */
static char try_header(struct str line, csv_header_test *is_header, struct csv_row *row)
{
    for (const char *separator = may_be_header(line) ? ",;\t|" : ""; *separator; separator++) {
        if (!memchr(line.ptr, *separator, line.len))
            continue;
        struct csv_splitter splitter;
        splitter_init(&splitter, *separator, line);
        split(&splitter, line, row);
        csv_free(&splitter.parser);
        if (splitter.complete && is_header(row))
            return *separator;
    }
    return 0;
}

bool csv_has_header(struct str head, csv_header_test *is_header)
{
    struct csv_row row = {0};
    struct str line;
    bool found = false;
    for (int i = 0; !found && i < MAX_TITLE_LINES && str_next_line(&head, &line); i++)
        found = try_header(line, is_header, &row);
    free_row(&row);
    return found;
}

struct csv *csv_open(struct input *in, csv_header_test *is_header, const char *example)
{
    struct csv *csv = xcalloc(1, sizeof *csv);
    *csv = (struct csv){.in = in, .wide_column = CSV_NO_COLUMN};
    struct str line;
    for (int i = 0; !csv->separator && i < MAX_TITLE_LINES && input_line(in, &line); i++)
        csv->separator = try_header(line, is_header, &csv->header);
    if (!csv->separator) {
        diag_leave_place(in->diag);
        input_fail(in, "found no header row such as '%s'", example);
        free_row(&csv->header);
        free(csv);
        return NULL;
    }
    csv->splitter = xcalloc(1, sizeof *csv->splitter);
    splitter_init(csv->splitter, csv->separator, line);
    return csv;
}

void csv_close(struct csv *csv)
{
    csv_free(&csv->splitter->parser);
    free(csv->splitter);
    free_row(&csv->header);
    free_row(&csv->row);
    free(csv);
}

struct str csv_cell(const struct csv_row *row, size_t column)
{
    if (column >= row->ends.count)
        return STR("");
    const char *text = strbuf_text(&row->text);
    return str_between(text + (column ? row->ends.at[column - 1] : 0), text + row->ends.at[column]);
}

struct str csv_field(const struct csv *csv, size_t column)
{
    return column == CSV_NO_COLUMN ? (struct str){0} : csv_cell(&csv->row, column);
}

/* Titles are compared without their case and their spaces, and an underscore is a space. */
static bool is_title(struct str cell, struct str name)
{
    for (;; cell = str_after(cell, 1), name = str_after(name, 1)) {
        number_skip_spaces(&cell);
        str_skip(&cell, STR("_"));
        number_skip_spaces(&name);
        if (!cell.len || !name.len || strncasecmp(cell.ptr, name.ptr, 1) != 0)
            return !cell.len && !name.len;
    }
}

bool csv_title_is(struct str title, const char *names)
{
    for (struct str rest = str_of(names); rest.len;)
        if (is_title(title, str_cut(&rest, '|')))
            return true;
    return false;
}

size_t csv_column(const struct csv_row *header, const char *names)
{
    for (struct str rest = str_of(names); rest.len;) {
        struct str name = str_cut(&rest, '|');
        for (size_t i = 0; i < header->ends.count; i++)
            if (is_title(csv_cell(header, i), name))
                return i;
    }
    return CSV_NO_COLUMN;
}

/* The number of cells, less the blank ones at the end. */
static size_t used_width(const struct csv_row *row)
{
    size_t width = row->ends.count;
    while (width && !str_trim(csv_cell(row, width - 1)).len)
        width--;
    return width;
}

/* Some tools quote every cell and do not double the quotes inside one. */
static bool split_at_quoted_separators(struct csv *csv, struct str line)
{
    if (!str_skip(&line, STR("\"")) || !str_ends(line, STR("\"")))
        return false;
    line.len--;
    struct csv_row row = {0};
    const struct str between = {(char[]){'"', csv->separator, '"'}, 3};
    for (const char *end; (end = str_find(line, between));
         line = str_between(end + between.len, line.ptr + line.len))
        add_cell(&row, str_between(line.ptr, end));
    add_cell(&row, line);
    bool fits = row.ends.count == used_width(&csv->header);
    free_row(fits ? &csv->row : &row);
    if (fits)
        csv->row = row;
    return fits;
}

/* Joins the cells that the wide column was split into. */
static void join_surplus(struct csv *csv)
{
    struct csv_row *row = &csv->row, joined = {0};
    bool is_last = csv->wide_column + 1 == used_width(&csv->header);
    size_t count = is_last ? used_width(row) : row->ends.count;
    size_t wanted = is_last ? csv->wide_column + 1 : csv->header.ends.count;
    if (count <= wanted)
        return;
    for (size_t i = 0; i < count; i++) {
        if (i > csv->wide_column && i <= csv->wide_column + count - wanted) {
            /* It was a comma even if a spreadsheet has since saved the pieces another way. */
            strbuf_putc(&joined.text, csv->separator == '|' ? '|' : ',');
            joined.ends.count--;
        }
        add_cell(&joined, csv_cell(row, i));
    }
    free_row(row);
    *row = joined;
}

/* Reads a row, which a quoted cell may carry over several lines. */
static bool read_row(struct csv *csv)
{
    struct input *in = csv->in;
    struct str line;
    if (!input_line(in, &line))
        return false;
    uint64_t first_line = in->diag->line;
    split(csv->splitter, line, &csv->row);
    bool whole = csv->splitter->complete;
    if (!whole || csv->row.ends.count < used_width(&csv->header))
        whole |= split_at_quoted_separators(csv, line);
    for (size_t length = 0; !whole && length <= MAX_LINE_BYTES && input_line(in, &line);
         length += line.len + 1) {
        split_more(csv->splitter, line);
        whole = csv->splitter->complete;
    }
    if (!whole && in->diag->line > first_line) {
        in->diag->line = first_line;
        return input_fail(in, "a quote opens in this row and never closes");
    }
    bool short_row = csv->row.ends.count > 1 && csv->row.ends.count < used_width(&csv->header);
    if (whole && !(in->unterminated && short_row))
        return true;
    diag_warn(in->diag, "the file is cut short: it ends inside the row at line %" PRIu64,
              first_line);
    return false;
}

/* True for a row that is empty, or a rule drawn across the table. */
static bool is_void(const struct csv_row *row)
{
    return strspn(strbuf_text(&row->text), " \t+-=") == row->text.count;
}

bool csv_next(struct csv *csv)
{
    while (read_row(csv)) {
        if (is_void(&csv->row))
            continue;
        if (csv->wide_column != CSV_NO_COLUMN)
            join_surplus(csv);
        size_t width = used_width(&csv->row);
        if (csv->footer && str_starts(csv_cell(&csv->row, 0), str_of(csv->footer)))
            continue;
        if (width > csv->header.ends.count)
            return input_fail(csv->in,
                              "this row has %zu cells and the header has %zu; a cell that "
                              "holds the separator needs quotes",
                              width, csv->header.ends.count);
        if (width > 1)
            return true;
        diag_count(csv->in->diag, "skipped lines that are no row of the table");
    }
    return false;
}

enum decimal_mark csv_decimal_mark(struct csv *csv, const size_t *columns, size_t count)
{
    struct str ahead = input_peek(csv->in, LOOK_AHEAD), line;
    bool more = ahead.len >= LOOK_AHEAD;
    enum decimal_mark mark = MARK_UNKNOWN;
    /* The last line in view may be cut inside a number, and prove the wrong thing. */
    while (!mark && str_next_line(&ahead, &line) && (ahead.len || !more)) {
        split(csv->splitter, line, &csv->row);
        if (csv->wide_column != CSV_NO_COLUMN)
            join_surplus(csv);
        for (size_t i = 0; !mark && i < count; i++)
            mark = number_mark_in(csv_cell(&csv->row, columns[i]));
    }
    return mark;
}
