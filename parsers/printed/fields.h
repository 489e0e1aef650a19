/* fields.h - a line of a table, cut at its separators or at its blanks. */
#pragma once

#include "src/base/str.h"

enum { MOST_COLUMNS = 32, MOST_FIELDS = 2 * MOST_COLUMNS };

struct field {
    struct str text;
    int64_t start, end; /* columns of the line */
    bool is_figure;
};

struct fields {
    size_t count;
    struct field at[MOST_FIELDS];
};

/* With a separator of 0, the fields are aligned. */
void fields_split(struct str line, char separator, struct fields *fields);
void fields_of_words(struct str line, struct fields *words);
/* The last field takes whatever there is no room for. */
void fields_push(struct fields *fields, struct field field);
size_t fields_nearest(const struct fields *fields, const struct field *to);
size_t fields_count_figures(const struct fields *fields);
/* They have no figures, but for the percentiles beside other titles. */
bool fields_can_be_titles(const struct fields *fields);
/* A figure counts double, and a dash or an "n/a", which may stand for anything, not at all. */
size_t fields_count_telling(const struct fields *fields);

void field_join(struct field *field, struct field next);
/* Whether just one blank parts them. */
bool field_touches(const struct field *left, const struct field *right);
/* Negative if they overlap. */
int64_t field_distance(const struct field *a, const struct field *b);

/* The length of the lines and arrows with which a tree is drawn before a name. */
size_t line_drawing_length(struct str text);
/* A line that only draws. */
bool line_is_rule(struct str line);
bool line_is_remark(struct str line, char separator);
size_t line_count_figures(struct str line);
