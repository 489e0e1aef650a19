/* runs.h - the separate recordings that one word stands for, where they are not to be merged. */
#pragma once

#include "src/load/load.h"

/*
 * As load_list, and DATABASE:KEY=VALUE,... stands for the stored profiles that have all those tags,
 * unless one has that name. Only the newest `most` of them are taken, unless that is 0.
 */
bool load_list_runs(const struct loader *loader, const char *word, size_t most,
                    struct folder_listing *listing, struct diag *diag);
