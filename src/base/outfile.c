#include "src/base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

struct outfile {
    const char *name; /* as the user gave it */
    char *target;     /* where its links lead */
    char *temporary;  /* NULL if the target is written directly */
};

static const char *volatile unfinished;
static void (*volatile before_ending)(void);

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

static void write_in_utf8(void (*write)(void *context, FILE *out), void *context, FILE *out)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), usual = uselocale(utf8);
    write(context, out);
    uselocale(usual);
    if (utf8)
        freelocale(utf8);
}

/* Returns 0, or the number of the first error. */
static int close_stream(FILE *stream)
{
    int error = fflush(stream) == 0 && !ferror(stream) ? 0 : errno ? errno : EIO;
    return fclose(stream) != 0 && !error ? errno : error;
}

bool outfile_write(const char *path, void (*write)(void *context, FILE *out), void *context,
                   struct diag *diag)
{
    struct outfile file = {.name = path, .target = follow_links(path)};
    int fd = open_descriptor(&file), error = errno;
    if (fd >= 0) {
        FILE *stream = mem_check(fdopen(fd, "w"));
        write_in_utf8(write, context, stream);
        error = close_stream(stream);
    }
    if (!error && !diag->failed && file.temporary && rename(file.temporary, file.target) != 0)
        error = errno;
    if (error)
        diag_fail(diag, "cannot write %s: %s", path, strerror(error));
    if (diag->failed)
        outfile_remove_unfinished();
    unfinished = NULL;
    free(file.temporary);
    free(file.target);
    return !diag->failed;
}

void outfile_remove_unfinished(void)
{
    if (unfinished)
        unlink(unfinished);
}

static void end_by_signal(int number)
{
    if (before_ending)
        before_ending();
    outfile_remove_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

void outfile_clean_up_on_signals(void (*first)(void))
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGTERM};
    before_ending = first;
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
