/*
 * The report of macOS's `sample`, which Activity Monitor's Sample Process also writes: header
 * fields, then a tree under "Call graph:", then sections that only repeat it.
 *
 *     825 Thread_1575   DispatchQueue_1: com.apple.main-thread  (serial)
 *     + 825 main  (in tool) + 41  [0x10384b549]  main.c:12
 */
#include <inttypes.h>

#include "parsers/common/cells.h"
#include "parsers/printed/reader.h"

static bool is_tree_title(struct str line)
{
    return str_is_folded(cell_trim(line), "Call graph:");
}

static bool is_later_title(struct str line)
{
    return str_starts(line, STR("Total number in stack")) ||
           str_starts(line, STR("Sort by top of stack")) || str_starts(line, STR("Binary Images"));
}

/* Leaves the name and what follows it in `line`. */
static bool take_figures(struct str *line, int64_t *indent, int64_t *count)
{
    const char *start = line->ptr;
    do
        number_skip_spaces(line);
    while (line->len && strchr("+!:|>", line->ptr[0]) && (*line = str_after(*line, 1)).len);
    *indent = cell_indent_width(str_between(start, line->ptr));
    bool counted = line->len && is_digit(line->ptr[0]) && str_to_i64(str_cut(line, ' '), count);
    *line = cell_trim(*line);
    return counted && line->len;
}

static bool is_frame(struct str line)
{
    int64_t indent, count;
    return str_find(line, STR(" (in ")) && str_find(line, STR("[0x")) &&
           take_figures(&line, &indent, &count);
}

/* CERTAIN if the text has the title of the tree, and ROWS if it has only rows. */
static enum confidence sniff_tree(struct str head)
{
    int64_t indent, count;
    bool in_tree = false, ended = false;
    size_t frames = 0;
    if (str_starts(str_trim(head), STR("Analysis of sampling ")))
        return SNIFF_CERTAIN;
    if (!str_find(head, STR("Thread_")) && !str_find(head, STR(" (in ")))
        return SNIFF_NO;
    for (struct str line; str_next_line(&head, &line);) {
        if (!cell_trim(line).len)
            continue;
        ended |= is_later_title(cell_trim(line));
        frames += !ended && is_frame(line);
        if (in_tree && take_figures(&line, &indent, &count) &&
            (frames || str_starts(line, STR("Thread_"))))
            return SNIFF_CERTAIN;
        in_tree = is_tree_title(line);
    }
    return frames > 1 ? SNIFF_ROWS : SNIFF_NO;
}

static enum confidence sample_sniff(struct str head, bool whole)
{
    enum confidence confidence = sniff_tree(head);
    return confidence ? confidence : printed_sniff("sample", head, whole);
}

static void read_header(struct input *in, struct builder *builder)
{
    bool in_report = false;
    for (struct str line; input_line(in, &line);) {
        if (is_tree_title(line))
            return;
        const char *every = str_find(line, STR(") every "));
        if (str_starts(cell_trim(line), STR("Analysis of sampling ")) && every) {
            in_report = true;
            builder_meta(builder, STR("Interval"),
                         cell_trim(str_between(every + STR(") every ").len, line.ptr + line.len)));
        } else if (in_report) {
            struct str label = cell_trim(str_cut(&line, ':'));
            builder_meta(builder, label, cell_trim(line));
        }
    }
    diag_leave_place(in->diag);
    input_fail(in, "found no 'Call graph:' line; a spindump has another layout, and is not read");
}

/* "Thread_12", "Thread_12: name", or "Thread_12   DispatchQueue_1: label  (serial)". */
static uint32_t thread_of(struct printed_tree *tree, struct str text)
{
    struct str label = text, id = str_cut(&label, ':');
    id = str_cut(&id, ' ');
    const char *end = str_find(label, STR("  "));
    label = cell_trim(end ? str_between(label.ptr, end) : label);
    return printed_thread(tree, label.len ? label : id, str_after(id, STR("Thread_").len));
}

static uint32_t function_of(struct builder *builder, struct str text)
{
    const char *in = str_find(text, STR(" (in ")), *address = str_find(text, STR(" [0x"));
    const char *end = text.ptr + text.len;
    struct str module = STR("");
    if (in) {
        /* A module's name may hold brackets: "(in Helper (GPU)) + 12". */
        module = str_between(in + STR(" (in ").len, end);
        const char *close = str_find(module, STR(") +"));
        close = close ? close : str_find(module, STR(")  "));
        module = close ? str_between(module.ptr, close) : str_cut(&module, ')');
    }
    struct str name = cell_trim(str_between(text.ptr, in ? in : address ? address : end));
    return builder_function_in(builder, name, module, STR(""));
}

static void read_tree(struct input *in, struct builder *builder, struct printed_tree *tree)
{
    bool ended = false;
    int64_t thread_indent = -1;
    struct strbuf buffer = {0};
    for (struct str line; cell_next_line(in, &buffer, &line);) {
        int64_t indent, count;
        struct str text = str_trim(line);
        ended = !text.len || is_later_title(text);
        if (!text.len)
            continue;
        if (ended)
            break;
        if (!take_figures(&line, &indent, &count)) {
            diag_count(in->diag, "skipped lines that are no row of the call graph");
            continue;
        }
        bool is_thread = str_starts(line, STR("Thread_")) && !str_find(line, STR(" (in "));
        struct printed_row row = printed_blank_row(
            is_thread ? thread_of(tree, line) : function_of(builder, line), indent);
        row.values[0].total = count;
        if (is_thread)
            thread_indent = indent;
        else if (indent <= thread_indent)
            input_fail(in, "this row does not stand under its thread, so the text has lost its "
                           "indent; paste it again inside a code block");
        printed_add(tree, &row);
    }
    free(buffer.at);
    if (!ended && in->unterminated)
        diag_warn(in->diag,
                  "the file may be cut short: it ends at line %" PRIu64 ", inside the call "
                  "graph",
                  in->diag->line);
    for (struct str line; input_line(in, &line);)
        if (is_tree_title(line))
            diag_count(in->diag, "skipped further reports in the file");
}

static void sample_parse(struct input *in, struct builder *builder,
                         const struct read_options *options)
{
    struct str head = input_peek(in, 256 << 10);
    enum confidence tree_found = sniff_tree(head);
    if (!tree_found && printed_sniff("sample", head, true)) {
        printed_parse("sample", in, builder, options);
        return;
    }
    uint32_t metric = builder_metric(builder, STR("samples"), UNIT_COUNT);
    builder_set_samples(builder, metric, metric);
    builder_describe(builder, metric, "samples of every thread, running or waiting");
    builder_note(builder, "Waiting threads are sampled too, so calls that wait can lead the list.");
    if (tree_found != SNIFF_ROWS)
        read_header(in, builder);
    struct printed_tree *tree = printed_begin(builder, &metric, 1, INDENTS_MAY_BE_LOST);
    printed_must_add_up(tree);
    read_tree(in, builder, tree);
    printed_end(tree);
}

const struct format format_sample = {
    .name = "sample",
    .summary = "the report of macOS's sample command, or Activity Monitor's",
    .sniff = sample_sniff,
    .parse = sample_parse,
};
