/* places.h - the files that functions and their lines are written with. */
#pragma once

#include "src/analysis/tree.h"

/*
 * By function, its file. Readers tell functions apart by that, so one that has none takes the file
 * of its first line in `nodes`, and stays whole. The caller frees the array.
 */
const char **places_homes(const struct study *study, const struct nodes *nodes);
/* The file of a line of a function. It is `home` itself unless the line is of other, inlined code.
 */
const char *places_file(const struct frame *function, const char *home, const struct site *site);
