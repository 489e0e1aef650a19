/* An object is a type byte and a payload, little-endian. The top bit marks it for later reference.
 */
#include "parsers/pstats/marshal.h"

#include "src/base/bounds.h"

enum { REFERRED_TO = 0x80, MOST_DEPTH = 8, DIGIT_BITS = 15, MOST_DIGITS = 4 };
#define UNTIL_END UINT64_MAX

struct open_object {
    uint32_t id;
    uint64_t count;
    size_t first; /* in `waiting` */
};

struct decoder {
    struct marshal *marshal;
    struct diag *diag;
    struct str rest;
    size_t size;
    VEC(uint32_t) references, interned; /* the latter are Python 2's */
    VEC(uint32_t) waiting;              /* the items of open objects */
    struct open_object open[MOST_DEPTH];
    size_t depth;
};

static struct str take(struct decoder *decoder, uint64_t count)
{
    if (count > decoder->rest.len) {
        diag_fail(decoder->diag, "the file is cut short: it ends inside this value");
        return STR("");
    }
    struct str taken = {decoder->rest.ptr, (size_t)count};
    decoder->rest = str_after(decoder->rest, taken.len);
    return taken;
}

static uint64_t take_number(struct decoder *decoder, size_t size)
{
    struct str bytes = take(decoder, size);
    uint64_t number = 0;
    for (size_t i = 0; i < bytes.len; i++)
        number |= (uint64_t)(unsigned char)bytes.ptr[i] << 8 * i;
    return number;
}

static int64_t take_long(struct decoder *decoder)
{
    int64_t digits = (int32_t)take_number(decoder, 4), value = 0;
    if (llabs(digits) > MOST_DIGITS)
        return diag_fail(decoder->diag, "this number is too large for a count");
    for (int64_t i = 0; i < llabs(digits); i++)
        value += (int64_t)take_number(decoder, 2) << DIGIT_BITS * i;
    return digits < 0 ? -value : value;
}

static uint32_t take_reference(struct decoder *decoder, const uint32_t *table, size_t count)
{
    uint64_t index = take_number(decoder, 4);
    if (index < count)
        return table[index];
    diag_fail(decoder->diag, "this refers to a value that the file does not have");
    return NO_ID;
}

/* Returns how many items follow. */
static uint64_t read_payload(struct decoder *decoder, int type, struct marshal_object *object)
{
    uint64_t bits;
    switch (type) {
    case '{':
        object->kind = MARSHAL_DICT;
        return UNTIL_END;
    case '(':
    case ')':
        object->kind = MARSHAL_TUPLE;
        return take_number(decoder, type == '(' ? 4 : 1);
    case 'i':
        object->integer = (int32_t)take_number(decoder, 4);
        break;
    case 'I':
        object->integer = (int64_t)take_number(decoder, 8);
        break;
    case 'l':
        object->integer = take_long(decoder);
        break;
    case 'g':
        object->kind = MARSHAL_FLOAT;
        bits = take_number(decoder, 8);
        memcpy(&object->real, &bits, sizeof bits);
        break;
    case 'c':
        diag_fail(decoder->diag, "this is a code object, as `python -m profile` writes one; record "
                                 "with `python -m cProfile -o FILE`");
        break;
    default:
        if (!type || !strchr("zZaAuts", type))
            diag_fail(decoder->diag, "the byte 0x%02x starts no value that a profile has", type);
        object->kind = MARSHAL_STRING;
        object->text = take(decoder, take_number(decoder, type == 'z' || type == 'Z' ? 1 : 4));
    }
    return 0;
}

static void close_object(struct decoder *decoder)
{
    struct marshal *marshal = decoder->marshal;
    struct open_object closed = decoder->open[--decoder->depth];
    marshal->objects.at[closed.id].first = marshal->items.count;
    marshal->objects.at[closed.id].count = decoder->waiting.count - closed.first;
    for (size_t i = closed.first; i < decoder->waiting.count; i++)
        VEC_PUSH(marshal->items, decoder->waiting.at[i]);
    decoder->waiting.count = closed.first;
}

static void read_object(struct decoder *decoder)
{
    struct marshal_object object = {.offset = (uint32_t)(decoder->size - decoder->rest.len),
                                    .text = {0}};
    decoder->diag->offset = object.offset;
    int tag = (int)take_number(decoder, 1), type = tag & ~REFERRED_TO;
    uint32_t id = (uint32_t)decoder->marshal->objects.count;
    uint64_t count = 0;
    if (type == 'r') {
        id = take_reference(decoder, decoder->references.at, decoder->references.count);
    } else if (type == 'R') {
        id = take_reference(decoder, decoder->interned.at, decoder->interned.count);
    } else {
        count = read_payload(decoder, type, &object);
        VEC_PUSH(decoder->marshal->objects, object);
        if (tag & REFERRED_TO)
            VEC_PUSH(decoder->references, id);
        if (type == 't')
            VEC_PUSH(decoder->interned, id);
    }
    VEC_PUSH(decoder->waiting, id);
    if (count && decoder->depth == MOST_DEPTH)
        diag_fail(decoder->diag, "values are nested deeper than in any profile");
    else if (count)
        decoder->open[decoder->depth++] = (struct open_object){id, count, decoder->waiting.count};
}

/* Whether the innermost open object has all its items. It consumes the end of a dictionary. */
static bool is_complete(struct decoder *decoder)
{
    const struct open_object *open = &decoder->open[decoder->depth - 1];
    size_t count = decoder->waiting.count - open->first;
    return open->count == UNTIL_END ? count % 2 == 0 && str_skip(&decoder->rest, STR("0"))
                                    : count == open->count;
}

bool marshal_read(struct marshal *marshal, struct str *bytes, struct diag *diag)
{
    struct decoder decoder = {.marshal = marshal, .diag = diag, .rest = *bytes, .size = bytes->len};
    if (bytes->len >= UINT32_MAX)
        return diag_fail(diag, "it is larger than the limit of 4 GB");
    do {
        if (decoder.depth && is_complete(&decoder))
            close_object(&decoder);
        else
            read_object(&decoder);
    } while (decoder.depth && !diag->failed);
    *bytes = decoder.rest;
    free(decoder.references.at);
    free(decoder.interned.at);
    free(decoder.waiting.at);
    return !diag->failed;
}

void marshal_free(struct marshal *marshal)
{
    free(marshal->objects.at);
    free(marshal->items.at);
}
