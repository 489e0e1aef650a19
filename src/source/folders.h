/* folders.h - the files under the folders that source may be read from. */
#pragma once

#include "src/base/diag.h"

struct folder {
    char *given;    /* to put before a path: "" for the working directory, or else with its slash */
    char *resolved; /* with a slash at its end */
};

struct listed_file {
    const char *path; /* with its folder's `given` */
    size_t folder;
};

struct folders {
    VEC(struct folder) roots;
    VEC(struct listed_file) files; /* filled by folders_list */
    bool listed, gave_up;
    struct arena paths;
};

bool folders_add(struct folders *folders, const char *path, struct diag *diag);
void folders_free(struct folders *folders);
/* Lists the files once, the shallowest first, up to a limit. It follows no link to a folder. */
void folders_list(struct folders *folders);
/* Appends a file's bytes. False unless it is a regular file of text, inside that folder. */
bool folders_read(const struct folders *folders, struct listed_file file, struct strbuf *text);
