#include "parsers/printed/reader.h"

#include "parsers/common/paste.h"
#include "parsers/printed/sheet.h"

/* Of a text's first lines, how many are searched for titles, and how many for a known report. */
enum { GUESSED_LINES = 1000, SNIFFED_LINES = 20000, ROWS_WITHOUT_HEADER = 2 };

static bool is_hinted(const struct tool *tool, struct str text)
{
    for (struct str hints = str_of(tool->hints); hints.len;)
        if (str_find(text, str_cut(&hints, '\n')))
            return true;
    return !*tool->hints;
}

static enum confidence try_tool(const struct tool *tool, line_list lines)
{
    bool guesses = !*tool->hints;
    lines.count = MIN(lines.count, guesses ? GUESSED_LINES : SNIFFED_LINES);
    struct diag diag = {0};
    struct scan scan = scan_report(&(struct scan_request){.tool = tool, .lines = lines}, &diag);
    enum confidence confidence = scan.advice && !scan.starts.count ? SNIFF_ROWS : SNIFF_NO;
    for (size_t i = 0; i < scan.part.sheets.count; i++) {
        const struct sheet *sheet = &scan.part.sheets.at[i];
        if (sheet->has_header && sheet->rows.count)
            confidence = guesses ? SNIFF_GUESS : SNIFF_CERTAIN;
        else if (sheet->rows.count >= ROWS_WITHOUT_HEADER ||
                 (sheet->rows.count && has(scan.part.whole.figure)))
            confidence = MAX(confidence, SNIFF_ROWS);
        else if (sheet->rows.count)
            confidence = MAX(confidence, SNIFF_GUESS);
    }
    scan_free(&scan);
    diag_clear(&diag);
    return confidence;
}

/* `lines` is made from the text when a tool first needs it. */
static const struct tool *find_tool(const char *format, struct str text, line_list *lines,
                                    enum confidence *surest)
{
    const struct tool *found = NULL;
    *surest = SNIFF_NO;
    for (size_t i = 0; i < printed_tool_count && *surest < SNIFF_CERTAIN; i++) {
        const struct tool *tool = &printed_tools[i];
        if (strcmp(tool->format, format) != 0 || !is_hinted(tool, text))
            continue;
        if (!lines->count)
            for (struct str rest = text, line;
                 lines->count < SNIFFED_LINES && str_next_line(&rest, &line);)
                VEC_PUSH(*lines, line);
        enum confidence confidence = try_tool(tool, *lines);
        if (confidence > *surest || !found) {
            *surest = confidence;
            found = tool;
        }
    }
    return found;
}

enum confidence printed_sniff(const char *format, struct str head, bool whole)
{
    enum { MOST_BYTES = 1 << 20 };
    if (memchr(head.ptr, '\0', MIN(head.len, 256)))
        return SNIFF_NO;
    whole &= head.len <= MOST_BYTES;
    head.len = MIN(head.len, MOST_BYTES);
    while (!whole && head.len && head.ptr[head.len - 1] != '\n' && head.ptr[head.len - 1] != '\r')
        head.len--;
    line_list lines = {0};
    enum confidence confidence;
    find_tool(format, head, &lines, &confidence);
    free(lines.at);
    return confidence;
}

static void tell_how_it_was_read(const struct report_part *part, struct builder *builder)
{
    const struct tool *tool = part->tool;
    builder_meta(builder, STR("printed by"), str_of(tool->name));
    if (tool->traits & DEFINED_AT)
        builder_state(builder, ONLY_FIRST_LINES);
    if (tool->traits & FOLDS_RECURSION)
        builder_state(builder, RECURSION_IN_ONE_ROW);
    if (tool->note)
        builder_note(builder, "%s", tool->note);
    for (size_t i = 0; i < part->sheets.count; i++) {
        const struct sheet *sheet = &part->sheets.at[i];
        if (sheet->columns && *tool->hints)
            builder_note(builder, "In this table of %s, %s.", tool->name, sheet->columns);
        else if (sheet->columns)
            diag_warn(builder_diag(builder),
                      "no known tool prints this table, so its reading is a guess: %s",
                      sheet->columns);
        if (sheet->plain && !sheet->lacks_self && !*tool->hints)
            builder_note(
                builder,
                "The table has one cost, so its rows are taken not to include each other.");
        if (sheet->unitless)
            diag_warn(builder_diag(builder),
                      "the table gives no unit, so its costs are shown as percents; %s",
                      *tool->hints ? "paste the lines above it too" : "give it with --time-unit");
    }
    if (part->has_several)
        builder_note(builder, "Of the columns for %.*s, the first is read.",
                     STR_SHOWN(part->metric));
    if (part->skipped)
        builder_note(builder, "Skipped %s line%s of other text, from line %zu.",
                     format_count((int64_t)part->skipped).text, part->skipped > 1 ? "s" : "",
                     part->first_skipped);
}

void printed_parse(const char *format, struct input *in, struct builder *builder,
                   const struct read_options *options)
{
    struct strbuf text = {0};
    for (struct str line; input_line(in, &line);) {
        strbuf_add(&text, line);
        strbuf_putc(&text, '\n');
    }
    struct scan_request request = {.part = (size_t)MAX(options->part, 1) - 1,
                                   .time_unit = options->time_unit};
    for (struct str rest = strbuf_str(&text); rest.len;)
        VEC_PUSH(request.lines, str_cut(&rest, '\n'));
    enum confidence confidence;
    request.tool =
        input_ok(in) ? find_tool(format, strbuf_str(&text), &request.lines, &confidence) : NULL;
    struct scan scan = request.tool ? scan_report(&request, in->diag) : (struct scan){0};
    diag_leave_place(in->diag);
    if (!scan.starts.count && scan.advice)
        input_fail(in, "%s", scan.advice);
    if (scan.part.sheets.count && !*request.tool->hints &&
        scan.damaged > MAX(scan.part.sheets.at[0].rows.count, 2))
        fail_at(in->diag, scan.starts.at[0],
                "this looks like the header of a table of costs, but most rows do not fit its "
                "columns; describe them with --rules");
    if (!scan.starts.count)
        input_fail(in, "found no row of a report in the format %s; its header line may be missing",
                   format);
    if (input_ok(in) &&
        paste_tell_parts(scan.starts.at, scan.starts.count, options->part, in->diag)) {
        report_build(&scan.part, builder);
        tell_how_it_was_read(&scan.part, builder);
    }
    scan_free(&scan);
    free(request.lines.at);
    free(text.at);
}

#define PRINTED_FORMAT(symbol, format_name, format_summary, guesses)                               \
    static enum confidence symbol##_sniff(struct str head, bool whole)                             \
    {                                                                                              \
        return printed_sniff(format_name, head, whole);                                            \
    }                                                                                              \
    static void symbol##_parse(struct input *in, struct builder *builder,                          \
                               const struct read_options *options)                                 \
    {                                                                                              \
        printed_parse(format_name, in, builder, options);                                          \
    }                                                                                              \
    const struct format symbol = {.name = (format_name),                                           \
                                  .summary = (format_summary),                                     \
                                  .takes = TAKES_PART | ((guesses) ? TAKES_TIME_UNIT : 0),         \
                                  .last_resort = (guesses),                                        \
                                  .sniff = symbol##_sniff,                                         \
                                  .parse = symbol##_parse}

PRINTED_FORMAT(format_perf_report, "perf-report",
               "the text of perf report, perf top or their screens", false);
PRINTED_FORMAT(format_pprof_text, "pprof-text", "pprof's top, tree, peek and traces", false);
PRINTED_FORMAT(format_pstats_text, "pstats-text", "the table that Python's cProfile prints", false);
PRINTED_FORMAT(format_gprof, "gprof", "gprof's flat profile and call graph", false);
PRINTED_FORMAT(format_arthas, "arthas", "the trees of Arthas's trace command", false);
PRINTED_FORMAT(format_uftrace, "uftrace", "uftrace's replay, graph and report", false);
PRINTED_FORMAT(format_printed, "printed",
               "the reports of node --prof, strace -c, PyTorch, Julia, GHC, R and more", false);
PRINTED_FORMAT(format_table, "table", "any table or tree of costs, guessed from its titles", true);
