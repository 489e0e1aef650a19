/*
 * A flame graph as one SVG image with no script: callers above callees, and a title on each box.
 * Colours are plain RGB and the font is monospaced, so that any viewer draws it and labels fit.
 */
#include <inttypes.h>
#include <math.h>

#include "src/base/text.h"
#include "src/export/boxes.h"
#include "src/export/picture.h"
#include "src/report/caption.h"

enum { WIDTH = 1200, MARGIN = 16, INNER = WIDTH - 2 * MARGIN, ROW = 18, LINE = 17, PADDING = 4 };
enum { FIRST_LINE = 52, LINE_CELLS = 160, TITLE_CELLS = 100, SHORTEST_LABEL = 3 };

#define CELL 6.7       /* of the 11-pixel font */
#define NARROWEST 0.25 /* pixels */

typedef VEC(char *) line_list;

static void add_paragraph(line_list *lines, const char *text)
{
    struct strbuf visible = {0};
    text_append_visible(&visible, str_of(text));
    for (struct str rest = strbuf_str(&visible); rest.len;)
        VEC_PUSH(*lines, str_dup(text_wrap(&rest, LINE_CELLS)));
    free(visible.at);
}

static void add_omissions(line_list *lines, struct export_job *job, const struct boxes *boxes)
{
    struct strbuf text = {0};
    if (boxes->too_narrow)
        strbuf_printf(&text, "Too narrow to draw: %s nodes. ",
                      format_count(boxes->too_narrow).text);
    if (boxes->folded)
        strbuf_printf(&text, "Folded: %s frames that only pass cost down. ",
                      format_count(boxes->folded).text);
    if (boxes->too_deep) {
        strbuf_printf(&text, "Too deep to draw: %s nodes.", format_count(boxes->too_deep).text);
        diag_warn(&job->notes,
                  "the picture leaves out the %s deepest nodes; try --focus or "
                  "--collapse-recursion",
                  format_count(boxes->too_deep).text);
    }
    add_paragraph(lines, strbuf_text(&text));
    free(text.at);
}

static line_list lines_above(struct export_job *job, const struct boxes *boxes)
{
    struct heading heading = picture_heading(job);
    line_list lines = {0};
    char *facts =
        xformat("%s%s%s", heading.facts, *heading.selection ? " · with " : "", heading.selection);
    add_paragraph(&lines, facts);
    if (job->diff)
        add_paragraph(&lines, "Red grew and blue shrank; a stronger colour is a larger change. "
                              "Width is the cost before plus the cost after.");
    for (size_t i = 0; i < heading.caveats.count; i++)
        add_paragraph(&lines, heading.caveats.at[i]);
    add_omissions(&lines, job, boxes);
    free(facts);
    picture_free_heading(&heading);
    return lines;
}

static unsigned mix(unsigned from, unsigned to, double part)
{
    unsigned colour = 0;
    for (int shift = 0; shift <= 16; shift += 8)
        colour |=
            (unsigned)lround((from >> shift & 0xFF) * (1 - part) + (to >> shift & 0xFF) * part)
            << shift;
    return colour;
}

static int64_t change_of(const struct tree *tree, uint32_t node)
{
    return tree->costs.total[node] - tree->baseline.total[node];
}

static unsigned colour_of(const struct tree *tree, const struct box *box)
{
    enum { GREY = 0xDFE3E8, GREW = 0xF2685C, SHRANK = 0x5C9DF2, RED = 0xF67D6F, YELLOW = 0xF6F66F };
    const struct frame *frame = tree_frame(tree, tree->nodes.frame[box->node]);
    if (tree->baseline.total) {
        int64_t change = change_of(tree, box->node);
        int64_t larger = MAX(tree->costs.total[box->node], tree->baseline.total[box->node]);
        return mix(GREY, change > 0 ? GREW : SHRANK, sqrt(fabs(fraction_of(change, larger))));
    }
    if (box->node == ROOT || box->folded || frame->kind != FRAME_FUNCTION)
        return GREY;
    return mix(RED, YELLOW, picture_hue(frame) / 60.0);
}

static void put_cost(FILE *out, const struct tree *tree, const char *name, bool self, uint32_t node)
{
    unsigned doubts = NODE_ESTIMATED | (self ? NODE_SELF_GUESSED : 0);
    const char *mark = tree->nodes.flags[node] & doubts ? "~" : "";
    enum unit unit = tree->metric->unit;
    int64_t value = (self ? tree->costs.self : tree->costs.total)[node];
    fprintf(out, "\n%s ", name);
    if (tree->baseline.total) {
        int64_t before = (self ? tree->baseline.self : tree->baseline.total)[node];
        fprintf(out, "%s%s → %s%s (%s)", mark, format_value(before, unit).text, mark,
                format_value(value, unit).text,
                value == before ? "no change" : format_change(value - before, unit).text);
    } else {
        fprintf(out, "%s%s (%s)", mark, format_value(value, unit).text,
                format_percent(fraction_of(value, tree_total(tree))).text);
    }
}

static const char *suffix_of(const struct tree *tree, uint32_t node)
{
    return tree_is_thread(tree, node)                 ? " [thread]"
           : tree->nodes.flags[node] & NODE_COLLAPSED ? " [+]"
                                                      : "";
}

static void put_title(FILE *out, const struct tree *tree, const struct box *box)
{
    uint32_t node = box->node;
    const struct frame *frame = tree_frame(tree, tree->nodes.frame[node]);
    fputs("<title>", out);
    if (box->folded)
        fprintf(out, "%s frames, starting with ", format_count(box->folded).text);
    fputs(tree->nodes.flags[node] & NODE_GUESSED ? "~" : "", out);
    picture_put_text(out, node == ROOT ? STR("all") : str_of(frame->name));
    fputs(suffix_of(tree, node), out);
    if (*frame->file || *frame->module) {
        putc('\n', out);
        picture_put_text(out, str_of(*frame->file ? frame->file : frame->module));
    }
    if (!tree_lacks_total(tree) || node == ROOT)
        put_cost(out, tree, "total", false, node);
    if (!box->folded && node != ROOT)
        put_cost(out, tree, "self", true, node);
    if (!box->folded && tree->costs.calls && tree->costs.calls[node])
        fprintf(out, "\ncalls %s%s", tree->nodes.flags[node] & NODE_ESTIMATED ? "~" : "",
                format_count(tree->costs.calls[node]).text);
    fputs("</title>", out);
}

/* The name comes first; then, if there is room, the signed change. */
static void make_label(struct strbuf *label, const struct tree *tree, const struct box *box,
                       size_t cells)
{
    uint32_t node = box->node;
    if (box->folded) {
        strbuf_printf(label, "… %s frames", format_count(box->folded).text);
    } else if (node == ROOT) {
        strbuf_puts(label, "all");
    } else {
        strbuf_puts(label, tree->nodes.flags[node] & (NODE_GUESSED | NODE_ESTIMATED) ? "~" : "");
        caption_append(label, tree_frame(tree, tree->nodes.frame[node]), cells - label->count,
                       true);
        strbuf_puts(label, suffix_of(tree, node));
    }
    if (tree->baseline.total && change_of(tree, node)) {
        size_t length = label->count;
        strbuf_printf(label, "  %s", format_change(change_of(tree, node), tree->metric->unit).text);
        if (text_width(strbuf_str(label)) > cells)
            strbuf_truncate(label, length);
    }
}

static void put_attribute(FILE *out, const char *key, const char *value)
{
    fprintf(out, " data-%s=\"", key);
    picture_put_text(out, str_of(value));
    putc('"', out);
}

/* What the title rounds or leaves in doubt, so that the picture can be read back. */
static void put_data(FILE *out, const struct tree *tree, const struct box *box)
{
    uint32_t node = box->node;
    const struct frame *frame = tree_frame(tree, tree->nodes.frame[node]);
    if (!tree_lacks_total(tree) || node == ROOT)
        fprintf(out, " data-total=\"%" PRId64 "\"", tree->costs.total[node]);
    if (node == ROOT) {
        put_attribute(out, "metric", tree->metric->name);
        put_attribute(
            out, "fidelity",
            fidelity_name(tree_is_one_level(tree) ? FIDELITY_FLAT : tree->metric->fidelity));
        return;
    }
    if (!box->folded)
        fprintf(out, " data-self=\"%" PRId64 "\"", tree->costs.self[node]);
    if (*frame->module)
        put_attribute(out, "module", frame->module);
    if (frame->kind == FRAME_MARKER)
        put_attribute(out, "marker", "");
    if (tree->nodes.flags[node] & NODE_GUESSED)
        put_attribute(out, "guessed", "");
}

static void put_box(FILE *out, const struct tree *tree, const struct box *box, size_t top)
{
    double x = MARGIN + box->left * INNER, width = box->width * INNER;
    size_t y = top + (size_t)box->row * ROW;
    fputs("<g>", out);
    put_title(out, tree, box);
    fprintf(out, "<rect x=\"%.2f\" y=\"%zu\" width=\"%.2f\" height=\"%d\" rx=\"2\" fill=\"#%06x\"",
            x, y, width - fmin(0.8, width / 4), ROW - 1, colour_of(tree, box));
    put_data(out, tree, box);
    fputs("/>", out);
    size_t cells = (size_t)fmax((width - 2 * PADDING) / CELL, 0);
    if (cells >= SHORTEST_LABEL) {
        struct strbuf label = {0};
        make_label(&label, tree, box, cells);
        fprintf(out, "<text x=\"%.2f\" y=\"%zu\">", x + PADDING, y + ROW - 6);
        picture_put_text(out, text_head(strbuf_str(&label), cells));
        fputs("</text>", out);
        free(label.at);
    }
    fputs("</g>\n", out);
}

static void put_heading(FILE *out, const struct tree *tree, const line_list *lines, size_t height)
{
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%zu\" "
            "viewBox=\"0 0 %d %zu\" font-family=\"Menlo, Consolas, 'DejaVu Sans Mono', monospace\" "
            "font-size=\"11\" fill=\"#1f2328\">\n"
            "<style>g:hover rect{stroke:#1f2328}</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<text x=\"%d\" y=\"30\" font-size=\"17\" font-weight=\"bold\">",
            WIDTH, height, WIDTH, height, MARGIN);
    picture_put_text(out, text_head(str_of(tree->profile->source), TITLE_CELLS));
    fputs("</text>\n", out);
    for (size_t i = 0; i < lines->count; i++) {
        fprintf(out, "<text x=\"%d\" y=\"%zu\" font-size=\"12\"%s>", MARGIN, FIRST_LINE + i * LINE,
                i ? " fill=\"#59636e\"" : "");
        picture_put_text(out, str_of(lines->at[i]));
        fputs("</text>\n", out);
    }
}

static void write_svg(struct export_job *job)
{
    struct boxes boxes = boxes_of(job->tree, NARROWEST / INNER);
    line_list lines = lines_above(job, &boxes);
    size_t top = FIRST_LINE + lines.count * LINE;
    put_heading(job->out, job->tree, &lines, top + (size_t)boxes.rows * ROW + MARGIN);
    for (size_t i = 0; i < boxes.list.count; i++)
        put_box(job->out, job->tree, &boxes.list.at[i], top);
    fputs("</svg>\n", job->out);
    for (size_t i = 0; i < lines.count; i++)
        free(lines.at[i]);
    free(lines.at);
    free(boxes.list.at);
}

const struct exporter exporter_svg = {
    .name = "svg",
    .extensions = {".svg"},
    .picture = true,
    .write = write_svg,
};
