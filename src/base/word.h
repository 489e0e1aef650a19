/* word.h - eight bytes of text at a time. */
#pragma once

#include <endian.h>

#include "src/base/str.h"

#define EACH_BYTE (UINT64_MAX / 0xFF)

/* The eight bytes at `at`, the first of them lowest. */
static inline uint64_t word_at(const char *at)
{
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return le64toh(word);
}

/*
 * The number that the first `count` bytes spell, 1 to 8 of them; UINT32_MAX unless all are digits.
 */
static inline uint32_t word_number(uint64_t word, size_t count)
{
    uint64_t digits = (word ^ EACH_BYTE * '0') << (64 - 8 * count);
    if ((digits | (digits + EACH_BYTE * 6)) & EACH_BYTE * 0xF0)
        return UINT32_MAX;
    uint64_t pairs = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF;
    uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000FFFF0000FFFF;
    return (uint32_t)(fours * 10000 + (fours >> 32));
}
