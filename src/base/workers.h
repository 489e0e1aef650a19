/*
 * workers.h - work on other threads, as far as the program has any to spare. What has none is done
 * by the caller, and results are taken in order, so they never depend on the number of threads.
 */
#pragma once

#include <pthread.h>

#include "src/base/mem.h"

/*
 * Lets so many threads work at once, or for 0 one a processor; fewer if the memory limit is low.
 * Returns the number. Until this is called, it is 1.
 */
size_t workers_allow(size_t wanted);

/* One function, which runs beside its caller. */
struct task {
    void (*run)(void *context);
    void *context;
    pthread_t thread;
    bool threaded;
};

/* False if there is no thread to spare; it then runs in task_finish. `task` may not move. */
bool task_start(struct task *task);
void task_finish(struct task *task);

struct work {
    size_t count;
    void *context;
    /* On any thread. */
    void (*produce)(void *context, size_t item);

    /* The rest run on the caller's thread. False stops the work, once what was begun has ended. */
    bool (*consume)(void *context, size_t item); /* may be NULL */
    /* Called now and then while the item is awaited. May be NULL. */
    bool (*waiting)(void *context, size_t item);
    /* By item, what it holds until it is consumed. Several at once stay within `room`. Or NULL. */
    const uint64_t *weights;
    uint64_t room;
};

void work_in_order(const struct work *work);
