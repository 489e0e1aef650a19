#include "src/cli/command.h"

#include <signal.h>

extern const struct command command_browse, command_summary, command_tree, command_top, command_hot,
    command_calls, command_lines, command_timeline, command_slowest, command_labels,
    command_threads, command_info, command_diff, command_check, command_export, command_import,
    command_list, command_remove, command_history, command_sql, command_formats;

const struct command *const commands[] = {
    &command_browse,  &command_summary,
    &command_tree,    &command_top,
    &command_hot,     &command_calls,
    &command_lines,   &command_timeline,
    &command_slowest, &command_labels,
    &command_threads, &command_info,
    &command_diff,    &command_check,
    &command_export,  &command_import,
    &command_list,    &command_remove,
    &command_history, &command_sql,
    &command_formats, NULL,
};

void tell_user(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    struct strbuf visible = {0};
    text_append_visible(&visible, str_of(text));
    fprintf(stderr, "proftree: %s\n", strbuf_text(&visible));
    free(visible.at);
    free(text);
}

void job_commit(struct job *job)
{
    job->committed = true;
    signal(SIGPIPE, SIG_IGN);
}
