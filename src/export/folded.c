/*
 * Folded stacks, as FlameGraph's scripts read them: "main;parse;read 42". A frame is its name and
 * no more, so namesakes become one, and a thread is a frame like any other.
 */
#include <inttypes.h>

#include "src/export/spelling.h"
#include "src/export/stacks.h"
#include "src/model/draft.h"

/* With nothing in the leading column, siblings come out in order of name. */
enum column { SELF, EMPTY, COLUMNS };

struct renaming {
    struct frame_table frames; /* as they are written */
    uint32_t *by_frame;        /* of the tree; ROOT_FRAME until it is needed */
    struct respelled respelled;
    int64_t merged;
};

static uint32_t rename_frame(struct renaming *renaming, const struct frame *frame, bool starts_line)
{
    struct strbuf name = {0};
    struct str text = *frame->name ? str_of(frame->name) : STR("[unknown]");
    if (starts_line && str_skip(&text, STR("#"))) /* which would make the line a comment */
        spelling_escape(&name, '#');
    spelling_append(&name, text);
    for (size_t i = 0; i < name.count; i++)
        if (name.at[i] == ';')
            name.at[i] = ':';
    spelling_compare(&renaming->respelled, frame->name, name.at);
    size_t known = renaming->frames.count;
    uint32_t id =
        frames_intern(&renaming->frames, FRAME_FUNCTION, strbuf_str(&name), STR(""), STR(""));
    renaming->merged += id < known;
    free(name.at);
    return id;
}

static void rename_tree(struct renaming *renaming, const struct tree *tree, struct draft *draft)
{
    const struct nodes *nodes = &tree->nodes;
    FOR_CHILDREN(node, nodes, ROOT)
        renaming->by_frame[nodes->frame[node]] =
            rename_frame(renaming, tree_frame(tree, nodes->frame[node]), true);
    uint32_t *copies = xcalloc(nodes->count, sizeof *copies);
    for (uint32_t node = 1; node < nodes->count; node++) {
        uint32_t *frame = &renaming->by_frame[nodes->frame[node]];
        if (*frame == ROOT_FRAME)
            *frame = rename_frame(renaming, tree_frame(tree, nodes->frame[node]), false);
        int64_t self = tree->costs.self[node];
        copies[node] = draft_child(draft, copies[nodes->parent[node]], *frame);
        draft_add(draft, copies[node], SELF, (struct share){.self = self, .own = self});
    }
    free(copies);
}

static void write_lines(FILE *out, const struct nodes *nodes, const int64_t *self,
                        const struct frame_table *frames)
{
    struct strbuf line = {0};
    size_t *ends = xcalloc(nodes->count, sizeof *ends);
    for (uint32_t node = 1; node < nodes->count && !ferror(out); node++) {
        strbuf_truncate(&line, ends[nodes->parent[node]]);
        if (line.count)
            strbuf_putc(&line, ';');
        strbuf_puts(&line, frames->at[nodes->frame[node]].name);
        ends[node] = line.count;
        if (self[node]) {
            fwrite(line.at, 1, line.count, out);
            fprintf(out, " %" PRId64 "\n", self[node]);
        }
    }
    free(ends);
    free(line.at);
}

static void write_folded(struct export_job *job)
{
    const struct tree *tree = job->tree;
    if (!stacks_fit(job, stacks_size(&tree->nodes, &tree->costs, 1)))
        return;
    struct renaming renaming = {.by_frame = xcalloc(tree_frame_count(tree), sizeof(uint32_t))};
    struct draft draft;
    struct nodes nodes;
    struct costs costs[COLUMNS];
    frames_init(&renaming.frames);
    draft_init(&draft, COLUMNS);
    rename_tree(&renaming, tree, &draft);
    draft_finish(&draft, &renaming.frames, EMPTY, &nodes, costs);
    write_lines(job->out, &nodes, costs[SELF].self, &renaming.frames);

    stacks_note_fidelity(job, tree);
    spelling_note(&renaming.respelled, job);
    if (renaming.merged)
        diag_warn(&job->notes, "merged frames that share a name with another (%s)",
                  format_count(renaming.merged).text);
    nodes_free(&nodes);
    costs_free(&costs[SELF]);
    costs_free(&costs[EMPTY]);
    frames_free(&renaming.frames);
    free(renaming.by_frame);
}

const struct exporter exporter_folded = {
    .name = "folded",
    .extensions = {".folded", ".collapsed"},
    .write = write_folded,
};
