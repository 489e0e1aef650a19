/*
 * Preloaded by test_faults.py. Counts the calls by which SQLite changes its files. From call number
 * $FAULT_AT on, writes find the disk full; or, if $FAULT_KILLS is set, the process dies there.
 */
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool is_due(void)
{
    static long calls;
    const char *at = getenv("FAULT_AT");
    bool due = at && ++calls >= strtol(at, NULL, 10);
    if (due && getenv("FAULT_KILLS"))
        raise(SIGKILL);
    return due;
}

ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    if (!is_due())
        return syscall(SYS_pwrite64, fd, buf, n, offset);
    errno = ENOSPC;
    return -1;
}

/* What a process has written outlives it without a sync, so the tests need not wait for one. */
int fdatasync(int fildes)
{
    (void)fildes;
    is_due();
    return 0;
}

int fsync(int fd)
{
    return fdatasync(fd);
}
