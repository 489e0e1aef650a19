/* insert.h - inserts many rows into a table, several dozen to a statement. */
#pragma once

#include "src/store/database.h"

struct insert_value {
    enum { VALUE_INTEGER, VALUE_REAL, VALUE_TEXT, VALUE_BLOB } type;
    union {
        int64_t integer;
        double real;
        struct str bytes;
    };
};

struct insert {
    struct store *store;
    const char *table, *names;
    size_t columns;
    sqlite3_stmt *batch;
    struct insert_value *values; /* `count` of them wait; the rest are as the batch last had them */
    size_t count, capacity;
    /* The statement keeps its values, and half are the same again, so only these are bound. */
    uint16_t *changed;
    size_t changed_count;
    struct arena copies;
};

/* `names` lists the columns, with commas between. */
struct insert insert_into(struct store *store, const char *table, const char *names);
/* For insert_integer. */
void insert_write_batch(struct insert *insert);

/* Each gives the next column. UNKNOWN and NaN are stored as NULL. */
static inline void insert_integer(struct insert *insert, int64_t integer)
{
    if (insert->count == insert->capacity)
        insert_write_batch(insert);
    struct insert_value *value = &insert->values[insert->count];
    insert->changed[insert->changed_count] = (uint16_t)insert->count++;
    insert->changed_count += (value->type != VALUE_INTEGER) | (value->integer != integer);
    value->type = VALUE_INTEGER;
    value->integer = integer;
}

void insert_real(struct insert *insert, double real);
void insert_text(struct insert *insert, struct str text);
void insert_blob(struct insert *insert, struct str bytes);
/* Writes the rows that are still waiting. */
void insert_end(struct insert *insert);
