/* tables.h - reads tables: parallel arrays if processed, or a "schema" and rows if raw. */
#pragma once

#include "parsers/gecko/file.h"

/* A copy of json_scalar that lasts as long as `file`. */
struct str gecko_text(struct gecko *file, struct json *json);
/* Reads the value of `key` into `tables` if it belongs there, and otherwise skips it. */
void tables_read_field(struct gecko *file, struct json *json, struct str key,
                       struct tables *tables);
void tables_free(struct tables *tables);
