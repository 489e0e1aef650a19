#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "src/base/outfile.h"
#include "src/cli/inputs.h"
#include "ui/terminal.h"

enum { REDIRECTED_WIDTH = 100 };

static void report_exhaustion(void)
{
    terminal_restore();
    outfile_remove_unfinished();
    store_remove_unfinished();
    const char *source = load_latest_input();
    fputs("proftree: ", stderr);
    for (const char *c = source; c && *c; c++)
        putc((unsigned char)*c < ' ' ? '?' : *c, stderr);
    fprintf(stderr, "%sout of memory: the limit is %s (see --max-memory and ulimit)\n",
            source ? ": " : "", format_mean((double)mem_limit(), UNIT_BYTES).text);
}

/* A terminal gets what its locale can show: UTF-8 or ASCII. Files and pipes always get UTF-8. */
static void choose_character_set(bool to_terminal)
{
    setlocale(LC_CTYPE, "");
    if (strcmp(nl_langinfo(CODESET), "UTF-8") != 0)
        setlocale(LC_CTYPE, to_terminal ? "C" : "C.UTF-8");
}

static struct report report_for(const struct options *options, bool to_terminal)
{
    struct report report = {.style = options->style, .out = stdout, .width = REDIRECTED_WIDTH};
    struct winsize size;
    if (options->width != NOT_GIVEN)
        report.width = (size_t)options->width;
    else if (to_terminal && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col)
        report.width = size.ws_col;
    const char *no_color = getenv("NO_COLOR"), *term = getenv("TERM");
    bool allowed = to_terminal && !(no_color && *no_color) && !(term && strcmp(term, "dumb") == 0);
    report.color = options->color == COLOR_ALWAYS || (options->color == COLOR_AUTO && allowed);
    return report;
}

static const struct command *find_command(const char *name)
{
    for (const struct command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0)
            return *command;
    return NULL;
}

static bool check_usage(const struct command *command, struct job *job)
{
    for (size_t i = 0; i < job->options.given.count; i++)
        if (!(job->options.given.at[i]->commands & command->bit))
            return diag_fail(&job->diag, "%s does not take --%s; see `proftree %s --help`",
                             command->name, job->options.given.at[i]->name, command->name);
    const text_list *runs = job->options.runs;
    if (runs[BEFORE].count || runs[AFTER].count)
        return (runs[BEFORE].count && runs[AFTER].count && !job->argument_count &&
                !job->options.baseline) ||
               diag_fail(
                   &job->diag,
                   "usage: proftree %s --before INPUT... --after INPUT..., with no other input",
                   command->name);
    if (job->argument_count < command->fewest || job->argument_count > command->most)
        return diag_fail(&job->diag, "usage: proftree %s %s; see `proftree %s --help`",
                         command->name, command->arguments, command->name);
    return true;
}

static void tell_of_waiting(struct job *job)
{
    for (size_t i = 0; i < job->argument_count; i++)
        if (strcmp(job->arguments[i], "-") == 0 && isatty(STDIN_FILENO)) {
            tell_user("waiting for a paste; end it with Ctrl-D on an empty line");
            job->loader.reading.progress.report = NULL; /* it would draw over the text */
            return;
        }
}

static void dispatch(struct job *job, bool to_terminal)
{
    const struct options *options = &job->options;
    bool asks_help = options->words.count && strcmp(options->words.at[0], "help") == 0;
    const struct command *command =
        options->words.count > asks_help ? find_command(options->words.at[asks_help]) : NULL;
    /* As `perf report` does; but a script that forgot its argument must still fail. */
    if (!options->words.count && to_terminal && access("perf.data", F_OK) == 0)
        VEC_PUSH(job->options.words, "perf.data");
    if (options->version) {
        puts("proftree " VERSION);
    } else if (options->help || asks_help) {
        help_print(command, stdout);
    } else if (!options->words.count) {
        help_print(NULL, stderr);
        diag_fail(&job->diag, "name a file, or - for standard input");
    } else {
        job->arguments = options->words.at + (command != NULL);
        job->argument_count = options->words.count - (command != NULL);
        if (!command)
            command =
                find_command(to_terminal && options->style == STYLE_TEXT ? "browse" : "summary");
        if (!check_usage(command, job))
            return;
        job_prepare_loader(job, command);
        tell_of_waiting(job);
        command->run(job);
    }
}

int main(int argc, char **argv)
{
    struct job job = {0};
    bool to_terminal = isatty(STDOUT_FILENO);
    signal(SIGXFSZ, SIG_IGN); /* so that a full file is an error like a full disk */
    if (options_parse(&job.options, argc, argv, &job.diag)) {
        choose_character_set(to_terminal);
        mem_set_limit((uint64_t)job.options.max_memory);
        mem_on_exhaustion(report_exhaustion);
        mem_prepare_heap();
        job.report = report_for(&job.options, to_terminal);
        for (size_t i = 0; i < job.diag.warnings.count; i++)
            tell_user("warning: %s", job.diag.warnings.at[i].text);
        diag_clear(&job.diag);
        dispatch(&job, to_terminal);
    }
    bool unwritten = (fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE;
    if (unwritten && job.committed)
        tell_user("warning: the change is stored, but its report cannot be written: %s",
                  strerror(errno));
    else if (unwritten)
        diag_fail(&job.diag, "cannot write the output: %s", strerror(errno));
    enum exit_status status = job.diag.failed   ? EXIT_ERROR
                              : job.gate_failed ? EXIT_GATE_FAILED
                                                : EXIT_DONE;
    if (job.diag.failed)
        tell_user("%s", job.diag.message);
    diag_clear(&job.diag);
    options_free(&job.options);
    return (int)status;
}
