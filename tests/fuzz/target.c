/* The libFuzzer target. PROFTREE_FUZZ names the reader that it feeds: see feed.h. */
#include "tests/fuzz/choose.h"
#include "tests/fuzz/feed.h"
#include "tests/fuzz/mutate.h"

/* libFuzzer has no C header. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static const char *reader(void)
{
    const char *name = getenv("PROFTREE_FUZZ");
    return name ? name : "detect";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_feed(reader(), (struct str){(const char *)data, size});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    /* Most changes to a database's bytes are caught by SQLite, and never reach the loader. */
    unsigned own_in_eight = strcmp(reader(), "database") == 0 ? 7 : 3;
    uint64_t choices = seed;
    return fuzz_choose(&choices, 8) < own_in_eight
               ? fuzz_mutate((char *)data, size, capacity, choices)
               : LLVMFuzzerMutate(data, size, capacity);
}
