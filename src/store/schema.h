/* schema.h - the versions of the database's format, and the way from each to the next. */
#pragma once

#include "src/store/database.h"

/*
 * Makes sure that an open database is ours and whole. For STORE_CREATE it then brings an empty or
 * older one up to date, inside the caller's transaction. False after an error.
 */
bool schema_admit(struct store *store, enum store_access access);
