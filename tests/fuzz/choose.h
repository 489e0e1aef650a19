/* choose.h - choices that follow from a hash, so that a failure can be repeated. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <xxhash.h>

/* Picks one of `count` options, and moves `choices` on. */
static inline unsigned fuzz_choose(uint64_t *choices, size_t count)
{
    *choices = XXH3_64bits(choices, sizeof *choices);
    return (unsigned)(*choices % count);
}
