/* sixteen.h - sixteen bytes of text at a time. */
#pragma once

#include <stdint.h>
#include <string.h>

typedef unsigned char sixteen_bytes __attribute__((vector_size(16)));

static inline sixteen_bytes sixteen_at(const char *at)
{
    sixteen_bytes bytes;
    memcpy(&bytes, at, sizeof bytes);
    return bytes;
}

/* A bit for each byte that a comparison has set, the first lowest. */
static inline uint64_t bits_of(sixteen_bytes matches)
{
#ifdef __SSE2__
    return (unsigned)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(16))))matches);
#else
    const uint64_t each_byte = UINT64_MAX / 0xFF;
    uint64_t halves[2];
    matches &= (sixteen_bytes){1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    memcpy(halves, &matches, sizeof halves);
    return halves[0] * each_byte >> 56 | halves[1] * each_byte >> 56 << 8;
#endif
}

#define BITS_WHERE(comparison) bits_of((sixteen_bytes)(comparison))
