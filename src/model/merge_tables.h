/* merge_tables.h - a trace's messages, events and variables, for the merger. */
#pragma once

#include "src/base/diag.h"
#include "src/model/profile.h"

/* Appends the part's rows. */
void merge_tables(struct profile *whole, const struct profile *part);
size_t merge_table_rows(const struct profile *whole);
/* Sorts the rows, and adds up equal messages and events. */
void merge_settle_tables(struct profile *whole, struct diag *diag);
