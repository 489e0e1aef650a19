#include "parsers/jfr/record.h"

/* A damaged type can contain itself, or any number of others that take no bytes. */
enum { DEEPEST_VALUE = 32, STEPS_PER_BYTE = 64 };

/* A struct being read, or a run of them. */
struct level {
    const struct jfr_type *type;
    size_t next_field;
    size_t left; /* counting this one */
};

/* Moves past values that need no level of their own. False if these do. */
static bool skip_plain(struct jfr_cursor *cursor, const struct jfr_type *type, enum jfr_shape shape,
                       size_t count)
{
    switch (shape) {
    case JFR_KEY:
    case JFR_SHORT:
    case JFR_INT:
    case JFR_LONG:
        jfr_skip_varints(cursor, count);
        break;
    case JFR_BYTE:
        jfr_advance(cursor, count);
        break;
    case JFR_FLOAT:
        jfr_advance(cursor, (uint64_t)count * 4);
        break;
    case JFR_DOUBLE:
        jfr_advance(cursor, (uint64_t)count * 8);
        break;
    case JFR_STRING:
        for (; count && !cursor->bad; count--)
            jfr_skip_string(cursor);
        break;
    case JFR_STRUCT:
        if (!type->all_varints)
            return !count || !type->field_count;
        jfr_skip_varints(cursor, (uint64_t)count * type->field_count);
        break;
    case JFR_UNDECLARED:
        jfr_spoil(cursor);
    }
    return true;
}

void jfr_read_any(struct jfr_cursor *cursor, const struct jfr_type *type, struct jfr_record *record,
                  bool passes)
{
    static const struct jfr_type no_fields = {.shape = JFR_STRUCT};
    record->type = &no_fields;
    if (type->shape != JFR_STRUCT) {
        skip_plain(cursor, type, type->shape, 1);
        return;
    }
    const uint8_t *start = cursor->at;
    struct level levels[DEEPEST_VALUE];
    levels[0] = (struct level){type, 0, 1};
    for (size_t depth = 1, steps = 0; depth && !cursor->bad; steps++) {
        struct level *level = &levels[depth - 1];
        if (depth == DEEPEST_VALUE || steps / STEPS_PER_BYTE > (size_t)(cursor->at - start)) {
            jfr_spoil(cursor);
            break;
        }
        if (level->next_field == level->type->field_count) {
            level->next_field = 0;
            depth -= !--level->left;
            continue;
        }
        const struct jfr_field *field = &level->type->fields[level->next_field++];
        union jfr_value *value = &record->value[depth == 1 ? field->slot : F_IGNORED];
        if (!field->is_array && field->shape <= JFR_BYTE) {
            value->bits = field->shape == JFR_BYTE ? jfr_byte(cursor) : jfr_varint(cursor);
            continue;
        }
        value->at = cursor->at;
        if (!passes && depth == 1 && level->next_field == type->field_count)
            break;
        size_t count = field->is_array ? jfr_count(cursor) : 1;
        if (!skip_plain(cursor, field->type, field->shape, count))
            levels[depth++] = (struct level){field->type, 0, count};
    }
    if (!cursor->bad)
        record->type = type;
}
