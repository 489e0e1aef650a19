#include "src/input/unpaste.h"

#include "src/input/log_prefix.h"
#include "src/input/number.h"

enum { LONGEST_REMARK = 80, MOST_WRAPS = 8 };

struct work {
    struct paste *paste;
    line_list lines;
    struct arena rewritten;
    struct strbuf buffer;
};

static void mark(struct work *work, enum paste_mark which, size_t index)
{
    if (!work->paste->marks[which].lines++)
        work->paste->marks[which].first = index + 1;
}

static void drop(struct work *work, enum paste_mark which, size_t index)
{
    mark(work, which, index);
    work->lines.at[index].len = 0;
}

/* Puts the buffer in place of a line, and empties it. */
static void rewrite(struct work *work, enum paste_mark which, size_t index)
{
    struct str text = strbuf_str(&work->buffer);
    if (!str_equal(text, work->lines.at[index])) {
        mark(work, which, index);
        work->lines.at[index] =
            (struct str){arena_copy(&work->rewritten, text.ptr, text.len), text.len};
    }
    strbuf_truncate(&work->buffer, 0);
}

static size_t span_of(struct str text, const char *characters)
{
    size_t length = 0;
    while (length < text.len && text.ptr[length] && strchr(characters, text.ptr[length]))
        length++;
    return length;
}

/* The length of a colour code at the front. Copying may have spelled out its escape character. */
static size_t colour_length(struct str text)
{
    struct str rest = text;
    if (!str_skip(&rest, STR("\033[")) && !str_skip(&rest, STR("^[[")) &&
        !str_skip(&rest, STR("\u241b[")) && !str_skip(&rest, STR("\ufffd[")))
        return 0;
    rest = str_after(rest, span_of(rest, "0123456789;:"));
    return rest.len && (rest.ptr[0] == 'm' || rest.ptr[0] == 'K') ? text.len - rest.len + 1 : 0;
}

static void clean_characters(struct work *work, size_t index)
{
    struct str line = work->lines.at[index];
    bool plain = true;
    for (size_t i = 0; i < line.len; i++)
        plain &= (unsigned char)line.ptr[i] < 0x80 && line.ptr[i] != '\033' && line.ptr[i] != '^';
    if (plain)
        return;
    while (line.len) {
        size_t length = colour_length(line);
        if (!length)
            strbuf_putc(&work->buffer, line.ptr[0]);
        line = str_after(line, MAX(length, 1));
    }
    rewrite(work, PASTE_COLOURS, index);
    number_append_plain_spaces(&work->buffer, work->lines.at[index]);
    rewrite(work, PASTE_SPACES, index);
}

/* Mail's "> ", and the "#> " and "## " that R's notebooks put before output. */
static bool take_quote(struct str *line)
{
    struct str rest = str_after(*line, span_of(*line, " "));
    if (!str_skip(&rest, STR(">")) && !str_skip(&rest, STR("#>")) &&
        !((str_starts(rest, STR("## ")) || str_is(rest, "##")) && str_skip(&rest, STR("##"))))
        return false;
    str_skip(&rest, STR(" "));
    *line = rest;
    return true;
}

/* One level, from each run of lines that have it. A line alone is a prompt or a heading. */
static bool strip_quotes(struct work *work)
{
    bool stripped = false;
    for (size_t start = 0, end; start < work->lines.count; start = end + 1) {
        for (end = start; end < work->lines.count; end++)
            if (!take_quote(&(struct str){work->lines.at[end].ptr, work->lines.at[end].len}))
                break;
        for (size_t i = start; i < end && (end - start > 1 || work->lines.count == 1); i++) {
            stripped = take_quote(&work->lines.at[i]);
            mark(work, PASTE_QUOTES, i);
        }
    }
    return stripped;
}

/* A comment of a commit message or of source code. Many formats have comments, but not only. */
static void strip_comment_marks(struct work *work)
{
    struct str sign = {0};
    for (int stripping = 0; stripping < 2; stripping++)
        for (size_t i = 0; i < work->lines.count; i++) {
            struct str rest = str_after(work->lines.at[i], span_of(work->lines.at[i], " "));
            if (!rest.len)
                continue;
            sign = sign.ptr ? sign : (struct str){rest.ptr, span_of(rest, "#*/;")};
            if (!sign.len || !str_skip(&rest, sign) || (rest.len && !is_blank(rest.ptr[0])))
                return;
            if (stripping) {
                work->lines.at[i] = rest;
                mark(work, PASTE_QUOTES, i);
            }
        }
}

static bool strip_prefixes(struct work *work)
{
    size_t *lengths = xcalloc(work->lines.count, sizeof *lengths);
    log_prefix_measure(work->lines.at, work->lines.count, lengths);
    bool stripped = false;
    for (size_t i = 0; i < work->lines.count; i++)
        if (lengths[i]) {
            work->lines.at[i] = str_after(work->lines.at[i], lengths[i]);
            mark(work, PASTE_PREFIX, i);
            stripped = true;
        }
    free(lengths);
    return stripped;
}

/* Markdown's, Jira's, Trac's and a forum's. */
static bool is_fence(struct str line)
{
    static const char *const whole[] = {"{noformat}",  "{code}",       "{{{",   "}}}",
                                        "[code]",      "[/code]",      "<pre>", "</pre>",
                                        "<pre><code>", "</code></pre>"};
    line = str_trim(line);
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        if (str_is_folded(line, whole[i]))
            return true;
    size_t ticks = span_of(line, "`");
    return (ticks >= 3 && !memchr(line.ptr + ticks, '`', line.len - ticks)) ||
           (span_of(line, "~") == 3 && !memchr(line.ptr, ' ', line.len)) ||
           ((str_starts(line, STR("{code:")) || str_starts(line, STR("{noformat:"))) &&
            str_ends(line, STR("}")));
}

/* Bold rows, and backticks that share their line with the first row or the last. */
static void strip_markup(struct work *work, size_t index)
{
    struct str *line = &work->lines.at[index], rest = *line;
    if (!str_find(str_trim(rest), STR(" ")) || (is_fence(rest) && !str_find(rest, STR("  "))))
        return;
    if (!str_starts(rest, STR("`-")))
        rest = str_after(rest, span_of(rest, "`"));
    while (str_ends(rest, STR("`")))
        rest.len--;
    if (span_of(rest, "*") == 2 && rest.len > 4 && str_ends(rest, STR("**")))
        rest = (struct str){rest.ptr + 2, rest.len - 4};
    if (rest.len < line->len)
        mark(work, PASTE_MARKUP, index);
    *line = rest;
}

static void strip_fences(struct work *work, bool fenced_only)
{
    size_t fences = 0;
    for (size_t i = 0; i < work->lines.count; i++)
        fences += is_fence(work->lines.at[i]);
    bool inside = false;
    for (size_t i = 0; fences && i < work->lines.count; i++) {
        if (is_fence(work->lines.at[i])) {
            drop(work, PASTE_FENCES, i);
            if ((inside = !inside))
                VEC_PUSH(work->paste->blocks, i + 1);
        } else if (!inside && fenced_only && str_trim(work->lines.at[i]).len) {
            drop(work, PASTE_OUTSIDE, i);
        }
    }
}

static size_t bar_length(struct str text)
{
    return str_starts(text, STR("|"))                                 ? 1
           : str_starts(text, STR("│")) || str_starts(text, STR("┃")) ? STR("│").len
                                                                      : 0;
}

static size_t count_bars(struct str line)
{
    size_t bars = 0;
    for (; line.len; line = str_after(line, 1))
        bars += bar_length(line) > 0;
    return bars;
}

/* A line such as |---|--:|, +---+---+ or ├───┼───┤. */
static bool is_table_rule(struct str line)
{
    size_t strokes = 0;
    for (line = str_trim(line); line.len;) {
        bool drawn = line.len >= 3 && line.ptr[0] == '\xe2' &&
                     span_of(str_after(line, 1), "\x94\x95\x96\x97") && !bar_length(line);
        if (!drawn && !span_of((struct str){line.ptr, 1}, "-=:+| "))
            return false;
        strokes += drawn || line.ptr[0] == '-' || line.ptr[0] == '=';
        line = str_after(line, drawn ? 3 : 1);
    }
    return strokes >= 2;
}

/* The first blank of a cell is padding, and any more are an indent. */
static void add_cell(struct strbuf *out, struct str cell)
{
    str_skip(&cell, STR(" "));
    struct str text = str_trim(cell);
    strbuf_add(out, str_between(cell.ptr, text.len ? text.ptr : cell.ptr));
    for (size_t i = 0; i < 2; i++) {
        struct str wrap = i ? STR("`") : STR("**");
        if (text.len > 2 * wrap.len && str_ends(text, wrap) && str_skip(&text, wrap))
            text.len -= wrap.len;
    }
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != '\\' || !span_of(str_after(text, i + 1), "|_*<>"))
            strbuf_putc(out, text.ptr[i]);
}

/* Of more bars than the titles have, those that stand under none draw a tree or are in a name. */
static void strip_bars_of(struct work *work, size_t index, struct str titles)
{
    bool framed = bar_length(str_trim(titles)) > 0;
    bool surplus = count_bars(work->lines.at[index]) > count_bars(titles);
    struct str rest = work->lines.at[index];
    if (framed) {
        rest = str_trim(rest);
        rest = str_after(rest, bar_length(rest));
    }
    bool first = true;
    for (size_t at = 0; at <= rest.len;) {
        struct str cell = {rest.ptr, at};
        size_t bar = str_ends(cell, STR("\\")) ? 0 : bar_length(str_after(rest, at));
        size_t offset = (size_t)(rest.ptr + at - work->lines.at[index].ptr);
        if (surplus && framed && at + bar < rest.len &&
            (offset >= titles.len || !bar_length(str_after(titles, offset))))
            bar = 0;
        if (!bar && at++ < rest.len)
            continue;
        if (bar || cell.len || !framed) {
            strbuf_puts(&work->buffer, first ? "" : "\t");
            add_cell(&work->buffer, cell);
        }
        if (!bar)
            break;
        rest = str_after(rest, at + bar);
        at = 0;
        first = false;
    }
    rewrite(work, PASTE_BARS, index);
}

/* It has letters, and no word that starts with a digit. */
static bool is_title_line(struct str line)
{
    bool letters = false;
    for (size_t i = 0; i < line.len; i++) {
        if (is_digit(line.ptr[i]) && (!i || is_blank(line.ptr[i - 1])))
            return false;
        letters |= (line.ptr[i] | 0x20) >= 'a' && (line.ptr[i] | 0x20) <= 'z';
    }
    return letters;
}

/* Adds the cells of a line to those of another, and drops it. Both are divided by tabs. */
static void join_cells(struct work *work, size_t first, size_t second)
{
    for (struct str a = work->lines.at[first], b = work->lines.at[second]; a.len || b.len;) {
        struct str start = str_cut(&a, '\t'), end = str_trim(str_cut(&b, '\t'));
        strbuf_add(&work->buffer, start);
        strbuf_puts(&work->buffer, end.len ? " " : "");
        strbuf_add(&work->buffer, end);
        strbuf_puts(&work->buffer, a.len || b.len ? "\t" : "");
    }
    rewrite(work, PASTE_BARS, first);
    drop(work, PASTE_BARS, second);
}

/* A table is a line of titles between bars, then a rule unless it is Jira's, then lines with as
 * many bars. */
static void strip_bars(struct work *work)
{
    struct str *lines = work->lines.at;
    for (size_t i = 0; i + 2 < work->lines.count; i++) {
        bool is_jira = str_starts(lines[i], STR("||")) && str_ends(lines[i], STR("||")) &&
                       is_title_line(lines[i]) && !is_table_rule(lines[i]);
        for (size_t at = 0; is_jira && at < lines[i].len; at++) {
            strbuf_putc(&work->buffer, lines[i].ptr[at]);
            at += str_starts(str_after(lines[i], at), STR("||"));
        }
        if (is_jira)
            rewrite(work, PASTE_BARS, i);
        else if (!is_table_rule(lines[i + 1]) || is_table_rule(lines[i]))
            continue;
        struct str titles = lines[i];
        size_t bars = count_bars(titles);
        bool framed = bar_length(str_trim(lines[i])) > 0;
        if (bars < 1u + framed || count_bars(lines[i + 2]) < bars || !is_title_line(lines[i]))
            continue;
        /* Python's Rich, whose titles have heavy bars, wraps the text of a cell. */
        bool wraps = str_starts(str_trim(titles), STR("┃"));
        size_t header = i;
        while (wraps && i && header - i < MOST_WRAPS && count_bars(lines[i - 1]) == bars)
            i--;
        if (i && is_table_rule(lines[i - 1]))
            drop(work, PASTE_BARS, i - 1);
        for (size_t row = i; i < work->lines.count; i++) {
            bool goes_on = wraps && i > row && i - row <= MOST_WRAPS && lines[row].len &&
                           (i <= header || (row > header && is_title_line(lines[i])));
            if (is_table_rule(lines[i])) {
                drop(work, PASTE_BARS, row = i);
            } else if (count_bars(lines[i])) {
                strip_bars_of(work, i, titles);
                if (goes_on)
                    join_cells(work, row, i);
                else
                    row = i;
            } else if (!str_find(lines[i], STR("..."))) {
                break;
            }
        }
    }
}

static bool is_prompt(struct str line)
{
    static const char *const starts[] = {"$ ",    ">>> ", "(pprof) ", "julia> ", "PS C:\\",
                                         "C:\\>", "In [", "\u276f ",  "\u279c "};
    line = str_trim(line);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (str_starts(line, str_of(starts[i])))
            return true;
    /* me@host:~/app$ and [me@host app]$ */
    struct str word = str_cut(&line, str_starts(line, STR("[")) ? ']' : ' ');
    if (!line.len || !memchr(word.ptr, '@', word.len) || memchr(word.ptr, ';', word.len))
        return false;
    return word.ptr[0] == '['
               ? span_of(line, "$#") == 1
               : memchr(word.ptr, ':', word.len) && span_of(str_after(word, word.len - 1), "$#");
}

/* "...", "[...]", "<snip>" or "... 40 more rows". */
static bool is_gap(struct str line)
{
    line = str_trim(line);
    line = str_after(line, span_of(line, "[(< "));
    size_t dots = span_of(line, ".");
    if (dots >= 3 && dots <= 6)
        line = str_after(line, dots);
    else if (!str_skip(&line, STR("…")) && !str_skip(&line, STR("⋮")) &&
             !str_skip(&line, STR("snip")))
        return false;
    return span_of(line, "])>. \t") == line.len ||
           (line.ptr[0] == ' ' && !is_digit(line.ptr[line.len - 1]) &&
            (str_find(line, STR("more")) || str_find(line, STR("omitted"))));
}

/* A remark such as "<-- here" behind a row. In a name, it would have a count or a quote behind. */
static void strip_arrow(struct work *work, size_t index)
{
    static const char *const arrows[] = {" <--", " <==", " <<<", "  <- ", " \u2190"};
    struct str *line = &work->lines.at[index];
    for (size_t i = 0; i < COUNT_OF(arrows); i++) {
        const char *at = str_find(*line, str_of(arrows[i]));
        if (!at || at == line->ptr)
            continue;
        struct str remark = str_trim(str_between(at, line->ptr + line->len));
        if (remark.len > LONGEST_REMARK || str_find(remark, STR("\"")) ||
            str_find(remark, STR(">")) || str_ends(remark, STR(")")) ||
            (is_digit(remark.ptr[remark.len - 1]) && at[-1] != ' '))
            continue;
        line->len = (size_t)(at - line->ptr);
        mark(work, PASTE_MARKUP, index);
    }
}

static void strip_indent(struct work *work)
{
    struct str indent = {0};
    for (size_t i = 0; i < work->lines.count; i++) {
        struct str line = work->lines.at[i];
        if (!str_trim(line).len)
            continue;
        if (!indent.ptr)
            indent = (struct str){line.ptr, span_of(line, " \t")};
        size_t same = 0;
        while (same < indent.len && line.ptr[same] == indent.ptr[same])
            same++;
        indent.len = same;
    }
    for (size_t i = 0; indent.len && i < work->lines.count; i++)
        if (str_skip(&work->lines.at[i], indent))
            mark(work, PASTE_INDENT, i);
}

struct paste unpaste(struct str text, struct unpasting how)
{
    enum { MOST_LAYERS = 6 };
    struct paste paste = {0};
    struct work work = {.paste = &paste};
    bool terminated = str_ends(text, STR("\n")) || str_ends(text, STR("\r"));
    for (struct str line; str_next_line(&text, &line);) {
        VEC_PUSH(work.lines, line);
        paste.filled_lines += str_trim(line).len > 0;
        clean_characters(&work, work.lines.count - 1);
    }
    for (int layer = 0; layer < MOST_LAYERS && (strip_quotes(&work) || strip_prefixes(&work));)
        layer++;
    for (size_t i = 0; i < work.lines.count; i++)
        strip_markup(&work, i);
    strip_fences(&work, how.fenced_only);
    if (paste.blocks.count && !strip_quotes(&work))
        strip_prefixes(&work);
    strip_comment_marks(&work);
    strip_bars(&work);
    for (size_t i = 0; i < work.lines.count; i++)
        if (is_prompt(work.lines.at[i]))
            drop(&work, PASTE_PROMPTS, i);
        else if (is_gap(work.lines.at[i]))
            drop(&work, PASTE_GAPS, i);
        else
            strip_arrow(&work, i);
    if (!how.keeps_indent)
        strip_indent(&work);
    for (size_t i = 0; i < work.lines.count; i++) {
        strbuf_add(&paste.text, work.lines.at[i]);
        if (terminated || i + 1 < work.lines.count)
            strbuf_putc(&paste.text, '\n');
    }
    free(work.lines.at);
    free(work.buffer.at);
    arena_free(&work.rewritten);
    return paste;
}

void paste_free(struct paste *paste)
{
    free(paste->text.at);
    free(paste->blocks.at);
    *paste = (struct paste){0};
}

char *paste_describe(const struct paste *paste)
{
    static const char *const names[PASTE_MARK_COUNT] = {[PASTE_COLOURS] = "colour codes",
                                                        [PASTE_QUOTES] = "quote marks",
                                                        [PASTE_PREFIX] = "a log's prefix",
                                                        [PASTE_FENCES] = "code fences",
                                                        [PASTE_OUTSIDE] = "the text outside them",
                                                        [PASTE_BARS] = "a table's bars",
                                                        [PASTE_PROMPTS] = "a prompt",
                                                        [PASTE_GAPS] = "a mark for rows left out",
                                                        [PASTE_MARKUP] =
                                                            "markup or a remark on a row"};
    struct strbuf out = {0};
    for (size_t i = 0; i < PASTE_MARK_COUNT; i++)
        if (names[i] && paste->marks[i].lines)
            strbuf_printf(&out, "%s%s (%sline %zu)", out.count ? ", " : "", names[i],
                          paste->marks[i].lines > 1 ? "from " : "", paste->marks[i].first);
    return strbuf_take(&out);
}
