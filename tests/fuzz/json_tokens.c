/*
 * Describes each JSON file that is named, with an empty line after it, and aborts if pieces of any
 * size read differently. tests/cli/test_json.py compares the descriptions with Python's reading.
 */
#include <stdio.h>

#include "src/input/input.h"
#include "tests/fuzz/analyse.h"
#include "tests/fuzz/json.h"

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        struct diag diag = {.source = argv[i]};
        struct input *in = input_open(argv[i], NULL, NULL, &diag);
        if (!in)
            fuzz_fault("the file can be read", diag.message);
        struct str bytes = input_peek(in, SIZE_MAX);
        char *whole = fuzz_json_describe(bytes, SIZE_MAX);
        for (size_t piece = 1; piece < bytes.len; piece++)
            fuzz_json_compare(bytes, piece, whole);
        puts(whole);
        free(whole);
        input_close(in);
    }
    return 0;
}
