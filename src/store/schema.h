/* schema.h - the versions of the database's format, and the way from each to the next. */
#pragma once

#include "src/store/database.h"

/* Whether the database holds nothing at all. */
bool schema_is_absent(struct store *store);
bool schema_create(struct store *store);
/*
 * Makes sure that an open database is ours and whole. For STORE_CREATE it then brings an older one
 * up to date, inside the caller's transaction. False after an error.
 */
bool schema_admit(struct store *store, enum store_access access);
/* Gives a reader of an older format the newer views, empty. The file is not changed. */
void schema_add_stand_ins(struct store *store);
