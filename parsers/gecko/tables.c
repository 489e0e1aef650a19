#include "parsers/gecko/tables.h"

/* What a column means may be said after its cells, so all are read in millionths at first. */
enum { CELL_POWER = 6, CELL_ONE = 1000000, WIDEST_ROW = 32 };
#define NOT_A_NUMBER INT64_MAX

static const char *const column_names[COLUMN_MERGED] = {
    [COLUMN_STACK] = "stack",
    [COLUMN_TIME] = "time",
    [COLUMN_TIME_DELTAS] = "timeDeltas",
    [COLUMN_WEIGHT] = "weight",
    [COLUMN_CPU] = "threadCPUDelta",
    [COLUMN_PREFIX] = "prefix",
    [COLUMN_PREFIX_OFFSET] = "prefixOffset",
    [COLUMN_FRAME] = "frame",
    [COLUMN_FUNC] = "func",
    [COLUMN_LIB] = "lib",
    [COLUMN_LOCATION] = "location",
    [COLUMN_NAME] = "name",
    [COLUMN_RESOURCE] = "resource",
    [COLUMN_FILE_NAME] = "fileName",
    [COLUMN_SOURCE] = "source",
    [COLUMN_LINE] = "lineNumber",
    [COLUMN_COLUMN] = "columnNumber",
    [COLUMN_SOURCE_NAME] = "filename",
    [COLUMN_RUNNING_LINE] = "line",
};

static const char *const table_names[TABLE_COUNT] = {
    [TABLE_SAMPLES] = "samples", [TABLE_STACKS] = "stackTable",       [TABLE_FRAMES] = "frameTable",
    [TABLE_FUNCS] = "funcTable", [TABLE_RESOURCES] = "resourceTable", [TABLE_SOURCES] = "sources",
};

/* The index of the name, or `count`. */
static size_t find_name(struct str name, const char *const *names, size_t count)
{
    size_t i = 0;
    while (i < count && !str_is(name, names[i]))
        i++;
    return i;
}

/* The column that a key names, or COLUMN_MERGED for one that is not read. */
static size_t find_column(const struct gecko *file, struct str key)
{
    size_t column = find_name(key, column_names, COUNT_OF(column_names));
    return column == COLUMN_RUNNING_LINE && !builder_wants(file->builder).lines ? COLUMN_MERGED
                                                                                : column;
}

struct str gecko_text(struct gecko *file, struct json *json)
{
    struct str text = json_scalar(json);
    return (struct str){arena_copy(&file->text, text.ptr, text.len), text.len};
}

static int64_t read_cell(struct json *json)
{
    bool absent = json_peek(json) == JSON_NULL;
    int64_t value;
    if (str_to_scaled(json_scalar(json), CELL_POWER, &value))
        return value;
    return absent ? UNKNOWN : NOT_A_NUMBER;
}

struct raw_table {
    bool has_schema;
    size_t rows;
    uint8_t meaning[WIDEST_ROW]; /* each position's column + 1, or 0 */
    cell_list cells[WIDEST_ROW];
};

static void read_schema(const struct gecko *file, struct json *json, struct raw_table *raw)
{
    raw->has_schema = true;
    for (struct str key; json_key(json, &key);) {
        size_t column = find_column(file, key);
        uint32_t position = json_index(json);
        if (column == COUNT_OF(column_names) || position == NO_ID)
            continue;
        if (position < WIDEST_ROW)
            raw->meaning[position] = (uint8_t)(column + 1);
        else if (column != COLUMN_RUNNING_LINE)
            input_fail(json->in, "a table has more than the limit of %d columns", WIDEST_ROW);
    }
}

/* Rows can be shorter than the schema; the cells that they lack are null. */
static void read_rows(struct json *json, struct raw_table *raw)
{
    for (size_t row = 0; json_item(json); row++) {
        raw->rows = row + 1;
        bool listed = json_array(json);
        for (size_t position = 0; listed && json_item(json); position++) {
            if (position >= WIDEST_ROW || (raw->has_schema && !raw->meaning[position])) {
                json_skip(json);
                continue;
            }
            cell_list *cells = &raw->cells[position];
            while (cells->count < row)
                VEC_PUSH(*cells, UNKNOWN);
            VEC_PUSH(*cells, read_cell(json));
        }
    }
}

static void read_weight_type(struct json *json, struct table *table)
{
    struct str type = json_text(json);
    if (str_is(type, "tracing-ms"))
        table->weight_type = WEIGHT_TIME;
    else if (str_is(type, "bytes"))
        table->weight_type = WEIGHT_BYTES;
    else if (type.len && !str_is(type, "samples"))
        input_fail(json->in, "expected the weight type samples, tracing-ms or bytes, found '%.*s'",
                   STR_SHOWN(type));
}

static void settle_column(struct table *table, enum column column, struct diag *diag)
{
    bool is_time = column == COLUMN_TIME || column == COLUMN_TIME_DELTAS ||
                   (column == COLUMN_WEIGHT && table->weight_type == WEIGHT_TIME);
    for (size_t row = 0; row < table->columns[column].count; row++) {
        int64_t *cell = &table->columns[column].at[row];
        if (*cell == NOT_A_NUMBER && column == COLUMN_RUNNING_LINE) {
            *cell = UNKNOWN;
        } else if (*cell == NOT_A_NUMBER) {
            diag_fail(diag, "row %zu of the column \"%s\" is no number, or too large", row,
                      column_names[column]);
        } else if (*cell != UNKNOWN && !is_time) {
            if (column == COLUMN_WEIGHT && *cell % CELL_ONE)
                diag_count(diag, "weights are not whole numbers, and are rounded");
            *cell = *cell / CELL_ONE + *cell % CELL_ONE / (CELL_ONE / 2);
        }
    }
}

/* For parallel arrays. A missing weight would otherwise pass for 1. */
static void pair_weights(struct json *json, struct table *table)
{
    size_t stacks = table->columns[COLUMN_STACK].count,
           weights = table->columns[COLUMN_WEIGHT].count;
    if (weights && json->cut)
        table->columns[COLUMN_STACK].count = MIN(stacks, weights);
    else if (weights && weights != stacks)
        input_fail(json->in, "a table of samples has %zu stacks and %zu weights", stacks, weights);
}

static void read_table(const struct gecko *file, struct json *json, struct table *table)
{
    uint64_t offset = json->in->diag->offset;
    struct raw_table raw = {0};
    for (struct str key; json_key(json, &key);) {
        size_t column = find_column(file, key);
        if (column < COUNT_OF(column_names)) {
            bool listed =
                column == COLUMN_RUNNING_LINE ? json_enter_if(json, JSON_ARRAY) : json_array(json);
            while (listed && json_item(json))
                VEC_PUSH(table->columns[column], read_cell(json));
        } else if (str_is(key, "schema")) {
            if (json_object(json))
                read_schema(file, json, &raw);
        } else if (str_is(key, "data")) {
            if (json_array(json))
                read_rows(json, &raw);
        } else if (str_is(key, "weightType")) {
            read_weight_type(json, table);
        } else {
            json_skip(json);
        }
    }
    pair_weights(json, table);
    for (size_t position = 0; position < WIDEST_ROW; position++) {
        while (raw.meaning[position] == COLUMN_STACK + 1 && raw.cells[position].count < raw.rows)
            VEC_PUSH(raw.cells[position], UNKNOWN);
        if (raw.meaning[position] && !table->columns[raw.meaning[position] - 1].at)
            table->columns[raw.meaning[position] - 1] = raw.cells[position];
        else
            free(raw.cells[position].at);
    }
    json->in->diag->offset = offset;
    for (enum column column = 0; column < COLUMN_MERGED; column++)
        settle_column(table, column, json->in->diag);
}

static void read_library(struct gecko *file, struct json *json, struct tables *tables)
{
    struct library library = {STR(""), STR(""), STR("")};
    bool entered = json_enter_if(json, JSON_OBJECT);
    for (struct str key; entered && json_key(json, &key);) {
        if (str_is(key, "name"))
            library.name = gecko_text(file, json);
        else if (str_is(key, "debugName"))
            library.debug_name = gecko_text(file, json);
        else if (str_is(key, "path"))
            builder_module(file->builder, json_scalar(json));
        else if (str_is(key, "breakpadId"))
            library.debug_id = gecko_text(file, json);
        else
            json_skip(json);
    }
    VEC_PUSH(tables->libraries, library);
}

void tables_read_field(struct gecko *file, struct json *json, struct str key, struct tables *tables)
{
    size_t name = find_name(key, table_names, TABLE_COUNT);
    if (name < TABLE_COUNT && !tables->named[name]) {
        if (json_object(json)) {
            tables->named[name] = xcalloc(1, sizeof(struct table));
            read_table(file, json, tables->named[name]);
        }
    } else if (str_is(key, "stringArray") || str_is(key, "stringTable")) {
        for (bool listed = json_array(json); listed && json_item(json);)
            VEC_PUSH(tables->strings, gecko_text(file, json));
    } else if (str_is(key, "libs")) {
        for (bool listed = json_enter_if(json, JSON_ARRAY); listed && json_item(json);)
            read_library(file, json, tables);
    } else {
        json_skip(json);
    }
}

void tables_free(struct tables *tables)
{
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        for (size_t column = 0; tables->named[i] && column < COLUMN_COUNT; column++)
            free(tables->named[i]->columns[column].at);
        free(tables->named[i]);
    }
    free(tables->strings.at);
    free(tables->libraries.at);
}
