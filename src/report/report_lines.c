/* Cost by source line: a table, and the source itself where it is found. */
#include "src/report/cost_tables.h"
#include "src/report/on_pieces.h"

enum { LINES_AROUND = 2 };

struct line_columns {
    const struct tree *tree;
    struct sources *sources; /* NULL to give no text */
    bool by_thread;
};

static void fill_line(const void *context, const void *item, struct row *row)
{
    const struct line_columns *columns = context;
    const struct tree *tree = columns->tree;
    const struct line_cost *line = item;
    const struct frame *frame = tree_frame(tree, line->function);
    const struct source_file *source =
        columns->sources ? listing_source(tree, line, columns->sources) : NULL;
    row_name(row, "name", "function", frame);
    row_text(row, "module", NULL, *frame->module ? frame->module : NULL);
    row_text(row, "file", NULL, line->file && *line->file ? line->file : NULL);
    row_value(row, "line", NULL, line->line ? line->line : UNKNOWN, UNIT_COUNT);
    row_line_costs(row, tree, line);
    row_text(row, NULL, "line", line->file ? row_own(row, describe_line(line)) : NULL);
    row_text(row, "text", NULL,
             source && line->line <= source->lines.count
                 ? row_own(row, str_dup(source->lines.at[line->line - 1]))
                 : NULL);
    if (columns->by_thread)
        row_thread(row, "thread", "thread", tree, line->thread);
    row_flag(row, "estimated", line->estimated);
}

static bool same_function(const struct line_cost *a, const struct line_cost *b)
{
    return a->function == b->function && a->thread == b->thread;
}

/* The line that the user came for must be readable whole. */
static void quote_if_cut(struct report *report, struct table table, const struct listing_row *row)
{
    struct grid grid = {0};
    grid_measure(&grid, table, 0, table.count, report->width);
    char *text = listing_cut_text(row, &grid);
    if (text)
        report_sentence(report, TONE_PLAIN, "Line %u: %s", row->line, text);
    free(text);
    grid_free(&grid);
}

/* The lines of one function, if its source is found. */
static bool write_listing(struct report *report, const struct tree *tree,
                          const struct line_cost *lines, size_t count, struct sources *sources)
{
    struct listing listing = listing_of(tree, lines, count, sources, LINES_AROUND);
    if (listing.has_source) {
        char *thread = thread_label(tree_frame(tree, lines->thread));
        report_heading(report, "%s%s%s", tree_frame(tree, lines->function)->name,
                       lines->thread ? " on " : "", lines->thread ? thread : "");
        struct table table = TABLE_OF(listing.rows, fill_listing_row, tree);
        report_table(report, NULL, TABLE_EXTRA, table);
        if (report->style == STYLE_TEXT)
            quote_if_cut(report, table, &listing.rows.at[listing.hottest]);
        free(thread);
    }
    if (listing.outdated)
        report_sentence(report, TONE_DOUBT, OUTDATED_SOURCE);
    free(listing.rows.at);
    return listing.has_source;
}

/* Functions with source come first, in the order of their hottest lines. Leaves the other rows. */
static void write_listings(struct report *report, const struct tree *tree,
                           const line_list *by_place, line_list *shown, struct sources *sources)
{
    struct id_map firsts = {0}, listed = {0};
    for (size_t i = by_place->count; i-- > 0;)
        *id_map_at(&firsts, id_pair(by_place->at[i].function, by_place->at[i].thread)) =
            (uint32_t)i;
    line_list own = {0};
    size_t kept = 0;
    for (size_t i = 0; i < shown->count; i++) {
        uint64_t key = id_pair(shown->at[i].function, shown->at[i].thread);
        uint32_t *has_source = id_map_at(&listed, key);
        if (*has_source == NO_ID) {
            own.count = 0;
            /* Lines with no text, as of inlined headers, stay within the limit. */
            for (const struct line_cost *line = &by_place->at[id_map_get(&firsts, key)];
                 line < by_place->at + by_place->count && same_function(line, &shown->at[i]);
                 line++)
                if (!line->line || line_compare_heat(line, &VEC_LAST(*shown)) >= 0 ||
                    listing_source(tree, line, sources))
                    VEC_PUSH(own, *line);
            *has_source = own.count && write_listing(report, tree, own.at, own.count, sources);
        }
        if (!*has_source)
            shown->at[kept++] = shown->at[i];
    }
    shown->count = kept;
    free(own.at);
    id_map_free(&firsts);
    id_map_free(&listed);
}

void report_lines(struct report *report, const struct tree *tree, const line_list *lines,
                  struct sources *sources, size_t limit)
{
    struct line_columns columns = {tree, report_is_for_people(report) ? NULL : sources, false};
    line_list shown = {0};
    for (size_t i = 0; i < lines->count; i++) {
        VEC_PUSH(shown, lines->at[i]);
        columns.by_thread |= lines->at[i].thread != ROOT_FRAME;
    }
    lines_sort_by_cost(&shown, tree);
    size_t count = shown.count = limit ? MIN(limit, shown.count) : shown.count;
    if (report_is_for_people(report))
        write_listings(report, tree, lines, &shown, sources);
    bool any_listed = shown.count < count;
    if (shown.count || !any_listed) {
        report_gap(report);
        report_table(report, "lines", TABLE_MAIN, TABLE_OF(shown, fill_line, &columns));
    }
    if (count < lines->count)
        report_sentence(report, TONE_FAINT, "The %s heaviest of %s lines%s; --limit 0 shows all.",
                        format_count((int64_t)count).text, format_count((int64_t)lines->count).text,
                        any_listed ? ", and the source around them" : "");
    if (!any_listed)
        report_sentence(report, TONE_FAINT, "No source was found%s; --source DIR says where it is.",
                        sources_gave_up(sources) ? " in the first 200,000 files" : "");
    for (size_t i = 0; i < tree->profile->notes.count; i++)
        if (strstr(tree->profile->notes.at[i], "by line"))
            report_sentence(report, TONE_DOUBT, "%s", tree->profile->notes.at[i]);
    free(shown.at);
}
