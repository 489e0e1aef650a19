/* schema.h - the types that a chunk declares in its metadata record. */
#pragma once

#include "parsers/jfr/cursor.h"
#include "src/base/hash.h"

/* The fields that are ever looked at. Their ids and positions differ from chunk to chunk. */
enum jfr_slot {
    F_IGNORED,
    F_ALLOCATION_SIZE,
    F_ALLOCATION_TIME,
    F_AMOUNT,
    F_AVERAGE,
    F_BIASED,
    F_CLASS, /* that an event is about */
    F_CLASS_LOADER,
    F_DESCRIPTOR,
    F_DURATION,
    F_FAILED,
    F_FRAMES,
    F_GC_ID,
    F_ID,
    F_INVOCATIONS,
    F_JAVA_NAME,
    F_JAVA_THREAD_ID,
    F_JVM_VERSION,
    F_LINE_NUMBER,
    F_LONGEST_PAUSE,
    F_LOST_SAMPLES,
    F_MAXIMUM,
    F_METHOD,
    F_MINIMUM,
    F_NAME,
    F_OS_NAME,
    F_OS_THREAD_ID,
    F_PREVIOUS_OWNER,
    F_SAMPLES,
    F_SAMPLING_PERIOD,
    F_SIZE,
    F_STACK_TRACE,
    F_START_TIME,
    F_STATE,
    F_SUM_OF_PAUSES,
    F_THREAD,
    F_THROWABLES,
    F_TIME_SPAN,
    F_TLAB_SIZE,
    F_TRUNCATED,
    F_TYPE,
    F_VALUE,
    F_VIRTUAL,
    F_WEIGHT,
    JFR_SLOT_COUNT
};

/* How a value is laid out. The first four are varints. */
enum jfr_shape {
    JFR_KEY, /* of an entry in the constant pool of its type */
    JFR_SHORT,
    JFR_INT,
    JFR_LONG,
    JFR_BYTE,
    JFR_FLOAT,
    JFR_DOUBLE,
    JFR_STRING,
    JFR_STRUCT,
    JFR_UNDECLARED,
};

struct jfr_field {
    struct jfr_type *type; /* NULL if it was not declared */
    enum jfr_shape shape;  /* of one element, if it is an array */
    enum jfr_slot slot;
    bool is_array;
    int64_t unit; /* ns in one unit of a timespan; 0 for ticks */
};

struct jfr_type {
    struct str name;
    enum jfr_shape shape;
    const struct jfr_field *fields;
    size_t field_count;
    bool all_varints;                             /* a struct of one or more, and nothing else */
    const struct jfr_field *slot[JFR_SLOT_COUNT]; /* NULL where it has no such field */

    /* These last for one chunk. */
    struct id_map pool; /* key to entry */
    int64_t events;
    const struct jfr_event_kind *kind; /* once it has had an event; NULL if they are not read */
};

/* All zeros is an empty one. */
struct jfr_schema {
    VEC(struct jfr_type) types;
    VEC(struct jfr_field) fields;
    struct id_map by_id;
    struct jfr_type *string, *frame_type; /* or NULL */
    struct arena text;
    struct strbuf source; /* the bytes it was made from */
};

/*
 * Reads the metadata that follows the record's id, unless it is the same as last time.
 * False if it is damaged.
 */
bool jfr_schema_load(struct jfr_schema *schema, struct jfr_cursor cursor);
void jfr_schema_free(struct jfr_schema *schema);

static inline struct jfr_type *jfr_type_with_id(const struct jfr_schema *schema, uint64_t id)
{
    uint32_t index = id_map_get(&schema->by_id, id);
    return index == NO_ID ? NULL : &schema->types.at[index];
}
