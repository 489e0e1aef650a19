/* A perf.data that is cut at any byte gives an error or a warning. */
#include "parsers/format.h"
#include "tests/unit/support.h"

#define FOLDER "../fixtures/perf-data/"

static bool reads_quietly(struct str bytes)
{
    struct diag diag = {.source = "cut"};
    struct read_options options = {
        .format = "perf-data", .symfs = FOLDER "symfs", .window = WHOLE_RECORDING};
    struct input *in = input_from_memory(bytes, &diag);
    struct profile *profile = format_read(in, &options);
    assert_true(!profile == diag.failed);
    bool quiet = profile && !profile->warnings.count;
    profile_free(profile);
    input_close(in);
    diag_clear(&diag);
    return quiet;
}

/* A pipe states no size, so one that stops after a round, and before the next sample, is whole. */
static void cut_everywhere(const char *path, bool is_pipe)
{
    struct diag diag = {0};
    struct input *in = input_open(path, NULL, NULL, &diag);
    assert_true(in && input_next_file(in));
    struct str whole = input_peek(in, SIZE_MAX);
    assert_true(reads_quietly(whole));
    const char *round = is_pipe ? str_find(whole, STR("D\0\0\0\0\0\10\0")) : NULL;
    for (size_t size = 0; size < whole.len; size++)
        if (reads_quietly((struct str){whole.ptr, size}) && !(round && whole.ptr + size > round))
            fail_msg("%s, cut to %zu bytes, reads as whole", path, size);
    input_close(in);
}

static void every_cut_is_noticed(void **state)
{
    (void)state;
    cut_everywhere(FOLDER "kiln.data", false);
    cut_everywhere(FOLDER "kiln-dwarf.data", false);
    cut_everywhere(FOLDER "kiln-pipe.data", true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_cut_is_noticed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
