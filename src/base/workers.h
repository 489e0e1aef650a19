/*
 * workers.h - does some items of work on threads, and hands each back in order. So what comes of
 * them does not depend on the number of threads.
 */
#pragma once

#include "src/base/mem.h"

struct work {
    size_t count;
    size_t threads; /* at most; with 1 or 0, all is done on the caller's */
    void *context;
    /* On any thread. */
    void (*produce)(void *context, size_t item);

    /* The rest run on the caller's thread. False stops the work, once what was begun has ended. */
    bool (*consume)(void *context, size_t item);
    /* Called now and then while the item is awaited. May be NULL. */
    bool (*waiting)(void *context, size_t item);
    /* By item, what it holds until it is consumed. Several at once stay within `room`. Or NULL. */
    const uint64_t *weights;
    uint64_t room;
};

void work_in_order(const struct work *work);

/* `wanted`, or for 0 the processors that may be used; fewer if the memory limit is low. */
size_t workers_allowed(size_t wanted);
