/*
 * file.h - a Firefox Profiler file between reading and building. Both of its layouts are read
 * into the same tables, since what a table refers to may come later in the file.
 */
#pragma once

#include "src/input/json.h"
#include "src/model/lanes.h"

enum column {
    COLUMN_STACK,
    COLUMN_TIME,
    COLUMN_TIME_DELTAS,
    COLUMN_WEIGHT,
    COLUMN_CPU,
    COLUMN_PREFIX,
    COLUMN_PREFIX_OFFSET,
    COLUMN_FRAME,
    COLUMN_FUNC,
    COLUMN_LIB,
    COLUMN_LOCATION,
    COLUMN_NAME,
    COLUMN_RESOURCE,
    COLUMN_FILE_NAME,
    COLUMN_SOURCE,
    COLUMN_LINE,
    COLUMN_COLUMN,
    COLUMN_SOURCE_NAME,
    COLUMN_RUNNING_LINE, /* read only if lines are wanted */
    COLUMN_MERGED,       /* not in the file: how many samples a row stands for */
    COLUMN_COUNT
};

/* Times are in ns, and so are weights of WEIGHT_TIME. A null cell is UNKNOWN. */
typedef VEC(int64_t) cell_list;

enum weight_type { WEIGHT_SAMPLES, WEIGHT_TIME, WEIGHT_BYTES };

struct table {
    cell_list columns[COLUMN_COUNT];
    enum weight_type weight_type;
};

enum table_name {
    TABLE_SAMPLES,
    TABLE_STACKS,
    TABLE_FRAMES,
    TABLE_FUNCS,
    TABLE_RESOURCES,
    TABLE_SOURCES,
    TABLE_COUNT
};

struct library {
    struct str name, debug_name, debug_id;
};

/* What a thread has, or a process shares among its threads. NULL or empty for what it lacks. */
struct tables {
    struct table *named[TABLE_COUNT];
    VEC(struct str) strings;
    VEC(struct library) libraries;
};

struct gecko_thread {
    size_t process;
    struct str name, process_name, pid, tid;
    struct tables tables;
    bool had_used_cpu; /* before its first sample */
};

/* The file's own profile, or one nested in it. */
struct gecko_process {
    size_t parent;
    bool is_child;          /* and not just wrapped in "profile" */
    bool listing_processes; /* while it is read */
    int64_t start;          /* that its times count from, in ns since 1970; or 0 */
    struct str cpu_unit;
    struct tables shared;
};

struct gecko {
    struct builder *builder;

    bool cut, symbolicated, has_samples;
    struct arena text;
    VEC(struct gecko_process) processes;
    VEC(struct gecko_thread) threads;
};

/* A cell, or UNKNOWN if the table, the column or the row is missing. */
static inline int64_t table_cell(const struct table *table, enum column column, int64_t row)
{
    if (!table || row < 0 || (size_t)row >= table->columns[column].count)
        return UNKNOWN;
    return table->columns[column].at[row];
}
