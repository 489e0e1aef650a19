#include "parsers/pprof/tables.h"

#include <inttypes.h>

struct reader {
    struct input *in;
    struct pprof_tables *tables;
    struct strbuf stack, previous_stack, values, labels;
    uint64_t previous_offset;
    bool wants_lines;
};

static bool is_message(uint64_t number)
{
    return number <= PPROF_FUNCTION || number == PPROF_PERIOD_TYPE;
}

static bool has_right_type(const struct protobuf_field *field)
{
    if (is_message(field->number) || field->number == PPROF_STRING)
        return field->type == WIRE_BYTES;
    return field->number >= PPROF_FIELDS || field->type == WIRE_VARINT ||
           (field->number == PPROF_COMMENT && field->type == WIRE_BYTES);
}

/* Whether a message has only the fields that profile.proto gives it, or the few it may gain. */
static bool is_plausible(const struct protobuf_field *outer)
{
    struct str message = outer->bytes;
    bool is_type = outer->number == PPROF_SAMPLE_TYPE || outer->number == PPROF_PERIOD_TYPE;
    for (struct protobuf_field field; protobuf_next(&message, &field);) {
        bool may_nest = outer->number == PPROF_SAMPLE ||
                        (outer->number == PPROF_LOCATION && field.number >= LOCATION_LINE);
        if (field.number > (is_type ? 3 : 15) ||
            (field.type != WIRE_VARINT && !(may_nest && field.type == WIRE_BYTES)))
            return false;
    }
    return !message.len;
}

/* There is no magic number: the start of the file must follow the schema. */
enum confidence pprof_sniff(struct str head, bool whole)
{
    enum { ENOUGH_FIELDS = 16 };
    size_t seen[PPROF_FIELDS] = {0}, known = 0, unknown = 0;
    for (struct protobuf_field field; protobuf_next(&head, &field);) {
        if (field.number >= PPROF_FIELDS) {
            if (++unknown > known)
                return SNIFF_NO;
            continue;
        }
        if (!has_right_type(&field) || (is_message(field.number) && !is_plausible(&field)) ||
            (field.number == PPROF_STRING && !seen[PPROF_STRING] && field.bytes.len))
            return SNIFF_NO;
        seen[field.number]++;
        known += is_message(field.number) || field.number == PPROF_STRING;
    }
    if (seen[PPROF_SAMPLE_TYPE] && seen[PPROF_STRING])
        return SNIFF_CERTAIN;
    bool typical = seen[PPROF_SAMPLE_TYPE] ? seen[PPROF_SAMPLE] || seen[PPROF_LOCATION] ||
                                                 seen[PPROF_MAPPING] || seen[PPROF_FUNCTION]
                                           : !whole && known >= ENOUGH_FIELDS;
    return typical ? SNIFF_LIKELY : SNIFF_NO;
}

static void put_varint(struct strbuf *out, uint64_t value)
{
    VEC_RESERVE(*out, out->count + PROTOBUF_MAX_PREFIX);
    for (; value >= 0x80; value >>= 7)
        out->at[out->count++] = (char)(value | 0x80);
    out->at[out->count++] = (char)value;
}

static void put_bytes(struct strbuf *out, struct str bytes)
{
    put_varint(out, bytes.len);
    strbuf_add(out, bytes);
}

static struct str take_bytes(struct str *from)
{
    uint64_t length;
    protobuf_varint(from, &length);
    struct str bytes = {from->ptr, (size_t)length};
    *from = str_after(*from, bytes.len);
    return bytes;
}

bool pprof_next_sample(struct str *samples, struct pprof_sample *sample)
{
    uint64_t advance;
    if (!protobuf_varint(samples, &advance))
        return false;
    sample->offset += advance;
    protobuf_varint(samples, &sample->shared);
    sample->fresh = take_bytes(samples);
    sample->values = take_bytes(samples);
    sample->labels = take_bytes(samples);
    return true;
}

static bool splits_a_varint(struct str packed, size_t at)
{
    return at && packed.ptr[at - 1] & 0x80;
}

/* The bytes of the whole varints that end both lists. */
static size_t common_ending(struct str a, struct str b)
{
    enum { STRIDE = 8 };
    size_t length = MIN(a.len, b.len), same = 0;
    const char *a_end = a.ptr + a.len, *b_end = b.ptr + b.len;
    while (same + STRIDE <= length &&
           memcmp(a_end - same - STRIDE, b_end - same - STRIDE, STRIDE) == 0)
        same += STRIDE;
    while (same < length && *(a_end - same - 1) == *(b_end - same - 1))
        same++;
    while (same && (splits_a_varint(a, a.len - same) || splits_a_varint(b, b.len - same)))
        same--;
    return same;
}

static void find_negatives(struct reader *reader)
{
    enum { NEGATIVE_BYTES = 10 };
    struct str values = strbuf_str(&reader->values);
    uint64_t value, *at = reader->tables->negative_at;
    for (size_t type = 0;
         values.len >= NEGATIVE_BYTES && type < MAX_METRICS && protobuf_varint(&values, &value);
         type++)
        if (value > INT64_MAX && !at[type])
            at[type] = MAX(reader->in->diag->offset, 1);
}

/* Lists come packed, one number per field, or both. Joining their bytes makes one packed list. */
static bool keep_sample(struct reader *reader, struct str message)
{
    reader->stack.count = reader->values.count = reader->labels.count = 0;
    const char *start = message.ptr;
    for (struct protobuf_field field; protobuf_next(&message, &field); start = message.ptr) {
        if (field.number == SAMPLE_LABEL && field.type == WIRE_BYTES) {
            strbuf_add(&reader->labels, str_between(start, message.ptr));
        } else if (field.number <= SAMPLE_VALUES) {
            if ((field.type != WIRE_VARINT && field.type != WIRE_BYTES) ||
                splits_a_varint(field.bytes, field.bytes.len))
                return false;
            strbuf_add(field.number == SAMPLE_VALUES ? &reader->values : &reader->stack,
                       field.bytes);
        }
    }
    find_negatives(reader);
    struct strbuf *out = &reader->tables->samples, stack = reader->stack;
    size_t shared = common_ending(strbuf_str(&stack), strbuf_str(&reader->previous_stack));
    put_varint(out, reader->in->diag->offset - reader->previous_offset);
    put_varint(out, shared);
    put_bytes(out, (struct str){strbuf_text(&stack), stack.count - shared});
    put_bytes(out, strbuf_str(&reader->values));
    put_bytes(out, strbuf_str(&reader->labels));
    reader->previous_offset = reader->in->diag->offset;
    reader->stack = reader->previous_stack;
    reader->previous_stack = stack;
    return !message.len;
}

static bool read_entry(struct str message, struct pprof_entry *entry)
{
    *entry = (struct pprof_entry){0};
    return protobuf_numbers(message, entry->field, COUNT_OF(entry->field));
}

static bool keep_entry(struct reader *reader, struct pprof_table *table, struct str message)
{
    struct pprof_entry entry;
    if (!read_entry(message, &entry))
        return false;
    uint32_t *index = id_map_at(&table->by_id, entry.field[ENTRY_ID]);
    if (*index != NO_ID)
        return input_fail(reader->in,
                          "the id %" PRIu64 " is given twice; if profiles were joined into this "
                          "file, give them as separate files",
                          entry.field[ENTRY_ID]);
    *index = (uint32_t)table->entries.count;
    table->in_order += table->in_order == *index && entry.field[ENTRY_ID] == *index + 1;
    VEC_PUSH(table->entries, entry);
    return true;
}

static bool keep_location(struct reader *reader, struct str message)
{
    struct pprof_tables *tables = reader->tables;
    if (!keep_entry(reader, &tables->locations, message))
        return false;
    struct pprof_entry *location = &VEC_LAST(tables->locations.entries), line;
    location->first_line = (uint32_t)tables->lines.count;
    for (struct protobuf_field field; protobuf_next(&message, &field);) {
        if (field.number != LOCATION_LINE)
            continue;
        if (field.type != WIRE_BYTES || !read_entry(field.bytes, &line))
            return false;
        VEC_PUSH(tables->lines, line.field[LINE_FUNCTION]);
        if (reader->wants_lines)
            VEC_PUSH(tables->line_numbers, (int64_t)line.field[LINE_NUMBER]);
        location->line_count++;
    }
    return true;
}

static bool keep_field(struct reader *reader, const struct protobuf_field *field)
{
    struct pprof_tables *tables = reader->tables;
    struct str bytes = field->bytes;
    switch (field->number) {
    case PPROF_SAMPLE_TYPE:
        if (tables->types.count == MAX_METRICS)
            return input_fail(reader->in, "it has more than the limit of %d metrics", MAX_METRICS);
        VEC_EXTEND(tables->types, tables->types.count + 1);
        return read_entry(bytes, &VEC_LAST(tables->types));
    case PPROF_PERIOD_TYPE:
        return read_entry(bytes, &tables->period_type);
    case PPROF_SAMPLE:
        return keep_sample(reader, bytes);
    case PPROF_MAPPING:
        return keep_entry(reader, &tables->mappings, bytes);
    case PPROF_LOCATION:
        return keep_location(reader, bytes);
    case PPROF_FUNCTION:
        return keep_entry(reader, &tables->functions, bytes);
    case PPROF_STRING:
        bytes.ptr = bytes.len ? arena_copy(&tables->text, bytes.ptr, bytes.len) : "";
        VEC_PUSH(tables->strings, bytes);
        return tables->strings.at[0].len == 0;
    case PPROF_COMMENT:
        for (uint64_t index; protobuf_varint(&bytes, &index);)
            VEC_PUSH(tables->comments, index);
        return !bytes.len;
    default:
        if (field->number < PPROF_FIELDS)
            tables->header[field->number] = field->value;
        return true;
    }
}

static bool fail_damaged(struct input *in)
{
    return input_fail(in, "this is not a field of a pprof profile");
}

/* False at the end of the input, even a sudden one, and after an error. */
static bool read_field(struct reader *reader)
{
    struct input *in = reader->in;
    struct protobuf_field field;
    in->diag->offset = input_offset(in);
    struct str bytes = input_peek(in, PROTOBUF_MAX_PREFIX), rest = bytes;
    if (!bytes.len)
        return false;
    if (protobuf_prefix(&rest, &field)) {
        size_t contents = field.type == WIRE_VARINT ? 0 : (size_t)field.value;
        if (!has_right_type(&field) || contents > MAX_LINE_BYTES)
            return fail_damaged(in);
        bytes = input_peek(in, bytes.len - rest.len + contents);
    } else if (bytes.len >= PROTOBUF_MAX_PREFIX) {
        return fail_damaged(in);
    }
    rest = bytes;
    if (!protobuf_next(&rest, &field)) {
        diag_warn(in->diag, "the file is cut short in the field at offset %" PRIu64,
                  in->diag->offset);
        return false;
    }
    input_skip(in, bytes.len - rest.len);
    return keep_field(reader, &field) || fail_damaged(in);
}

void pprof_read_tables(struct input *in, bool wants_lines, struct pprof_tables *tables)
{
    *tables = (struct pprof_tables){.diag = in->diag};
    struct reader reader = {.in = in, .tables = tables, .wants_lines = wants_lines};
    while (read_field(&reader))
        continue;
    if (!tables->types.count)
        input_fail(in, "it ends without the sample types that a pprof profile has");
    else if (tables->strings.count < 2)
        input_fail(in, "it ends before the names of its functions, so it is cut short");
    diag_leave_place(in->diag);
    free(reader.stack.at);
    free(reader.previous_stack.at);
    free(reader.values.at);
    free(reader.labels.at);
}

static void free_table(struct pprof_table *table)
{
    free(table->entries.at);
    id_map_free(&table->by_id);
}

void pprof_free_tables(struct pprof_tables *tables)
{
    free(tables->types.at);
    free_table(&tables->mappings);
    free_table(&tables->locations);
    free_table(&tables->functions);
    free(tables->lines.at);
    free(tables->line_numbers.at);
    free(tables->comments.at);
    free(tables->strings.at);
    arena_free(&tables->text);
    free(tables->samples.at);
}

struct str pprof_string(const struct pprof_tables *tables, uint64_t index)
{
    if (index < tables->strings.count)
        return tables->strings.at[index];
    diag_count(tables->diag, "names that are missing from the string table");
    return STR("");
}
