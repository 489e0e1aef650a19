/* mem.h - allocation that does not return on failure, growable arrays and arenas. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for qsort. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Each takes a count and an element size, never returns NULL, and pairs with free(). */
void *xmalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *old, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xformat(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
char *xvformat(const char *format, va_list arguments) PRINTF_LIKE(1, 0)
    __attribute__((returns_nonnull));

/* Lets the heap grow in steps that huge pages fit. For the start of the program. */
void mem_prepare_heap(void);
/* Limits the process to `wanted` bytes, or for 0 to half the machine's. A lower ulimit stays. */
void mem_set_limit(uint64_t wanted);
uint64_t mem_limit(void);
/* Ends the program with status 2. For allocations that a library failed to make. */
_Noreturn void mem_exhausted(void);
/* Returns `pointer`, which a library allocated, unless it is NULL. */
void *mem_check(void *pointer) __attribute__((returns_nonnull));
/* Sets what mem_exhausted calls to restore the terminal and tell the user. */
void mem_on_exhaustion(void (*report)(void));

/* A growable array. All zeros is an empty one; free(v.at) releases it. */
#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t count, capacity;                                                                    \
    }

void *vec_grow(void *at, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));
void *vec_extend(void *at, size_t *count, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

#define VEC_RESERVE(v, n)                                                                          \
    ((void)((!(v).at || (n) > (v).capacity) &&                                                     \
            ((v).at = vec_grow((v).at, &(v).capacity, (n), sizeof *(v).at))))
/* Appends a value. Its expression must not read from v, which may have moved and grown by then. */
#define VEC_PUSH(v, ...)                                                                           \
    ((void)(VEC_RESERVE(v, (v).count + 1), (v).at[(v).count++] = (__VA_ARGS__)))
/* Makes the array at least n long; new elements are all zeros. */
#define VEC_EXTEND(v, n)                                                                           \
    ((void)((!(v).at || (n) > (v).count) &&                                                        \
            ((v).at = vec_extend((v).at, &(v).count, &(v).capacity, (n), sizeof *(v).at))))
#define VEC_LAST(v) ((v).at[(v).count - 1])
#define VEC_SORT(v, compare)                                                                       \
    ((v).count > 1 ? qsort((v).at, (v).count, sizeof *(v).at, (compare)) : (void)0)

/* Many small strings that are freed together. All zeros is an empty one. */
struct arena {
    VEC(char *) blocks;
    char *next;
    size_t left;
};

/* Copies `length` bytes and a NUL. The copy does not move until arena_free. */
char *arena_copy(struct arena *arena, const char *bytes, size_t length);
void arena_free(struct arena *arena);
