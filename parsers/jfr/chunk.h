/*
 * chunk.h - one chunk in memory: its clock, its types and its constant pools.
 *
 * Ids and keys mean nothing outside their chunk. Pools are indexed first and decoded on demand,
 * because references point both ways and most entries are never needed.
 */
#pragma once

#include "parsers/jfr/record.h"
#include "src/base/diag.h"

enum { JFR_HEADER_SIZE = 68, JFR_METADATA_ID = 0, JFR_CHECKPOINT_ID = 1 };

/* Times stay within this, which is 73 years, so that sums and differences of a few cannot wrap. */
#define JFR_FARTHEST_TIME (INT64_C(1) << 61)

struct jfr_header {
    unsigned major, minor;
    uint64_t size, checkpoint_offset, metadata_offset;
    int64_t start, duration; /* ns; the start counts from 1970 */
    int64_t start_ticks, ticks_per_second;
    bool finished, compressed_integers;
};

struct jfr_entry {
    const uint8_t *at;
    const struct jfr_type *type;
};

/* All zeros but for `diag` is ready for jfr_chunk_open. */
struct jfr_chunk {
    struct diag *diag;
    struct jfr_header header;
    const uint8_t *start, *end;
    uint64_t offset; /* in the file */
    struct jfr_schema schema;
    VEC(struct jfr_entry) entries;
    bool from_async_profiler;
    struct strbuf text;
};

struct jfr_header jfr_header_decode(const char bytes[JFR_HEADER_SIZE]);
/* Forgets the chunk before. `bytes` holds header.size of them. False after an error. */
bool jfr_chunk_open(struct jfr_chunk *chunk, struct jfr_header header, const char *bytes,
                    uint64_t offset);
void jfr_chunk_free(struct jfr_chunk *chunk);

/*
 * Reads the size and type id of the record at `at`, which is inside the chunk, and makes it the
 * diag's place. `body` is the rest of it. False after an error.
 */
static inline bool jfr_open_record(const struct jfr_chunk *chunk, const uint8_t *at, uint64_t *id,
                                   struct jfr_cursor *body)
{
    chunk->diag->offset = chunk->offset + (uint64_t)(at - chunk->start);
    *body = (struct jfr_cursor){at, chunk->end, false};
    uint64_t size = jfr_varint(body);
    *id = jfr_varint(body);
    if (body->bad || size < (uint64_t)(body->at - at) || size > (uint64_t)(chunk->end - at))
        return diag_fail(chunk->diag, "damaged: the size of this record does not fit its chunk");
    body->end = at + size;
    return true;
}

/* Numbers a value that lies in the chunk, whether in a pool or in place. */
uint32_t jfr_add_entry(struct jfr_chunk *chunk, const uint8_t *at, const struct jfr_type *type);

/* The entry that a field refers to, or NO_ID. Sound files too use keys that are in no pool. */
static inline uint32_t jfr_entry_of(struct jfr_chunk *chunk, const struct jfr_record *record,
                                    enum jfr_slot slot)
{
    const struct jfr_field *field = record->type->slot[slot];
    if (!field || !field->type || field->is_array)
        return NO_ID;
    if (field->shape == JFR_KEY)
        return id_map_get(&field->type->pool, record->value[slot].bits);
    bool in_place = field->shape == JFR_STRUCT || field->shape == JFR_STRING;
    return in_place ? jfr_add_entry(chunk, record->value[slot].at, field->type) : NO_ID;
}

/* Decodes an entry. NO_ID gives a record with no fields. */
void jfr_read_entry(const struct jfr_chunk *chunk, uint32_t entry, struct jfr_record *record);
/*
 * The string that an entry is, or that it wraps, as a Symbol does. Empty for null and for NO_ID.
 * It lasts until the next call of either function.
 */
struct str jfr_entry_text(struct jfr_chunk *chunk, uint32_t entry);
struct str jfr_text(struct jfr_chunk *chunk, const struct jfr_record *record, enum jfr_slot slot);

/* `times` the timespan in a field, in ns, or UNKNOWN if it has no value. */
int64_t jfr_timespan(const struct jfr_chunk *chunk, const struct jfr_record *record,
                     enum jfr_slot slot, int64_t times);
/* For what must not fail the file: from 0, also if it has no value, up to JFR_FARTHEST_TIME. */
int64_t jfr_bounded_timespan(const struct jfr_chunk *chunk, const struct jfr_record *record,
                             enum jfr_slot slot);
/* A time in ticks by the header's clock, as ns from `origin`, which counts from 1970. */
int64_t jfr_time(const struct jfr_header *header, __int128 ticks, int64_t origin);
