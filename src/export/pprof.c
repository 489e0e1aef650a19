/*
 * pprof's Profile message, from proto/profile.proto in google/pprof, gzipped. Every metric is a
 * sample type. A frame is one Function and one Location with its id, a module is a Mapping, and a
 * thread is a label.
 */
#include "src/export/gzip.h"
#include "src/export/stacks.h"
#include "src/model/draft.h"
#include "src/report/header.h"

enum { WIRE_VARINT = 0, WIRE_BYTES = 2, FLUSH_AT = 1 << 16 };

enum profile_field {
    SAMPLE_TYPE = 1,
    SAMPLE = 2,
    MAPPING = 3,
    LOCATION = 4,
    FUNCTION = 5,
    STRING = 6,
    PERIOD_TYPE = 11,
    COMMENT = 13,
    DEFAULT_SAMPLE_TYPE = 14,
};
enum { TYPE_NAME = 1, TYPE_UNIT = 2 };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES = 2, SAMPLE_LABEL = 3 };
enum { LABEL_KEY = 1, LABEL_TEXT = 2 };
enum { MAPPING_ID = 1, MAPPING_FILE = 5, MAPPING_HAS_FUNCTIONS = 7 };
enum { LOCATION_ID = 1, LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1 };
enum { FUNCTION_ID = 1, FUNCTION_NAME = 2, FUNCTION_FILE = 4 };

struct writer {
    const struct frame_table *frames;
    const struct profile *profile;
    struct nodes nodes;  /* of all metrics together */
    struct costs *costs; /* by metric */
    struct gzip *gzip;
    struct interner strings, modules;
    struct strbuf top, message, inner; /* being built, at each level of nesting */
};

static void put_varint(struct strbuf *out, uint64_t value)
{
    VEC_RESERVE(*out, out->count + 11);
    for (; value >= 0x80; value >>= 7)
        out->at[out->count++] = (char)(value | 0x80);
    out->at[out->count++] = (char)value;
}

static void put_number(struct strbuf *out, unsigned field, uint64_t value)
{
    put_varint(out, field << 3 | WIRE_VARINT);
    put_varint(out, value);
}

static void put_bytes(struct strbuf *out, unsigned field, struct str bytes)
{
    put_varint(out, field << 3 | WIRE_BYTES);
    put_varint(out, bytes.len);
    strbuf_add(out, bytes);
}

/* Moves `inner` into `out` as one field. */
static void put_nested(struct strbuf *out, unsigned field, struct strbuf *inner)
{
    put_bytes(out, field, strbuf_str(inner));
    inner->count = 0;
}

static void flush(struct writer *writer)
{
    gzip_write(writer->gzip, strbuf_str(&writer->top));
    writer->top.count = 0;
}

static void end_message(struct writer *writer, enum profile_field field)
{
    put_nested(&writer->top, field, &writer->message);
    if (writer->top.count >= FLUSH_AT)
        flush(writer);
}

/* The text joins the string table when it is first used, since fields may interleave. */
static void put_text(struct writer *writer, struct strbuf *out, unsigned field, const char *text)
{
    size_t known = writer->strings.keys.count;
    uint32_t id = intern(&writer->strings, str_of(text));
    if (id == known)
        put_bytes(&writer->top, STRING, str_of(text));
    put_number(out, field, id);
}

static void put_type(struct writer *writer, enum profile_field field, const struct metric *metric)
{
    put_text(writer, &writer->message, TYPE_NAME, metric->name);
    put_text(writer, &writer->message, TYPE_UNIT,
             metric->unit == UNIT_NS ? "nanoseconds" : unit_name(metric->unit));
    end_message(writer, field);
}

static void put_header(struct writer *writer, const struct export_job *job)
{
    const struct profile *profile = writer->profile;
    intern(&writer->strings, STR(""));
    put_bytes(&writer->top, STRING, STR(""));
    for (size_t i = 0; i < profile->metrics.count; i++)
        put_type(writer, SAMPLE_TYPE, &profile->metrics.at[i]);
    if (job->tree->metric->samples != NO_ID)
        put_type(writer, PERIOD_TYPE, job->tree->metric);
    put_text(writer, &writer->top, DEFAULT_SAMPLE_TYPE, job->tree->metric->name);

    char *flags = header_selection(job->tree, job->selection);
    char *origin =
        xformat("proftree " VERSION " export %s%s%s", profile->source, *flags ? " " : "", flags);
    put_text(writer, &writer->top, COMMENT, origin);
    for (size_t i = 0; i < job->notes.warnings.count; i++)
        put_text(writer, &writer->top, COMMENT, job->notes.warnings.at[i].text);
    free(origin);
    free(flags);
}

static uint32_t put_mapping(struct writer *writer, const char *module)
{
    size_t known = writer->modules.keys.count;
    uint32_t id = intern(&writer->modules, str_of(module)) + 1;
    if (id > known) {
        put_number(&writer->message, MAPPING_ID, id);
        put_text(writer, &writer->message, MAPPING_FILE, module);
        put_number(&writer->message, MAPPING_HAS_FUNCTIONS, true);
        end_message(writer, MAPPING);
    }
    return id;
}

/* There is no system_name: given one that equals the name, pprof would shorten the name. */
static void put_function(struct writer *writer, uint32_t id)
{
    const struct frame *frame = &writer->frames->at[id];
    uint32_t mapping = put_mapping(writer, frame->module);
    put_number(&writer->message, FUNCTION_ID, id);
    put_text(writer, &writer->message, FUNCTION_NAME, frame->name);
    put_text(writer, &writer->message, FUNCTION_FILE, frame->file);
    end_message(writer, FUNCTION);

    put_number(&writer->message, LOCATION_ID, id);
    put_number(&writer->message, LOCATION_MAPPING, mapping);
    put_number(&writer->inner, LINE_FUNCTION, id);
    put_nested(&writer->message, LOCATION_LINE, &writer->inner);
    end_message(writer, LOCATION);
}

static void put_label(struct writer *writer, const char *key, const char *text)
{
    if (!*text)
        return;
    put_text(writer, &writer->inner, LABEL_KEY, key);
    put_text(writer, &writer->inner, LABEL_TEXT, text);
    put_nested(&writer->message, SAMPLE_LABEL, &writer->inner);
}

static void put_sample(struct writer *writer, uint32_t leaf)
{
    const struct nodes *nodes = &writer->nodes;
    const struct frame *frames = writer->frames->at;
    uint32_t node = leaf;
    for (; node != ROOT && frames[nodes->frame[node]].kind != FRAME_THREAD;
         node = nodes->parent[node])
        put_varint(&writer->inner, nodes->frame[node]);
    put_nested(&writer->message, SAMPLE_LOCATIONS, &writer->inner);
    for (size_t i = 0; i < writer->profile->metrics.count; i++)
        put_varint(&writer->inner, (uint64_t)writer->costs[i].self[leaf]);
    put_nested(&writer->message, SAMPLE_VALUES, &writer->inner);
    if (node != ROOT) {
        put_label(writer, "thread", frames[nodes->frame[node]].name);
        put_label(writer, "thread_id", frames[nodes->frame[node]].file);
    }
    end_message(writer, SAMPLE);
}

static void put_profile(struct writer *writer, const struct export_job *job)
{
    const struct profile *profile = writer->profile;
    bool *written = xcalloc(writer->frames->count, sizeof *written);
    writer->gzip = gzip_begin(job->out);
    put_header(writer, job);
    for (uint32_t node = 1; node < writer->nodes.count && !ferror(job->out); node++) {
        uint32_t frame = writer->nodes.frame[node];
        if (!written[frame] && writer->frames->at[frame].kind != FRAME_THREAD)
            put_function(writer, frame);
        written[frame] = true;
        if (stacks_has_self(writer->costs, profile->metrics.count, node))
            put_sample(writer, node);
    }
    flush(writer);
    gzip_end(writer->gzip);
    free(written);
}

static void add_tree(struct export_job *job, struct draft *draft, uint32_t column,
                     const struct tree *tree)
{
    uint32_t *copies = xcalloc(tree->nodes.count, sizeof *copies);
    for (uint32_t node = 1; node < tree->nodes.count; node++) {
        int64_t self = tree->costs.self[node];
        copies[node] =
            draft_child(draft, copies[tree->nodes.parent[node]], tree->nodes.frame[node]);
        draft_add(draft, copies[node], column, (struct share){.self = self, .own = self});
    }
    free(copies);
    if (tree == job->tree)
        stacks_note_fidelity(job, tree);
    else if (stacks_caveat(tree) && stacks_caveat(tree) != stacks_caveat(job->tree))
        diag_warn(&job->notes, "for %s, %s", tree->metric->name, stacks_caveat(tree));
}

/* Lays every metric's tree over the others, holding one at a time. */
static void gather_metrics(struct writer *writer, struct export_job *job)
{
    const struct profile *profile = job->tree->profile;
    uint32_t chosen = (uint32_t)(job->tree->metric - profile->metrics.at);
    struct draft draft;
    draft_init(&draft, profile->metrics.count);
    add_tree(job, &draft, chosen, job->tree);
    for (uint32_t metric = 0; metric < profile->metrics.count && !job->diag->failed; metric++) {
        struct selection selection = *job->selection;
        struct selected selected = {0};
        selection.metric = profile->metrics.at[metric].name;
        if (metric != chosen &&
            selection_apply(&selection, job->tree->study, job->form, &selected, job->diag))
            add_tree(job, &draft, metric, selected.tree);
        selected_free(&selected);
    }
    draft_finish(&draft, &job->tree->study->frames, chosen, &writer->nodes, writer->costs);
}

static void write_pprof(struct export_job *job)
{
    size_t metrics = job->tree->profile->metrics.count;
    struct writer writer = {.profile = job->tree->profile,
                            .frames = &job->tree->study->frames,
                            .costs = xcalloc(metrics, sizeof *writer.costs)};
    gather_metrics(&writer, job);
    if (!job->diag->failed && stacks_fit(job, stacks_size(&writer.nodes, writer.costs, metrics)))
        put_profile(&writer, job);
    for (size_t i = 0; i < metrics; i++)
        costs_free(&writer.costs[i]);
    free(writer.costs);
    nodes_free(&writer.nodes);
    interner_free(&writer.strings);
    interner_free(&writer.modules);
    free(writer.top.at);
    free(writer.message.at);
    free(writer.inner.at);
}

const struct exporter exporter_pprof = {
    .name = "pprof",
    .extensions = {".pb.gz", ".pprof", ".pprof.gz"},
    .binary = true,
    .write = write_pprof,
};
