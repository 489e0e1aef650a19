#include "src/model/merge_tables.h"

#include "src/base/checked.h"

static const char *adopt(struct profile *whole, const char *text)
{
    return profile_text(whole, str_of(text));
}

static void add(int64_t *sum, int64_t value, struct diag *diag)
{
    if (*sum == UNKNOWN || value == UNKNOWN)
        *sum = UNKNOWN;
    else
        add_checked(sum, value, "a sum of messages or events", diag);
}

/*
 * Sorts the rows, and has `join` add each to the first of those equal to it. Returns how many stay.
 */
static size_t join_equal(void *table, size_t count, size_t size,
                         int (*compare)(const void *, const void *),
                         void (*join)(void *sum, const void *row, struct diag *), struct diag *diag)
{
    if (!count)
        return 0;
    qsort(table, count, size, compare);
    char *rows = table, *last = rows;
    for (const char *row = rows + size; row < rows + count * size; row += size) {
        if (compare(last, row) == 0)
            join(last, row, diag);
        else
            memmove(last += size, row, size);
    }
    return (size_t)(last - rows) / size + 1;
}

static int compare_messages(const void *left, const void *right)
{
    const struct message *a = left, *b = right;
    int sign = strcmp(a->type, b->type);
    sign = sign ? sign : strcmp(a->sender, b->sender);
    return sign ? sign : strcmp(a->receiver, b->receiver);
}

static void join_messages(void *into, const void *from, struct diag *diag)
{
    struct message *sum = into;
    const struct message *row = from;
    add(&sum->count, row->count, diag);
    add(&sum->bytes, row->bytes, diag);
    add(&sum->total_latency, row->total_latency, diag);
    sum->max_latency = MAX(sum->max_latency, row->max_latency);
}

static void merge_messages(struct profile *whole, const struct profile *part)
{
    for (size_t i = 0; i < part->messages.count; i++) {
        struct message row = part->messages.at[i];
        row.type = adopt(whole, row.type);
        row.sender = adopt(whole, row.sender);
        row.receiver = adopt(whole, row.receiver);
        VEC_PUSH(whole->messages, row);
    }
}

static int compare_events(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    int sign = strcmp(a->type, b->type);
    sign = sign ? sign : strcmp(a->value, b->value);
    return sign ? sign : strcmp(a->container, b->container);
}

static void join_events(void *into, const void *from, struct diag *diag)
{
    struct event *sum = into;
    const struct event *row = from;
    add(&sum->count, row->count, diag);
    sum->first = MIN(sum->first, row->first);
    sum->last = MAX(sum->last, row->last);
}

static void merge_events(struct profile *whole, const struct profile *part)
{
    for (size_t i = 0; i < part->events.count; i++) {
        struct event row = part->events.at[i];
        row.type = adopt(whole, row.type);
        row.value = adopt(whole, row.value);
        row.container = adopt(whole, row.container);
        VEC_PUSH(whole->events, row);
    }
}

static int compare_variables(const void *left, const void *right)
{
    const struct variable *a = left, *b = right;
    int sign = strcmp(a->name, b->name);
    sign = sign ? sign : strcmp(a->container, b->container);
    sign = sign ? sign : COMPARE(a->updates, b->updates);
    return sign ? sign : COMPARE(a->integral, b->integral);
}

void merge_tables(struct profile *whole, const struct profile *part)
{
    merge_messages(whole, part);
    merge_events(whole, part);
    for (size_t i = 0; i < part->variables.count; i++) {
        struct variable row = part->variables.at[i];
        row.name = adopt(whole, row.name);
        row.container = adopt(whole, row.container);
        VEC_PUSH(whole->variables, row);
    }
}

size_t merge_table_rows(const struct profile *whole)
{
    return whole->messages.count + whole->events.count + whole->variables.count;
}

void merge_settle_tables(struct profile *whole, struct diag *diag)
{
    whole->messages.count =
        join_equal(whole->messages.at, whole->messages.count, sizeof(struct message),
                   compare_messages, join_messages, diag);
    whole->events.count = join_equal(whole->events.at, whole->events.count, sizeof(struct event),
                                     compare_events, join_events, diag);
    VEC_SORT(whole->variables, compare_variables);
}
