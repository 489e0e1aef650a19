/* Options are matched in full: an abbreviation that works today could be ambiguous tomorrow. */
#include "src/cli/options.h"

/* Finds the option in "--name", "--name=value", "-o" or "-ovalue". */
static const struct option *find_option(const char *word, const char **attached)
{
    bool is_long = word[1] == '-';
    struct str name = {word + 2, strcspn(word + 2, "=")};
    if (is_long)
        *attached = name.ptr[name.len] ? name.ptr + name.len + 1 : NULL;
    else
        *attached = word[2] ? word + 2 : NULL;
    for (size_t i = 0; i < option_count; i++)
        if (is_long ? str_is(name, option_table[i].name) : word[1] == option_table[i].letter)
            return &option_table[i];
    return NULL;
}

/* Sets *taken to 2 if its value is the next word. */
static bool take_option(struct options *options, char **words, int *taken, struct diag *diag)
{
    const char *argument;
    const struct option *option = find_option(words[0], &argument);
    if (!option)
        return diag_fail(diag, "unknown option '%s'; see `proftree --help`", words[0]);
    if (argument && !option->argument)
        return diag_fail(diag, "--%s takes no value", option->name);
    *taken = option->argument && !argument ? 2 : 1;
    if (*taken == 2 && !(argument = words[1]))
        return diag_fail(diag, "--%s needs a value: %s", option->name, option->argument);
    const char *replaced = option_text(options, option);
    if (replaced && argument && strcmp(replaced, argument) != 0)
        diag_warn(
            diag, "--%s '%s' is replaced by the later '%s'%s", option->name, replaced, argument,
            strcmp(option->argument, "REGEX") == 0 ? "; to match either, join them with |" : "");
    const char *expected = option->set(options, option, argument);
    if (expected && !argument)
        return diag_fail(diag, "--%s needs %s", option->name, expected);
    if (expected)
        return diag_fail(diag, "--%s needs %s, not '%s'", option->name, expected, argument);
    VEC_PUSH(options->given, option);
    for (int i = 0; option->group == GROUP_READING && i < *taken; i++)
        VEC_PUSH(options->reading_words, words[i]);
    return true;
}

bool options_parse(struct options *options, int argc, char **argv, struct diag *diag)
{
    *options = (struct options){.reading.window = WHOLE_RECORDING,
                                .width = NOT_GIVEN,
                                .limit = NOT_GIVEN,
                                .min_percent = NOT_GIVEN,
                                .fail_over = NOT_GIVEN,
                                .next_words = &options->words};
    bool options_ended = false;
    for (int i = 1, taken; i < argc && !diag->failed; i += taken) {
        taken = 1;
        if (options_ended || argv[i][0] != '-' || !argv[i][1])
            VEC_PUSH(*options->next_words, argv[i]);
        else if (strcmp(argv[i], "--") == 0)
            options_ended = true;
        else
            take_option(options, argv + i, &taken, diag);
    }
    if (options->reading.window.from >= options->reading.window.until)
        diag_fail(diag, "--from must come before --until");
    if (options->reading.rules && options->reading.format &&
        strcmp(options->reading.format, "rules") != 0)
        diag_fail(diag, "--rules describes the format, so --format cannot be given too");
    return !diag->failed;
}

void options_free(struct options *options)
{
    free(options->words.at);
    free(options->runs[AFTER].at);
    free(options->runs[BEFORE].at);
    free(options->given.at);
    free(options->reading_words.at);
    free(options->selection.transforms.at);
    free(options->tags.at);
    free(options->sources.at);
    free(options->selection.wheres.at);
}
