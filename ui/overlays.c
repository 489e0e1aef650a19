/* The pages that cover a view: help, the details of a row, and the command line. */
#include "src/analysis/hot.h"
#include "src/analysis/labels.h"
#include "src/report/cost_tables.h"
#include "src/report/listing.h"
#include "ui/browser.h"

enum { KEY_COLUMN = 22, FIELD_COLUMN = 13, MOST_LISTED = 3 };

static void add_line(struct browser *browser, enum tone tone, size_t hang, const char *format, ...)
    PRINTF_LIKE(4, 5);
static void add_line(struct browser *browser, enum tone tone, size_t hang, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    pager_add(&browser->page, tone, text, browser->context.width, hang);
    free(text);
}

void show_help(struct browser *browser)
{
    browser->page_title = "Keys";
    for (size_t i = 0; i < binding_count;) {
        const char *help = bindings[i].help;
        struct strbuf keys = {0};
        do {
            for (size_t k = 0; bindings[i].keys[k]; k++) {
                strbuf_puts(&keys, k ? " " : keys.count ? ", " : "");
                key_append_name(&keys, bindings[i].keys[k]);
            }
        } while (++i < binding_count && !bindings[i].help);
        add_line(browser, TONE_PLAIN, KEY_COLUMN, "%-*s%s", KEY_COLUMN, strbuf_text(&keys), help);
        free(keys.at);
    }
    add_line(browser, TONE_PLAIN, 0, "%s", "");
    add_line(browser, TONE_PLAIN, 0,
             "Only siblings are indented: a row with no line to its left is the one callee shown "
             "of the row above it. +3 after a name counts small callees that l shows. ~ marks a "
             "guess or an estimate, and [+] a row that was exported collapsed.");
}

static void add_field(struct browser *browser, const char *name, const char *value)
{
    if (value && *value)
        add_line(browser, TONE_PLAIN, FIELD_COLUMN, "%-*s%s", FIELD_COLUMN, name, value);
}

static void add_cost(struct browser *browser, const char *name, struct cost cost)
{
    const struct tree *tree = browser->context.session.tree;
    enum unit unit = tree->metric->unit;
    struct strbuf text = {0};
    strbuf_printf(&text, "self %s", format_value(cost.self, unit).text);
    if (cost.total != UNKNOWN && !tree_lacks_total(tree))
        strbuf_printf(&text, ", total %s", format_value(cost.total, unit).text);
    if (cost.calls > 0)
        strbuf_printf(&text, ", %s call%s", format_count(cost.calls).text,
                      cost.calls == 1 ? "" : "s");
    if (cost.calls > 0 && cost.total != UNKNOWN && !tree_lacks_total(tree))
        strbuf_printf(&text, ", %s per call",
                      format_mean(fraction_of(cost.total, cost.calls), unit).text);
    add_field(browser, name, text.at);
    free(text.at);
}

static void add_function(struct browser *browser, const struct function *function)
{
    const struct tree *tree = browser->context.session.tree;
    add_cost(browser, "Everywhere", function->cost);
    char *spread = describe_spread(tree, function);
    add_field(browser, "Single calls", spread);
    free(spread);
    int64_t by_type[FRAME_TYPE_COUNT];
    struct strbuf types = {0};
    bool known = function_frame_types(tree, function, by_type);
    for (enum frame_type type = 0; known && type < FRAME_TYPE_COUNT; type++)
        if (by_type[type])
            strbuf_printf(&types, "%s%s %s", types.count ? ", " : "", frame_type_name(type),
                          format_percent(fraction_of(by_type[type], function->cost.self)).text);
    add_field(browser, "Frame types", types.at);
    free(types.at);
}

static void add_lines(struct browser *browser, uint32_t frame)
{
    struct session *session = &browser->context.session;
    const struct tree *tree = session_tree_with_pieces(session, NEED_LINES, &(struct diag){0});
    if (!tree)
        return;
    line_list lines = {0};
    size_t count = 0;
    const struct line_cost *all = session_lines(session, frame, &count);
    for (size_t i = 0; i < count && all[i].line; i++)
        VEC_PUSH(lines, all[i]);
    lines_sort_by_cost(&lines, tree);
    for (size_t i = 0; i < MIN(lines.count, MOST_LISTED); i++) {
        const struct line_cost *line = &lines.at[i];
        const struct source_file *file = listing_source(tree, line, browser->context.sources);
        struct str text = file && line->line <= file->lines.count
                              ? str_trim(file->lines.at[line->line - 1])
                              : STR("");
        char *place = describe_line(line);
        add_line(browser, TONE_PLAIN, FIELD_COLUMN, "%-*s%s %s  %.*s", FIELD_COLUMN,
                 i ? "" : "Hot lines",
                 format_percent(fraction_of(MAX(line->total, line->self), tree_total(tree))).text,
                 place, STR_SHOWN(text));
        free(place);
    }
    free(lines.at);
}

/* Each value's share of the function, with its callees. */
static void add_labels(struct browser *browser, const struct function *function)
{
    const struct tree *tree =
        session_tree_with_pieces(&browser->context.session, NEED_LABELS, &(struct diag){0});
    if (!tree)
        return;
    bool *within = xcalloc(tree_frame_count(tree), sizeof *within);
    within[function->frame] = true;
    label_list labels = labels_of(tree, within);
    struct strbuf text = {0};
    for (size_t first = 0, end = 0; first < labels.count; first = end) {
        int64_t whole = 0;
        for (; end < labels.count && labels.at[end].key == labels.at[first].key; end++)
            whole += labels.at[end].total;
        strbuf_truncate(&text, 0);
        for (size_t i = first; i < MIN(end, first + MOST_LISTED) && labels.at[i].value; i++)
            strbuf_printf(&text, "%s%s %s", i > first ? ", " : "", labels.at[i].value,
                          format_percent(fraction_of(labels.at[i].total, whole)).text);
        add_line(browser, TONE_PLAIN, FIELD_COLUMN, "%-*s%s: %s", FIELD_COLUMN,
                 first ? "" : "Labels", labels.at[first].key, strbuf_text(&text));
    }
    free(text.at);
    free(labels.at);
    free(within);
}

static void add_change(struct browser *browser, uint32_t frame)
{
    const struct diff *diff = browser->context.session.diff;
    for (size_t i = 0; i < diff->changes.count; i++) {
        if (diff->changes.at[i].frame == frame) {
            add_cost(browser, "Everywhere", diff->changes.at[i].costs[AFTER]);
            add_cost(browser, "  before", diff->changes.at[i].costs[BEFORE]);
        }
    }
}

static void add_marks(struct browser *browser, unsigned flags)
{
    static const struct {
        enum node_flag flag;
        const char *mark, *why;
    } marks[] = {
        {NODE_GUESSED, "~ name",
         "The text lost its nesting, and the rows allow another caller than this one."},
        {NODE_SELF_GUESSED, "~ self", "The rows allow other callees, and so another self cost."},
        {NODE_ESTIMATED, "~ cost",
         "The file is a call graph, which does not give this figure; it is apportioned or capped."},
        {NODE_COLLAPSED, "[+]",
         "It was exported collapsed, so its self includes callees that the file leaves out."},
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (flags & marks[i].flag)
            add_field(browser, marks[i].mark, marks[i].why);
}

static void add_path(struct browser *browser, const struct outline *outline, uint32_t node)
{
    const struct tree *tree = outline->tree;
    id_list path = path_to(outline, node);
    add_line(browser, TONE_PLAIN, 0, "%s", "");
    add_line(browser, TONE_STRONG, 0, "Path, from this row up to its root");
    for (size_t i = path.count; i-- > 0;)
        add_line(
            browser, TONE_PLAIN, FIELD_COLUMN, "%7s %s%s",
            format_percent(MIN(fraction_of(tree->costs.total[path.at[i]], tree_total(tree)), 1))
                .text,
            tree->nodes.flags[path.at[i]] & NODE_GUESSED ? "~" : " ",
            tree_frame(tree, tree->nodes.frame[path.at[i]])->name);
    free(path.at);
}

void show_details(struct browser *browser)
{
    struct session *session = &browser->context.session;
    struct spot spot = browser_spot(browser);
    if (spot.frame == NO_ID) {
        context_say(&browser->context, "Select a function first.");
        return;
    }
    const struct frame *frame = tree_frame(session->tree, spot.frame);
    const struct function *function = session_function(session, spot.frame);
    const struct outline outline = {.tree = session->tree};
    browser->page_title = "Details";
    add_line(browser, TONE_STRONG, 0, "%s", frame->name);
    add_field(browser, "Module", frame->module);
    add_field(browser, frame->kind == FRAME_THREAD ? "Thread id" : "File", frame->file);
    if (spot.node != NO_ID)
        add_cost(browser, "This row", outline_branch(&outline, spot.node).cost);
    if (spot.node != NO_ID && session->diff)
        add_cost(browser, "  before", outline_branch(&outline, spot.node).baseline);
    if (session->diff)
        add_change(browser, spot.frame);
    if (function && !session->diff) {
        add_function(browser, function);
        add_lines(browser, spot.frame);
        add_labels(browser, function);
    }
    add_marks(browser, spot.flags);
    if (spot.node != NO_ID)
        add_path(browser, &outline, spot.node);
}

static void append_input(struct strbuf *out, const char *word)
{
    strbuf_puts(out, word[0] == '-' && word[1] ? " ./" : " ");
    text_append_shell_word(out, word);
}

void show_command(struct browser *browser)
{
    const struct origin *origin = &browser->origin;
    const struct session *session = &browser->context.session;
    struct strbuf line = {0}, flags = {0};
    strbuf_puts(&line, "proftree ");
    view_table[browser->shown]->command(browser_view(browser), &line, &flags);
    bool compares = str_starts(strbuf_str(&line), STR("proftree diff"));
    if (compares)
        append_input(&line, origin->baseline);
    for (size_t i = 0; i < origin->inputs.count; i++)
        append_input(&line, browser->other_input ? browser->other_input : origin->inputs.at[i]);
    for (size_t i = 0; i < origin->flags.count; i++) {
        strbuf_putc(&line, ' ');
        text_append_shell_word(&line, origin->flags.at[i]);
    }
    if (session->selection.metric) {
        strbuf_puts(&line, " --metric ");
        text_append_shell_word(&line, session->selection.metric);
    }
    struct selection selection = session->selection;
    if (browser->shown == VIEW_SOURCE || browser->shown == VIEW_LABELS) {
        selection.by_label = NULL;
        if (session->tree->metric->fidelity == FIDELITY_ESTIMATED)
            selection.transforms.count = 0; /* as session_tree_with_pieces has it */
    }
    selection_print(&selection, &line);
    strbuf_puts(&line, compares && session->normalize ? " --normalize" : "");
    strbuf_puts(&line, session->by_thread && view_table[browser->shown]->shows_threads
                           ? " --by-thread"
                           : "");
    strbuf_add(&line, strbuf_str(&flags));
    browser->page_title = "This view, from the shell";
    pager_add_command(&browser->page, line.at, browser->context.width);
    if (browser->context.filtering) {
        add_line(browser, TONE_PLAIN, 0, "%s", "");
        add_line(browser, TONE_FAINT, 0, "It prints every row; the filter is only for the screen.");
    }
    free(line.at);
    free(flags.at);
}
