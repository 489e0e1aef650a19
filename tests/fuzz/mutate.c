#include "tests/fuzz/mutate.h"

#include <ctype.h>
#include <sqlite3.h>

#include "tests/fuzz/choose.h"

/* At the edges of the number types, also once multiplied by a unit. Each is valid in SQL too. */
static const char *const edges[] = {
    "0",
    "1",
    "-1",
    "0.5",
    "null",
    "2147483647",
    "4294967295",
    "4294967296",
    "9223372036",
    "-9223372036",
    "9223372036854",
    "9223372036854775",
    "-9223372036854775",
    "4611686018427387904",
    "9223372036854775807",
    "-9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "1e18",
    "1e308",
    "-1e308",
    "1e-320",
    "1e4000",
};

static const char *choose_edge(uint64_t *choices)
{
    return edges[fuzz_choose(choices, COUNT_OF(edges))];
}

/* The first value that a query gives, as text that the caller frees. Frees the query. */
static char *first_value(sqlite3 *db, char *query)
{
    sqlite3_stmt *statement;
    sqlite3_prepare_v2(db, query, -1, &statement, NULL);
    const unsigned char *value =
        sqlite3_step(statement) == SQLITE_ROW ? sqlite3_column_text(statement, 0) : NULL;
    char *text = xstrdup(value ? (const char *)value : "");
    sqlite3_finalize(statement);
    free(query);
    return text;
}

/* An expression for one of the values that `rows`, a FROM clause, has in a column. */
static char *one_of(const char *column, const char *rows, uint64_t *choices)
{
    return xformat("(SELECT \"%s\" FROM %s LIMIT 1 OFFSET %u %% max(1, (SELECT count(*) FROM %s)))",
                   column, rows, fuzz_choose(choices, 1000), rows);
}

static char *name_in(sqlite3 *db, const char *rows, uint64_t *choices)
{
    char *choice = one_of("name", rows, choices);
    char *name = first_value(db, xformat("SELECT %s", choice));
    free(choice);
    return name;
}

static void change_rows(sqlite3 *db, uint64_t choices)
{
    static const char *const oddities[] = {"''", "'text'", "x'ff1b00'"};
    char *table = name_in(db, "sqlite_master WHERE type = 'table'", &choices);
    char *columns = xformat("pragma_table_info('%s')", table);
    char *column = name_in(db, columns, &choices), *key = name_in(db, columns, &choices);
    char *row = one_of(key, table, &choices), *other = one_of(column, table, &choices);
    const char *values[] = {choose_edge(&choices), other, NULL,
                            oddities[fuzz_choose(&choices, COUNT_OF(oddities))]};
    const char *value = values[fuzz_choose(&choices, COUNT_OF(values))];
    char *change = value ? xformat("UPDATE OR REPLACE %s SET \"%s\" = %s WHERE \"%s\" IS %s", table,
                                   column, value, key, row)
                         : xformat("DELETE FROM %s WHERE \"%s\" IS %s", table, key, row);
    sqlite3_exec(db, change, NULL, NULL, NULL); /* one that is refused leaves the input as it was */
    char *texts[] = {table, columns, column, key, row, other, change};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
}

static size_t mutate_database(char *bytes, size_t size, size_t capacity, uint64_t choices)
{
    sqlite3 *db;
    sqlite3_int64 new_size = (sqlite3_int64)size;
    sqlite3_open(":memory:", &db);
    sqlite3_deserialize(db, "main", (unsigned char *)bytes, new_size, (sqlite3_int64)capacity, 0);
    sqlite3_exec(db, "PRAGMA ignore_check_constraints = 1", NULL, NULL, NULL);
    change_rows(db, choices);
    sqlite3_serialize(db, "main", &new_size, SQLITE_SERIALIZE_NOCOPY);
    sqlite3_close(db);
    return (size_t)new_size;
}

/* The run of digits at or after a place; empty if there is none. */
static struct str number_near(struct str text, size_t place)
{
    while (place < text.len && !isdigit((unsigned char)text.ptr[place]))
        place++;
    size_t end = place;
    while (end < text.len && (isdigit((unsigned char)text.ptr[end]) || text.ptr[end] == '.'))
        end++;
    while (place && isdigit((unsigned char)text.ptr[place - 1]))
        place--;
    return (struct str){text.ptr + place, end - place};
}

static struct str line_around(struct str text, size_t place)
{
    const char *before = memrchr(text.ptr, '\n', place);
    const char *end = memchr(text.ptr + place, '\n', text.len - place);
    return str_between(before ? before + 1 : text.ptr, end ? end + 1 : text.ptr + text.len);
}

size_t fuzz_mutate(char *bytes, size_t size, size_t capacity, uint64_t choices)
{
    struct str text = {bytes, size};
    if (str_starts(text, STR("SQLite format 3")))
        return mutate_database(bytes, size, capacity, choices);
    size_t place = fuzz_choose(&choices, size + 1);
    struct str old = line_around(text, place), new = STR("");
    if (fuzz_choose(&choices, 3)) {
        old = number_near(text, place);
        new = str_of(choose_edge(&choices));
    } else if (fuzz_choose(&choices, 3)) {
        old.len = 0;
        new = line_around(text, fuzz_choose(&choices, size + 1));
    }
    size_t start = (size_t)(old.ptr - bytes), new_size = size - old.len + new.len;
    if (new_size > capacity)
        return size;
    char *inserted = memcpy(xmalloc(new.len, 1), new.ptr, new.len);
    memmove(bytes + start + new.len, bytes + start + old.len, size - start - old.len);
    memcpy(bytes + start, inserted, new.len);
    free(inserted);
    return new_size;
}
