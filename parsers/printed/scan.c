/* Sorts the lines of a text into the sheets of one tool's report. */
#include "parsers/common/paste.h"
#include "parsers/printed/scanner.h"
#include "parsers/printed/table.h"
#include "parsers/printed/wrap.h"

static bool match(struct scanner *scanner, struct matcher *matcher, const char *text,
                  struct str line)
{
    return matcher_match(matcher, text, line, scanner->groups);
}

static void free_part(struct report_part *part)
{
    for (size_t i = 0; i < part->sheets.count; i++) {
        free(part->sheets.at[i].rows.at);
        free(part->sheets.at[i].columns);
    }
    free(part->sheets.at);
}

void scan_free(struct scan *scan)
{
    free_part(&scan->part);
    free(scan->starts.at);
    arena_free(&scan->unwrapped);
}

/* What was measured is often said only once. */
static void end_part(struct scanner *scanner)
{
    if (!scanner->has_rows)
        return;
    struct report_part ended = scanner->part;
    if (scanner->scan.starts.count == scanner->request->part + 1)
        scanner->scan.part = ended;
    else
        free_part(&ended);
    scanner->part = (struct report_part){
        .tool = scanner->tool, .metric = ended.metric, .whole.figure = NO_FIGURE};
    scanner->has_rows = scanner->ignoring = false;
    scanner->sheet = NULL;
}

static void open_sheet(struct scanner *scanner, const struct layout *layout, bool has_header)
{
    scanner->sheet = NULL;
    scanner->lacking = 0;
    scanner->damaged = 0;
    for (size_t i = 0; i < scanner->part.sheets.count; i++)
        if (scanner->part.sheets.at[i].layout == layout)
            scanner->sheet = &scanner->part.sheets.at[i];
    if (scanner->sheet && scanner->sheet->rows.count && !(scanner->tool->traits & SECTIONS))
        end_part(scanner);
    scanner->ignoring = layout->nesting == IGNORED || layout->nesting == REFUSED;
    if (layout->nesting == REFUSED)
        fail_at(scanner->diag, scanner->line, "%s", layout->advice);
    scanner->scan.advice = layout->advice ? layout->advice : scanner->scan.advice;
    if (!scanner->sheet && !scanner->ignoring) {
        VEC_PUSH(scanner->part.sheets,
                 (struct sheet){.layout = layout, .nesting = layout->nesting, .whole = NO_FIGURE});
        scanner->sheet = &VEC_LAST(scanner->part.sheets);
    }
    if (scanner->sheet)
        scanner->sheet->has_header |= has_header;
}

static void count_part(struct scanner *scanner, size_t line)
{
    if (!scanner->has_rows)
        VEC_PUSH(scanner->scan.starts, line);
    scanner->has_rows = true;
}

static bool starts_another_tree(const struct scanner *scanner, const struct row *row)
{
    const struct sheet *sheet = scanner->sheet;
    return scanner->tool->traits & ONE_ROOT && sheet->rows.count > 1 && !scanner->follows_row &&
           row->indent <= sheet->rows.at[0].indent;
}

/* With no header between them, only a function that comes again tells two profiles apart. */
static bool starts_again(const struct scanner *scanner, const struct row *row)
{
    enum { ROWS_COMPARED = 50 };
    const struct sheet *sheet = scanner->sheet;
    unsigned traits = scanner->tool->traits;
    bool is_list = sheet->nesting == LIST || traits & PERF_GRAPHS;
    if (scanner->follows_row || row->kind != ROW_FUNCTION || traits & (SECTIONS | ONE_CALL_A_ROW) ||
        !(is_list || sheet->nesting == TREE) || !sheet->rows.count)
        return false;
    const struct row *last = &VEC_LAST(sheet->rows);
    bool has_remark = scanner->remark > last->line;
    bool rises =
        last->kind == ROW_FUNCTION && (figure_exceeds(row->cost[SELF], last->cost[SELF]) ||
                                       figure_exceeds(row->percent[SELF], last->percent[SELF]));
    size_t compared = is_list && has_remark ? ROWS_COMPARED : has_remark || (is_list && rises);
    for (const struct row *old = sheet->rows.at; old <= last && compared--; old++)
        if (old->kind == ROW_FUNCTION && str_equal(old->name, row->name) &&
            str_equal(old->module, row->module) && str_equal(old->file, row->file) &&
            old->source_line == row->source_line && old->indent >= row->indent)
            return true;
    return false;
}

static void count_skipped(struct scanner *scanner)
{
    if (!scanner->part.skipped++)
        scanner->part.first_skipped = scanner->line;
}

static void add_row(struct scanner *scanner, enum row_kind kind)
{
    struct str *groups = scanner->groups;
    for (size_t i = 0; i < GROUP_COUNT; i++)
        groups[i] = scanner->lacking >> i & 1 ? (struct str){0} : groups[i];
    if (groups[G_THREAD].ptr)
        scanner->thread = groups[G_THREAD];
    if (!groups[G_NAME].ptr && !groups[G_CLOSE].ptr && !groups[G_SELF].ptr) {
        if (groups[G_FILE].ptr)
            scanner->part.file = groups[G_FILE];
        else if (kind == ROW_BRANCH)
            count_skipped(scanner);
        return;
    }
    struct sheet *sheet = scanner->sheet;
    if (kind == ROW_BRANCH && sheet->nesting == CALLERS && sheet->rows.count &&
        !VEC_LAST(sheet->rows).name.ptr) {
        scanner_read_names(scanner,
                           &VEC_LAST(sheet->rows)); /* its figures had a line of their own */
        scanner_split_name(scanner, &VEC_LAST(sheet->rows));
        return;
    }
    struct row row = scanner_read_row(scanner, kind);
    if (starts_another_tree(scanner, &row) || starts_again(scanner, &row)) {
        struct sheet ended = *sheet;
        unsigned lacking = scanner->lacking;
        open_sheet(scanner, ended.layout, false);
        scanner->sheet->unit = ended.unit;
        scanner->sheet->unit_known = ended.unit_known;
        scanner->lacking = lacking;
    }
    if (scanner->damaged && scanner->sheet->nesting == TREE)
        fail_at(scanner->diag, scanner->damaged,
                "this row of the tree is damaged or wrapped; mend it, or paste the text again");
    if (!scanner->damaged && scanner->stray && scanner->stray + 1 == row.line)
        diag_count_at(scanner->diag, scanner->stray,
                      "skipped lines between rows, which may be the ends of wrapped names");
    scanner->damaged = 0;
    VEC_PUSH(scanner->sheet->rows, row);
    count_part(scanner, row.line);
    scanner->follows_row = true;
}

/*
 * Matches a row, and returns how many lines it has. Mail breaks a long one before its name, or
 * between the name's brackets. The lines are next to each other in memory.
 */
static size_t match_row(struct scanner *scanner, size_t index, struct str line, bool wrapped)
{
    line_list lines = scanner->request->lines;
    const struct layout *layout = &scanner->tool->layouts[index];
    struct str *name = &scanner->groups[G_NAME],
               next = wrapped ? wrap_sequel(lines, scanner->line) : line;
    line = str_between(line.ptr, next.len ? next.ptr + next.len : line.ptr);
    if (!line.len || !match(scanner, &scanner->layouts[index].row, layout->row, line))
        return 0;
    if (!name->ptr || scanner->groups[G_INDENT].ptr || layout->nesting == GRAPH)
        return !wrapped;
    if (name->ptr < next.ptr)
        return 0;
    size_t taken = 1u + wrapped;
    if (name->ptr + name->len == line.ptr + line.len)
        taken += wrap_complete(name, lines, scanner->line + wrapped, &scanner->scan.unwrapped);
    return taken;
}

static bool take_row(struct scanner *scanner, struct str line)
{
    const struct layout *layouts = scanner->tool->layouts;
    bool may_wrap = !scanner->sheet && is_digit(*str_trim(line).ptr);
    for (int wrapped = 0; wrapped <= may_wrap; wrapped++)
        for (size_t i = 0; !scanner->sheet && !scanner->ignoring && i < MOST_LAYOUTS; i++)
            if (layouts[i].headless && match_row(scanner, i, line, wrapped))
                open_sheet(scanner, &layouts[i], false);
    if (!scanner->sheet)
        return false;
    const struct layout *layout = scanner->sheet->layout;
    size_t index = (size_t)(layout - layouts), taken = match_row(scanner, index, line, false);
    if (!taken && (scanner->follows_row || layout->nesting == GRAPH) &&
        match(scanner, &scanner->layouts[index].branch, layout->branch, line)) {
        add_row(scanner, layout->nesting == LIST ? ROW_FUNCTION : ROW_BRANCH);
        return true;
    }
    if (!taken && !(taken = match_row(scanner, index, line, true)))
        return false;
    add_row(scanner, ROW_FUNCTION);
    scanner->line += taken - 1;
    return true;
}

static bool take_table(struct scanner *scanner, const struct layout *layout)
{
    struct sheet sheet = {.layout = layout, .has_header = true, .whole = NO_FIGURE};
    size_t last = table_read(scanner->request, scanner->line - 1, &sheet, scanner->diag);
    if (!last)
        return false;
    open_sheet(scanner, layout, true);
    for (size_t i = 0; i < sheet.rows.count; i++)
        scanner_split_name(scanner, &sheet.rows.at[i]);
    assert(scanner->sheet);
    *scanner->sheet = sheet;
    scanner->sheet = NULL;
    count_part(scanner, scanner->line);
    scanner->line = last + 1;
    scanner->follows_row = true;
    return true;
}

static bool take_header(struct scanner *scanner, struct str line)
{
    for (size_t i = 0; i < MOST_LAYOUTS; i++) {
        const struct layout *layout = &scanner->tool->layouts[i];
        struct matcher *header = &scanner->layouts[i].header;
        bool by_titles = layout->nesting == BY_TITLES;
        if (layout->header ? !match(scanner, header, layout->header, line) : !by_titles)
            continue;
        if (by_titles)
            return take_table(scanner, layout);
        /* Titles right under a heading belong to it. */
        if (scanner->sheet && scanner->header && scanner->header + 1 == scanner->line)
            return true;
        open_sheet(scanner, layout, true);
        scanner->header = scanner->line;
        for (unsigned group = 0; group < GROUP_COUNT; group++)
            if (header->groups[group] >= 0 && !scanner->groups[group].ptr)
                scanner->lacking |= 1u << group;
        return true;
    }
    return false;
}

static bool take_facts(struct scanner *scanner, struct str line)
{
    if (match(scanner, &scanner->facts, scanner->tool->facts, line))
        end_part(scanner);
    else if (!match(scanner, &scanner->footer, scanner->tool->footer, line))
        return false;
    struct report_part *part = &scanner->part;
    if (scanner->groups[G_METRIC].ptr)
        part->metric = scanner->groups[G_METRIC];
    if (scanner->groups[G_FILE].ptr)
        part->file = scanner->groups[G_FILE];
    if (scanner->groups[G_UNIT].ptr) {
        char *text = xformat("%s%.*s", is_digit(*scanner->groups[G_UNIT].ptr) ? "" : "1",
                             STR_SHOWN(scanner->groups[G_UNIT]));
        figure_read(str_of(text), scanner->style, &scanner->unit);
        free(text);
    } else if (scanner->groups[G_WHOLE].ptr && !scanner->tool->unit) {
        scanner->unit = (struct cell_reading){0}; /* that was another profile's */
    }
    if (scanner->groups[G_SUM].ptr)
        part->sum = scanner->groups[G_SUM];
    part->has_several |= scanner->groups[G_SEVERAL].ptr != NULL;
    if (scanner->groups[G_WHOLE].ptr && !part->has_several)
        part->whole = scanner_read_cost(scanner, G_WHOLE);
    return true;
}

static void skip_line(struct scanner *scanner, struct str line)
{
    if (paste_is_label(line))
        end_part(scanner);
    if (scanner->ignoring)
        return;
    scanner->remark = scanner->line;
    size_t figures = scanner->has_rows || scanner->sheet ? line_count_figures(line) : 0;
    bool is_due = scanner->follows_row || (scanner->sheet && !scanner->sheet->rows.count);
    if (scanner->follows_row && !paste_is_sentence(line))
        scanner->stray = scanner->line;
    if ((figures >= (is_due ? 1u : 3u) || (scanner->follows_row && str_find(line, STR("%")))) &&
        !paste_is_sentence(line)) {
        diag_count_at(scanner->diag, scanner->line, "skipped lines that look like damaged rows");
        scanner->scan.damaged++;
        scanner->damaged = scanner->damaged ? scanner->damaged : scanner->line;
    } else {
        count_skipped(scanner);
    }
    scanner->follows_row = false;
}

static void scan_line(struct scanner *scanner, struct str line)
{
    line.len = (size_t)(str_trim(line).ptr - line.ptr) + str_trim(line).len;
    const struct layout *layouts = scanner->tool->layouts;
    for (size_t i = 0; !scanner->sheet && !scanner->ignoring && i < MOST_LAYOUTS; i++)
        if (layouts[i].opener && str_find(line, str_of(layouts[i].opener)))
            open_sheet(scanner, &layouts[i], true);
    if (!str_trim(line).len || line_is_rule(line)) {
        bool divides = line.len && memchr(line.ptr, '-', line.len);
        bool has_row = scanner->sheet && scanner->sheet->rows.count;
        scanner->block += divides;
        if (has_row && scanner->follows_row && line.len)
            VEC_LAST(scanner->sheet->rows).bars = line;
        if (has_row && divides && scanner->tool->traits & RULE_ENDS) {
            scanner->sheet = NULL;
            scanner->ignoring = true;
        }
        scanner->follows_gap |= !line.len;
        scanner->follows_row &= !divides && line.len && memchr(line.ptr, '|', line.len);
    } else if (take_header(scanner, line) || take_facts(scanner, line) ||
               match(scanner, &scanner->known, scanner->tool->known, line)) {
        scanner->follows_row = false;
    } else if (!take_row(scanner, line)) {
        skip_line(scanner, line);
    }
}

static struct scan scan_with(const struct scan_request *request, enum decimal_mark mark,
                             int64_t *commas, struct diag *diag)
{
    const struct tool *tool = request->tool;
    struct scanner scanner = {.request = request,
                              .tool = tool,
                              .diag = diag,
                              .style = {mark, tool->traits},
                              .part = {.tool = tool, .whole.figure = NO_FIGURE}};
    const struct str *lines = request->lines.at;
    bool doubled = true; /* copying has put an empty line under each */
    for (size_t i = 1; doubled && i < request->lines.count; i++)
        doubled = !lines[i - 1].len || !lines[i].len;
    for (scanner.line = 1; scanner.line <= request->lines.count && !diag->failed; scanner.line++)
        if (!doubled || scanner.line == 1 || !lines[scanner.line - 2].len)
            scan_line(&scanner, lines[scanner.line - 1]);
    end_part(&scanner);
    free_part(&scanner.part);
    pattern_free(scanner.facts.pattern);
    pattern_free(scanner.footer.pattern);
    pattern_free(scanner.known.pattern);
    pattern_free(scanner.frame.pattern);
    for (size_t i = 0; i < MOST_LAYOUTS; i++) {
        pattern_free(scanner.layouts[i].header.pattern);
        pattern_free(scanner.layouts[i].row.pattern);
        pattern_free(scanner.layouts[i].branch.pattern);
    }
    *commas = scanner.commas;
    return scanner.scan;
}

/* What 1,234 means is known only once all the numbers have been seen. */
struct scan scan_report(const struct scan_request *request, struct diag *diag)
{
    int64_t commas;
    struct scan scan = scan_with(request, MARK_POINT, &commas, diag);
    if (commas <= 0 || diag->failed)
        return scan;
    scan_free(&scan);
    struct diag again = {0}; /* it has nothing new to say */
    scan = scan_with(request, MARK_COMMA, &commas, &again);
    diag_clear(&again);
    return scan;
}
