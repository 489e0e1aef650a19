#include "tests/fuzz/feed.h"

#include <unistd.h>

#include "parsers/format.h"
#include "parsers/rules/rules.h"
#include "src/store/store.h"
#include "tests/fuzz/analyse.h"
#include "tests/fuzz/choose.h"
#include "tests/fuzz/json.h"

#define SOURCE "fuzzed-file"

enum { OPTION_ODDS = 8 };

/* Cuts off what precedes the marker. */
static struct str cut_at_marker(struct str *bytes)
{
    const char *marker = memmem(bytes->ptr, bytes->len, FUZZ_MARKER, strlen(FUZZ_MARKER));
    struct str head = marker ? str_between(bytes->ptr, marker) : *bytes;
    *bytes = str_after(*bytes, head.len + (marker ? strlen(FUZZ_MARKER) : 0));
    return head;
}

/* Checks the outcome of a reader, and clears the diag. */
static void check_outcome(const void *result, struct diag *diag)
{
    if (!result != diag->failed)
        fuzz_fault("a reader gives either a result or an error", diag->message);
    if (diag->failed && !strstr(diag->message, SOURCE))
        fuzz_fault("an error names the file", diag->message);
    diag_clear(diag);
}

static struct profile *admit(struct profile *profile, struct diag *diag)
{
    /* Only sums that are too large are left for the validator to find. */
    if (str_starts(str_of(diag->message), STR(SOURCE ": the profile is damaged")) &&
        !strstr(diag->message, "2^63"))
        fuzz_fault("a parser builds a sound profile", diag->message);
    check_outcome(profile, diag);
    if (profile)
        profile->source = SOURCE;
    return profile;
}

static bool analyse_and_free(struct profile *profile, uint64_t choices)
{
    bool accepted = profile != NULL;
    if (accepted)
        fuzz_analyse(profile, choices);
    profile_free(profile);
    return accepted;
}

static bool plain_options;

/* Now and then, the reading options that a format takes. */
static struct read_options choose_options(unsigned takes, uint64_t *choices)
{
    struct read_options options = {.window = WHOLE_RECORDING, .dimensions = ALL_DIMENSIONS};
    if (!fuzz_choose(choices, 2))
        options.dimensions = (struct dimensions){fuzz_choose(choices, 2), fuzz_choose(choices, 2),
                                                 fuzz_choose(choices, 2), fuzz_choose(choices, 2),
                                                 .without_calls = false};
    if (plain_options)
        return options;
    if (takes & TAKES_WINDOW && !fuzz_choose(choices, OPTION_ODDS))
        options.window = (struct window){1000, fuzz_choose(choices, 2) ? 2000000000 : INT64_MAX};
    if (takes & TAKES_TIME_UNIT && !fuzz_choose(choices, OPTION_ODDS))
        options.time_unit = fuzz_choose(choices, 2) ? 1 : 1000000000;
    if (takes & TAKES_STATE_TYPE && !fuzz_choose(choices, OPTION_ODDS))
        options.state_type = "(?i)s";
    if (takes & TAKES_SYMFS)
        options.symfs = "/proc/self/fdinfo"; /* which holds no binary, whatever the input names */
    return options;
}

static struct profile *read_profile(struct str bytes, const struct read_options *options)
{
    struct diag diag = {.source = SOURCE};
    struct input *in = input_from_memory(bytes, &diag);
    struct profile *profile = format_read(in, options);
    input_close(in);
    return admit(profile, &diag);
}

static struct profile *read_detected(struct str bytes)
{
    return read_profile(
        bytes, &(struct read_options){.window = WHOLE_RECORDING, .dimensions = ALL_DIMENSIONS});
}

static bool feed_format(const struct format *format, struct str bytes, uint64_t choices)
{
    struct read_options options = choose_options(format->takes, &choices);
    options.format = format->name;
    return analyse_and_free(read_profile(bytes, &options), choices);
}

static struct rules *read_rules(struct str bytes)
{
    struct diag diag = {.source = SOURCE};
    struct input *in = input_from_memory(bytes, &diag);
    struct rules *rules = rules_load(in);
    input_close(in);
    check_outcome(rules, &diag);
    return rules;
}

static bool feed_rules(struct str bytes, uint64_t choices)
{
    struct rules *rules = read_rules(cut_at_marker(&bytes));
    if (!rules)
        return false;
    struct diag diag = {.source = SOURCE};
    struct read_options options = choose_options(TAKES_WINDOW | TAKES_TIME_UNIT, &choices);
    struct input *in = input_from_memory(bytes, &diag);
    struct builder *builder = builder_new("rules", options.window, options.dimensions, &diag);
    if (input_next_file(in))
        rules_apply(rules, in, builder, &options);
    struct profile *profile = builder_finish(builder);
    input_close(in);
    rules_free(rules);
    return analyse_and_free(admit(profile, &diag), choices);
}

static bool feed_budget(struct str bytes, uint64_t choices)
{
    struct diag diag = {.source = SOURCE};
    struct budget budget = {0};
    struct input *in = input_from_memory(cut_at_marker(&bytes), &diag);
    struct str line;
    if (input_next_file(in))
        while (input_line(in, &line))
            budget_add_line(&budget, line, &diag);
    input_close(in);
    bool accepted = !diag.failed && budget.rules.count;
    check_outcome(diag.failed ? NULL : &budget, &diag);
    struct profile *profile = accepted ? read_detected(bytes) : NULL;
    if (profile)
        fuzz_judge(profile, &budget, choices);
    profile_free(profile);
    budget_free(&budget);
    return accepted;
}

static bool load_at_depth(struct store *store, struct diag *diag, enum depth depth,
                          uint64_t choices)
{
    struct profile *profile = store_load(store, NULL, depth);
    check_outcome(profile, diag);
    if (!profile)
        return false;
    if (depth >= DEPTH_TREE)
        fuzz_analyse(profile, choices);
    if (depth != DEPTH_HEADER) /* it costs little beside opening the file */
        fuzz_analyse_further(profile, choices + 1);
    profile_free(profile);
    return true;
}

static bool load_database(const char *path, uint64_t choices)
{
    struct diag diag = {0};
    struct store *store = store_open(path, STORE_READ, &diag);
    check_outcome(store, &diag);
    if (!store)
        return false;
    stored_list list = store_list(store);
    stored_list_free(&list);
    diag_clear(&diag);
    bool accepted = true;
    for (enum depth depth = DEPTH_HEADER; depth <= DEPTH_PIECES; depth++)
        accepted &= load_at_depth(store, &diag, depth, choices);
    store_close(store);
    return accepted;
}

static bool feed_database(struct str bytes, uint64_t choices)
{
    const char *folder = getenv("TMPDIR");
    char *path = xformat("%s/" SOURCE "-XXXXXX", folder ? folder : "/tmp");
    int file = mkstemp(path);
    if (file < 0 || write(file, bytes.ptr, bytes.len) != (ssize_t)bytes.len)
        fuzz_fault("a scratch file can be written", path);
    close(file);
    bool accepted = load_database(path, choices);
    unlink(path);
    free(path);
    return accepted;
}

bool fuzz_feed(const char *reader, struct str bytes)
{
    uint64_t choices = XXH3_64bits(bytes.ptr, bytes.len);
    if (strcmp(reader, "detect") == 0)
        return analyse_and_free(read_detected(bytes), choices);
    if (strcmp(reader, "rules") == 0)
        return feed_rules(bytes, choices);
    if (strcmp(reader, "budget") == 0)
        return feed_budget(bytes, choices);
    if (strcmp(reader, "database") == 0)
        return feed_database(bytes, choices);
    if (strcmp(reader, "json") == 0)
        return fuzz_json(bytes, choices);
    for (size_t i = 0; i < formats_count; i++)
        if (strcmp(reader, formats[i]->name) == 0)
            return feed_format(formats[i], bytes, choices);
    fuzz_fault("the reader is a format, detect, json, rules, budget or database", reader);
}

bool fuzz_feed_plainly(const char *reader, struct str bytes)
{
    plain_options = true;
    bool accepted = fuzz_feed(reader, bytes);
    plain_options = false;
    return accepted;
}
