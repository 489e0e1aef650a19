/* Who waits for whom, within one dump. */
#include "parsers/thread_dump/dump.h"

enum { MOST_NAMED = 8 };

/* Without the address of a lock, threads that wait with the very same stack are taken to share it.
 */
static void count_waiters(struct dump *dump)
{
    struct id_map queues = {0};
    uint32_t *heads = xmalloc(dump->threads.count, sizeof *heads);
    struct dumped_thread *threads = dump->threads.at;
    for (uint32_t i = 0; i < dump->threads.count; i++) {
        if (!threads[i].queued)
            continue;
        uint32_t *head = id_map_at(&queues, threads[i].awaited != NO_ID ? threads[i].awaited
                                                                        : threads[i].stack_hash);
        heads[i] = *head = MIN(*head, i);
        threads[heads[i]].waiters += threads[i].weight;
    }
    for (uint32_t i = 0; i < dump->threads.count; i++)
        if (threads[i].queued)
            threads[i].waiters = threads[heads[i]].waiters;
    free(heads);
    id_map_free(&queues);
}

static void find_holders(struct dump *dump)
{
    enum { AMBIGUOUS = INT32_MAX };
    struct dumped_thread *threads = dump->threads.at;
    struct id_map by_name = {0};
    for (uint32_t i = 0; i < dump->threads.count; i++) {
        uint32_t *known = id_map_at(&by_name, threads[i].name);
        *known = *known == NO_ID ? i : AMBIGUOUS;
    }
    for (uint32_t i = 0; i < dump->threads.count; i++) {
        struct dumped_thread *thread = &threads[i];
        if (!thread->queued)
            continue;
        if (thread->holder_name == NO_ID && id_map_get(&by_name, thread->name) == i)
            thread->holder_name = id_map_get(&dump->told, thread->name);
        thread->holder = id_map_get(&dump->owners, thread->awaited);
        if (thread->holder != NO_ID)
            thread->holder_name = threads[thread->holder].name;
        else if (thread->holder_name != NO_ID &&
                 id_map_get(&by_name, thread->holder_name) != AMBIGUOUS)
            thread->holder = id_map_get(&by_name, thread->holder_name);
    }
    id_map_free(&by_name);
}

static void name_cycle(struct dump *dump, uint32_t member)
{
    struct dumped_thread *threads = dump->threads.at;
    uint32_t first = member, length = 0, at = member;
    do {
        first = MIN(first, at);
        length++;
    } while ((at = threads[at].holder) != member);
    struct strbuf names = {0};
    at = first;
    for (uint32_t i = 0; i < MIN(length, MOST_NAMED); i++, at = threads[at].holder) {
        strbuf_puts(&names, i ? ", " : "");
        strbuf_add(&names, dump->texts.keys.at[threads[at].name]);
    }
    if (length > MOST_NAMED)
        strbuf_printf(&names, " and %u more", length - MOST_NAMED);
    uint32_t text = dump_text(dump, strbuf_str(&names));
    for (uint32_t i = 0; i < length; i++, at = threads[at].holder)
        threads[at].deadlock = text;
    free(names.at);
}

/* A thread waits for one other at most, so a walk that meets its own track has found a cycle. */
static void find_deadlocks(struct dump *dump)
{
    uint32_t *walk = xcalloc(dump->threads.count, sizeof *walk);
    for (uint32_t start = 0; start < dump->threads.count; start++) {
        uint32_t at = start;
        for (; at != NO_ID && !walk[at]; at = dump->threads.at[at].holder)
            walk[at] = start + 1;
        if (at != NO_ID && walk[at] == start + 1)
            name_cycle(dump, at);
        if (dump->all_asleep)
            dump->threads.at[start].deadlock = dump_text(dump, STR("all goroutines"));
    }
    free(walk);
}

void dump_trace_locks(struct dump *dump)
{
    count_waiters(dump);
    find_holders(dump);
    find_deadlocks(dump);
}
