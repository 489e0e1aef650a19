/* An event's attributes say which fields its records have. perf_event_open(2) gives their order. */
#include "parsers/perf_data/recording.h"

enum { WORD = sizeof(uint64_t), BRANCH_WORDS = 3 };
/* Bits of branch_sample_type that older headers lack. */
enum { BRANCHES_HAVE_INDEX = 1 << 17, BRANCHES_HAVE_COUNTERS = 1 << 19 };

void perf_define_event(struct perf_recording *recording, struct str attr, struct str ids)
{
    struct perf_event event = {0};
    memcpy(&event.attr, attr.ptr, MIN(attr.len, sizeof event.attr));
    for (size_t i = 0; i < ids.len / WORD; i++) {
        uint32_t *owner = id_map_at(&recording->event_ids, word_at(ids, i));
        if (*owner != NO_ID)
            diag_fail(recording->diag, "the header is damaged: an event's id comes twice");
        *owner = (uint32_t)recording->events.count;
    }
    VEC_PUSH(recording->events, event);
}

/* What perf makes up at the start, such as the mappings of running processes, has the id 0. */
struct perf_event *perf_event_with_id(struct perf_recording *recording, uint64_t id)
{
    uint32_t index = id ? id_map_get(&recording->event_ids, id) : 0;
    return index < recording->events.count ? &recording->events.at[index] : NULL;
}

struct str perf_event_name(struct perf_recording *recording, struct perf_event *event)
{
    static const char *const common[][4] = {
        [PERF_TYPE_HARDWARE] = {"cycles", "instructions", "cache-references", "cache-misses"},
        [PERF_TYPE_SOFTWARE] = {"cpu-clock", "task-clock", "page-faults", "context-switches"}};
    const struct perf_event_attr *attr = &event->attr;
    if (event->name.len)
        return event->name;
    struct strbuf *name = &recording->scratch;
    strbuf_truncate(name, 0);
    if (attr->type < COUNT_OF(common) && attr->config < COUNT_OF(common[0]))
        strbuf_puts(name, common[attr->type][attr->config]);
    else
        strbuf_printf(name, "event-%u-%llx", attr->type, (unsigned long long)attr->config);
    const char *side = attr->exclude_kernel ? "u" : attr->exclude_user ? "k" : "";
    if (*side || attr->precise_ip)
        strbuf_printf(name, ":%s%.*s", side, (int)attr->precise_ip, "ppp");
    return event->name = perf_text(recording, strbuf_str(name));
}

static size_t words_for(uint64_t type, uint64_t fields)
{
    return (size_t)__builtin_popcountll(type & fields);
}

/* All events have their id in one place. Records other than samples end in these fields. */
static struct perf_event *event_of(struct perf_recording *recording, struct perf_record record)
{
    if (recording->events.count < 2)
        return perf_event_with_id(recording, 0);
    uint64_t type = recording->events.at[0].attr.sample_type;
    size_t words = record.body.len / WORD, place;
    bool is_sample = record.type == PERF_RECORD_SAMPLE;
    if (type & PERF_SAMPLE_IDENTIFIER)
        place = is_sample ? 0 : words - 1;
    else if (!(type & PERF_SAMPLE_ID))
        return NULL;
    else if (is_sample)
        place =
            words_for(type, PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR);
    else
        place = words - 1 - words_for(type, PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);
    return place < words ? perf_event_with_id(recording, word_at(record.body, place)) : NULL;
}

uint64_t perf_record_time(struct perf_recording *recording, struct perf_record record)
{
    const struct perf_event *event = event_of(recording, record);
    if (!event || !event->attr.sample_id_all || !(event->attr.sample_type & PERF_SAMPLE_TIME))
        return 0;
    uint64_t type = event->attr.sample_type;
    size_t words = record.body.len / WORD;
    size_t place = record.type == PERF_RECORD_SAMPLE
                       ? words_for(type, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID)
                       : words - 1 -
                             words_for(type, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                                                 PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
    return place < words ? word_at(record.body, place) : 0;
}

/* Each counter is its value, then its id, then perhaps a count of lost samples. */
static struct str take_counters(struct fields *fields, uint64_t format)
{
    size_t times =
        words_for(format, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);
    size_t each = 1 + words_for(format, PERF_FORMAT_ID | COUNTERS_HAVE_LOST);
    if (!(format & PERF_FORMAT_GROUP))
        return take_items(fields, each + times, WORD);
    uint64_t count = take_u64(fields);
    take_items(fields, times, WORD);
    return take_items(fields, count, each * WORD);
}

static void skip_branches(struct fields *fields, uint64_t type)
{
    uint64_t count = take_u64(fields);
    take_items(fields, words_for(type, BRANCHES_HAVE_INDEX), WORD);
    take_items(fields, count, (BRANCH_WORDS + words_for(type, BRANCHES_HAVE_COUNTERS)) * WORD);
}

static void take_user_state(struct fields *fields, const struct perf_event_attr *attr,
                            struct perf_sample *sample)
{
    uint64_t abi = attr->sample_type & PERF_SAMPLE_REGS_USER ? take_u64(fields) : 0;
    sample->is_64_bit = abi == PERF_SAMPLE_REGS_ABI_64;
    if (abi)
        sample->registers = take_items(fields, words_for(attr->sample_regs_user, UINT64_MAX), WORD);
    uint64_t room = attr->sample_type & PERF_SAMPLE_STACK_USER ? take_u64(fields) : 0;
    if (room) {
        sample->stack = take_items(fields, room, 1);
        uint64_t filled = take_u64(fields);
        sample->stack_is_full = filled >= room;
        sample->stack.len = (size_t)MIN(filled, sample->stack.len);
    }
}

bool perf_decode_sample(struct perf_recording *recording, struct perf_record record,
                        struct perf_sample *sample)
{
    struct perf_event *event = event_of(recording, record);
    if (!event) {
        diag_count(recording->diag, "skipped samples of an event that the header does not list");
        return false;
    }
    const struct perf_event_attr *attr = &event->attr;
    uint64_t type = attr->sample_type;
    struct fields fields = {record.body, false};
    *sample = (struct perf_sample){.event = event,
                                   .mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK,
                                   .pid = -1,
                                   .tid = -1,
                                   .cpu = NO_ID};
    take_items(&fields, words_for(type, PERF_SAMPLE_IDENTIFIER), WORD);
    sample->ip = type & PERF_SAMPLE_IP ? take_u64(&fields) : 0;
    if (type & PERF_SAMPLE_TID) {
        sample->pid = (int32_t)take_u32(&fields);
        sample->tid = (int32_t)take_u32(&fields);
    }
    sample->time = type & PERF_SAMPLE_TIME ? take_u64(&fields) : 0;
    take_items(&fields, words_for(type, PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID),
               WORD);
    if (type & PERF_SAMPLE_CPU) {
        sample->cpu = take_u32(&fields);
        take_u32(&fields);
    }
    sample->period = type & PERF_SAMPLE_PERIOD ? take_u64(&fields) : attr->sample_period;
    if (type & PERF_SAMPLE_READ)
        sample->counters = take_counters(&fields, attr->read_format);
    if (type & PERF_SAMPLE_CALLCHAIN)
        sample->chain = take_items(&fields, take_u64(&fields), WORD);
    if (type & PERF_SAMPLE_RAW)
        take_items(&fields, take_u32(&fields), 1);
    if (type & PERF_SAMPLE_BRANCH_STACK)
        skip_branches(&fields, attr->branch_sample_type);
    take_user_state(&fields, attr, sample);
    return !fields.overrun || perf_too_short(recording, "a sample");
}
