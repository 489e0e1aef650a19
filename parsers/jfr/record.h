/* record.h - decodes a value of any declared type. Values carry no length, so skipping does too. */
#pragma once

#include "parsers/jfr/schema.h"

/* The fields of one struct that have a slot. Only those that its type has are set. */
struct jfr_record {
    const struct jfr_type *type;
    union jfr_value {
        uint64_t bits;     /* of a number or a key */
        const uint8_t *at; /* where anything else starts: an array, a string, a struct */
    } value[JFR_SLOT_COUNT];
};

/* Unless it `passes`, it may stop at the start of the last field, which in a stack is nearly all.
 */
void jfr_read_any(struct jfr_cursor *cursor, const struct jfr_type *type, struct jfr_record *record,
                  bool passes);

/* Moves past one value. Samples and stack frames, which are most of a file, take the short way. */
static inline void jfr_read(struct jfr_cursor *cursor, const struct jfr_type *type,
                            struct jfr_record *record)
{
    if (!type->all_varints) {
        jfr_read_any(cursor, type, record, true);
        return;
    }
    struct jfr_cursor local = *cursor;
    record->type = type;
    for (const struct jfr_field *field = type->fields, *end = field + type->field_count;
         field < end; field++)
        record->value[field->slot].bits = jfr_varint(&local);
    *cursor = local;
}

/* The pool key in a field; 0 if the record has none such. */
static inline uint64_t jfr_key(const struct jfr_record *record, enum jfr_slot slot)
{
    const struct jfr_field *field = record->type->slot[slot];
    return field && field->shape == JFR_KEY && !field->is_array ? record->value[slot].bits : 0;
}

/* An integer or boolean field; 0 if the record has none such. */
static inline int64_t jfr_number(const struct jfr_record *record, enum jfr_slot slot)
{
    const struct jfr_field *field = record->type->slot[slot];
    if (!field || field->is_array)
        return 0;
    switch (field->shape) {
    case JFR_SHORT:
        return (int16_t)record->value[slot].bits;
    case JFR_INT:
        return (int32_t)record->value[slot].bits;
    case JFR_LONG:
    case JFR_BYTE:
        return (int64_t)record->value[slot].bits;
    default:
        return 0;
    }
}
