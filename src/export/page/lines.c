/* A sheet's cost by line, and the source text around those lines. */
#include "src/export/page/page.h"
#include "src/report/header.h"
#include "src/report/listing.h"

enum { MOST_LINES = 20000, AROUND = 3 };

/* Marks the text to quote, and returns the number of its file; -1 if there is none. */
static int64_t quote(struct page *page, const struct tree *tree, const struct line_cost *line)
{
    struct sources *sources = page->job->sources;
    const struct source_file *source = sources ? listing_source(tree, line, sources) : NULL;
    if (!source)
        return -1;
    size_t file = 0;
    while (file < page->files.count && page->files.at[file].source != source)
        file++;
    if (file == page->files.count)
        VEC_PUSH(page->files,
                 (struct quoted_file){source, xcalloc(source->lines.count + 1, sizeof(bool))});
    size_t own = line->line - 1;
    for (size_t i = own - MIN(own, AROUND); i <= own + AROUND && i < source->lines.count; i++)
        page->files.at[file].quoted[i] = true;
    return (int64_t)file;
}

/* By frame of a tree made by line, its row among these; -1 if it has none. The caller frees it. */
static int32_t *rows_by_frame(const struct tree *tree, const line_list *lines)
{
    struct id_map last = {0}; /* by function and line; rows that differ in their file are chained */
    uint32_t *earlier = xmalloc(lines->count, sizeof *earlier);
    for (uint32_t row = 0; row < lines->count; row++) {
        uint32_t *at = id_map_at(&last, id_pair(lines->at[row].function, lines->at[row].line));
        earlier[row] = *at;
        *at = row;
    }
    int32_t *rows = xmalloc(tree_frame_count(tree), sizeof *rows);
    rows[ROOT_FRAME] = -1;
    for (uint32_t frame = ROOT_FRAME + 1; frame < tree_frame_count(tree); frame++) {
        const struct site *site = tree_site(tree, frame);
        uint32_t row = id_map_get(
            &last, id_pair(frames_original(&tree->study->frames, frame), site ? site->line : 0));
        while (row != NO_ID && site && strcmp(lines->at[row].file, site->file) != 0)
            row = earlier[row];
        rows[frame] = row == NO_ID ? -1 : (int32_t)row;
    }
    free(earlier);
    id_map_free(&last);
    return rows;
}

/* So that a filter can sum the lines again. One flat array, in preorder: parent and row. */
static void put_trails(struct json_writer *json, const struct tree *tree, const line_list *lines)
{
    int32_t *rows = rows_by_frame(tree, lines);
    json_put_array(json, "trails");
    for (uint32_t node = ROOT; node < tree->nodes.count; node++) {
        json_put_integer(json, NULL, node == ROOT ? -1 : (int64_t)tree->nodes.parent[node]);
        json_put_integer(json, NULL, rows[tree->nodes.frame[node]]);
    }
    json_end_array(json);
    free(rows);
}

/* Each is: function, file, line, whether it is estimated, self, total, quoted file. */
void sheet_put_lines(struct sheet *sheet, const struct tree *by_line)
{
    struct page *page = sheet->page;
    struct json_writer *json = page->json;
    line_list lines = lines_of(by_line, NULL);
    lines_sort_by_cost(&lines, by_line);
    if (lines.count > MOST_LINES) {
        VEC_PUSH(sheet->omissions, xformat("The page lacks the %s lines of least total.",
                                           format_count((int64_t)lines.count - MOST_LINES).text));
        lines.count = MOST_LINES;
    }
    text_list caveats = header_caveats(by_line);
    json_put_texts(json, "caveatsOfLines", &caveats);
    free(caveats.at);
    json_put_array(json, "lines");
    for (size_t i = 0; i < lines.count; i++) {
        const struct line_cost *line = &lines.at[i];
        char *file = str_dup(str_basename(str_of(line->file)));
        json_put_array(json, NULL);
        page_put_frame(page, line->function);
        json_put_text(json, NULL, file);
        json_put_integer(json, NULL, line->line);
        json_put_bool(json, NULL, line->estimated);
        json_put_integer(json, NULL, line->self);
        json_put_integer(json, NULL, line->total);
        json_put_integer(json, NULL, quote(page, by_line, line));
        json_end_array(json);
        free(file);
    }
    json_end_array(json);
    if (sheet->tree->node_of && by_line->nodes.count <= 2 * sheet->most_nodes) {
        put_trails(json, by_line, &lines);
        sheet->lines = by_line;
    }
    free(lines.at);
}

/* Each file is an object from the number of a line to its text. */
void page_put_sources(struct page *page)
{
    if (!page->job->sources)
        return;
    if (!page->files.count)
        diag_warn(&page->job->notes, "--source found the text of no line, so the page quotes none");
    json_put_array(page->json, "sources");
    for (size_t i = 0; i < page->files.count; i++) {
        struct quoted_file file = page->files.at[i];
        json_put_object(page->json, NULL);
        for (size_t line = 0; line < file.source->lines.count; line++) {
            if (!file.quoted[line])
                continue;
            char number[24], *text = str_dup(file.source->lines.at[line]);
            snprintf(number, sizeof number, "%zu", line + 1);
            json_put_text(page->json, number, text);
            free(text);
        }
        json_end_object(page->json);
    }
    json_end_array(page->json);
}
