/*
 * source.h - finds and reads the source files that a profile names.
 *
 * A profile can name any path, so only regular files under the given folders are ever opened, links
 * resolved, and none that is hidden. Nothing that is read here is stored.
 */
#pragma once

#include "src/base/diag.h"

struct source_file {
    char *path; /* as it can be opened: a given folder, and the way down from it */
    struct strbuf text;
    VEC(struct str) lines; /* line n is at n - 1 */
};

struct sources;

/* With no folder, the working directory. NULL after an error, such as one that does not exist. */
struct sources *sources_new(const char *const *folders, size_t count, struct diag *diag);
void sources_free(struct sources *sources);

/*
 * The file whose path ends most like `file`, or that declares the Java class of that name. NULL if
 * there is none, or two are as likely. Where not all of the path agrees, the text must hold `word`,
 * which may be empty. The result lives as long as `sources`.
 */
const struct source_file *sources_find(struct sources *sources, const char *file, struct str word);
/* True if a folder was too large to be searched whole. */
bool sources_gave_up(const struct sources *sources);
