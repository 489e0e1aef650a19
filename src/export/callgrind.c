/*
 * The callgrind format, from "Callgrind Format Specification" in Valgrind's manual: each function's
 * self cost, and the count and cost of its calls to each other function. Longer paths are lost.
 */
#include <ctype.h>
#include <inttypes.h>

#include "src/analysis/callers.h"
#include "src/analysis/functions.h"
#include "src/export/spelling.h"
#include "src/export/stacks.h"
#include "src/report/header.h"

/* Every name is written as "(id) name" and then as "(id)", which protects one that starts so. */
struct writer {
    FILE *out;
    const struct tree *tree;
    struct interner objects, files;
    bool *defined; /* by frame */
    struct respelled respelled;
};

/* Readers take "name'2" for an inner activation of "name". Returns that mark, or nothing. */
static struct str level_mark(struct str name)
{
    size_t end = name.len;
    while (end && is_digit(name.ptr[end - 1]))
        end--;
    bool marked = end > 1 && end < name.len && name.ptr[end - 1] == '\'';
    return str_after(name, marked ? end - 1 : name.len);
}

/* Ends a line with the name that its id stands for. */
static void put_definition(struct writer *writer, const char *name, struct str mark)
{
    struct strbuf text = {0};
    spelling_append(&text, (struct str){name, strlen(name) - mark.len});
    if (str_skip(&mark, STR("'"))) {
        spelling_escape(&text, '\'');
        strbuf_add(&text, mark);
    }
    spelling_compare(&writer->respelled, name, strbuf_text(&text));
    fprintf(writer->out, " %s", text.count ? text.at : "???");
    free(text.at);
}

static void put_place(struct writer *writer, const char *key, struct interner *table,
                      const char *name)
{
    size_t known = table->keys.count;
    uint32_t id = intern(table, str_of(name));
    fprintf(writer->out, "%s=(%" PRIu32 ")", key, id + 1);
    if (id == known)
        put_definition(writer, name, STR(""));
    putc('\n', writer->out);
}

/* Namesakes get an id each, since KCachegrind ties an id to the file where it was defined. */
static void put_function(struct writer *writer, uint32_t id, bool called)
{
    const struct frame *frame = tree_frame(writer->tree, id);
    put_place(writer, called ? "cob" : "ob", &writer->objects, frame->module);
    put_place(writer, called ? "cfi" : "fl", &writer->files, frame->file);
    fprintf(writer->out, "%s=(%" PRIu32 ")", called ? "cfn" : "fn", id);
    if (!writer->defined[id])
        put_definition(writer, frame->name, level_mark(str_of(frame->name)));
    writer->defined[id] = true;
    putc('\n', writer->out);
}

static void put_header_line(FILE *out, const char *key, const char *text)
{
    struct strbuf line = {0};
    spelling_append(&line, str_of(text));
    fprintf(out, "%s %s\n", key, strbuf_text(&line));
    free(line.at);
}

/* One word, with the unit as Xdebug gives it. A unit in the metric's own name no longer holds. */
static void put_event(FILE *out, const struct metric *metric)
{
    struct str whole = str_of(metric->name), name = str_cut(&whole, '(');
    while (name.len && !isalnum((unsigned char)name.ptr[name.len - 1]))
        name.len--;
    fputs(name.len ? "events: " : "events: cost", out);
    for (size_t i = 0; i < name.len; i++)
        putc(isalnum((unsigned char)name.ptr[i]) ? name.ptr[i] : '_', out);
    if (metric->unit != UNIT_COUNT)
        fprintf(out, "_(%s)", unit_name(metric->unit));
    putc('\n', out);
}

static void note_losses(struct export_job *job, const link_list *links)
{
    int64_t invented = 0;
    for (size_t i = 0; i < links->count; i++)
        invented += links->at[i].edge.calls == UNKNOWN;
    if (invented)
        diag_warn(&job->notes,
                  "call counts are invented where the profile has none: %s of %s are written as 1",
                  format_count(invented).text, format_count((int64_t)links->count).text);
    if (!tree_follows_graph(job->tree)) /* or else the graph is written as it was read */
        stacks_note_fidelity(job, job->tree);
}

static void put_header(struct export_job *job)
{
    fputs("# callgrind format\nversion: 1\ncreator: proftree " VERSION "\n", job->out);
    put_header_line(job->out, "cmd:", job->tree->profile->source);
    char *flags = header_selection(job->tree, job->selection);
    if (*flags)
        put_header_line(job->out, "desc: Selection:", flags);
    free(flags);
    for (size_t i = 0; i < job->notes.warnings.count; i++)
        put_header_line(job->out, "desc: Note:", job->notes.warnings.at[i].text);
    fputs("positions: line\n", job->out);
    put_event(job->out, job->tree->metric);
}

static int compare_links(const void *left, const void *right)
{
    const struct edge *a = &((const struct link *)left)->edge,
                      *b = &((const struct link *)right)->edge;
    return COMPARE(id_pair(a->caller, a->callee), id_pair(b->caller, b->callee));
}

/* `links` are in order of caller. */
static void put_body(struct writer *writer, const link_list *links)
{
    const struct tree *tree = writer->tree;
    function_list functions = functions_of(tree);
    int64_t *selfs = xcalloc(tree_frame_count(tree), sizeof *selfs), sum = 0;
    bool *listed = xcalloc(tree_frame_count(tree), sizeof *listed);
    for (size_t i = 0; i < functions.count; i++) {
        selfs[functions.at[i].frame] = functions.at[i].cost.self;
        listed[functions.at[i].frame] = true;
        sum += functions.at[i].cost.self;
    }
    for (size_t i = 0; i < links->count; i++)
        listed[links->at[i].edge.caller] = true;
    size_t next = 0;
    for (uint32_t frame = 0; frame < tree_frame_count(tree) && !ferror(writer->out); frame++) {
        if (!listed[frame])
            continue;
        putc('\n', writer->out);
        put_function(writer, frame, false);
        fprintf(writer->out, "0 %" PRId64 "\n", selfs[frame]);
        for (; next < links->count && links->at[next].edge.caller == frame; next++) {
            const struct edge *edge = &links->at[next].edge;
            put_function(writer, edge->callee, true);
            fprintf(writer->out, "calls=%" PRId64 " 0\n0 %" PRId64 "\n",
                    edge->calls == UNKNOWN ? 1 : edge->calls, edge->total);
        }
    }
    fprintf(writer->out, "\ntotals: %" PRId64 "\n", sum);
    free(listed);
    free(selfs);
    free(functions.at);
}

static void write_callgrind(struct export_job *job)
{
    if (job->form.threads != THREADS_MERGED) {
        diag_fail(job->diag,
                  "a callgrind file cannot keep threads apart; choose one with --thread");
        return;
    }
    struct writer writer = {.out = job->out,
                            .tree = job->tree,
                            .defined = xcalloc(tree_frame_count(job->tree), sizeof(bool))};
    link_list links = links_of(job->tree, NULL);
    VEC_SORT(links, compare_links);
    note_losses(job, &links);
    put_header(job);
    put_body(&writer, &links);
    spelling_note(&writer.respelled, job);
    interner_free(&writer.objects);
    interner_free(&writer.files);
    free(writer.defined);
    free(links.at);
}

const struct exporter exporter_callgrind = {
    .name = "callgrind",
    .extensions = {".callgrind"},
    .write = write_callgrind,
};
