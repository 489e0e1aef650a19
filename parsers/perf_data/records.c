/*
 * perf empties each processor's buffer in turn, so records are out of order. It marks the end of
 * each round, and what is no later than the last time of one round has all come by the end of the
 * next. So two rounds are held, and no more.
 */
#include <zstd.h>

#include "parsers/perf_data/recording.h"

/* perf's own records, which come after the kernel's in number. */
enum {
    RECORD_EVENT = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_BUILD_ID,
    RECORD_ROUND,
    RECORD_PROCESSOR_TRACE = 71,
    RECORD_EVENT_UPDATE = 78,
    RECORD_FEATURE = 80,
    RECORD_COMPRESSED,
    RECORD_COMPRESSED_PADDED = 83,
};

enum { HEADER_SIZE = sizeof(struct perf_event_header), UNPACKING_BLOCK = 256 << 10 };

struct held {
    uint64_t time, number, offset;
    size_t place; /* in the bytes of its round */
    unsigned round;
};

struct reader {
    struct perf_recording *recording;
    VEC(struct held) held;
    struct strbuf rounds[2];
    unsigned round;
    uint64_t count, latest, settled;
    bool in_round; /* a sample has come since the last mark */

    ZSTD_DStream *unpacker;
    struct strbuf unpacked; /* the start of a record whose end is still packed */
    uint64_t unpacked_bytes;
};

bool perf_too_short(struct perf_recording *recording, const char *what)
{
    return diag_fail(recording->diag, "the file is damaged: %s is too short for its fields", what);
}

bool perf_skip(struct input *in, uint64_t count)
{
    for (size_t step; count && (step = (size_t)MIN(input_peek(in, 1).len, count)); count -= step)
        input_skip(in, step);
    return !count;
}

/* False if the bytes do not start with a whole record, or after an error. */
static bool first_record(struct reader *reader, struct str bytes, struct perf_record *record)
{
    struct perf_event_header header;
    if (bytes.len < HEADER_SIZE)
        return false;
    memcpy(&header, bytes.ptr, HEADER_SIZE);
    if (header.size < HEADER_SIZE) {
        perf_too_short(reader->recording, "a record");
        return false;
    }
    *record = (struct perf_record){
        header.type, header.misc, {bytes.ptr + HEADER_SIZE, (size_t)header.size - HEADER_SIZE}};
    return header.size <= bytes.len;
}

static int by_time(const void *left, const void *right)
{
    const struct held *a = left, *b = right;
    return a->time != b->time ? COMPARE(a->time, b->time) : COMPARE(a->number, b->number);
}

static void end_round(struct reader *reader, uint64_t until)
{
    struct diag *diag = reader->recording->diag;
    VEC_SORT(reader->held, by_time);
    size_t kept = 0;
    for (size_t i = 0; i < reader->held.count && !diag->failed; i++) {
        struct held held = reader->held.at[i];
        struct str bytes = str_after(strbuf_str(&reader->rounds[held.round]), held.place);
        struct perf_record record;
        diag->offset = held.offset;
        if (held.time > until)
            reader->held.at[kept++] = held;
        else if (first_record(reader, bytes, &record))
            perf_apply_record(reader->recording, record);
    }
    reader->held.count = kept;
    reader->settled = reader->latest;
    reader->round = !reader->round;
    reader->in_round = false;
    strbuf_truncate(&reader->rounds[reader->round], 0);
}

static void hold(struct reader *reader, struct perf_record record)
{
    uint64_t time = perf_record_time(reader->recording, record);
    reader->in_round |= record.type == PERF_RECORD_SAMPLE;
    if (!time || time == UINT64_MAX) {
        perf_apply_record(reader->recording, record);
        return;
    }
    struct strbuf *bytes = &reader->rounds[reader->round];
    VEC_PUSH(reader->held, (struct held){time, reader->count++, reader->recording->diag->offset,
                                         bytes->count, reader->round});
    strbuf_add(bytes, (struct str){record.body.ptr - HEADER_SIZE, record.body.len + HEADER_SIZE});
    reader->latest = MAX(reader->latest, time);
}

static void read_event(struct perf_recording *recording, struct str body)
{
    struct fields sizes = {body, false}, fields = sizes;
    take_u32(&sizes);
    uint32_t size = take_u32(&sizes);
    struct str attr = take_items(&fields, MAX(size, PERF_ATTR_SIZE_VER0), 1);
    if (fields.overrun)
        perf_too_short(recording, "an event");
    else
        perf_define_event(recording, attr, fields.rest);
}

/* Returns how many bytes follow the record that its size does not count. */
static uint64_t read_record(struct reader *reader, struct perf_record record)
{
    enum { UPDATES_NAME = 2 };
    struct perf_recording *recording = reader->recording;
    struct fields fields = {record.body, false};
    if (record.type < RECORD_EVENT) {
        hold(reader, record);
    } else if (record.type == RECORD_ROUND) {
        end_round(reader, reader->settled);
    } else if (record.type == RECORD_EVENT) {
        read_event(recording, record.body);
    } else if (record.type == RECORD_BUILD_ID) {
        perf_read_build_id(recording, record);
    } else if (record.type == RECORD_FEATURE) {
        uint64_t feature = take_u64(&fields);
        perf_read_feature(recording, feature, fields.rest);
    } else if (record.type == RECORD_EVENT_UPDATE && take_u64(&fields) == UPDATES_NAME) {
        struct perf_event *event = perf_event_with_id(recording, take_u64(&fields));
        if (event)
            event->name = perf_text(recording, unpadded(fields.rest));
    } else if (record.type == RECORD_TRACING_DATA) {
        return take_u32(&fields);
    } else if (record.type == RECORD_PROCESSOR_TRACE) {
        diag_count(recording->diag, "skipped blocks of processor trace, which `perf inject "
                                    "--itrace` turns into samples");
        return take_u64(&fields);
    }
    return 0;
}

/* The compressed records are one stream, cut anywhere. */
static void unpack(struct reader *reader, struct perf_record packed)
{
    struct diag *diag = reader->recording->diag;
    struct fields fields = {packed.body, false};
    if (packed.type == RECORD_COMPRESSED_PADDED)
        packed.body = take_items(&fields, take_u64(&fields), 1);
    if (fields.overrun)
        perf_too_short(reader->recording, "a compressed record");
    if (!reader->unpacker)
        reader->unpacker = mem_check(ZSTD_createDStream());
    struct strbuf *bytes = &reader->unpacked;
    ZSTD_inBuffer from = {packed.body.ptr, packed.body.len, 0};
    for (bool more = true; more && !diag->failed;) {
        VEC_RESERVE(*bytes, bytes->count + UNPACKING_BLOCK);
        ZSTD_outBuffer to = {bytes->at + bytes->count, UNPACKING_BLOCK, 0};
        size_t result = ZSTD_decompressStream(reader->unpacker, &to, &from);
        if (ZSTD_isError(result))
            diag_fail(diag, "the compressed records are damaged: %s", ZSTD_getErrorName(result));
        reader->unpacked_bytes += to.pos;
        if (reader->unpacked_bytes > MAX_UNPACKED_BYTES &&
            reader->unpacked_bytes / MAX_UNPACKING_RATIO > input_offset(reader->recording->in))
            diag_fail(diag, "the compressed records grow by more than the limit of %d times",
                      MAX_UNPACKING_RATIO);
        struct str rest = {bytes->at, bytes->count + to.pos};
        for (struct perf_record record; !diag->failed && first_record(reader, rest, &record);) {
            read_record(reader, record);
            rest = str_after(rest, HEADER_SIZE + record.body.len);
        }
        memmove(bytes->at, rest.ptr, rest.len);
        bytes->count = rest.len;
        more = from.pos < from.size || to.pos == to.size;
    }
}

/* False if the file ends where it should not. */
static bool read_all(struct reader *reader)
{
    struct input *in = reader->recording->in;
    uint64_t end = reader->recording->data_end;
    while ((in->diag->offset = input_offset(in)) < end) {
        struct str bytes = input_peek(in, HEADER_SIZE);
        struct perf_record record = {0};
        if (!bytes.len)
            return end == UINT64_MAX;
        if (!first_record(reader, bytes, &record) &&
            !first_record(reader, input_peek(in, HEADER_SIZE + record.body.len), &record))
            return false;
        size_t size = HEADER_SIZE + record.body.len;
        if (size > end - input_offset(in))
            return input_fail(in, "the file is damaged: a record runs past the end of the records");
        uint64_t trailing = 0;
        if (record.type == RECORD_COMPRESSED || record.type == RECORD_COMPRESSED_PADDED)
            unpack(reader, record);
        else
            trailing = read_record(reader, record);
        input_skip(in, size);
        if (!perf_skip(in, trailing))
            return false;
    }
    return true;
}

void perf_read_records(struct perf_recording *recording)
{
    struct reader reader = {.recording = recording};
    /* A pipe states no size, but ends with a round; unless `perf inject -b` has merged them. */
    if (!read_all(&reader) || reader.unpacked.count ||
        (recording->is_pipe && reader.in_round && !recording->build_ids.count))
        diag_warn(recording->diag,
                  "the file is cut short at byte %llu, so its last samples are missing",
                  (unsigned long long)input_offset(recording->in));
    end_round(&reader, UINT64_MAX);
    ZSTD_freeDStream(reader.unpacker);
    free(reader.unpacked.at);
    free(reader.rounds[0].at);
    free(reader.rounds[1].at);
    free(reader.held.at);
}
