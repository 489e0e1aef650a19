/*
 * netCDF-Java's MemTracker report: the byte ranges of an HDF5 or HDF4 file that the reader touched.
 * It has no specification. A title is followed by rows of "mark start end size name", sorted by
 * start, and then by an empty line.
 *
 * The title may carry a logger's prefix; the first row may share a line with the column heading; a
 * name may be a variable's whole declaration, over many lines; and a log usually has two reports,
 * of which the later holds the earlier. The marks and HOLE rows only compare a row with the one
 * before it, so gaps and overlaps are worked out afresh.
 */
#include "parsers/common/cells.h"
#include "parsers/common/ledger.h"
#include "parsers/format.h"

#define TITLE STR("Memory used file size=")

struct row {
    int64_t start, end, size;
    struct str name;
};

struct share_of_file {
    int64_t bytes, regions;
};

struct report {
    int64_t file_size, rows;
    struct interner keys; /* kind, newline, owner */
    VEC(struct share_of_file) shares;
    int64_t regions, bytes, covered, gaps, last_start, last_end, hole_rows, hole_bytes;
    bool closed; /* an empty line has followed its last row */
    bool over;   /* and then a line that is no row */
};

struct parser {
    struct input *in;
    int64_t reports;
    bool other_files;
    struct report report;
    /* A region is booked when the next begins, as a structure's name comes on a later line. */
    struct strbuf key;
    int64_t size; /* of that region, or UNKNOWN if there is none */
    bool in_declaration, in_structure;
};

static bool take_number(struct str *line, int64_t *number)
{
    size_t length = 0;
    *line = str_trim(*line);
    while (length < line->len && !is_blank(line->ptr[length]))
        length++;
    struct str word = {line->ptr, length};
    *line = str_trim(str_after(*line, length));
    return str_to_i64(word, number);
}

static bool read_title(struct str line, int64_t *file_size)
{
    const char *title = str_find(line, TITLE);
    if (!title)
        return false;
    line = str_between(title + TITLE.len, line.ptr + line.len);
    return take_number(&line, file_size) && *file_size >= 0;
}

static bool skip_heading(struct str *line)
{
    static const char *const words[] = {"start", "end", "size", "name"};
    struct str rest = *line;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        number_skip_spaces(&rest);
        if (!str_skip(&rest, str_of(words[i])))
            return false;
    }
    *line = str_trim(rest);
    return true;
}

static bool split_row(struct str line, struct row *row)
{
    if (!str_skip(&line, STR("*")))
        str_skip(&line, STR("+"));
    bool whole = take_number(&line, &row->start) && take_number(&line, &row->end) &&
                 take_number(&line, &row->size);
    row->name = line;
    return whole && line.len;
}

static enum confidence memtracker_sniff(struct str head, bool whole)
{
    (void)whole;
    for (const char *title; (title = str_find(head, TITLE));) {
        struct str line;
        int64_t file_size;
        head = str_between(title, head.ptr + head.len);
        if (!str_next_line(&head, &line) || !read_title(line, &file_size))
            continue;
        struct str next = str_trim(head);
        if (skip_heading(&next))
            return SNIFF_CERTAIN;
    }
    return SNIFF_NO;
}

/* The last word before the dimensions or the semicolon, as in "float depth(4, 9);". */
static struct str declared_name(struct str declaration)
{
    declaration = str_cut(&declaration, ';');
    declaration = str_trim(str_cut(&declaration, '('));
    const char *space = memrchr(declaration.ptr, ' ', declaration.len);
    return space ? str_between(space + 1, declaration.ptr + declaration.len) : declaration;
}

/* What stands in the parentheses of a name; `rest` begins after the opening one. */
static struct str owner_in(struct parser *parser, struct str kind, struct str rest)
{
    if (str_is(kind, "Message")) {
        size_t end = rest.len; /* the message's own type follows, as in ") Layout(8)" */
        while (end && !str_starts(str_after(rest, end - 1), STR(") ")))
            end--;
        if (end)
            return (struct str){rest.ptr, end - 1};
    }
    bool variable = str_is(kind, "Data BTree") || str_is(kind, "Chunked Data");
    parser->in_structure = variable && str_ends(rest, STR("{"));
    parser->in_declaration = variable && !str_ends(rest, STR(")"));
    if (parser->in_structure)
        return STR("");
    if (variable && memchr(rest.ptr, ';', rest.len))
        return declared_name(rest);
    return (struct str){rest.ptr, rest.len - str_ends(rest, STR(")"))};
}

/* HDF4 names a region by a tag and a number. The tag is the kind, and the two are the owner. */
static bool is_numbered_tag(struct str name, struct str *tag)
{
    const char *space = memrchr(name.ptr, ' ', name.len);
    int64_t number;
    if (!space || !str_to_i64(str_between(space + 1, name.ptr + name.len), &number))
        return false;
    *tag = str_trim(str_between(name.ptr, space));
    return true;
}

static void set_key(struct parser *parser, struct str name)
{
    struct str kind = name, owner = name;
    const char *open = str_find(name, STR(" ("));
    if (str_skip(&owner, STR("Object "))) {
        kind = STR("Object");
    } else if (open) {
        kind = str_between(name.ptr, open);
        owner = owner_in(parser, kind, str_between(open + 2, name.ptr + name.len));
    } else if (!is_numbered_tag(name, &kind)) {
        owner = STR("");
    }
    strbuf_truncate(&parser->key, 0);
    strbuf_add(&parser->key, kind);
    strbuf_putc(&parser->key, '\n');
    strbuf_add(&parser->key, owner);
}

/* A structure's name follows its last closing brace. */
static void continue_declaration(struct parser *parser, struct str line)
{
    if (parser->in_structure && str_skip(&line, STR("}"))) {
        struct str key = strbuf_str(&parser->key);
        strbuf_truncate(&parser->key, str_cut(&key, '\n').len + 1);
        strbuf_add(&parser->key, declared_name(line));
    }
    parser->in_declaration = !str_is(line, ")");
}

static void book_region(struct parser *parser)
{
    struct report *report = &parser->report;
    if (parser->size != UNKNOWN) {
        uint32_t id = intern(&report->keys, strbuf_str(&parser->key));
        VEC_EXTEND(report->shares, (size_t)id + 1);
        report->shares.at[id].bytes += parser->size;
        report->shares.at[id].regions++;
    }
    parser->size = UNKNOWN;
    parser->in_declaration = parser->in_structure = false;
}

static bool add_bytes(struct parser *parser, int64_t *sum, int64_t size)
{
    int64_t larger;
    if (__builtin_add_overflow(*sum, size, &larger))
        return fail_too_large(parser->in->diag, "a sum of sizes");
    *sum = larger;
    return true;
}

static void cover(struct parser *parser, const struct row *row)
{
    struct report *report = &parser->report;
    if (row->start < report->last_start)
        diag_count(parser->in->diag, "rows are out of order, so gaps and overlaps may be wrong");
    report->last_start = row->start;
    report->regions++;
    report->gaps += row->size && row->start > report->last_end;
    if (row->size && row->end > report->last_end) {
        report->covered += row->end - MAX(row->start, report->last_end);
        report->last_end = row->end;
    }
}

/* The key that closes a chunk index is recorded as a chunk that starts at -1. It is no region. */
static void add_row(struct parser *parser, const struct row *row)
{
    struct report *report = &parser->report;
    book_region(parser);
    report->rows++;
    report->closed = false;
    if (str_is(row->name, "HOLE") || str_is(row->name, "*hole*")) {
        report->hole_rows++;
        add_bytes(parser, &report->hole_bytes, row->size);
        return;
    }
    set_key(parser, row->name);
    if (row->start >= 0 && row->size < 0) {
        diag_count(parser->in->diag, "skipped regions of negative size");
    } else if (row->start >= 0 && add_bytes(parser, &report->bytes, row->size)) {
        parser->size = row->size;
        cover(parser, row);
    }
}

static void report_free(struct report *report)
{
    interner_free(&report->keys);
    free(report->shares.at);
}

static void begin_report(struct parser *parser, int64_t file_size)
{
    book_region(parser);
    parser->other_files |= parser->reports++ && file_size != parser->report.file_size;
    report_free(&parser->report);
    parser->report = (struct report){.file_size = file_size};
}

static void warn_of_cut(struct parser *parser)
{
    diag_warn(parser->in->diag, "the report is cut short in line %s",
              format_count((int64_t)parser->in->diag->line).text);
}

/* Once an empty line has closed the report, a line that is no row begins the rest of the log. */
static void read_report_line(struct parser *parser, struct str line)
{
    struct row row;
    int64_t size;
    bool is_row = split_row(line, &row);
    if (is_row && !__builtin_sub_overflow(row.end, row.start, &size) && size == row.size)
        add_row(parser, &row);
    else if (parser->in_declaration)
        continue_declaration(parser, line);
    else if (parser->report.closed)
        parser->report.over = true;
    else if (is_row)
        input_fail(parser->in, "the size in this row is not its end less its start");
    else if (parser->in->unterminated)
        warn_of_cut(parser);
    else
        diag_count(parser->in->diag, "skipped lines of the report that are not rows");
}

static void add_counts(struct builder *builder, const struct parser *parser)
{
    const struct report *report = &parser->report;
    int64_t overlap = report->bytes - report->covered, in_gaps = report->last_end - report->covered;
    const struct count counts[] = {
        {"reports", parser->reports},     {"file_size", report->file_size},
        {"regions", report->regions},     {"covered_bytes", report->covered},
        {"overlap_bytes", overlap},       {"gaps", report->gaps},
        {"gap_bytes", in_gaps},           {"tail_bytes", report->file_size - report->last_end},
        {"hole_rows", report->hole_rows}, {"hole_row_bytes", report->hole_bytes},
    };
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        builder_count(builder, counts[i].key, counts[i].value);
    builder_note(builder,
                 "The regions cover %s of a file of %s, with %s in gaps between them. Overlaps add "
                 "%s to the total.",
                 format_value(report->covered, UNIT_BYTES).text,
                 format_value(report->file_size, UNIT_BYTES).text,
                 format_value(in_gaps, UNIT_BYTES).text, format_value(overlap, UNIT_BYTES).text);
}

static void finish(struct parser *parser, struct builder *builder)
{
    const struct report *report = &parser->report;
    if (parser->in_declaration)
        warn_of_cut(parser);
    book_region(parser);
    diag_leave_place(builder_diag(builder));
    if (!report->rows)
        input_fail(parser->in, parser->reports ? "the last MemTracker report has no rows"
                                               : "found no line with 'Memory used file size='");
    uint32_t metric = builder_metric(builder, STR("bytes"), UNIT_BYTES);
    builder_describe(builder, metric, "bytes of the file that were read; calls are regions");
    for (size_t i = 0; i < report->shares.count; i++) {
        struct str owner = report->keys.keys.at[i], kind = str_cut(&owner, '\n');
        struct share_of_file share = report->shares.at[i];
        ledger_add(builder, ROOT, metric,
                   (struct ledger_entry){kind, owner, share.bytes, share.regions});
    }
    add_counts(builder, parser);
    if (parser->other_files)
        diag_warn(builder_diag(builder),
                  "the log has reports on files of different sizes; only the last "
                  "report is read");
    if (!report->closed && report->last_end < report->file_size)
        builder_note(builder, "No empty line ends the report, so rows may be missing.");
}

static void memtracker_parse(struct input *in, struct builder *builder,
                             const struct read_options *options)
{
    (void)options;
    struct parser parser = {.in = in, .size = UNKNOWN};
    struct strbuf plain = {0};
    for (struct str line; cell_next_line(in, &plain, &line);) {
        int64_t file_size;
        line = str_trim(line);
        if (read_title(line, &file_size))
            begin_report(&parser, file_size);
        else if (!line.len)
            parser.report.closed = parser.report.rows && !parser.in_declaration;
        else if (parser.reports && !parser.report.over && (!skip_heading(&line) || line.len))
            read_report_line(&parser, line);
    }
    finish(&parser, builder);
    report_free(&parser.report);
    free(parser.key.at);
    free(plain.at);
}

const struct format format_memtracker = {
    .name = "memtracker",
    .summary = "netCDF-Java's MemTracker report of an HDF5 or HDF4 file",
    .is_log = true,
    .sniff = memtracker_sniff,
    .parse = memtracker_parse,
};
