/* Writes the man page, or the completions for a shell, from the tables of commands and options. */
#include "src/cli/command.h"

static bool takes_file(const struct option *option)
{
    return strcmp(option->argument, "FILE") == 0 || strcmp(option->argument, "INPUT") == 0;
}

/* The words that an option's argument may be, each after a space. */
static void print_choices(const struct option *option)
{
    for (size_t i = 0; strcmp(option->name, "format") == 0 && i < formats_count; i++)
        printf(" %s", formats[i]->name);
    for (struct str rest = str_of(strchr(option->argument, '|') ? option->argument : "");
         rest.len;) {
        struct str choice = str_cut(&rest, '|');
        printf(" %.*s", STR_SHOWN(choice));
    }
}

static void print_escaped(const char *text, const char *special, const char *escape)
{
    for (; *text; text++)
        printf("%s%c", strchr(special, *text) ? escape : "", *text);
}

static void print_roff(const char *before, const char *text)
{
    printf("%s\\&", before);
    uint32_t code;
    for (size_t length; *text; text += length) {
        length = 1;
        if (*text == '\n')
            fputs("\n.IP\n\\&", stdout);
        else if (strchr("\\-'", *text))
            fputs(*text == '\\' ? "\\e" : *text == '-' ? "\\-" : "\\(aq", stdout);
        else if ((length = utf8_decode(str_of(text), &code)) > 1)
            printf("\\[u%04X]", code);
        else
            putchar(*text);
    }
    putchar('\n');
}

static void print_man_option(const struct option *option)
{
    char *usage =
        xformat("%s%.1s%s--%s %s", option->letter ? "-" : "", &option->letter,
                option->letter ? ", " : "", option->name, option->argument ? option->argument : "");
    print_roff(".TP\n\\fB", usage);
    print_roff("\\fR", option->help);
    free(usage);
    if (option->group != GROUP_OWN)
        return;
    const char *separator = "(";
    for (const struct command *const *command = commands; *command; command++) {
        if (option->commands & (*command)->bit) {
            printf("%s%s", separator, (*command)->name);
            separator = ", ";
        }
    }
    puts(")");
}

static void print_man_page(void)
{
    puts(".TH PROFTREE 1 \"\" \"proftree " VERSION
         "\"\n.SH NAME\nproftree \\- show where a profile's time goes\n"
         ".SH SYNOPSIS\n.B proftree\n.IR INPUT ...\n.br\n.B proftree\n.I COMMAND ARGUMENTS\n.RI [ "
         "OPTIONS ]\n.SH DESCRIPTION");
    print_roff("", "With no command, proftree opens its browser, or prints a summary if the output "
                   "is redirected. " HELP_ON_INPUTS);
    puts(".SH COMMANDS");
    for (const struct command *const *command = commands; *command; command++) {
        char *usage = xformat("%s %s", (*command)->name, (*command)->arguments);
        char *text = xformat("%s. %s\nExample: %s", (*command)->summary, (*command)->details,
                             (*command)->example);
        text[0] = (char)(text[0] - 'a' + 'A');
        print_roff(".TP\n\\fB", usage);
        print_roff("\\fR", text);
        free(usage);
        free(text);
    }
    puts(".SH OPTIONS");
    for (size_t i = 0; i < option_count; i++)
        print_man_option(&option_table[i]);
    puts(".SH FORMATS");
    for (size_t i = 0; i < formats_count; i++) {
        print_roff(".TP\n\\fB", formats[i]->name);
        print_roff("\\fR", formats[i]->summary);
    }
    puts(".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nIf set and not empty, no colour is used.\n"
         ".SH EXIT STATUS\n0 when done, perhaps with warnings; 1 if a gate failed; 2 on an error.");
}

static void print_bash(void)
{
    fputs("# bash completion for proftree\n_proftree() {\n"
          "    local current=${COMP_WORDS[COMP_CWORD]} words= command= word\n    local commands='",
          stdout);
    for (const struct command *const *command = commands; *command; command++)
        printf(" %s", (*command)->name);
    /* bash splits --sort=self into three words. */
    puts(" '\n    local previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
         "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    [[ $current == = ]] && current=\n    COMPREPLY=()\n    case $previous in");
    for (const struct option *option = option_table; option < option_table + option_count;
         option++) {
        if (!option->argument)
            continue;
        printf("    %s%.1s%s--%s) ", option->letter ? "-" : "", &option->letter,
               option->letter ? " | " : "", option->name);
        if (!takes_file(option)) {
            fputs("compopt +o default 2>/dev/null; COMPREPLY=($(compgen -W '", stdout);
            print_choices(option);
            fputs("' -- \"$current\")); ", stdout);
        }
        puts("return ;;");
    }
    puts("    esac\n    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
         "        [[ -z $command && $commands == *\" $word \"* ]] && command=$word\n    done\n"
         "    case ${command:-browse} in");
    for (const struct command *const *command = commands; *command; command++) {
        printf("    %s) words='", (*command)->name);
        for (size_t i = 0; i < option_count; i++)
            if (option_table[i].commands & (*command)->bit)
                printf(" --%s", option_table[i].name);
        puts("' ;;");
    }
    puts(
        "    esac\n    if [[ $current == -* ]]; then\n        COMPREPLY=($(compgen -W \"$words\" "
        "-- \"$current\"))\n"
        "    elif [[ $COMP_CWORD == 1 ]]; then\n"
        "        mapfile -t COMPREPLY < <(compgen -W \"$commands\" -f -- \"$current\")\n    fi\n}\n"
        "complete -o default -o filenames -F _proftree proftree");
}

static void print_zsh_option(const struct option *option)
{
    printf("        \"*--%s%s[", option->name, option->argument ? "=" : "");
    print_escaped(option->help, "[]:\"$`", "\\");
    putchar(']');
    if (option->argument && takes_file(option)) {
        fputs(":file:_files", stdout);
    } else if (option->argument) {
        printf(":%s:(", strchr(option->argument, '|') ? "choice" : option->argument);
        print_choices(option);
        putchar(')');
    }
    puts("\"");
}

static void print_zsh(void)
{
    puts("#compdef proftree\nlocal -a commands specs\nlocal command=browse\ncommands=(");
    for (const struct command *const *command = commands; *command; command++)
        printf("    \"%s:%s\"\n", (*command)->name, (*command)->summary);
    puts(")\nif ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then\n    _describe command commands\n    "
         "_files\n    return\nfi\n"
         "((${commands[(I)$words[2]:*]})) && command=$words[2]\ncase $command in");
    for (const struct command *const *command = commands; *command; command++) {
        printf("%s)\n    specs=(\n", (*command)->name);
        for (size_t i = 0; i < option_count; i++)
            if (option_table[i].commands & (*command)->bit)
                print_zsh_option(&option_table[i]);
        puts("    ) ;;");
    }
    puts("esac\n_arguments $specs '*:input:_files'");
}

int main(int argc, char **argv)
{
    const char *what = argc == 2 ? argv[1] : "";
    void (*print)(void) = strcmp(what, "proftree.1") == 0      ? print_man_page
                          : strcmp(what, "proftree.bash") == 0 ? print_bash
                          : strcmp(what, "_proftree") == 0     ? print_zsh
                                                               : NULL;
    if (!print) {
        fputs("usage: describe proftree.1|proftree.bash|_proftree\n", stderr);
        return 2;
    }
    print();
    return fflush(stdout) != 0;
}
