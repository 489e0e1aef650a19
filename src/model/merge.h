/*
 * merge.h - adds whole profiles into one, a profile at a time.
 *
 * The result does not depend on their order, and merging merged profiles gives the same as merging
 * their parts. Metrics are matched by name.
 */
#pragma once

#include "src/model/profile.h"

struct merger;

struct merger *merge_begin(struct dimensions wanted, struct diag *diag);
/* Its cost gets the label "input", with the value `name`. */
void merge_add(struct merger *merger, const struct profile *part, const char *name);
/* Frees the merger. NULL after an error, such as inputs that share no metric. */
struct profile *merge_finish(struct merger *merger);

/*
 * Takes a profile, and returns it with each function renamed: `rename` returns a new name or NULL.
 */
struct profile *merge_renamed(struct profile *profile, char *(*rename)(const char *name),
                              struct diag *diag);
