/* styles.h - a table in each style. Reports go through report.h. */
#pragma once

#include "src/report/report.h"

void text_write_line(struct report *report, const struct line *line);
void text_write_table(struct report *report, const struct table *table);
/* Writes text so that none of it is taken for markup. */
void markdown_write_text(FILE *out, const char *text);
void markdown_write_table(FILE *out, const struct table *table);
void csv_write_table(FILE *out, const struct table *table);
void json_write_table(struct json_writer *json, const char *key, const struct table *table);
