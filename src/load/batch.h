/* batch.h - several inputs at once: loaded on threads, and handed over in their order. */
#pragma once

#include "src/load/load.h"

struct taker {
    /* Runs on the caller's thread, and frees the profile. That is NULL where `error` is not. */
    void (*take)(void *context, size_t index, struct profile *profile, const char *error);
    void *context;
};

/* Loads each word as load_input does, until `diag` has an error. Warnings come in order too. */
void load_each(const struct loader *loader, const char *const *words, size_t count,
               enum depth depth, struct taker taker, struct diag *diag);
