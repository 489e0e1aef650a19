/*
 * tables.h - a pprof file as it was read, before its references are followed.
 *
 * Fields come in any order, and Go writes the names last, so nothing can be built until the end.
 */
#pragma once

#include "parsers/format.h"
#include "src/input/protobuf.h"

/* The field numbers of profile.proto. A message of plain numbers is kept as an array by field. */
enum profile_field {
    PPROF_SAMPLE_TYPE = 1,
    PPROF_SAMPLE,
    PPROF_MAPPING,
    PPROF_LOCATION,
    PPROF_FUNCTION,
    PPROF_STRING,
    PPROF_DROP_FRAMES,
    PPROF_KEEP_FRAMES,
    PPROF_TIME,
    PPROF_DURATION,
    PPROF_PERIOD_TYPE,
    PPROF_PERIOD,
    PPROF_COMMENT,
    PPROF_DEFAULT_TYPE,
    PPROF_DOC_URL,
    PPROF_FIELDS
};
enum { TYPE_NAME = 1, TYPE_UNIT };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES, SAMPLE_LABEL };
enum { LABEL_KEY = 1, LABEL_TEXT, LABEL_NUMBER, LABEL_UNIT };
enum { ENTRY_ID = 1 }; /* of a mapping, a location or a function */
enum { MAPPING_START = 2, MAPPING_LIMIT, MAPPING_OFFSET, MAPPING_FILE };
enum { LOCATION_MAPPING = 2, LOCATION_ADDRESS, LOCATION_LINE };
enum { LINE_FUNCTION = 1, LINE_NUMBER };
enum { FUNCTION_NAME = 2, FUNCTION_SYSTEM_NAME, FUNCTION_FILE, FUNCTION_START_LINE };

struct pprof_entry {
    uint64_t field[6];
    uint32_t first_line, line_count; /* of a location, in `lines` */
};

struct pprof_table {
    VEC(struct pprof_entry) entries;
    struct id_map by_id;
    size_t in_order; /* so many entries at the start have the ids 1, 2, 3, as most writers give */
};

struct pprof_tables {
    struct diag *diag;
    uint64_t header[PPROF_FIELDS]; /* the fields that are one number */
    struct pprof_entry period_type;
    VEC(struct pprof_entry) types;
    struct pprof_table mappings, locations, functions;
    VEC(uint64_t) lines;       /* function ids, innermost first */
    VEC(int64_t) line_numbers; /* beside those; empty unless they were asked for */
    VEC(uint64_t) comments;
    VEC(struct str) strings;
    struct arena text;
    struct strbuf samples;             /* for pprof_next_sample */
    uint64_t negative_at[MAX_METRICS]; /* by type: the offset of a sample where it is, or 0 */
};

/* A sample, less the outer part of its stack that it shares with the one before. */
struct pprof_sample {
    uint64_t offset;   /* in the file */
    uint64_t shared;   /* the length of that part, in bytes of location ids */
    struct str fresh;  /* the other location ids, packed, leaf first */
    struct str values; /* packed */
    struct str labels; /* a message that has them as its fields */
};

enum confidence pprof_sniff(struct str head, bool whole);
/* Errors go to in->diag. The tables must be freed in any case. */
void pprof_read_tables(struct input *in, bool wants_lines, struct pprof_tables *tables);
void pprof_free_tables(struct pprof_tables *tables);
/* Consumes a sample from what is left of tables->samples. `sample` starts as all zeros. */
bool pprof_next_sample(struct str *samples, struct pprof_sample *sample);

/* Empty, with a warning, if there is no such string. */
struct str pprof_string(const struct pprof_tables *tables, uint64_t index);

/* The index of the entry with this id, or NO_ID. */
static inline uint32_t pprof_find(const struct pprof_table *table, uint64_t id)
{
    return id - 1 < table->in_order ? (uint32_t)(id - 1) : id_map_get(&table->by_id, id);
}
