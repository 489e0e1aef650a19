/* protobuf.h - reads the wire format of Protocol Buffers from memory. */
#pragma once

#include "src/base/str.h"

enum wire_type { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 };

/* The most that a field takes before its contents: two varints. */
#define PROTOBUF_MAX_PREFIX 20

struct protobuf_field {
    uint64_t number;
    enum wire_type type;
    uint64_t value;   /* of a varint; otherwise the length of the contents */
    struct str bytes; /* the contents; for a varint its encoding, so it reads as a packed list */
};

/* Consumes a varint. False if it is cut off or longer than ten bytes. */
static inline bool protobuf_varint(struct str *bytes, uint64_t *value)
{
    if (bytes->len >= 2 && !(bytes->ptr[0] & bytes->ptr[1] & 0x80)) { /* one byte or two */
        uint64_t first = (unsigned char)bytes->ptr[0], more = first >> 7;
        *value = (first & 0x7F) | ((uint64_t)(unsigned char)bytes->ptr[1] << 7 & -more);
        *bytes = str_after(*bytes, 1 + more);
        return true;
    }
    *value = 0;
    for (size_t i = 0; i < bytes->len && i < 10; i++) {
        *value |= (uint64_t)(bytes->ptr[i] & 0x7F) << (7 * i);
        if (!(bytes->ptr[i] & 0x80)) {
            *bytes = str_after(*bytes, i + 1);
            return true;
        }
    }
    return false;
}

/* Consumes a field up to its contents, which need not be there yet. False if it is not one. */
static inline bool protobuf_prefix(struct str *message, struct protobuf_field *field)
{
    uint64_t key;
    if (!protobuf_varint(message, &key) || key >> 3 == 0)
        return false;
    *field = (struct protobuf_field){key >> 3, (enum wire_type)(key & 7), 0, *message};
    if (field->type == WIRE_FIXED64 || field->type == WIRE_FIXED32)
        field->value = field->type == WIRE_FIXED64 ? 8 : 4;
    else if ((field->type != WIRE_VARINT && field->type != WIRE_BYTES) ||
             !protobuf_varint(message, &field->value))
        return false;
    field->bytes.len -= message->len;
    return true;
}

/* Consumes a field. False at the end, and at a damaged field, which is left in `message`. */
static inline bool protobuf_next(struct str *message, struct protobuf_field *field)
{
    struct str rest = *message;
    if (!protobuf_prefix(&rest, field))
        return false;
    if (field->type != WIRE_VARINT) {
        if (field->value > rest.len)
            return false;
        field->bytes = (struct str){rest.ptr, (size_t)field->value};
        rest = str_after(rest, field->bytes.len);
    }
    *message = rest;
    return true;
}

/*
 * Sets values[n] to the varint field n, or to 0, for each n below `count`. Other fields are
 * skipped. False if the message is damaged.
 */
static inline bool protobuf_numbers(struct str message, uint64_t *values, size_t count)
{
    memset(values, 0, count * sizeof *values);
    for (struct protobuf_field field; protobuf_next(&message, &field);)
        if (field.type == WIRE_VARINT && field.number < count)
            values[field.number] = field.value;
    return !message.len;
}
