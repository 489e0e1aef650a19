/* mutate.h - changes to an input that changing bytes at random would seldom arrive at. */
#pragma once

#include "src/base/str.h"

/*
 * In a SQLite database it changes or deletes a value or row, leaving the file sound. Elsewhere it
 * gives a number an extreme value, or repeats or deletes a line. Returns the new size, at most
 * `capacity`. The same `choices` make the same change.
 */
size_t fuzz_mutate(char *bytes, size_t size, size_t capacity, uint64_t choices);
