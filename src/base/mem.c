#include "src/base/mem.h"

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FIRST_ARENA_BLOCK = 1024, LARGEST_ARENA_SHIFT = 8 };
enum { ADVISED_FROM = 64 << 10, MAPPED_FROM = 2 << 20, HEAP_STEP = 8 << 20 };

static void (*report_exhaustion)(void);

void mem_on_exhaustion(void (*report)(void))
{
    report_exhaustion = report;
}

static uint64_t limit = UINT64_MAX;

/* The kernel keeps the limit, so that it covers the libraries too. */
void mem_set_limit(uint64_t wanted)
{
    rlim_t half = (rlim_t)sysconf(_SC_PHYS_PAGES) * (rlim_t)sysconf(_SC_PAGESIZE) / 2;
    struct rlimit data, space;
    getrlimit(RLIMIT_DATA, &data);
    getrlimit(RLIMIT_AS, &space);
    data.rlim_cur = MIN(data.rlim_cur, wanted ? wanted : half);
#ifndef SANITIZED /* AddressSanitizer maps terabytes for itself */
    setrlimit(RLIMIT_DATA, &data);
#endif
    limit = MIN(data.rlim_cur, space.rlim_cur);
}

uint64_t mem_limit(void)
{
    return limit;
}

void mem_exhausted(void)
{
    static pthread_mutex_t first_to_fail = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    pthread_mutex_lock(&first_to_fail);
    if (report_exhaustion)
        report_exhaustion();
    _exit(2);
}

void *mem_check(void *pointer)
{
    if (!pointer)
        mem_exhausted();
    return pointer;
}

void mem_prepare_heap(void)
{
    mallopt(M_MMAP_THRESHOLD, MAPPED_FROM);
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);
}

/*
 * Columns and hash tables are touched all over. Huge pages spare them most page faults and TLB
 * misses. For a block in a heap, the advice also covers the untouched part that may follow it.
 */
static void *advise(void *block, size_t bytes)
{
#ifdef SANITIZED /* its heap is sparse, so huge pages would mostly be wasted */
    bytes = 0;
#endif
    if (bytes >= ADVISED_FROM) {
        size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        size_t ahead = bytes < MAPPED_FROM ? HEAP_STEP : 0;
        madvise((char *)block - into_page, into_page + malloc_usable_size(block) + ahead,
                MADV_HUGEPAGE);
    }
    return block;
}

void *xmalloc(size_t count, size_t size)
{
    return xrealloc(NULL, count, size);
}

void *xcalloc(size_t count, size_t size)
{
    return advise(mem_check(calloc(count ? count : 1, size)), count * size);
}

void *xrealloc(void *old, size_t count, size_t size)
{
    return advise(mem_check(reallocarray(old, count ? count : 1, size)), count * size);
}

char *xstrdup(const char *text)
{
    return mem_check(strdup(text));
}

char *xvformat(const char *format, va_list arguments)
{
    char *text;
    return mem_check(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *xformat(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    return text;
}

void *vec_grow(void *at, size_t *capacity, size_t needed, size_t size)
{
    *capacity = MAX(needed, *capacity + *capacity / 2 + 4);
    return xrealloc(at, *capacity, size);
}

void *vec_extend(void *at, size_t *count, size_t *capacity, size_t needed, size_t size)
{
    if (!at || needed > *capacity)
        at = vec_grow(at, capacity, needed, size);
    memset((char *)at + *count * size, 0, (needed - *count) * size);
    *count = needed;
    return at;
}

char *arena_copy(struct arena *arena, const char *bytes, size_t length)
{
    if (length >= arena->left) {
        size_t block = (size_t)FIRST_ARENA_BLOCK << MIN(arena->blocks.count, LARGEST_ARENA_SHIFT);
        arena->left = MAX(block, length + 1);
        arena->next = xmalloc(arena->left, 1);
        VEC_PUSH(arena->blocks, arena->next);
    }
    char *copy = arena->next;
    if (length)
        memcpy(copy, bytes, length);
    copy[length] = '\0';
    arena->next += length + 1;
    arena->left -= length + 1;
    return copy;
}

void arena_free(struct arena *arena)
{
    for (size_t i = 0; i < arena->blocks.count; i++)
        free(arena->blocks.at[i]);
    free(arena->blocks.at);
    *arena = (struct arena){0};
}
