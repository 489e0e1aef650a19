#include "base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static const char *volatile unfinished;

/* Cuts a path down to its folder, with the last slash; a bare name to nothing. */
static void keep_folder(struct strbuf *path)
{
    const char *slash = strrchr(strbuf_text(path), '/');
    strbuf_truncate(path, slash ? (size_t)(slash + 1 - path->at) : 0);
}

static bool names_descriptor(const char *path)
{
    return str_starts(str_of(path), STR("/dev/fd/")) || str_starts(str_of(path), STR("/proc/"));
}

/* Unlike realpath, this also follows a link to a file that is not there yet. */
static char *follow_links(const char *name)
{
    struct strbuf path = {0};
    strbuf_puts(&path, name);
    for (int i = 0; i < MOST_LINKS && !names_descriptor(strbuf_text(&path)); i++) {
        char next[PATH_MAX];
        ssize_t length = readlink(strbuf_text(&path), next, sizeof next);
        if (length <= 0)
            break;
        if (next[0] == '/')
            strbuf_truncate(&path, 0);
        else
            keep_folder(&path);
        strbuf_add(&path, (struct str){next, (size_t)length});
    }
    return strbuf_take(&path);
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static int open_temporary(struct outfile *file, mode_t mode)
{
    struct strbuf path = {0};
    strbuf_puts(&path, file->target);
    keep_folder(&path);
    strbuf_puts(&path, ".proftree-XXXXXX");
    int fd = mkostemp(path.at, O_CLOEXEC);
    if (fd < 0) {
        free(path.at);
        return fd;
    }
    unfinished = file->temporary = strbuf_take(&path);
    fchmod(fd, mode); /* some file systems have no modes, which is no reason to fail */
    return fd;
}

static int open_descriptor(struct outfile *file)
{
    struct stat status;
    if (stat(file->name, &status) != 0)
        return errno == ENOENT && *file->name ? open_temporary(file, new_file_mode()) : -1;
    /* Appending keeps what a shell's >> was meant to keep. */
    if (names_descriptor(file->target) || !S_ISREG(status.st_mode))
        return open(file->name, O_WRONLY | O_CLOEXEC | (S_ISREG(status.st_mode) ? O_APPEND : 0));
    /* A rename would go through where a write is forbidden. */
    return access(file->name, W_OK) == 0 ? open_temporary(file, status.st_mode & 0777) : -1;
}

static bool fail(struct outfile *file, int error, struct diag *diag)
{
    diag_fail(diag, "cannot write %s: %s", file->name, strerror(error ? error : EIO));
    outfile_abandon(file);
    return false;
}

bool outfile_open(struct outfile *file, const char *path, struct diag *diag)
{
    *file = (struct outfile){.name = str_dup(str_of(path)), .target = follow_links(path)};
    int fd = open_descriptor(file);
    if (fd < 0)
        return fail(file, errno, diag);
    file->stream = fdopen(fd, "w");
    if (file->stream)
        return true;
    int error = errno;
    close(fd);
    return fail(file, error, diag);
}

bool outfile_commit(struct outfile *file, struct diag *diag)
{
    if (fflush(file->stream) != 0 || ferror(file->stream))
        return fail(file, errno, diag);
    FILE *stream = file->stream;
    file->stream = NULL;
    if (fclose(stream) != 0 || (file->temporary && rename(file->temporary, file->target) != 0))
        return fail(file, errno, diag);
    unfinished = NULL;
    free(file->temporary);
    file->temporary = NULL;
    outfile_abandon(file);
    return true;
}

void outfile_abandon(struct outfile *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        unlink(file->temporary);
    unfinished = NULL;
    free(file->temporary);
    free(file->target);
    free(file->name);
    *file = (struct outfile){0};
}

void outfile_remove_unfinished(void)
{
    if (unfinished)
        unlink(unfinished);
}

static void end_by_signal(int number)
{
    outfile_remove_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

void outfile_clean_up_on_signals(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (signal(endings[i], end_by_signal) == SIG_IGN)
            signal(endings[i], SIG_IGN);
}

bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}
