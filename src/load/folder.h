/* folder.h - which files a folder stands for, when it is given as an input. */
#pragma once

#include "parsers/format.h"

/* All zeros is an empty one. */
struct folder_listing {
    VEC(char *) paths;    /* of the profiles, in the natural order of their names */
    VEC(char *) warnings; /* what was skipped, and why */
    bool is_series;       /* the last folder's files are parts of one recording, in their order */
};

bool is_folder(const char *path);
/*
 * Appends the profiles that lie directly in the folder. One that holds nothing but another folder
 * stands for that. False after an error, which it is to find no profile.
 */
bool folder_list(const char *path, const struct read_options *reading,
                 struct folder_listing *listing, struct diag *diag);
void folder_listing_free(struct folder_listing *listing);
/* Whether `file` is one of the profiles that the folder stands for. */
bool folder_holds(const char *path, const struct read_options *reading, const char *file);
