#include "ui/editor.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ui/terminal.h"

static const char *editor_command(void)
{
    const char *editor = getenv("EDITOR"), *visual = getenv("VISUAL");
    return editor && *editor ? editor : visual && *visual ? visual : "vi";
}

/* How the editor is told the place, for a shell that has the line in $1 and the file in $2. */
static const char *place_for(const char *command)
{
    static const struct {
        const char *name, *place;
    } unusual[] = {{"code", "-g \"$2:$1\""},
                   {"codium", "-g \"$2:$1\""},
                   {"hx", "\"$2:$1\""},
                   {"subl", "\"$2:$1\""},
                   {"zed", "\"$2:$1\""}};
    struct str name = str_basename((struct str){command, strcspn(command, " ")});
    for (size_t i = 0; i < COUNT_OF(unusual); i++)
        if (str_is(name, unusual[i].name))
            return unusual[i].place;
    return "\"+$1\" \"$2\"";
}

/* Ctrl-C is the editor's meanwhile. Returns its wait status, or -1. */
static int spawn_and_wait(char *const *words, int keyboard)
{
    struct sigaction ignore = {.sa_handler = SIG_IGN}, interrupt, quit;
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, keyboard, STDIN_FILENO);
    sigaction(SIGINT, &ignore, &interrupt);
    sigaction(SIGQUIT, &ignore, &quit);
    pid_t child;
    int status = -1;
    if (posix_spawn(&child, "/bin/sh", &actions, &attributes, words, environ) == 0)
        while (waitpid(child, &status, 0) < 0 && errno == EINTR)
            continue;
    sigaction(SIGINT, &interrupt, NULL);
    sigaction(SIGQUIT, &quit, NULL);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return status;
}

bool editor_run(const char *path, uint32_t line, struct diag *diag)
{
    const char *command = editor_command();
    char *script = xformat("%s %s", command, place_for(command)), *number = xformat("%u", line);
    char *file = xformat("%s%s", *path == '-' || *path == '+' ? "./" : "", path);
    int status =
        spawn_and_wait((char *[]){"sh", "-c", script, "sh", number, file, NULL}, terminal_lend());
    terminal_take_back();
    free(file);
    free(number);
    free(script);
    return status == 0 ||
           diag_fail(diag, "The editor '%s' failed; $EDITOR names the one to use.", command);
}
