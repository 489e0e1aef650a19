#include "src/source/folders.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_ENTRIES = 200000, LARGEST_FILE = 16 << 20 };

static char *with_slash(const char *path)
{
    return xformat("%s%s", path, str_ends(str_of(path), STR("/")) ? "" : "/");
}

bool folders_add(struct folders *folders, const char *path, struct diag *diag)
{
    char *inside = with_slash(path), *resolved = realpath(inside, NULL);
    if (resolved)
        VEC_PUSH(folders->roots, (struct folder){xstrdup(strcmp(inside, "./") == 0 ? "" : inside),
                                                 with_slash(resolved)});
    else
        diag_fail(diag, "--source %s: %s", path, strerror(errno));
    free(resolved);
    free(inside);
    return !diag->failed;
}

void folders_free(struct folders *folders)
{
    for (size_t i = 0; i < folders->roots.count; i++) {
        free(folders->roots.at[i].given);
        free(folders->roots.at[i].resolved);
    }
    free(folders->roots.at);
    free(folders->files.at);
    arena_free(&folders->paths);
}

static bool is_folder(DIR *parent, const struct dirent *entry)
{
    struct stat status;
    return entry->d_type == DT_DIR ||
           (entry->d_type == DT_UNKNOWN &&
            fstatat(dirfd(parent), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISDIR(status.st_mode));
}

void folders_list(struct folders *folders)
{
    VEC(struct listed_file) queue = {0};
    struct strbuf path = {0};
    for (size_t i = 0; !folders->listed && i < folders->roots.count; i++)
        VEC_PUSH(queue, (struct listed_file){folders->roots.at[i].given, i});
    folders->listed = true;
    for (size_t i = 0; i < queue.count && !folders->gave_up; i++) {
        struct listed_file at = queue.at[i];
        DIR *folder = opendir(*at.path ? at.path : ".");
        for (struct dirent *entry; folder && !folders->gave_up && (entry = readdir(folder));) {
            if (entry->d_name[0] == '.')
                continue;
            bool descends = is_folder(folder, entry);
            strbuf_truncate(&path, 0);
            strbuf_printf(&path, "%s%s%s", at.path, entry->d_name, descends ? "/" : "");
            struct listed_file found = {arena_copy(&folders->paths, path.at, path.count),
                                        at.folder};
            if (descends)
                VEC_PUSH(queue, found);
            else
                VEC_PUSH(folders->files, found);
            folders->gave_up = queue.count + folders->files.count > MOST_ENTRIES;
        }
        if (folder)
            closedir(folder);
    }
    free(path.at);
    free(queue.at);
}

bool folders_read(const struct folders *folders, struct listed_file file, struct strbuf *text)
{
    char *resolved = realpath(file.path, NULL);
    const char *root = folders->roots.at[file.folder].resolved;
    struct stat status;
    bool allowed = resolved && str_starts(str_of(resolved), str_of(root)) &&
                   !strstr(resolved + strlen(root) - 1, "/.") && stat(resolved, &status) == 0 &&
                   S_ISREG(status.st_mode) && status.st_size <= LARGEST_FILE;
    int descriptor = allowed ? open(resolved, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW) : -1;
    free(resolved);
    if (descriptor < 0)
        return false;
    char block[1 << 14];
    ssize_t length;
    while ((length = read(descriptor, block, sizeof block)) > 0 && text->count <= LARGEST_FILE)
        strbuf_add(text, (struct str){block, (size_t)length});
    close(descriptor);
    return !length && !memchr(strbuf_text(text), '\0', text->count);
}
