#include "parsers/paje/links.h"

enum { SWEEP_SLACK = 4096 };

struct half {
    int64_t time;
    int64_t bytes; /* or UNKNOWN */
    uint32_t peer;
    uint32_t next; /* that waits under the same key, or NO_ID */
    bool starts;
};

struct queue {
    uint32_t first, last; /* `first` is NO_ID if it is empty */
};

/* Ends that wait for their other half. Those that share a key pair off first in, first out. */
struct waiting {
    struct interner keys;
    VEC(struct queue) queues; /* by key */
    VEC(struct half) halves;  /* paired ones stay until a sweep */
    size_t count;
};

struct route {
    uint32_t type, sender, receiver;
    int64_t without_size;
    struct message sums;
};

struct paje_links {
    struct paje_trace *trace;
    struct waiting waiting;
    struct interner route_keys;
    VEC(struct route) routes;
    int64_t paired, topology;
    struct strbuf key;
};

struct paje_links *paje_links_new(struct paje_trace *trace)
{
    struct paje_links *links = xcalloc(1, sizeof *links);
    links->trace = trace;
    return links;
}

static struct queue *queue_of(struct waiting *waiting, struct str key)
{
    uint32_t id = intern(&waiting->keys, key);
    if (id == waiting->queues.count)
        VEC_PUSH(waiting->queues, (struct queue){NO_ID, NO_ID});
    return &waiting->queues.at[id];
}

static void enqueue(struct waiting *waiting, struct queue *queue, struct half half)
{
    uint32_t id = (uint32_t)waiting->halves.count;
    *(queue->first == NO_ID ? &queue->first : &waiting->halves.at[queue->last].next) = id;
    queue->last = id;
    half.next = NO_ID;
    VEC_PUSH(waiting->halves, half);
    waiting->count++;
}

static void waiting_free(struct waiting *waiting)
{
    interner_free(&waiting->keys);
    free(waiting->queues.at);
    free(waiting->halves.at);
}

/* Forgets the links that are done, so that memory follows those in flight. */
static void sweep(struct waiting *waiting)
{
    struct waiting kept = {0};
    for (size_t key = 0; key < waiting->queues.count; key++)
        for (uint32_t id = waiting->queues.at[key].first; id != NO_ID;
             id = waiting->halves.at[id].next)
            enqueue(&kept, queue_of(&kept, waiting->keys.keys.at[key]), waiting->halves.at[id]);
    waiting_free(waiting);
    *waiting = kept;
}

static int64_t as_size(struct str text)
{
    int64_t bytes;
    return str_to_scaled(text, 0, &bytes) && bytes >= 0 ? bytes : UNKNOWN;
}

/* The number after a word such as "len=" in a list like EZTrace's "src=0, dest=1, len=80". */
static int64_t size_after(struct str value, struct str word)
{
    const char *at = str_find(value, word);
    if (!at || (at > value.ptr && at[-1] != ' ' && at[-1] != ','))
        return UNKNOWN;
    struct str rest = str_between(at + word.len, value.ptr + value.len);
    struct str item = str_cut(&rest, ',');
    return as_size(str_cut(&item, ' '));
}

static int64_t size_of(const struct paje_record *record, struct str value, bool value_is_size)
{
    int64_t bytes = as_size(record->field[FIELD_SIZE]);
    if (bytes == UNKNOWN && value_is_size)
        bytes = as_size(value);
    if (bytes == UNKNOWN)
        bytes = size_after(value, STR("len="));
    return bytes == UNKNOWN ? size_after(value, STR("bytes=")) : bytes;
}

/* SimGrid draws its platform with links. Old versions say G, in types like "0-HOST1-LINK4". */
static bool is_topology(struct str value, const char *type)
{
    return str_is(value, "topology") ||
           (str_is(value, "G") &&
            (strstr(type, "-LINK") || strstr(type, "-HOST") || strstr(type, "-ROUTER")));
}

static struct route *route_of(struct paje_links *links, uint32_t type, uint32_t sender,
                              uint32_t receiver)
{
    uint32_t ids[] = {type, sender, receiver};
    uint32_t id = intern(&links->route_keys, (struct str){(const char *)ids, sizeof ids});
    if (id == links->routes.count)
        VEC_PUSH(links->routes, (struct route){type, sender, receiver, 0, {0}});
    return &links->routes.at[id];
}

static void add_message(struct paje_links *links, uint32_t type, const struct half *start,
                        const struct half *end)
{
    struct diag *diag = builder_diag(links->trace->builder);
    struct route *route = route_of(links, type, start->peer, end->peer);
    struct message *sums = &route->sums;
    int64_t bytes = start->bytes == UNKNOWN ? end->bytes : start->bytes, latency = 0;
    if (end->time < start->time)
        diag_count(diag, "links end before they start, and count as taking no time");
    if (__builtin_sub_overflow(MAX(end->time, start->time), start->time, &latency) ||
        __builtin_add_overflow(sums->total_latency, latency, &sums->total_latency) ||
        __builtin_add_overflow(sums->bytes, MAX(bytes, 0), &sums->bytes))
        fail_too_large(diag, "a sum of the bytes or latencies of links");
    sums->count++;
    sums->max_latency = MAX(sums->max_latency, latency);
    route->without_size += bytes == UNKNOWN;
}

/* A link is in the window if it starts there, so windows side by side count each link once. */
void paje_links_add(struct paje_links *links, const struct paje_line *line, bool value_is_size)
{
    struct paje_trace *trace = links->trace;
    struct waiting *waiting = &links->waiting;
    const struct paje_record *record = line->record;
    struct str value = record->field[FIELD_VALUE];
    uint32_t declared = paje_find_value(trace, line->type, value);
    if (declared != NO_ID)
        value = str_of(trace->values.at[declared].name);
    struct half half = {.time = line->time,
                        .bytes = size_of(record, value, value_is_size),
                        .peer = paje_container(trace, record->field[FIELD_PEER]),
                        .starts = record->kind == START_LINK};

    if (waiting->halves.count > 2 * waiting->count + SWEEP_SLACK)
        sweep(waiting);
    struct queue *queue =
        queue_of(waiting, paje_scoped_key(&links->key, id_pair(line->type, line->container),
                                          record->field[FIELD_KEY]));
    if (queue->first == NO_ID || waiting->halves.at[queue->first].starts == half.starts) {
        enqueue(waiting, queue, half);
        return;
    }
    const struct half *other = &waiting->halves.at[queue->first];
    const struct half *start = half.starts ? &half : other, *end = half.starts ? other : &half;
    queue->first = other->next;
    waiting->count--;
    if (!builder_holds(trace->builder, start->time))
        return;
    links->paired++;
    if (is_topology(value, trace->types.at[line->type].name))
        links->topology++;
    else
        add_message(links, line->type, start, end);
}

static int64_t count_unmatched(const struct waiting *waiting, struct window window)
{
    int64_t count = 0;
    for (size_t key = 0; key < waiting->queues.count; key++)
        for (uint32_t id = waiting->queues.at[key].first; id != NO_ID;
             id = waiting->halves.at[id].next)
            count += window_holds(window, waiting->halves.at[id].time);
    return count;
}

void paje_links_end(struct paje_links *links)
{
    struct paje_trace *trace = links->trace;
    struct builder *builder = trace->builder;
    int64_t without_size = 0;
    for (size_t i = 0; i < links->routes.count; i++) {
        const struct route *route = &links->routes.at[i];
        struct message message = route->sums;
        message.type = trace->types.at[route->type].name;
        message.sender = paje_container_label(trace, route->sender);
        message.receiver = paje_container_label(trace, route->receiver);
        if (route->without_size == message.count)
            message.bytes = UNKNOWN;
        else
            without_size += route->without_size;
        builder_add_message(builder, message);
    }
    int64_t unmatched = count_unmatched(&links->waiting, builder_window(trace->builder));
    builder_count(builder, "links", links->paired);
    builder_count(builder, "unmatched_link_ends", unmatched);
    if (links->topology)
        builder_count(builder, "topology_links", links->topology);
    if (unmatched)
        builder_note(builder, "Link ends with no other half (%s) are left out of the messages.",
                     format_count(unmatched).text);
    if (without_size)
        builder_note(builder, "Some messages (%s) give no size, so the sums of bytes are too low.",
                     format_count(without_size).text);
    waiting_free(&links->waiting);
    interner_free(&links->route_keys);
    free(links->routes.at);
    free(links->key.at);
    free(links);
}
