/*
 * Java Flight Recorder files, as OpenJDK 8u to 25 and async-profiler write them. There is no
 * specification; the JDK's jdk.jfr.internal.consumer package is the reference.
 *
 * A file is a series of chunks, each with its own types, constants and clock. Files joined with
 * `cat` are valid, so all of that may change from one chunk to the next. A JVM that is running, or
 * was killed, leaves a last chunk whose header describes its latest flush, with loose bytes after
 * it. The magic number also occurs inside chunks, so it is never searched for.
 *
 *   cursor, schema, record, chunk   integers and strings, types, values, constant pools
 *   classes, stacks, threads        names, stack traces with their lines, and threads
 *   events, parks, trace, timing    what each event adds
 *   labels, moments                 for whom and when, if that is wanted
 *   metrics, caveats, facts, gc     what the builder is told at the end
 */
#include <inttypes.h>

#include "parsers/format.h"
#include "parsers/jfr/recording.h"

#define MAGIC STR("FLR\0")

static enum confidence jfr_sniff(struct str head, bool whole)
{
    (void)whole;
    return str_starts(head, MAGIC) ? SNIFF_CERTAIN : SNIFF_NO;
}

static bool jfr_span(struct str head, struct window *span)
{
    if (head.len < JFR_HEADER_SIZE || !str_starts(head, MAGIC))
        return false;
    struct jfr_header header = jfr_header_decode(head.ptr);
    span->from = header.start;
    return !__builtin_add_overflow(header.start, header.duration, &span->until);
}

static bool check_version(struct input *in, const struct jfr_header *header)
{
    if (header->major == 0 && header->minor == 9)
        return input_fail(in, "JFR format 0.9 (Oracle JDK 7 and 8) is not supported; record with "
                              "OpenJDK 8u262 or later");
    return header->major == 1 || header->major == 2 ||
           input_fail(in, "JFR format %u.%u is not supported; versions 1 and 2 are", header->major,
                      header->minor);
}

static bool check_header(struct input *in, const struct jfr_header *header)
{
    if (!header->compressed_integers)
        return input_fail(in, "this chunk was written without compressed integers, which is not "
                              "supported");
    in->diag->offset = input_offset(in) + 8;
    if (header->size < JFR_HEADER_SIZE || header->size > PTRDIFF_MAX)
        return input_fail(in, "damaged: a chunk cannot be %" PRIu64 " bytes long", header->size);
    in->diag->offset = input_offset(in) + 56;
    return header->ticks_per_second > 0 ||
           input_fail(in, "damaged: the chunk's clock has %" PRId64 " ticks per second",
                      header->ticks_per_second);
}

/* Most of a chunk's names are near its end, so the start of one is of no use. */
static void give_up_on_cut(struct input *in, const struct jfr_recording *recording, size_t present)
{
    uint64_t start = input_offset(in);
    diag_leave_place(in->diag);
    if (recording->facts.chunks)
        diag_warn(in->diag,
                  "the file is cut short: it ends at offset %" PRIu64 ", inside the chunk at "
                  "%" PRIu64 ", which is left out",
                  start + present, start);
    else
        input_fail(in,
                   "the recording is unfinished or cut short: it ends at offset %" PRIu64
                   ", inside its first chunk",
                   start + present);
}

/* A header that points to no metadata or no constants. True if another chunk follows it. */
static bool pass_unflushed(struct input *in, const struct jfr_recording *recording)
{
    struct str bytes = input_peek(in, JFR_HEADER_SIZE + MAGIC.len);
    bool another =
        bytes.len > JFR_HEADER_SIZE && str_starts(str_after(bytes, JFR_HEADER_SIZE), MAGIC);
    if (!another && !recording->facts.chunks)
        return input_fail(in, "the recording is unfinished: its writer stopped before it had "
                              "saved the names of any stack");
    diag_warn(in->diag,
              "the chunk at offset %" PRIu64 " is unfinished and has no names, so it is left "
              "out%s",
              input_offset(in), another ? "" : " with all that follows");
    input_skip(in, JFR_HEADER_SIZE);
    return another;
}

static void ignore_rest(struct input *in, const struct jfr_recording *recording)
{
    uint64_t start = input_offset(in);
    if (!recording->facts.chunks) {
        input_fail(in, "not a JFR recording: it does not start with 'FLR'");
        return;
    }
    for (size_t count; (count = input_peek(in, 1).len);)
        input_skip(in, count);
    diag_warn(in->diag, "ignored the last %s, from offset %" PRIu64 ", which %s",
              format_value((int64_t)(input_offset(in) - start), UNIT_BYTES).text, start,
              recording->chunk.header.finished ? "start no chunk" : "follow the last flush");
}

static void add_chunk(struct jfr_recording *recording, struct jfr_header header, const char *bytes,
                      uint64_t offset)
{
    if (!recording->facts.chunks)
        recording->origin = header.start;
    if (!jfr_chunk_open(&recording->chunk, header, bytes, offset))
        return;
    jfr_read_events(recording);
    jfr_facts_add_chunk(recording);
    if (!header.finished)
        diag_warn(recording->chunk.diag,
                  "the recording is unfinished, as its JVM was killed or is still running; it is "
                  "read up to the last flush, which ends at offset %" PRIu64,
                  offset + header.size);
}

/* False when there is nothing more to read. */
static bool read_chunk(struct input *in, struct jfr_recording *recording)
{
    struct str bytes = input_peek(in, JFR_HEADER_SIZE);
    if (!bytes.len)
        return false;
    in->diag->offset = input_offset(in);
    if (!str_starts(bytes, MAGIC) && !str_starts(MAGIC, bytes)) {
        ignore_rest(in, recording);
        return false;
    }
    if (bytes.len >= JFR_HEADER_SIZE) {
        struct jfr_header header = jfr_header_decode(bytes.ptr);
        if (!check_version(in, &header))
            return false;
        if (!header.checkpoint_offset || !header.metadata_offset)
            return pass_unflushed(in, recording);
        if (!check_header(in, &header))
            return false;
        bytes = input_peek(in, (size_t)header.size);
        if (bytes.len >= header.size) {
            add_chunk(recording, header, bytes.ptr, input_offset(in));
            input_skip(in, (size_t)header.size);
            return true;
        }
    }
    give_up_on_cut(in, recording, bytes.len);
    return false;
}

static void free_recording(struct jfr_recording *recording)
{
    jfr_chunk_free(&recording->chunk);
    jfr_stacks_free(&recording->stacks);
    jfr_threads_free(&recording->threads);
    for (size_t source = 0; source < JFR_SOURCE_COUNT; source++) {
        free(recording->sums[source].all.at);
        id_map_free(&recording->sums[source].by_node);
        id_map_free(&recording->sums[source].by_labels);
        free(recording->sums[source].moments.at);
    }
    free(recording->labels.text.at);
    id_map_free(&recording->gc.by_id);
    free(recording->gc.collections.at);
    free(recording->trace.calls.at);
    interner_free(&recording->trace.lanes);
    interner_free(&recording->timing.methods);
    free(recording->timing.totals.at);
    free(recording->timing.key.at);
    free(recording->caveats.first_samples.at);
    interner_free(&recording->facts.event_types);
    free(recording->facts.event_counts.at);
    interner_free(&recording->facts.settings);
}

static void jfr_parse(struct input *in, struct builder *builder, const struct read_options *options)
{
    (void)options;
    struct jfr_recording recording = {
        .builder = builder, .wanted = builder_wants(builder), .chunk.diag = in->diag};
    recording.stacks = (struct jfr_stacks){.chunk = &recording.chunk, .builder = builder};
    recording.threads = (struct jfr_threads){.chunk = &recording.chunk, .builder = builder};
    jfr_moments_begin(&recording);
    while (read_chunk(in, &recording))
        continue;
    diag_leave_place(in->diag);
    if (input_ok(in)) {
        if (!jfr_add_metrics(&recording))
            jfr_facts_warn_of_no_metric(&recording);
        jfr_threads_finish(&recording.threads);
        jfr_facts_finish(&recording);
        jfr_gc_finish(&recording);
    }
    free_recording(&recording);
}

const struct format format_jfr = {
    .name = "jfr",
    .summary = "Java Flight Recorder, from the JVM or async-profiler",
    .takes = TAKES_WINDOW,
    .sniff = jfr_sniff,
    .parse = jfr_parse,
    .span = jfr_span,
};
