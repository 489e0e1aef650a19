#include "parsers/jfr/threads.h"

#include <inttypes.h>

/* How far, in ns, two clocks of one JVM may disagree, besides their drift. */
enum { CLOCK_SLACK = 100000000 };

struct jfr_known_thread {
    const char *name; /* NULL until it has a node */
    uint32_t node;
    bool renamed;
};

static bool is_within(__int128 difference, __int128 slack)
{
    return -slack <= difference && difference <= slack;
}

/* JVMs in containers use the same thread ids, but each counts its ticks from its own start. */
void jfr_threads_open_chunk(struct jfr_threads *threads)
{
    const struct jfr_header *last = &threads->last_chunk, *next = &threads->chunk->header;
    bool same_jvm = false, no_gap = false;
    if (threads->jvm) {
        __int128 elapsed = (__int128)next->start - last->start, gap = elapsed - last->duration;
        __int128 slack = CLOCK_SLACK + (elapsed < 0 ? -elapsed : elapsed) / 100;
        same_jvm =
            !gap || is_within(elapsed - jfr_time(last, next->start_ticks, last->start), slack);
        no_gap = same_jvm && is_within(gap, CLOCK_SLACK);
    }
    threads->jvm += !same_jvm;
    threads->stretch += !no_gap;
    threads->last_chunk = *next;
    threads->in_chunk.count = 0;
    id_map_free(&threads->by_entry);
}

void jfr_threads_finish(const struct jfr_threads *threads)
{
    if (threads->renamed)
        builder_note(threads->builder,
                     "Threads that were renamed (%s) keep their first name: '%.*s' became '%.*s'.",
                     format_count(threads->renamed).text, STR_SHOWN(str_of(threads->first_name)),
                     STR_SHOWN(str_of(threads->later_name)));
}

void jfr_threads_free(struct jfr_threads *threads)
{
    id_map_free(&threads->by_entry);
    free(threads->in_chunk.at);
    interner_free(&threads->identities);
    free(threads->known.at);
    free(threads->key.at);
}

/* Lasts as jfr_text does. `is_group` is set for virtual threads with no name: there may be
 * millions. */
static struct str name_of(struct jfr_chunk *chunk, const struct jfr_record *record, bool *is_group)
{
    struct str name = jfr_text(chunk, record, F_JAVA_NAME);
    if (!name.len)
        name = jfr_text(chunk, record, F_OS_NAME);
    *is_group = !name.len && jfr_number(record, F_VIRTUAL);
    if (name.len)
        return name;
    return *is_group ? STR("[virtual threads]") : STR("[unknown thread]");
}

/* A thread is known by its ids, and by its name only where it has none. */
static struct jfr_thread read_thread(struct jfr_threads *threads, uint32_t entry)
{
    struct jfr_record record;
    jfr_read_entry(threads->chunk, entry, &record);
    struct jfr_thread thread = {.node = NO_ID,
                                .os_id = jfr_number(&record, F_OS_THREAD_ID),
                                .java_id = jfr_number(&record, F_JAVA_THREAD_ID)};
    bool is_group;
    struct str name = name_of(threads->chunk, &record, &is_group);
    const int64_t ids[] = {threads->jvm, is_group ? 0 : thread.os_id,
                           is_group ? 0 : thread.java_id};
    strbuf_truncate(&threads->key, 0);
    strbuf_add(&threads->key, (struct str){(const char *)ids, sizeof ids});
    if (!ids[1] && !ids[2])
        strbuf_add(&threads->key, name);
    thread.identity = intern(&threads->identities, strbuf_str(&threads->key));
    VEC_EXTEND(threads->known, (size_t)thread.identity + 1);
    return thread;
}

static uint32_t node_of(struct jfr_threads *threads, uint32_t entry,
                        const struct jfr_thread *thread)
{
    struct jfr_known_thread *known = &threads->known.at[thread->identity];
    struct jfr_record record;
    jfr_read_entry(threads->chunk, entry, &record);
    bool is_group;
    struct str text = name_of(threads->chunk, &record, &is_group);
    const char *name = builder_text(threads->builder, text);
    if (!known->name) {
        strbuf_truncate(&threads->key, 0);
        if (!is_group && entry != NO_ID)
            strbuf_printf(&threads->key, "%" PRId64 "/%" PRId64, thread->os_id, thread->java_id);
        known->name = name;
        known->node = builder_thread(threads->builder, ROOT, text, strbuf_str(&threads->key));
    } else if (name != known->name && !known->renamed) {
        known->renamed = true;
        if (!threads->renamed++) {
            threads->first_name = known->name;
            threads->later_name = name;
        }
    }
    return known->node;
}

/* Valid until the next call. */
static inline struct jfr_thread *thread_at(struct jfr_threads *threads, uint32_t entry)
{
    uint32_t index = id_map_get(&threads->by_entry, entry);
    if (index == NO_ID) {
        struct jfr_thread thread = read_thread(threads, entry);
        index = *id_map_at(&threads->by_entry, entry) = (uint32_t)threads->in_chunk.count;
        VEC_PUSH(threads->in_chunk, thread);
    }
    return &threads->in_chunk.at[index];
}

struct jfr_thread jfr_thread(struct jfr_threads *threads, uint32_t entry)
{
    struct jfr_thread *thread = thread_at(threads, entry);
    if (thread->node == NO_ID)
        thread->node = node_of(threads, entry, thread);
    return *thread;
}

uint32_t jfr_thread_identity(struct jfr_threads *threads, uint32_t entry)
{
    return thread_at(threads, entry)->identity;
}

struct str jfr_thread_name(struct jfr_threads *threads, uint32_t entry)
{
    uint32_t identity = jfr_thread_identity(threads, entry);
    if (threads->known.at[identity].name)
        return str_of(threads->known.at[identity].name);
    struct jfr_record record;
    jfr_read_entry(threads->chunk, entry, &record);
    bool is_group;
    return name_of(threads->chunk, &record, &is_group);
}
