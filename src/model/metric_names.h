/* metric_names.h - finding a metric by a name that a user or another profile gives it. */
#pragma once

#include "src/model/profile.h"

/* The start of the note on a metric that a file has and its profile lacks. The reason follows. */
#define REFUSED_METRIC "The metric '%s' is not read: "

/* Whether two names differ at most in perf's modifiers that leave what is counted as it is. */
bool metric_names_agree(const char *a, const char *b);
/* The metric with exactly this name, or NO_ID. */
uint32_t profile_metric_named(const struct profile *profile, const char *name);
/* The only metric whose name agrees with this one. NO_ID if there are none or several. */
uint32_t profile_metric_of_event(const struct profile *profile, const char *name);
/* As profile_find_metric, but in any letter case, or the primary for NULL. NO_ID after an error. */
uint32_t selection_metric(const struct profile *profile, const char *name, struct diag *diag);
