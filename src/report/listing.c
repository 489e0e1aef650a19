#include "src/report/listing.h"

#include <ctype.h>

#include "src/report/cost_tables.h"

enum { TAB_WIDTH = 4, SHORTEST_GAP = 6, LONGEST_QUOTE = 300 };

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* The word that the function's definition is sure to hold: "parse" of "a::B<int>::parse(char)". */
static struct str defining_word(const struct frame *frame)
{
    struct str word = {frame->name, 0};
    size_t depth = 0;
    for (const char *c = frame->name;
         *c && (depth || *c != '(' || c == frame->name || c[-1] == '.'); c++) {
        depth += (size_t)(strchr("<([{", *c) != NULL) - (size_t)(depth && strchr(">)]}", *c));
        if (!depth && is_word_character(*c))
            word = c > frame->name && is_word_character(c[-1])
                       ? (struct str){word.ptr, word.len + 1}
                       : (struct str){c, 1};
    }
    bool made_up = word.len && (is_digit(word.ptr[0]) || (str_starts(word, STR("func")) &&
                                                          is_digit(word.ptr[word.len - 1])));
    return made_up ? STR("") : word;
}

const struct source_file *listing_source(const struct tree *tree, const struct line_cost *line,
                                         struct sources *sources)
{
    const struct frame *frame = tree_frame(tree, line->function);
    bool inlined = *frame->file && !str_is(frame_source(frame), line->file);
    return line->line ? sources_find(sources, line->file, inlined ? STR("") : defining_word(frame))
                      : NULL;
}

static void add_plain_lines(struct listing *listing, struct listing_row row, uint64_t first,
                            uint64_t end)
{
    for (uint64_t line = first; line < MIN(end, row.source->lines.count + 1); line++)
        VEC_PUSH(listing->rows,
                 (struct listing_row){NULL, row.source, row.file, (uint32_t)line, false});
}

static void add_file(struct listing *listing, const struct line_cost *lines, size_t count,
                     const struct source_file *source, uint64_t around)
{
    struct listing_row row = {.source = source, .file = lines->file};
    uint64_t next = 1; /* the first line that is not shown yet */
    listing->has_source |= source != NULL;
    if (lines->line)
        VEC_PUSH(listing->rows, (struct listing_row){NULL, source, lines->file, 0, true});
    for (size_t i = 0; i < count; i++) {
        uint64_t line = lines[i].line, first = line - MIN(around, line - 1);
        if (source && i && first > next + around + SHORTEST_GAP) {
            add_plain_lines(listing, row, next, next + around);
            VEC_PUSH(listing->rows, row);
        } else if (i) {
            first = next;
        }
        if (source)
            add_plain_lines(listing, row, first, line);
        listing->outdated |= source && line > source->lines.count;
        VEC_PUSH(listing->rows,
                 (struct listing_row){&lines[i], source, row.file, lines[i].line, false});
        next = line + 1;
    }
    if (source)
        add_plain_lines(listing, row, next, next + around);
}

static bool is_hotter(const struct line_cost *a, const struct line_cost *b)
{
    return a && (!b || line_compare_heat(a, b) > 0);
}

struct listing listing_of(const struct tree *tree, const struct line_cost *lines, size_t count,
                          struct sources *sources, uint32_t around)
{
    struct listing listing = {0};
    for (int own = 1; own >= 0; own--) {
        for (size_t first = 0, end; first < count; first = end) {
            for (end = first + 1;
                 end < count && lines[end].line && strcmp(lines[end].file, lines[first].file) == 0;)
                end++;
            if (own == (lines[first].line &&
                        str_is(frame_source(tree_frame(tree, lines->function)), lines[first].file)))
                add_file(&listing, lines + first, end - first,
                         listing_source(tree, &lines[first], sources), around);
        }
    }
    for (size_t i = 1; i < listing.rows.count; i++)
        if (is_hotter(listing.rows.at[i].cost, listing.rows.at[listing.hottest].cost))
            listing.hottest = i;
    return listing;
}

void row_line_costs(struct row *row, const struct tree *tree, const struct line_cost *line)
{
    enum unit unit = tree->metric->unit;
    int64_t self = line ? line->self : 0, total = line ? line->total : 0, whole = tree_total(tree);
    size_t first = row->cells.count;
    row_percent(row, "self%", self, whole)->spare = 1;
    row_value(row, "self", "self", self, unit);
    row_percent(row, "total%", total, whole)->tone = heat_of(total, whole);
    row_value(row, "total", "total", total, unit)->guessed = line && line->estimated;
    for (size_t i = 0; i < 4; i++)
        row->cells.at[first + i].blank = i < 2 ? !self : !total;
}

static char *without_tabs(struct str text)
{
    struct strbuf out = {0};
    for (size_t i = 0; i < text.len; i++) {
        if (text.ptr[i] == '\t')
            strbuf_repeat(&out, " ", TAB_WIDTH - out.count % TAB_WIDTH);
        else
            strbuf_putc(&out, text.ptr[i]);
    }
    return strbuf_take(&out);
}

void fill_listing_row(const void *context, const void *item, struct row *row)
{
    const struct tree *tree = context;
    const struct listing_row *at = item;
    int64_t cost = at->cost ? MAX(at->cost->total, at->cost->self) : 0;
    row_bar(row, cost, tree_total(tree), heat_of(cost, tree_total(tree)));
    row_line_costs(row, tree, at->cost);
    struct cell *number = row_value(row, NULL, "line", at->line, UNIT_COUNT);
    number->type = CELL_INTEGER;
    number->blank = !at->line;
    number->tone = TONE_FAINT;
    const char *text = at->cost ? "" : "...";
    if (at->is_title)
        text = at->source
                   ? at->source->path
                   : row_own(row, xformat("%s%s", *at->file ? at->file : "a file with no name",
                                          ", which was not found"));
    else if (at->cost && !at->line)
        text = "(no line)";
    else if (at->source && at->line && at->line <= at->source->lines.count)
        text = row_own(row, without_tabs(at->source->lines.at[at->line - 1]));
    struct cell *name = row_name(row, NULL, "source", NULL);
    name->text = text;
    name->tone = at->is_title           ? TONE_STRONG
                 : at->cost && at->line ? heat_of(cost, tree_total(tree))
                                        : TONE_FAINT;
}

char *listing_cut_text(const struct listing_row *row, const struct grid *grid)
{
    if (!row->source || !row->line || row->line > row->source->lines.count)
        return NULL;
    char *text = without_tabs(row->source->lines.at[row->line - 1]);
    struct strbuf whole = {0};
    if (text_width(str_of(text)) > grid->columns.at[grid->name_column].width)
        text_append_clipped(&whole, str_trim(str_of(text)), LONGEST_QUOTE);
    free(text);
    return whole.at;
}

char *describe_line(const struct line_cost *line)
{
    struct str file = str_basename(str_of(line->file));
    return line->line
               ? xformat("%.*s%s%u", (int)file.len, file.ptr, file.len ? ":" : "line ", line->line)
               : xstrdup("(no line)");
}
