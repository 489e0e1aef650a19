/*
 * A quick, seeded pass of the fuzz target over cut and altered copies of every fixture. fuzz_feed
 * aborts on a broken promise, and the sanitizers on any other fault.
 */
#include <glob.h>
#include <regex.h>
#include <stdio.h>
#include <unistd.h>

#include "parsers/format.h"
#include "src/store/database.h"
#include "tests/fuzz/choose.h"
#include "tests/fuzz/feed.h"
#include "tests/fuzz/mutate.h"
#include "tests/unit/support.h"

#define FIXTURES "../fixtures/"
#define EXPECTATIONS ".expect.json"

/* A large input gets fewer copies, so that each takes about as long. */
enum { MOST_COPIES = 200, BYTES_PER_INPUT = 2 << 20, MOST_CHANGES = 3, ROOM_TO_GROW = 64 << 10 };

/* Appends a file, unpacked. */
static void add_file(struct strbuf *out, const char *path)
{
    struct diag diag = {.source = path};
    struct input *in = input_open(path, NULL, NULL, &diag);
    if (in && input_next_file(in))
        strbuf_add(out, input_peek(in, SIZE_MAX));
    input_close(in);
    assert_string_equal(diag.message, "");
}

static size_t change(char *bytes, size_t size, size_t capacity, uint64_t *choices)
{
    size_t place = fuzz_choose(choices, size);
    switch (fuzz_choose(choices, 5)) {
    case 0:
        return place;
    case 1:
        bytes[place] = (char)fuzz_choose(choices, 256);
        return size;
    default:
        return fuzz_mutate(bytes, size, capacity, *choices);
    }
}

/* Consumes an input that is sound. `name` is printed so that a fault can be traced to it. */
static void feed_copies(const char *reader, const char *name, struct strbuf *input)
{
    print_message("%s: %s\n", reader, name);
    assert_true(fuzz_feed_plainly(reader, strbuf_str(input)));
    size_t capacity = input->count + ROOM_TO_GROW;
    char *bytes = xmalloc(capacity, 1);
    for (size_t copy = 0; copy < MOST_COPIES && copy * input->count < BYTES_PER_INPUT; copy++) {
        uint64_t choices = XXH3_64bits_withSeed(name, strlen(name), copy);
        size_t size = input->count;
        memcpy(bytes, strbuf_text(input), size);
        for (unsigned left = 1 + fuzz_choose(&choices, MOST_CHANGES); left && size; left--)
            size = change(bytes, size, capacity, &choices);
        fuzz_feed(reader, (struct str){bytes, size});
    }
    free(bytes);
    free(input->at);
}

/* Calls `feed` with each file that matches, less the end of its name. */
static void for_each_file(const char *pattern, const char *end, void (*feed)(const char *path))
{
    glob_t found;
    char *whole = xformat(FIXTURES "%s%s", pattern, end);
    assert_int_equal(glob(whole, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        found.gl_pathv[i][strlen(found.gl_pathv[i]) - strlen(end)] = '\0';
        feed(found.gl_pathv[i]);
    }
    globfree(&found);
    free(whole);
}

/* What a fixture's expectations match in the pattern's one group, or NULL. The caller frees it. */
static char *expectation(const char *path, const char *regex)
{
    struct strbuf text = {0};
    char *file = xformat("%s" EXPECTATIONS, path);
    add_file(&text, file);
    regex_t pattern;
    regmatch_t groups[2];
    assert_int_equal(regcomp(&pattern, regex, REG_EXTENDED), 0);
    char *found = regexec(&pattern, text.at, COUNT_OF(groups), groups, 0) == 0
                      ? str_dup(str_between(text.at + groups[1].rm_so, text.at + groups[1].rm_eo))
                      : NULL;
    regfree(&pattern);
    free(file);
    free(text.at);
    return found;
}

static void feed_fixture(const char *path)
{
    char *format = expectation(path, "\"format\": *\"([^\"]+)");
    char *rules = expectation(path, "\"--rules\", *\"[{]dir[}]([^\"]+)");
    struct strbuf input = {0};
    if (rules) {
        char *file = xformat("%.*s%s", (int)(strrchr(path, '/') - path), path, rules);
        add_file(&input, file);
        strbuf_add(&input, STR(FUZZ_MARKER));
        free(file);
    }
    add_file(&input, path);
    feed_copies(format, path, &input);
    free(rules);
    free(format);
}

static void every_fixture_as_its_format(void **state)
{
    (void)state;
    for_each_file("*/*", EXPECTATIONS, feed_fixture);
}

static void feed_undeclared(const char *path)
{
    struct strbuf input = {0};
    add_file(&input, path);
    feed_copies("detect", path, &input);
}

static void formats_that_are_detected(void **state)
{
    (void)state;
    for_each_file("*/mail*.txt", EXPECTATIONS, feed_undeclared);
}

static void a_budget(void **state)
{
    (void)state;
    struct strbuf input = {0};
    strbuf_add(&input, STR(". self <= 90%\n. total <= 1.5s # all\n. calls <= 1000\n"
                           ". per-call <= 20ms" FUZZ_MARKER));
    add_file(&input, FIXTURES "jprofiler/mail-tree.xml");
    feed_copies("budget", "a budget", &input);
}

static void feed_as_database(const char *path)
{
    char scratch[] = P_tmpdir "/proftree-test-XXXXXX";
    struct diag diag = {0};
    struct strbuf text = {0}, input = {0};
    add_file(&text, path);
    struct profile *profile = profile_from_text(text.at);
    profile->source = path;
    close(mkstemp(scratch));
    struct store *store = store_open(scratch, STORE_CREATE, &diag);
    assert_true(store && store_save(store, profile, "saved") && store_commit(store));
    assert_true(db_execute(store, "PRAGMA page_size = 512; VACUUM")); /* to fit more copies */
    store_close(store);
    add_file(&input, scratch);
    unlink(scratch);
    feed_copies("database", path, &input);
    profile_free(profile);
    free(text.at);
}

static void databases_of_trees_graphs_and_traces(void **state)
{
    (void)state;
    for_each_file("callgrind/*", EXPECTATIONS, feed_as_database);
    for_each_file("paje/*", EXPECTATIONS, feed_as_database);
    for_each_file("jprofiler/*.xml", EXPECTATIONS, feed_as_database);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_fixture_as_its_format),
        cmocka_unit_test(formats_that_are_detected),
        cmocka_unit_test(a_budget),
        cmocka_unit_test(databases_of_trees_graphs_and_traces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
