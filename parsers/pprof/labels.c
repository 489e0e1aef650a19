#include "parsers/pprof/labels.h"

#include <inttypes.h>

/* A label such as a request's id has no end of values, so the cache starts over. */
enum { MAX_CACHED_SETS = 100000 };

/* A label's key by what it says of the thread. */
enum label_role { ROLE_UNSEEN, ROLE_NONE, ROLE_NAME, ROLE_ID };

struct pprof_label {
    struct str key, text, unit;
    int64_t number;
    size_t order;
};

struct pprof_labels pprof_labels_new(const struct pprof_tables *tables, struct builder *builder)
{
    return (struct pprof_labels){.tables = tables,
                                 .builder = builder,
                                 .wanted = builder_wants(builder).labels,
                                 .roles = xcalloc(tables->strings.count, sizeof(uint8_t))};
}

static enum label_role role_of_key(struct str key)
{
    if (str_is_folded(key, "tid"))
        return ROLE_ID;
    if (key.len < strlen("thread") || !str_is_folded((struct str){key.ptr, 6}, "thread"))
        return ROLE_NONE;
    key = str_after(key, strlen("thread"));
    if (key.len && strchr(" _.-", key.ptr[0]))
        key = str_after(key, 1);
    if (!key.len || str_is_folded(key, "name"))
        return ROLE_NAME;
    return str_is_folded(key, "id") ? ROLE_ID : ROLE_NONE;
}

/* As in pprof, a label with no text, number or unit is none. */
static void keep_label(struct pprof_labels *labels, const uint64_t *field)
{
    const struct pprof_tables *tables = labels->tables;
    struct pprof_label label = {
        pprof_string(tables, field[LABEL_KEY]), pprof_string(tables, field[LABEL_TEXT]),
        pprof_string(tables, field[LABEL_UNIT]), (int64_t)field[LABEL_NUMBER], labels->own.count};
    if (label.text.len || label.number || label.unit.len)
        VEC_PUSH(labels->own, label);
}

static struct pprof_thread read_labels(struct pprof_labels *labels, struct str message, bool keep)
{
    const struct pprof_tables *tables = labels->tables;
    struct pprof_thread thread = {0};
    for (struct protobuf_field field; protobuf_next(&message, &field);) {
        uint64_t label[LABEL_UNIT + 1];
        if (!protobuf_numbers(field.bytes, label, COUNT_OF(label)))
            diag_fail(tables->diag, "a label of this sample is damaged");
        if (label[LABEL_KEY] >= tables->strings.count)
            continue;
        uint8_t *role = &labels->roles[label[LABEL_KEY]];
        if (*role == ROLE_UNSEEN)
            *role = (uint8_t)role_of_key(tables->strings.at[label[LABEL_KEY]]);
        if (*role == ROLE_NONE) {
            if (keep)
                keep_label(labels, label);
        } else if (label[LABEL_TEXT]) {
            *(*role == ROLE_NAME ? &thread.name : &thread.id_text) = label[LABEL_TEXT];
        } else if (*role == ROLE_ID || label[LABEL_NUMBER]) {
            thread.id_number = label[LABEL_NUMBER];
            thread.has_number = true;
        }
    }
    return thread;
}

static int compare_labels(const void *left, const void *right)
{
    const struct pprof_label *a = left, *b = right;
    int sign = COMPARE(a->key.len, b->key.len);
    sign = sign ? sign : memcmp(a->key.ptr, b->key.ptr, a->key.len);
    return sign ? sign : COMPARE(a->order, b->order);
}

/* The values of one key are joined, so that a sample counts under just one of them. */
static uint32_t make_set(struct pprof_labels *labels)
{
    struct strbuf *value = &labels->value;
    uint32_t set = NO_LABELS;
    VEC_SORT(labels->own, compare_labels);
    for (size_t i = 0; i < labels->own.count; i++) {
        const struct pprof_label *label = &labels->own.at[i];
        if (label->text.len)
            strbuf_add(value, label->text);
        else
            strbuf_printf(value, "%" PRId64 "%s%s", label->number, label->unit.len ? " " : "",
                          label->unit.ptr);
        if (i + 1 < labels->own.count && str_equal(label[1].key, label->key)) {
            strbuf_puts(value, ", ");
        } else {
            set = builder_label(labels->builder, set, label->key, strbuf_str(value));
            strbuf_truncate(value, 0);
        }
    }
    labels->own.count = 0;
    return set;
}

struct pprof_thread pprof_use_labels(struct pprof_labels *labels, struct str message)
{
    if (!labels->wanted)
        return read_labels(labels, message, false);
    if (labels->sets.count == MAX_CACHED_SETS) {
        interner_free(&labels->seen);
        labels->sets.count = 0;
    }
    uint32_t id = intern(&labels->seen, message);
    struct pprof_thread thread = read_labels(labels, message, id == labels->sets.count);
    if (id == labels->sets.count)
        VEC_PUSH(labels->sets, make_set(labels));
    builder_use_labels(labels->builder, labels->sets.at[id]);
    return thread;
}

void pprof_labels_free(struct pprof_labels *labels)
{
    interner_free(&labels->seen);
    free(labels->roles);
    free(labels->sets.at);
    free(labels->own.at);
    free(labels->value.at);
}
