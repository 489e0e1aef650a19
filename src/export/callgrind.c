/*
 * The callgrind format, from "Callgrind Format Specification" in Valgrind's manual: each function's
 * self cost, and the count and cost of its calls to each other function, by line. Longer paths are
 * lost.
 */
#include <ctype.h>
#include <inttypes.h>

#include "src/export/line_costs.h"
#include "src/export/places.h"
#include "src/export/spelling.h"
#include "src/export/stacks.h"
#include "src/report/header.h"

/* Every name is written as "(id) name" and then as "(id)", which protects one that starts so. */
struct writer {
    FILE *out;
    const struct tree *tree;
    struct line_costs costs;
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
    put_place(writer, called ? "cfi" : "fl", &writer->files, writer->costs.homes[id]);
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

static void note_losses(struct export_job *job, const struct line_costs *costs)
{
    int64_t invented = 0, all = 0;
    for (size_t i = 0; i < costs->list.count; i++) {
        const struct line_entry *entry = &costs->list.at[i];
        all += entry->callee != ROOT_FRAME;
        invented += entry->callee != ROOT_FRAME && !entry->calls;
    }
    if (invented)
        diag_warn(&job->notes,
                  "call counts are invented where the profile has none: %s of %s are written as 1",
                  format_count(invented).text, format_count(all).text);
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

/* `file` is the one in force, and the one that is so afterwards is returned. */
static const char *put_entry(struct writer *writer, const struct line_entry *entry,
                             const char *file)
{
    const char *home = writer->costs.homes[entry->function];
    const char *own = places_file(tree_frame(writer->tree, entry->function), home, entry->site);
    if (own != file)
        put_place(writer, own == home ? "fe" : "fi", &writer->files, own);
    if (entry->callee != ROOT_FRAME) {
        put_function(writer, entry->callee, true);
        fprintf(writer->out, "calls=%" PRId64 " 0\n", MAX(entry->calls, 1));
    }
    fprintf(writer->out, "%" PRIu32 " %" PRId64 "\n", entry->site ? entry->site->line : 0,
            entry->cost);
    return own;
}

static void put_body(struct writer *writer)
{
    const struct line_entry *entries = writer->costs.list.at;
    const char *file = NULL;
    int64_t sum = 0;
    for (size_t i = 0; i < writer->costs.list.count && !ferror(writer->out); i++) {
        const struct line_entry *entry = &entries[i];
        if (!i || entry->function != entries[i - 1].function) {
            putc('\n', writer->out);
            put_function(writer, entry->function, false);
            file = writer->costs.homes[entry->function];
            if (entry->callee != ROOT_FRAME)
                fputs("0 0\n", writer->out);
        }
        file = put_entry(writer, entry, file);
        sum += entry->callee == ROOT_FRAME ? entry->cost : 0;
    }
    fprintf(writer->out, "\ntotals: %" PRId64 "\n", sum);
}

static void write_callgrind(struct export_job *job)
{
    if (job->form.threads != THREADS_MERGED) {
        diag_fail(job->diag,
                  "a callgrind file cannot keep threads apart; choose one with --thread");
        return;
    }
    struct writer writer = {.out = job->out, .tree = job->tree, .costs = line_costs_of(job)};
    writer.defined = xcalloc(tree_frame_count(job->tree), sizeof *writer.defined);
    if (!job->diag->failed) {
        note_losses(job, &writer.costs);
        put_header(job);
        put_body(&writer);
    }
    spelling_note(&writer.respelled, job);
    interner_free(&writer.objects);
    interner_free(&writer.files);
    free(writer.defined);
    line_costs_free(&writer.costs);
}

const struct exporter exporter_callgrind = {
    .name = "callgrind",
    .extensions = {".callgrind"},
    .keeps = {.lines = true},
    .write = write_callgrind,
};
