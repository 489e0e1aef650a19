/*
 * Tells a park on a lock from all other parks: idle pools, conditions, futures, latches, sleeps.
 *
 * The JDK's own locks are known by the class that is parked on. Any other lock is known by the
 * calls that lead to the park.
 */
#include "parsers/jfr/recording.h"

enum { MOST_FRAMES = 16 };

/* A class here stands for those nested in it too, and a package for all of its classes. */
static const char *const lock_classes[] = {
    "java.util.concurrent.locks.ReentrantLock", "java.util.concurrent.locks.ReentrantReadWriteLock",
    "java.util.concurrent.locks.StampedLock", "java.util.concurrent.Semaphore", NULL};
static const char *const condition_classes[] = {
    "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject",
    "java.util.concurrent.locks.AbstractQueuedLongSynchronizer$ConditionObject", NULL};
static const char *const parking_classes[] = {
    "java.util.concurrent.locks", "jdk.internal.misc", "sun.misc",
    "java.lang.VirtualThread",    "java.lang.System",  NULL};

/* The ways into a synchronizer that one thread holds at a time. Latches use the shared ones. */
static const char *const exclusive_methods[] = {"acquire", "acquireInterruptibly",
                                                "tryAcquireNanos", NULL};
static const char *const lock_methods[] = {"lock", "lockInterruptibly", "tryLock", NULL};

/* Files spell a package with dots or with slashes. */
static bool lies_in(struct str name, const char *scope)
{
    size_t i = 0;
    for (; scope[i]; i++)
        if (i == name.len || (name.ptr[i] == '/' ? '.' : name.ptr[i]) != scope[i])
            return false;
    return i == name.len || name.ptr[i] == '$' || name.ptr[i] == '.' || name.ptr[i] == '/';
}

/* Whether the name of a class or a method is in a list. */
static bool is_listed(struct jfr_chunk *chunk, uint32_t entry, const char *const *list,
                      bool (*matches)(struct str name, const char *listed))
{
    struct jfr_record record;
    jfr_read_entry(chunk, entry, &record);
    struct str name = jfr_text(chunk, &record, F_NAME);
    while (*list && !matches(name, *list))
        list++;
    return *list;
}

static bool class_is_lock(struct jfr_recording *recording, uint32_t entry)
{
    return is_listed(&recording->chunk, entry, lock_classes, lies_in);
}

/* Looks at the first method outside the JDK's parking code, and at the one that it called. */
static bool stack_takes_lock(struct jfr_recording *recording, uint32_t entry)
{
    struct jfr_chunk *chunk = &recording->chunk;
    uint32_t methods[MOST_FRAMES];
    size_t count = jfr_inner_methods(&recording->stacks, entry, methods, MOST_FRAMES);
    for (size_t i = 0; i < count; i++) {
        struct jfr_record method;
        jfr_read_entry(chunk, methods[i], &method);
        uint32_t class = jfr_entry_of(chunk, &method, F_TYPE);
        if (is_listed(chunk, class, condition_classes, lies_in))
            return false;
        if (class_is_lock(recording, class))
            return true;
        if (!is_listed(chunk, class, parking_classes, lies_in))
            return is_listed(chunk, methods[i], lock_methods, str_is) ||
                   (i && is_listed(chunk, methods[i - 1], exclusive_methods, str_is));
    }
    return false;
}

static bool shows_lock(struct jfr_recording *recording, const struct jfr_record *event,
                       enum jfr_slot slot,
                       bool (*test)(struct jfr_recording *recording, uint32_t entry))
{
    uint32_t entry = jfr_entry_of(&recording->chunk, event, slot);
    uint32_t *known = id_map_at(&recording->lock_entries, id_pair(slot, entry));
    if (*known == NO_ID)
        *known = test(recording, entry);
    return *known;
}

bool jfr_parks_on_lock(struct jfr_recording *recording, const struct jfr_record *event)
{
    return shows_lock(recording, event, F_CLASS, class_is_lock) ||
           shows_lock(recording, event, F_STACK_TRACE, stack_takes_lock);
}
