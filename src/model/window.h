/* window.h - a range of time, in ns from the start of the recording. */
#pragma once

#include "src/base/mem.h"

/* What --from and --until choose: from <= t < until. */
struct window {
    int64_t from, until;
};

#define WHOLE_RECORDING ((struct window){INT64_MIN, INT64_MAX})

static inline bool window_is_set(struct window window)
{
    return window.from != INT64_MIN || window.until != INT64_MAX;
}

static inline bool window_holds(struct window window, int64_t time)
{
    return time >= window.from && (time < window.until || window.until == INT64_MAX);
}

/* Narrows start..end to the window. False if nothing of it is inside. */
static inline bool window_clip(struct window window, int64_t *start, int64_t *end)
{
    if (*start == *end)
        return window_holds(window, *start);
    *start = MAX(*start, window.from);
    *end = MIN(*end, window.until);
    return *start < *end;
}
