#include "model/merge_tables.h"

static const char *adopt(struct profile *whole, const char *text)
{
    return profile_text(whole, str_of(text));
}

static void add(int64_t *sum, int64_t value, struct diag *diag)
{
    if (*sum == UNKNOWN || value == UNKNOWN)
        *sum = UNKNOWN;
    else if (__builtin_add_overflow(*sum, value, sum))
        diag_fail(diag, "a sum of messages or events passes the limit of 2^63");
}

static int compare_messages(const void *left, const void *right)
{
    const struct message *a = left, *b = right;
    int sign = strcmp(a->type, b->type);
    sign = sign ? sign : strcmp(a->sender, b->sender);
    return sign ? sign : strcmp(a->receiver, b->receiver);
}

static void merge_messages(struct profile *whole, const struct profile *part, struct diag *diag)
{
    for (size_t i = 0; i < part->messages.count; i++) {
        struct message row = part->messages.at[i];
        row.type = adopt(whole, row.type);
        row.sender = adopt(whole, row.sender);
        row.receiver = adopt(whole, row.receiver);
        VEC_PUSH(whole->messages, row);
    }
    VEC_SORT(whole->messages, compare_messages);
    struct message *rows = whole->messages.at;
    size_t kept = 0;
    for (size_t i = 0; i < whole->messages.count; i++) {
        if (!kept || compare_messages(&rows[kept - 1], &rows[i])) {
            rows[kept++] = rows[i];
            continue;
        }
        struct message *sum = &rows[kept - 1];
        add(&sum->count, rows[i].count, diag);
        add(&sum->bytes, rows[i].bytes, diag);
        add(&sum->total_latency, rows[i].total_latency, diag);
        sum->max_latency = MAX(sum->max_latency, rows[i].max_latency);
    }
    whole->messages.count = kept;
}

static int compare_events(const void *left, const void *right)
{
    const struct event *a = left, *b = right;
    int sign = strcmp(a->type, b->type);
    sign = sign ? sign : strcmp(a->value, b->value);
    return sign ? sign : strcmp(a->container, b->container);
}

static void merge_events(struct profile *whole, const struct profile *part, struct diag *diag)
{
    for (size_t i = 0; i < part->events.count; i++) {
        struct event row = part->events.at[i];
        row.type = adopt(whole, row.type);
        row.value = adopt(whole, row.value);
        row.container = adopt(whole, row.container);
        VEC_PUSH(whole->events, row);
    }
    VEC_SORT(whole->events, compare_events);
    struct event *rows = whole->events.at;
    size_t kept = 0;
    for (size_t i = 0; i < whole->events.count; i++) {
        if (!kept || compare_events(&rows[kept - 1], &rows[i])) {
            rows[kept++] = rows[i];
            continue;
        }
        struct event *sum = &rows[kept - 1];
        add(&sum->count, rows[i].count, diag);
        sum->first = MIN(sum->first, rows[i].first);
        sum->last = MAX(sum->last, rows[i].last);
    }
    whole->events.count = kept;
}

static int compare_variables(const void *left, const void *right)
{
    const struct variable *a = left, *b = right;
    int sign = strcmp(a->name, b->name);
    sign = sign ? sign : strcmp(a->container, b->container);
    sign = sign ? sign : COMPARE(a->updates, b->updates);
    return sign ? sign : COMPARE(a->integral, b->integral);
}

void merge_tables(struct profile *whole, const struct profile *part, struct diag *diag)
{
    merge_messages(whole, part, diag);
    merge_events(whole, part, diag);
    for (size_t i = 0; i < part->variables.count; i++) {
        struct variable row = part->variables.at[i];
        row.name = adopt(whole, row.name);
        row.container = adopt(whole, row.container);
        VEC_PUSH(whole->variables, row);
    }
    VEC_SORT(whole->variables, compare_variables);
}
