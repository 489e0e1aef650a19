/* What to say of a file that no format takes. */
#include "parsers/common/paste.h"
#include "parsers/printed/fields.h"
#include "src/base/text.h"

const char *format_describe_unknown(struct str head)
{
    enum { LINES_SEEN = 200 };
    struct paste paste = unpaste(head, (struct unpasting){0});
    size_t lines = 0, rows = 0, headers = 0;
    struct str rest = strbuf_str(&paste.text), line;
    bool is_log = paste.marks[PASTE_PREFIX].lines;
    while (lines < LINES_SEEN && str_next_line(&rest, &line)) {
        if (!str_trim(line).len || line_is_rule(line))
            continue;
        lines++;
        bool separated = memchr(line.ptr, ',', line.len) && !str_find(line, STR(", "));
        bool is_row = !paste_is_sentence(line) &&
                      (line_count_figures(line) || (separated && is_digit(line.ptr[line.len - 1])));
        headers +=
            !is_row && !rows &&
            (separated || str_find(str_trim(line), STR("  ")) || memchr(line.ptr, '\t', line.len));
        rows += is_row;
    }
    paste_free(&paste);
    head = str_trim(head);
    const char *line_end = head.len ? memrchr(head.ptr, '\n', head.len) : NULL;
    if (!utf8_is_clean(line_end ? str_between(head.ptr, line_end) : head))
        return "it is binary data, or text that is not UTF-8, for which see --encoding";
    if (str_starts(head, STR("{")) || str_starts(head, STR("[{")) || str_starts(head, STR("<")))
        return "it looks like JSON or XML of another kind; export folded stacks, pprof or a Chrome "
               "trace";
    if (is_log)
        return "it looks like a log; if its lines enter and leave calls, describe them with "
               "--rules";
    if (2 * rows > lines && headers)
        return "it looks like a table, but its titles do not name functions and their costs. Title "
               "the columns as in 'Function, Calls, Self (ms), Total (ms)', or describe the rows "
               "with --rules";
    if (2 * rows > lines)
        return "it looks like rows of numbers with no header; include the line of titles above "
               "them, or describe the rows with --rules";
    return "it looks like text with no rows of costs; give the profiler's file or its printed "
           "report, or describe the layout with --rules";
}
