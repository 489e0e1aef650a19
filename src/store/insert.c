#include "store/insert.h"

/* Times the widest table, this is within the 999 values that any SQLite binds. */
enum { ROWS_AT_ONCE = 80 };

struct insert insert_into(struct store *store, const char *table, size_t columns)
{
    struct insert insert = {.store = store, .table = table, .columns = columns};
    insert.waiting.at = xcalloc(ROWS_AT_ONCE * columns, sizeof *insert.waiting.at);
    return insert;
}

/* OR FAIL spares SQLite a journal for each statement; any error undoes the whole transaction. */
static sqlite3_stmt *prepare_rows(const struct insert *insert, size_t rows)
{
    struct strbuf sql = {0};
    strbuf_printf(&sql, "INSERT OR FAIL INTO %s VALUES", insert->table);
    for (size_t row = 0; row < rows; row++) {
        strbuf_puts(&sql, row ? ",(?" : "(?");
        strbuf_repeat(&sql, ",?", insert->columns - 1);
        strbuf_putc(&sql, ')');
    }
    sqlite3_stmt *statement = db_prepare(insert->store, sql.at, 0, 0, 0);
    free(sql.at);
    return statement;
}

static void bind(sqlite3_stmt *statement, int at, const struct insert_value *value)
{
    if (value->type == VALUE_INTEGER && value->integer != UNKNOWN)
        sqlite3_bind_int64(statement, at, value->integer);
    else if (value->type == VALUE_INTEGER)
        sqlite3_bind_null(statement, at);
    else if (value->type == VALUE_REAL)
        sqlite3_bind_double(statement, at, value->real);
    else if (value->type == VALUE_TEXT)
        sqlite3_bind_text64(statement, at, value->bytes.ptr, value->bytes.len, SQLITE_STATIC,
                            SQLITE_UTF8);
    else
        sqlite3_bind_blob64(statement, at, value->bytes.ptr, value->bytes.len, SQLITE_STATIC);
}

/* A statement keeps its values, and about half are the same in the next batch. */
static void write_waiting(struct insert *insert, sqlite3_stmt *statement, bool fresh)
{
    if (!insert->store->diag->failed) {
        for (size_t i = 0; i < insert->waiting.count; i++)
            if (fresh || !insert->waiting.at[i].is_bound)
                bind(statement, (int)i + 1, &insert->waiting.at[i]);
        if (sqlite3_step(statement) != SQLITE_DONE)
            db_fail_from_sqlite(insert->store);
        sqlite3_reset(statement);
    }
    insert->waiting.count = 0;
    arena_free(&insert->copies);
}

static void write_batch(struct insert *insert)
{
    bool fresh = !insert->batch;
    if (fresh)
        insert->batch = prepare_rows(insert, ROWS_AT_ONCE);
    write_waiting(insert, insert->batch, fresh);
}

static inline struct insert_value *next_value(struct insert *insert)
{
    if (insert->waiting.count == ROWS_AT_ONCE * insert->columns)
        write_batch(insert);
    return &insert->waiting.at[insert->waiting.count++];
}

void insert_integer(struct insert *insert, int64_t integer)
{
    struct insert_value *value = next_value(insert);
    value->is_bound = (value->type == VALUE_INTEGER) & (value->integer == integer);
    value->type = VALUE_INTEGER;
    value->integer = integer;
}

void insert_real(struct insert *insert, double real)
{
    *next_value(insert) = (struct insert_value){.type = VALUE_REAL, .real = real};
}

static void add_bytes(struct insert *insert, struct str bytes, bool is_text)
{
    struct insert_value *value = next_value(insert);
    bytes.ptr = arena_copy(&insert->copies, bytes.ptr, bytes.len);
    *value = (struct insert_value){.type = is_text ? VALUE_TEXT : VALUE_BLOB, .bytes = bytes};
}

void insert_text(struct insert *insert, struct str text)
{
    add_bytes(insert, text, true);
}

void insert_blob(struct insert *insert, struct str bytes)
{
    add_bytes(insert, bytes, false);
}

void insert_end(struct insert *insert)
{
    sqlite3_finalize(insert->batch);
    if (insert->waiting.count) {
        sqlite3_stmt *statement = prepare_rows(insert, insert->waiting.count / insert->columns);
        write_waiting(insert, statement, true);
        sqlite3_finalize(statement);
    }
    free(insert->waiting.at);
}
