/* merge_tables.h - merges the messages, variables and events of traces. */
#pragma once

#include "src/model/profile.h"

/* Messages and events with equal names are summed. Variables cannot be, and are all listed. */
void merge_tables(struct profile *whole, const struct profile *part, struct diag *diag);
