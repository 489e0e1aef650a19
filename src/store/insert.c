#include "src/store/insert.h"

#include <assert.h>

/* Times the widest table, this is within the 999 values that any SQLite binds. */
enum { ROWS_AT_ONCE = 80 };

struct insert insert_into(struct store *store, const char *table, const char *names)
{
    size_t columns = 1;
    for (const char *c = names; *c; c++)
        columns += *c == ',';
    assert(columns * ROWS_AT_ONCE <= 999);
    struct insert insert = {.store = store,
                            .table = table,
                            .names = names,
                            .columns = columns,
                            .capacity = ROWS_AT_ONCE * columns};
    insert.changed = xmalloc(insert.capacity, sizeof *insert.changed);
    insert.values = xmalloc(insert.capacity, sizeof *insert.values);
    for (size_t i = 0; i < insert.capacity; i++) /* NULL, as in a new statement */
        insert.values[i] = (struct insert_value){.type = VALUE_INTEGER, .integer = UNKNOWN};
    return insert;
}

/* OR FAIL spares SQLite a journal for each statement; any error undoes the whole transaction. */
static sqlite3_stmt *prepare_rows(const struct insert *insert, size_t rows)
{
    struct strbuf sql = {0};
    strbuf_printf(&sql, "INSERT OR FAIL INTO %s (%s) VALUES", insert->table, insert->names);
    for (size_t row = 0; row < rows; row++) {
        strbuf_puts(&sql, row ? ",(?" : "(?");
        strbuf_repeat(&sql, ",?", insert->columns - 1);
        strbuf_putc(&sql, ')');
    }
    sqlite3_stmt *statement = db_prepare(insert->store, sql.at, 0, 0, 0);
    if (statement)
        sqlite3_clear_bindings(statement);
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

static void write_waiting(struct insert *insert, sqlite3_stmt *statement)
{
    if (!insert->store->diag->failed) {
        for (size_t i = 0; i < insert->changed_count; i++)
            bind(statement, insert->changed[i] + 1, &insert->values[insert->changed[i]]);
        if (sqlite3_step(statement) != SQLITE_DONE)
            db_fail_from_sqlite(insert->store);
        sqlite3_reset(statement);
    }
    insert->count = insert->changed_count = 0;
    arena_free(&insert->copies);
}

void insert_write_batch(struct insert *insert)
{
    if (!insert->batch)
        insert->batch = prepare_rows(insert, ROWS_AT_ONCE);
    write_waiting(insert, insert->batch);
}

static struct insert_value *next_changed(struct insert *insert)
{
    if (insert->count == insert->capacity)
        insert_write_batch(insert);
    insert->changed[insert->changed_count++] = (uint16_t)insert->count;
    return &insert->values[insert->count++];
}

void insert_real(struct insert *insert, double real)
{
    *next_changed(insert) = (struct insert_value){.type = VALUE_REAL, .real = real};
}

static void add_bytes(struct insert *insert, struct str bytes, bool is_text)
{
    struct insert_value *value = next_changed(insert);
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
    assert(insert->count % insert->columns == 0);
    sqlite3_finalize(insert->batch);
    if (insert->count) {
        sqlite3_stmt *statement = prepare_rows(insert, insert->count / insert->columns);
        for (insert->changed_count = 0; insert->changed_count < insert->count;
             insert->changed_count++)
            insert->changed[insert->changed_count] = (uint16_t)insert->changed_count;
        write_waiting(insert, statement);
        sqlite3_finalize(statement);
    }
    free(insert->values);
    free(insert->changed);
}
