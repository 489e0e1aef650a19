#include "parsers/jfr/chunk.h"

#include "src/base/checked.h"

enum { NS_PER_SECOND = 1000000000, MOST_WRAPPERS = 4 };

static uint64_t big_endian(const char *bytes, size_t size)
{
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | (uint8_t)bytes[i];
    return value;
}

struct jfr_header jfr_header_decode(const char bytes[JFR_HEADER_SIZE])
{
    return (struct jfr_header){.major = (unsigned)big_endian(bytes + 4, 2),
                               .minor = (unsigned)big_endian(bytes + 6, 2),
                               .size = big_endian(bytes + 8, 8),
                               .checkpoint_offset = big_endian(bytes + 16, 8),
                               .metadata_offset = big_endian(bytes + 24, 8),
                               .start = (int64_t)big_endian(bytes + 32, 8),
                               .duration = (int64_t)big_endian(bytes + 40, 8),
                               .start_ticks = (int64_t)big_endian(bytes + 48, 8),
                               .ticks_per_second = (int64_t)big_endian(bytes + 56, 8),
                               .finished = !bytes[64],
                               .compressed_integers = bytes[67] & 1};
}

/* Opens a record that something points to, and moves past its start time and duration. */
static bool open_expected(const struct jfr_chunk *chunk, uint64_t offset, uint64_t expected,
                          struct jfr_cursor *body)
{
    const char *what = expected == JFR_METADATA_ID ? "metadata" : "checkpoint";
    uint64_t id;
    if (offset < JFR_HEADER_SIZE || offset >= chunk->header.size)
        return diag_fail(chunk->diag, "damaged: the offset of a %s record is outside the chunk",
                         what);
    if (!jfr_open_record(chunk, chunk->start + offset, &id, body))
        return false;
    jfr_skip_varints(body, 2);
    return id == expected || diag_fail(chunk->diag, "damaged: expected a %s record", what);
}

static bool load_metadata(struct jfr_chunk *chunk)
{
    struct jfr_cursor body = {0};
    if (!open_expected(chunk, chunk->header.metadata_offset, JFR_METADATA_ID, &body))
        return false;
    jfr_varint(&body); /* an id, which different metadata may share */
    if (!jfr_schema_load(&chunk->schema, body))
        return diag_fail(chunk->diag, "damaged: the metadata cannot be read");
    for (size_t i = 0; i < chunk->schema.types.count; i++) {
        id_map_free(&chunk->schema.types.at[i].pool);
        chunk->schema.types.at[i].events = 0;
    }
    return true;
}

uint32_t jfr_add_entry(struct jfr_chunk *chunk, const uint8_t *at, const struct jfr_type *type)
{
    VEC_PUSH(chunk->entries, (struct jfr_entry){at, type});
    return (uint32_t)chunk->entries.count - 1;
}

/* Of entries that share a key, the one nearest the start of the file counts, as in the JDK. */
static void index_pool(struct jfr_chunk *chunk, struct jfr_cursor *body)
{
    struct jfr_type *type = jfr_type_with_id(&chunk->schema, jfr_varint(body));
    size_t left = jfr_count(body);
    if (left && !type) {
        jfr_spoil(body);
        return;
    }
    for (struct jfr_record unused; left && !body->bad; left--) {
        uint32_t *entry = id_map_at(&type->pool, jfr_varint(body));
        if (*entry == NO_ID)
            *entry = jfr_add_entry(chunk, body->at, type);
        else
            chunk->entries.at[*entry].at = MIN(chunk->entries.at[*entry].at, body->at);
        jfr_read(body, type, &unused);
    }
}

/* Each checkpoint points back to the one before. None may overlap, so the walk ends. */
static bool index_pools(struct jfr_chunk *chunk)
{
    const uint8_t *limit = chunk->end;
    for (uint64_t offset = chunk->header.checkpoint_offset, delta = 1; delta; offset += delta) {
        struct jfr_cursor body = {0};
        if (!open_expected(chunk, offset, JFR_CHECKPOINT_ID, &body))
            return false;
        if (body.end > limit)
            return diag_fail(chunk->diag, "damaged: the chain of checkpoints does not lead back");
        limit = chunk->start + offset;
        delta = jfr_varint(&body);
        jfr_byte(&body); /* what caused it to be written */
        for (size_t pools = jfr_count(&body); pools && !body.bad; pools--)
            index_pool(chunk, &body);
        if (body.bad || jfr_left(&body))
            return diag_fail(chunk->diag, "damaged: the constants in this checkpoint do not match "
                                          "the types that the chunk declares");
    }
    return true;
}

static bool has_kernel_frames(struct jfr_chunk *chunk)
{
    for (uint32_t entry = 0; entry < chunk->entries.count; entry++)
        if (chunk->entries.at[entry].type == chunk->schema.frame_type &&
            str_is(jfr_entry_text(chunk, entry), "Kernel"))
            return true;
    return false;
}

bool jfr_chunk_open(struct jfr_chunk *chunk, struct jfr_header header, const char *bytes,
                    uint64_t offset)
{
    chunk->header = header;
    chunk->start = (const uint8_t *)bytes;
    chunk->end = chunk->start + header.size;
    chunk->offset = offset;
    chunk->entries.count = 0;
    chunk->diag->offset = offset + 24;
    if (!load_metadata(chunk))
        return false;
    chunk->diag->offset = offset + 16;
    if (!index_pools(chunk))
        return false;
    chunk->from_async_profiler = has_kernel_frames(chunk);
    return true;
}

void jfr_chunk_free(struct jfr_chunk *chunk)
{
    jfr_schema_free(&chunk->schema);
    free(chunk->entries.at);
    free(chunk->text.at);
}

void jfr_read_entry(const struct jfr_chunk *chunk, uint32_t entry, struct jfr_record *record)
{
    static const struct jfr_type missing = {.shape = JFR_STRUCT};
    record->type = &missing;
    if (entry != NO_ID)
        jfr_read_any(&(struct jfr_cursor){chunk->entries.at[entry].at, chunk->end, false},
                     chunk->entries.at[entry].type, record, false);
}

/* The pool's entry for the key at the cursor. It has no type if there is none. */
static struct jfr_entry look_up(const struct jfr_chunk *chunk, const struct jfr_type *type,
                                struct jfr_cursor *cursor)
{
    uint32_t entry = type ? id_map_get(&type->pool, jfr_varint(cursor)) : NO_ID;
    return entry == NO_ID ? (struct jfr_entry){0} : chunk->entries.at[entry];
}

struct str jfr_entry_text(struct jfr_chunk *chunk, uint32_t entry)
{
    strbuf_truncate(&chunk->text, 0);
    struct jfr_entry value = entry == NO_ID ? (struct jfr_entry){0} : chunk->entries.at[entry];
    for (int step = 0; step <= MOST_WRAPPERS && value.type; step++) {
        struct jfr_cursor cursor = {value.at, chunk->end, false};
        const struct jfr_field *first = value.type->fields;
        if (value.type->shape == JFR_STRING && *value.at == JFR_POOLED) {
            jfr_byte(&cursor);
            value = look_up(chunk, chunk->schema.string, &cursor);
        } else if (value.type->shape == JFR_STRING) {
            if (!jfr_append_string(&chunk->text, cursor))
                diag_count(chunk->diag, "names longer than 65,535 characters are cut there");
            break;
        } else if (first && first->shape == JFR_KEY) {
            value = look_up(chunk, first->type, &cursor);
        } else {
            value.type = first ? first->type : NULL;
        }
    }
    return strbuf_str(&chunk->text);
}

struct str jfr_text(struct jfr_chunk *chunk, const struct jfr_record *record, enum jfr_slot slot)
{
    return jfr_entry_text(chunk, jfr_entry_of(chunk, record, slot));
}

/* `ticks` is within 2^66. */
static __int128 ticks_to_ns(const struct jfr_header *header, __int128 ticks)
{
    int64_t rate = header->ticks_per_second;
    return rate == NS_PER_SECOND ? ticks : (ticks * NS_PER_SECOND + rate / 2) / rate;
}

int64_t jfr_timespan(const struct jfr_chunk *chunk, const struct jfr_record *record,
                     enum jfr_slot slot, int64_t times)
{
    const struct jfr_field *field = record->type->slot[slot];
    int64_t value = jfr_number(record, slot);
    if (!field || value == INT64_MIN || value == INT64_MAX)
        return UNKNOWN;
    bool fits = !__builtin_mul_overflow(value, times, &value);
    __int128 ns = field->unit ? (__int128)value * field->unit : ticks_to_ns(&chunk->header, value);
    if (!fits || ns > INT64_MAX || ns <= INT64_MIN) {
        fail_too_large(chunk->diag, "a duration in ns");
        return 0;
    }
    return (int64_t)ns;
}

int64_t jfr_bounded_timespan(const struct jfr_chunk *chunk, const struct jfr_record *record,
                             enum jfr_slot slot)
{
    int64_t value = jfr_number(record, slot);
    if (value <= 0 || value == INT64_MAX)
        return 0;
    int64_t unit = record->type->slot[slot]->unit;
    __int128 ns = unit ? (__int128)value * unit : ticks_to_ns(&chunk->header, value);
    return (int64_t)MIN(ns, JFR_FARTHEST_TIME);
}

int64_t jfr_time(const struct jfr_header *header, __int128 ticks, int64_t origin)
{
    __int128 ns = ticks_to_ns(header, ticks - header->start_ticks) + header->start - origin;
    return (int64_t)MAX(-JFR_FARTHEST_TIME, MIN(ns, JFR_FARTHEST_TIME));
}
