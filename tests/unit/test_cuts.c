/* A file that is cut at any byte of its data never passes for a whole one. */
#include "parsers/format.h"
#include "tests/unit/support.h"

/* Its data ends at the first `end`; NULL stands for the end of the file. */
static void check_cuts(const char *path, const char *end)
{
    struct diag opening = {.source = path};
    struct input *file = input_open(path, NULL, NULL, &opening);
    assert_true(file && input_next_file(file));
    struct str whole = input_peek(file, SIZE_MAX);
    size_t length = end ? (size_t)(str_find(whole, str_of(end)) - whole.ptr) : whole.len;
    assert_in_range(length, 1, whole.len);
    for (size_t cut = 0; cut < length; cut++) {
        struct diag diag = {0};
        struct input *in = input_from_memory((struct str){whole.ptr, cut}, &diag);
        struct profile *profile =
            format_read(in, &(struct read_options){.window = WHOLE_RECORDING});
        if (profile && !profile->warnings.count)
            fail_msg("%s passes for whole when cut to %zu bytes", path, cut);
        profile_free(profile);
        input_close(in);
        diag_clear(&diag);
    }
    input_close(file);
}

static void formats_that_mark_their_end(void **state)
{
    (void)state;
    check_cuts("../fixtures/flamegraph-svg/mill.svg", "/svg>");
    check_cuts("../fixtures/async-flame/mill.html", "/script>");
    check_cuts("../fixtures/pstats/rank-3.11.prof.gz", NULL);
    check_cuts("../fixtures/pstats/rank-2.7.prof.gz", NULL);
    check_cuts("../fixtures/v8-heap/mill.heapprofile", "\n}");
    check_cuts("../fixtures/thread-dump/mill.groups", "@ 0x467ba1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(formats_that_mark_their_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
