/* standing.h - whose code a frame is, and what a stack through it is doing. */
#pragma once

#include <stdint.h>

/* In the order of who answers for a stack's cost: its highest owner does. */
enum owner { OWNER_UNKNOWN, OWNER_RUNTIME, OWNER_KERNEL, OWNER_LIBRARY, OWNER_USER };

/* A later one overrides an earlier: a wait for work is often built on a lock. */
enum activity {
    ACTIVITY_WORKS,
    ACTIVITY_ALLOCATES,
    ACTIVITY_WAITS,
    ACTIVITY_WAITS_FOR_LOCK,
    ACTIVITY_COLLECTS_GARBAGE,
    ACTIVITY_WAITS_FOR_PEERS,
    ACTIVITY_WAITS_FOR_WORK,
    ACTIVITY_WAITS_UNSEEN, /* for work, in a call that has no frame; what it is seen to call works
                            */
    ACTIVITY_IDLE,
};

struct standing {
    uint8_t owner, activity;
};
