/* insert.h - inserts many rows into a table, several dozen to a statement. */
#pragma once

#include "store/database.h"

struct insert_value {
    enum { VALUE_INTEGER, VALUE_REAL, VALUE_TEXT, VALUE_BLOB } type;
    bool is_bound; /* the batch before had the same value here */
    union {
        int64_t integer;
        double real;
        struct str bytes;
    };
};

struct insert {
    struct store *store;
    const char *table;
    size_t columns;
    sqlite3_stmt *batch;
    struct {
        struct insert_value *at;
        size_t count;
    } waiting;
    struct arena copies;
};

struct insert insert_into(struct store *store, const char *table, size_t columns);
/* Each gives the next column. UNKNOWN and NaN are stored as NULL. */
void insert_integer(struct insert *insert, int64_t integer);
void insert_real(struct insert *insert, double real);
void insert_text(struct insert *insert, struct str text);
void insert_blob(struct insert *insert, struct str bytes);
/* Writes the rows that are still waiting. */
void insert_end(struct insert *insert);
