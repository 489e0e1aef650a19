/* Runs the user's own SQL, which may only read. */
#include "src/base/pattern.h"
#include "src/base/text.h"
#include "src/store/schema.h"

static void release_pattern(void *pattern)
{
    pattern_free(pattern);
}

/* `text REGEXP pattern` arrives as regexp(pattern, text). */
static void regexp(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *source = (const char *)sqlite3_value_text(arguments[0]);
    const char *text = (const char *)sqlite3_value_text(arguments[1]);
    if (!source || !text)
        return;
    struct diag diag = {0};
    struct pattern *kept = sqlite3_get_auxdata(context, 0);
    struct pattern *pattern = kept ? kept : pattern_compile(source, PATTERN_PLAIN, &diag);
    sqlite3_result_int(context, pattern && pattern_match(pattern, str_of(text), &diag));
    if (diag.failed)
        sqlite3_result_error(context, diag.message, -1);
    if (pattern && !kept)
        sqlite3_set_auxdata(context, 0, pattern, release_pattern);
}

static int allow_reading(void *refused, int action, const char *name, const char *argument,
                         const char *database, const char *within)
{
    (void)argument, (void)database, (void)within;
    static const char *const pragmas[] = {"table_info", "table_xinfo", "table_list", "index_list",
                                          "integrity_check"};
    for (size_t i = 0; action == SQLITE_PRAGMA && i < COUNT_OF(pragmas); i++)
        if (str_is_folded(str_of(name), pragmas[i]))
            return SQLITE_OK;
    /* Table-valued functions, such as json_each, declare themselves by this update. */
    if (action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_FUNCTION ||
        action == SQLITE_RECURSIVE ||
        (action == SQLITE_UPDATE && strcmp(name, "sqlite_master") == 0))
        return SQLITE_OK;
    *(bool *)refused = true;
    return SQLITE_DENY;
}

static const char *keep_text(struct query_result *result, struct str text, bool as_hex)
{
    struct strbuf clean = {0};
    for (size_t i = 0; as_hex && i < text.len; i++)
        strbuf_printf(&clean, "%02x", (unsigned char)text.ptr[i]);
    if (!as_hex)
        utf8_append_clean(&clean, text);
    const char *kept = arena_copy(&result->text, strbuf_text(&clean), clean.count);
    free(clean.at);
    return kept;
}

static struct query_value value_at(struct query_result *result, sqlite3_stmt *row, int column)
{
    int type = sqlite3_column_type(row, column);
    if (type == SQLITE_NULL)
        return (struct query_value){.type = QUERY_NULL};
    if (type == SQLITE_INTEGER)
        return (struct query_value){.type = QUERY_INTEGER,
                                    .integer = sqlite3_column_int64(row, column)};
    if (type == SQLITE_FLOAT)
        return (struct query_value){.type = QUERY_REAL, .real = sqlite3_column_double(row, column)};
    return (struct query_value){
        .type = QUERY_TEXT,
        .text = keep_text(result, db_column_text(row, column), type == SQLITE_BLOB)};
}

static sqlite3_stmt *prepare_query(struct store *store, const char *sql, const bool *refused)
{
    sqlite3_stmt *statement = NULL, *second = NULL;
    const char *rest = NULL;
    int status = sqlite3_prepare_v2(store->db, sql, -1, &statement, &rest);
    const char *error = status == SQLITE_OK ? "" : sqlite3_errmsg(store->db);
    if (*refused || (statement && !sqlite3_stmt_readonly(statement)) ||
        strstr(error, "cannot modify") || strstr(error, "may not be modified"))
        diag_fail(store->diag, "sql is read-only: only SELECT is allowed");
    else if (status != SQLITE_OK)
        diag_fail(store->diag, "bad query: %s. `proftree sql --help` lists the views", error);
    else if (!statement)
        diag_fail(store->diag, "the query is empty");
    else if (sqlite3_prepare_v2(store->db, rest, -1, &second, NULL) != SQLITE_OK || second)
        diag_fail(store->diag, "sql takes one statement at a time");
    sqlite3_finalize(second);
    return statement;
}

bool store_query(struct store *store, const char *sql, struct query_result *result)
{
    bool refused = false;
    *result = (struct query_result){0};
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_ENABLE_VIEW, 1, NULL);
    schema_add_stand_ins(store);
    sqlite3_create_function(store->db, "regexp", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                            regexp, NULL, NULL);
    sqlite3_set_authorizer(store->db, allow_reading, &refused);
    sqlite3_stmt *row = prepare_query(store, sql, &refused);
    int columns = sqlite3_column_count(row);
    for (int i = 0; i < columns; i++)
        VEC_PUSH(result->columns, keep_text(result, str_of(sqlite3_column_name(row, i)), false));
    while (db_row(store, row))
        for (int i = 0; i < columns; i++) {
            struct query_value value = value_at(result, row, i);
            VEC_PUSH(result->values, value);
        }
    sqlite3_set_authorizer(store->db, NULL, NULL);
    return !store->diag->failed;
}

void query_result_free(struct query_result *result)
{
    free(result->columns.at);
    free(result->values.at);
    arena_free(&result->text);
}
