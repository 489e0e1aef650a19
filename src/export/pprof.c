/*
 * pprof's Profile message, from proto/profile.proto in google/pprof, gzipped. Every metric is a
 * sample type. A function is a Function with its id, and one more for each other file that it has
 * lines in. A frame, with its line, is a Location with its id. A module is a Mapping, and a thread
 * is a label.
 */
#include "src/export/gzip.h"
#include "src/export/places.h"
#include "src/export/samples.h"
#include "src/export/stacks.h"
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
enum { LINE_FUNCTION = 1, LINE_NUMBER = 2 };
enum { FUNCTION_ID = 1, FUNCTION_NAME = 2, FUNCTION_FILE = 4 };

struct writer {
    const struct frame_table *frames;
    const struct profile *profile;
    struct samples samples;
    const char **homes;        /* by function */
    bool *defined;             /* by function, in its own file */
    struct interner elsewhere; /* functions in other files, whose ids follow the frames' */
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
static uint64_t put_function(struct writer *writer, uint32_t function, const char *file)
{
    uint64_t id = function;
    bool known = writer->defined[function];
    if (file == writer->homes[function]) {
        writer->defined[function] = true;
    } else {
        const uintptr_t key[] = {function, (uintptr_t)file}; /* equal texts are one pointer */
        size_t count = writer->elsewhere.keys.count;
        id = intern(&writer->elsewhere, (struct str){(const char *)key, sizeof key});
        known = id < count;
        id += writer->frames->count;
    }
    if (!known) {
        put_number(&writer->message, FUNCTION_ID, id);
        put_text(writer, &writer->message, FUNCTION_NAME, writer->frames->at[function].name);
        put_text(writer, &writer->message, FUNCTION_FILE, file);
        end_message(writer, FUNCTION);
    }
    return id;
}

static const struct site *site_of(const struct writer *writer, uint32_t id)
{
    uint32_t site = writer->frames->at[id].site;
    return site ? &writer->profile->divisions.sites.at[site - 1] : NULL;
}

static const char *file_of(const struct writer *writer, uint32_t id)
{
    return places_file(&writer->frames->at[id], writer->homes[frames_original(writer->frames, id)],
                       site_of(writer, id));
}

static void put_location(struct writer *writer, uint32_t id)
{
    const struct site *site = site_of(writer, id);
    uint32_t mapping = put_mapping(writer, writer->frames->at[id].module);
    uint64_t function =
        put_function(writer, frames_original(writer->frames, id), file_of(writer, id));
    put_number(&writer->message, LOCATION_ID, id);
    put_number(&writer->message, LOCATION_MAPPING, mapping);
    put_number(&writer->inner, LINE_FUNCTION, function);
    if (site)
        put_number(&writer->inner, LINE_NUMBER, site->line);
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

static void put_labels(struct writer *writer, uint32_t set)
{
    const struct divisions *divisions = &writer->profile->divisions;
    const struct label_set *sets = divisions->sets.at;
    for (uint32_t at = set; at != NO_LABELS; at = sets[at].rest) {
        const struct label *label = &divisions->labels.at[sets[at].label];
        uint32_t first = set; /* of its key, which overrides the others */
        while (divisions->labels.at[sets[first].label].key != label->key)
            first = sets[first].rest;
        if (first == at)
            put_label(writer, label->key, label->value);
    }
}

/* `part` is NULL for the cost that has no label. */
static void put_sample(struct writer *writer, uint32_t leaf, const struct labelled *part)
{
    const struct samples *samples = &writer->samples;
    const struct nodes *nodes = &samples->nodes;
    const struct frame *frames = writer->frames->at;
    uint32_t node = leaf;
    for (; node != ROOT && frames[nodes->frame[node]].kind != FRAME_THREAD;
         node = nodes->parent[node])
        put_varint(&writer->inner, nodes->frame[node]);
    put_nested(&writer->message, SAMPLE_LOCATIONS, &writer->inner);
    for (size_t i = 0; i < writer->profile->metrics.count; i++)
        put_varint(&writer->inner, (uint64_t)(part ? samples->values.at[part->first + i]
                                                   : samples->costs[i].self[leaf]));
    put_nested(&writer->message, SAMPLE_VALUES, &writer->inner);
    if (node != ROOT) {
        put_label(writer, "thread", frames[nodes->frame[node]].name);
        put_label(writer, "thread_id", frames[nodes->frame[node]].file);
    }
    put_labels(writer, part ? part->set : NO_LABELS);
    end_message(writer, SAMPLE);
}

static void note_divided(const struct writer *writer, struct export_job *job)
{
    const struct nodes *nodes = &writer->samples.nodes;
    for (uint32_t node = 1; node < nodes->count; node++) {
        uint32_t id = nodes->frame[node];
        if (file_of(writer, id) != writer->homes[frames_original(writer->frames, id)]) {
            diag_warn(&job->notes,
                      "a function with lines in several files, such as %s, is written "
                      "once for each file",
                      writer->frames->at[id].name);
            return;
        }
    }
}

static void put_profile(struct writer *writer, struct export_job *job)
{
    const struct samples *samples = &writer->samples;
    bool *written = xcalloc(writer->frames->count, sizeof *written);
    writer->defined = xcalloc(writer->frames->count, sizeof *writer->defined);
    writer->homes = places_homes(job->tree->study, &samples->nodes);
    note_divided(writer, job);
    writer->gzip = gzip_begin(job->out);
    put_header(writer, job);
    size_t next = 0;
    for (uint32_t node = 1; node < samples->nodes.count && !ferror(job->out); node++) {
        uint32_t frame = samples->nodes.frame[node];
        if (!written[frame] && writer->frames->at[frame].kind != FRAME_THREAD)
            put_location(writer, frame);
        written[frame] = true;
        if (stacks_has_self(samples->costs, writer->profile->metrics.count, node))
            put_sample(writer, node, NULL);
        for (; next < samples->labelled.count && samples->labelled.at[next].node == node; next++)
            put_sample(writer, node, &samples->labelled.at[next]);
    }
    flush(writer);
    gzip_end(writer->gzip);
    free(writer->homes);
    free(writer->defined);
    free(written);
}

static void write_pprof(struct export_job *job)
{
    size_t metrics = job->tree->profile->metrics.count;
    struct writer writer = {.profile = job->tree->profile, .frames = &job->tree->study->frames};
    samples_gather(&writer.samples, job);
    if (!job->diag->failed && stacks_fit(job, samples_size(&writer.samples, metrics)))
        put_profile(&writer, job);
    samples_free(&writer.samples, metrics);
    interner_free(&writer.elsewhere);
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
    .keeps = {.lines = true, .labels = true},
    .write = write_pprof,
};
