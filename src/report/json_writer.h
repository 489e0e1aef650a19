/* json_writer.h - streams one JSON document. */
#pragma once

#include <stdio.h>

#include "src/base/str.h"

struct json_writer;

/* Whatever the text holds, the output is valid, and safe in a terminal and in an HTML script. */
struct json_writer *json_writer_new(FILE *out);
/* Ends the line. */
void json_writer_free(struct json_writer *json);

/* `key` is NULL for the document itself and inside an array. */
void json_put_object(struct json_writer *json, const char *key);
void json_end_object(struct json_writer *json);
void json_put_array(struct json_writer *json, const char *key);
void json_end_array(struct json_writer *json);
/* NULL, UNKNOWN and what is not finite are written as null. */
void json_put_text(struct json_writer *json, const char *key, const char *text);
void json_put_integer(struct json_writer *json, const char *key, int64_t value);
void json_put_real(struct json_writer *json, const char *key, double value);
/* For a value that is known, even if it equals UNKNOWN. */
void json_put_any_integer(struct json_writer *json, const char *key, int64_t value);
void json_put_bool(struct json_writer *json, const char *key, bool value);
