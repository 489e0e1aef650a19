/*
 * A file has a table of events before its records, and "features" after them: names, build ids and
 * facts of the machine. Those are needed first, so an input that cannot seek is held in memory.
 */
#include <sys/utsname.h>
#include <unistd.h>

#include "parsers/perf_data/recording.h"

enum { PIPE_HEADER_SIZE = 16, FILE_HEADER_SIZE = 104, SECTION_SIZE = 16, FEATURE_WORDS = 4 };

enum feature {
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST,
    FEATURE_RELEASE,
    FEATURE_VERSION,
    FEATURE_ARCH,
    FEATURE_CPU_COUNTS,
    FEATURE_CPU,
    FEATURE_COMMAND = 11,
    FEATURE_EVENT_NAMES,
    FEATURE_FOLDER = 24,
};

struct section {
    uint64_t offset, size;
};

static struct section take_section(struct fields *fields)
{
    uint64_t offset = take_u64(fields);
    return (struct section){offset, take_u64(fields)};
}

static struct str take_text(struct fields *fields)
{
    uint32_t length = take_u32(fields);
    return unpadded(take_items(fields, length, 1));
}

void perf_read_build_id(struct perf_recording *recording, struct perf_record record)
{
    enum { ID_ROOM = 24, LONGEST_ID = 20, STATES_LENGTH = 1 << 15 };
    struct fields fields = {record.body, false};
    take_u32(&fields);
    struct str id = take_items(&fields, ID_ROOM, 1), path = unpadded(fields.rest);
    unsigned mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (fields.overrun)
        perf_too_short(recording, "a build id");
    if (fields.overrun || mode > PERF_RECORD_MISC_USER)
        return;
    id.len =
        record.misc & STATES_LENGTH ? MIN((uint8_t)id.ptr[LONGEST_ID], LONGEST_ID) : LONGEST_ID;
    if (mode == PERF_RECORD_MISC_KERNEL && str_find(path, STR("vmlinux")))
        path = STR(KERNEL_NAME);
    uint32_t index = intern(&recording->id_paths, path);
    VEC_EXTEND(recording->build_ids, (size_t)index + 1);
    recording->build_ids.at[index] = build_id_of(id);
}

static void read_build_ids(struct perf_recording *recording, struct fields *fields)
{
    for (struct perf_event_header header; fields->rest.len && !recording->diag->failed;) {
        struct str bytes = take_items(fields, 1, sizeof header);
        if (fields->overrun)
            return;
        memcpy(&header, bytes.ptr, sizeof header);
        bytes = take_items(fields, header.size - sizeof header, 1);
        perf_read_build_id(recording, (struct perf_record){header.type, header.misc, bytes});
    }
}

static void read_event_names(struct perf_recording *recording, struct fields *fields)
{
    uint32_t count = take_u32(fields), attr_size = take_u32(fields);
    for (uint32_t i = 0; i < count && !fields->overrun; i++) {
        take_items(fields, attr_size, 1);
        uint32_t id_count = take_u32(fields);
        struct str name = take_text(fields), ids = take_items(fields, id_count, sizeof(uint64_t));
        struct perf_event *event = ids.len ? perf_event_with_id(recording, word_at(ids, 0))
                                   : i < recording->events.count ? &recording->events.at[i]
                                                                 : NULL;
        if (event)
            event->name = perf_text(recording, name);
    }
}

static void read_command(struct perf_recording *recording, struct fields *fields)
{
    struct strbuf *command = &recording->scratch;
    strbuf_truncate(command, 0);
    for (uint32_t left = take_u32(fields); left && !fields->overrun; left--) {
        strbuf_add(command, take_text(fields));
        strbuf_putc(command, ' ');
    }
    builder_meta(recording->builder, STR("cmdline"), str_trim(strbuf_str(command)));
}

void perf_read_feature(struct perf_recording *recording, uint64_t feature, struct str bytes)
{
    static const char *const texts[] = {[FEATURE_HOST] = "hostname",
                                        [FEATURE_RELEASE] = "os release",
                                        [FEATURE_VERSION] = "perf version",
                                        [FEATURE_ARCH] = "arch",
                                        [FEATURE_CPU] = "cpudesc"};
    struct fields fields = {bytes, false};
    if (feature < COUNT_OF(texts) && texts[feature] && bytes.len) {
        struct str text = take_text(&fields);
        struct utsname here;
        builder_meta(recording->builder, str_of(texts[feature]), text);
        if (feature == FEATURE_RELEASE)
            recording->same_kernel = uname(&here) == 0 && str_is(text, here.release);
        if (feature == FEATURE_ARCH)
            recording->foreign_processor = !str_is(text, "x86_64");
    } else if (feature == FEATURE_CPU_COUNTS) {
        take_u32(&fields);
        builder_meta(recording->builder, STR("nrcpus online"),
                     str_of(format_count(take_u32(&fields)).text));
    } else if (feature == FEATURE_BUILD_IDS) {
        read_build_ids(recording, &fields);
    } else if (feature == FEATURE_COMMAND) {
        read_command(recording, &fields);
    } else if (feature == FEATURE_EVENT_NAMES) {
        read_event_names(recording, &fields);
    } else if (feature == FEATURE_FOLDER) {
        diag_fail(recording->diag, "`perf record --threads` keeps its samples in several files; "
                                   "convert them with `perf script -i FOLDER | proftree -`");
    }
    if (fields.overrun)
        perf_too_short(recording, "a part of the header");
}

/* Copies a section, before any of the input is consumed. False if the file ends within it. */
static bool fetch(struct input *in, struct section section, struct strbuf *copy)
{
    uint64_t end;
    struct stat status;
    int descriptor = input_descriptor(in);
    strbuf_truncate(copy, 0);
    if (__builtin_add_overflow(section.offset, section.size, &end))
        return false;
    if (descriptor < 0) {
        struct str all = input_peek(in, (size_t)MIN(end, SIZE_MAX));
        if (all.len >= end)
            strbuf_add(copy, (struct str){all.ptr + section.offset, (size_t)section.size});
        return all.len >= end;
    }
    if (fstat(descriptor, &status) != 0 || (uint64_t)status.st_size < end)
        return false;
    VEC_RESERVE(*copy, (size_t)section.size + 1);
    ssize_t count = pread(descriptor, copy->at, (size_t)section.size, (off_t)section.offset);
    copy->count = (size_t)MAX(count, 0);
    return copy->count == section.size;
}

static void read_events(struct perf_recording *recording, struct section table, uint64_t row_size)
{
    struct strbuf rows = {0}, ids = {0};
    if (row_size < PERF_ATTR_SIZE_VER0 + SECTION_SIZE || !table.size || table.size % row_size)
        diag_fail(recording->diag, "the header is damaged: it has no sound table of events");
    bool whole = fetch(recording->in, table, &rows);
    struct fields fields = {strbuf_str(&rows), false};
    while (whole && fields.rest.len && !recording->diag->failed) {
        recording->diag->offset = table.offset + table.size - fields.rest.len;
        struct str attr = take_items(&fields, row_size - SECTION_SIZE, 1);
        whole = fetch(recording->in, take_section(&fields), &ids);
        perf_define_event(recording, attr, strbuf_str(&ids));
    }
    if (!whole)
        diag_fail(recording->diag, "the file is cut short in its table of events");
    free(rows.at);
    free(ids.at);
}

/* The records are followed by a section for each bit that is set. */
static void read_features(struct perf_recording *recording, struct str bits)
{
    struct strbuf bytes = {0};
    struct section entry = {recording->data_end, SECTION_SIZE};
    bool whole = true;
    for (unsigned feature = 0; feature < FEATURE_WORDS * 64 && whole; feature++) {
        if (!(word_at(bits, feature / 64) >> feature % 64 & 1))
            continue;
        whole = fetch(recording->in, entry, &bytes);
        entry.offset += SECTION_SIZE;
        struct section section = take_section(&(struct fields){strbuf_str(&bytes), false});
        recording->diag->offset = section.offset;
        if (feature > FEATURE_EVENT_NAMES && section.size) /* only its end is of interest */
            section = (struct section){section.offset + section.size - 1, 1};
        whole = whole && fetch(recording->in, section, &bytes);
        if (whole)
            perf_read_feature(recording, feature, strbuf_str(&bytes));
    }
    if (!whole)
        diag_warn(recording->diag, "the end of the file is missing, where perf keeps the build ids "
                                   "and the events' names");
    free(bytes.at);
}

bool perf_read_file_header(struct perf_recording *recording)
{
    struct input *in = recording->in;
    struct strbuf copy = {0};
    struct str head = input_peek(in, FILE_HEADER_SIZE);
    strbuf_add(&copy, (struct str){head.ptr, MIN(head.len, FILE_HEADER_SIZE)});
    struct fields fields = {strbuf_str(&copy), false};
    take_u64(&fields);
    uint64_t size = take_u64(&fields), row_size = take_u64(&fields);
    struct section events = take_section(&fields), data = take_section(&fields);
    take_section(&fields);
    struct str features = take_items(&fields, FEATURE_WORDS, sizeof(uint64_t));
    recording->is_pipe = size == PIPE_HEADER_SIZE;
    recording->data_end = UINT64_MAX;
    in->diag->offset = MIN(head.len, sizeof(uint64_t));
    if (recording->is_pipe) {
        data.offset = PIPE_HEADER_SIZE;
    } else if (fields.overrun) {
        in->diag->offset = head.len;
        input_fail(in, "the file is cut short in its header");
    } else if (size < FILE_HEADER_SIZE || data.offset < size ||
               data.offset + data.size < data.size) {
        input_fail(in, "the header is damaged: its sizes do not fit together");
    } else {
        read_events(recording, events, row_size);
        if (data.size) {
            recording->data_end = data.offset + data.size;
            read_features(recording, features);
        } else {
            diag_warn(in->diag, "`perf record` has not finished this file, so it lacks the last "
                                "samples, the build ids and the events' names");
        }
    }
    free(copy.at);
    in->diag->offset = data.offset;
    return perf_skip(in, data.offset) || input_fail(in, "the file is cut short before its records");
}
