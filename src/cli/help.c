/* Help, made from the tables of commands and options. */
#include "src/cli/command.h"

enum { HELP_WIDTH = 100, OPTION_COLUMN = 26 };

static void print_wrapped(FILE *out, const char *text, int indent)
{
    struct str rest = str_of(text);
    for (int lead = 0; rest.len; lead = indent) {
        struct str line = text_wrap(&rest, (size_t)(HELP_WIDTH - indent));
        fprintf(out, "%*s%.*s\n", lead, "", (int)line.len, line.ptr);
    }
}

static void print_option(FILE *out, const struct option *option)
{
    int used = fprintf(out, "  ");
    if (option->letter)
        used += fprintf(out, "-%c, ", option->letter);
    used += fprintf(out, "--%s%s%s", option->name, option->argument ? " " : "",
                    option->argument ? option->argument : "");
    if (used >= OPTION_COLUMN) {
        putc('\n', out);
        used = 0;
    }
    fprintf(out, "%*s", OPTION_COLUMN - used, "");
    print_wrapped(out, option->help, OPTION_COLUMN);
}

static void print_options(FILE *out, unsigned wanted, enum option_group first)
{
    static const char *const headings[GROUP_COUNT] = {"Options",  "Reading a file",
                                                      "Choosing", "Transforms, applied in order",
                                                      "Output",   "General"};
    for (enum option_group group = first; group < GROUP_COUNT; group++) {
        bool started = false;
        for (size_t i = 0; i < option_count; i++) {
            if (option_table[i].group != group || !(option_table[i].commands & wanted))
                continue;
            if (!started)
                fprintf(out, "\n%s:\n", headings[group]);
            started = true;
            print_option(out, &option_table[i]);
        }
    }
}

static void print_overview(FILE *out)
{
    fputs("proftree tells you which line of your own code to change, and when it hurt.\n\n"
          "  proftree FILE                 browse it; ? lists the keys\n"
          "  proftree summary FILE         what stands out, on one page\n"
          "  proftree lines REGEX FILE     a function's source, with the cost of each line\n"
          "  proftree timeline FILE        when what ran\n"
          "  proftree diff BEFORE AFTER    what changed, and why\n\n"
          "Usage: proftree INPUT...          browse, or with output redirected, summarise\n"
          "       proftree COMMAND ARGUMENTS [OPTIONS]\n\n",
          out);
    print_wrapped(out, HELP_ON_INPUTS, 0);
    fputs("\nCommands:\n", out);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(out, "  %-10s%s\n", (*command)->name, (*command)->summary);
    print_options(out, EVERY_COMMAND, GROUP_READING);
    fputs("\n`proftree COMMAND --help` adds each command's own options.\n"
          "Exit status: 0 done, 1 a gate failed, 2 an error.\n",
          out);
}

void help_print(const struct command *command, FILE *out)
{
    if (!command) {
        print_overview(out);
        return;
    }
    fprintf(out, "Usage: proftree %s%s%s [OPTIONS]\n\n%c%s.\n", command->name,
            *command->arguments ? " " : "", command->arguments, command->summary[0] - 'a' + 'A',
            command->summary + 1);
    for (struct str rest = str_of(command->details); rest.len;) {
        char *paragraph = str_dup(str_cut(&rest, '\n'));
        putc('\n', out);
        print_wrapped(out, paragraph, 0);
        free(paragraph);
    }
    fprintf(out, "\nExample:\n  %s\n", command->example);
    print_options(out, command->bit, GROUP_OWN);
}
