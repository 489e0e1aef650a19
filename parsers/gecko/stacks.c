/* Follows a sample's stack through the tables to names, in either layout. */
#include <inttypes.h>

#include "parsers/gecko/stacks.h"
#include "parsers/gecko/symbols.h"
#include "src/model/definitions.h"
#include "src/model/stack_table.h"

struct gecko_stacks {
    struct gecko *file;
    struct symbols symbols;
    struct definitions definitions;
    VEC(struct stack_table) tables; /* until all are read, rows hold definitions for frames */
    cell_list lines;                /* of every table's rows in turn, if lines are wanted */
    size_t *table_of;               /* by thread */
    size_t addresses;               /* functions that have no name */
};

/* A thread's view of the tables: its own, and else the shared ones. */
static struct tables view_of(const struct gecko *file, const struct gecko_thread *thread)
{
    const struct tables *shared = &file->processes.at[thread->process].shared;
    struct tables view = thread->tables;
    for (size_t i = 0; i < TABLE_COUNT; i++)
        view.named[i] = view.named[i] ? view.named[i] : shared->named[i];
    if (!view.strings.count)
        view.strings = shared->strings;
    if (!view.libraries.count)
        view.libraries = shared->libraries;
    return view;
}

static bool find_string(const struct tables *view, int64_t index, struct str *text)
{
    if (index < 0 || (size_t)index >= view->strings.count)
        return false;
    *text = view->strings.at[index];
    return true;
}

static bool is_address(struct str name)
{
    return str_skip(&name, STR("0x")) && name.len &&
           strspn(name.ptr, "0123456789abcdefABCDEF") == name.len;
}

/* "name (in library) + 12", "name (url:line:column)[source]", "url:line:column", or a label. */
static struct definition split_location(struct str text)
{
    struct definition whole = {text, STR(""), STR(""), 0, 0}, split = whole;
    const char *in = str_find(text, STR(" (in "));
    const char *close = in ? memchr(in, ')', (size_t)(text.ptr + text.len - in)) : NULL;
    if (close) {
        split.name = str_between(text.ptr, in);
        split.module = str_between(in + strlen(" (in "), close);
        return split;
    }
    const char *source = str_ends(text, STR("]")) ? memrchr(text.ptr, '[', text.len) : NULL;
    if (source)
        text = str_between(text.ptr, source);
    /* A script's top level may have only its URL. The source's number differs from run to run. */
    if (source && str_find(text, STR("://")) && !memchr(text.ptr, ' ', text.len))
        whole.name = whole.file = text;
    const char *open = str_ends(text, STR(")")) ? str_find(text, STR(" (")) : NULL;
    split.name = open ? str_between(text.ptr, open) : text;
    split.file = open ? str_between(open + 2, text.ptr + text.len - 1) : text;
    if (!definition_split_place(&split))
        return whole;
    return open || memchr(split.file.ptr, '/', split.file.len) ? split : whole;
}

static bool describe_function(struct gecko_stacks *stacks, const struct tables *view, int64_t frame,
                              struct definition *out)
{
    const struct table *funcs = view->named[TABLE_FUNCS];
    int64_t func = table_cell(view->named[TABLE_FRAMES], COLUMN_FUNC, frame);
    *out = (struct definition){STR(""), STR(""), STR(""), table_cell(funcs, COLUMN_LINE, func),
                               table_cell(funcs, COLUMN_COLUMN, func)};
    if (!find_string(view, table_cell(funcs, COLUMN_NAME, func), &out->name))
        return false;
    int64_t source = table_cell(funcs, COLUMN_SOURCE, func);
    if (!find_string(view, table_cell(funcs, COLUMN_FILE_NAME, func), &out->file))
        find_string(view, table_cell(view->named[TABLE_SOURCES], COLUMN_SOURCE_NAME, source),
                    &out->file);
    int64_t library = table_cell(view->named[TABLE_FRAMES], COLUMN_LIB, frame);
    if (library < 0)
        library = table_cell(view->named[TABLE_RESOURCES], COLUMN_LIB,
                             table_cell(funcs, COLUMN_RESOURCE, func));
    if (library >= 0 && (size_t)library < view->libraries.count) {
        out->module = view->libraries.at[library].name;
        if (is_address(out->name))
            out->name = symbols_find(&stacks->symbols, view->libraries.at[library], out->name);
    }
    return true;
}

/* The frame's definition, or NO_ID if the tables do not lead to a name. */
static uint32_t define_frame(struct gecko_stacks *stacks, const struct tables *view, int64_t frame)
{
    struct definition definition;
    struct str location;
    if (find_string(view, table_cell(view->named[TABLE_FRAMES], COLUMN_LOCATION, frame), &location))
        definition = split_location(location);
    else if (!describe_function(stacks, view, frame, &definition))
        return NO_ID;
    return definitions_add(&stacks->definitions, definition);
}

static uint32_t parent_of(struct gecko_stacks *stacks, const struct table *table, int64_t row)
{
    int64_t offset = table_cell(table, COLUMN_PREFIX_OFFSET, row);
    int64_t parent = table_cell(table, COLUMN_PREFIX, row);
    if (offset != UNKNOWN && offset)
        parent = row - offset;
    else if (parent == UNKNOWN || parent == -1)
        return NO_ID;
    if (parent >= 0 && (size_t)parent < table->columns[COLUMN_FRAME].count)
        return (uint32_t)parent;
    if (!stacks->file->cut)
        diag_fail(builder_diag(stacks->file->builder),
                  "the parent of stack %" PRId64 " is not in the stack table", row);
    return NO_ID;
}

static void read_table(struct gecko_stacks *stacks, const struct tables *view)
{
    const struct table *source = view->named[TABLE_STACKS];
    struct stack_table named = {0};
    struct id_map defined = {0};
    for (size_t row = 0; source && row < source->columns[COLUMN_FRAME].count; row++) {
        int64_t frame = source->columns[COLUMN_FRAME].at[row];
        uint32_t *definition = id_map_at(&defined, (uint64_t)frame);
        if (*definition == NO_ID)
            *definition = define_frame(stacks, view, frame);
        if (*definition == NO_ID && !stacks->file->cut)
            diag_fail(builder_diag(stacks->file->builder),
                      "the frame of stack %zu has no name: an index leads outside its table", row);
        stack_table_add(&named, parent_of(stacks, source, (int64_t)row), *definition);
        if (builder_wants(stacks->file->builder).lines)
            VEC_PUSH(stacks->lines,
                     table_cell(view->named[TABLE_FRAMES], COLUMN_RUNNING_LINE, frame));
    }
    id_map_free(&defined);
    VEC_PUSH(stacks->tables, named);
}

static void resolve_definitions(struct gecko_stacks *stacks)
{
    struct builder *builder = stacks->file->builder;

    uint32_t *frames = xmalloc(stacks->definitions.places.count, sizeof *frames);
    for (uint32_t i = 0; i < stacks->definitions.places.count; i++) {
        uint32_t before = builder_frame_count(builder);
        frames[i] = definitions_frame(&stacks->definitions, builder, i);
        stacks->addresses +=
            frames[i] >= before && is_address(str_of(builder_frame(builder, frames[i])->name));
    }
    for (size_t i = 0, seen = 0; i < stacks->tables.count; i++) {
        for (size_t j = 0; j < stacks->tables.at[i].rows.count; j++, seen++) {
            struct stack_row *row = &stacks->tables.at[i].rows.at[j];
            int64_t line = seen < stacks->lines.count ? stacks->lines.at[seen] : 0;
            row->frame = row->frame == NO_ID
                             ? builder_marker(builder, "[cut off]")
                             : builder_at_line(builder, frames[row->frame], STR(""), line);
            if (row->parent == NO_ID &&
                strcmp(builder_frame(builder, row->frame)->name, "(root)") == 0)
                row->frame = NO_ID;
        }
    }
    free(frames);
}

struct gecko_stacks *stacks_new(struct gecko *file)
{
    struct gecko_stacks *stacks = xcalloc(1, sizeof *stacks);
    stacks->file = file;
    stacks->table_of = xcalloc(file->threads.count, sizeof *stacks->table_of);
    if (!file->symbolicated)
        symbols_load(&stacks->symbols, file->builder);
    struct id_map read = {0};
    for (size_t i = 0; i < file->threads.count; i++) {
        struct tables view = view_of(file, &file->threads.at[i]);
        uint32_t *table = id_map_at(&read, (uintptr_t)view.named[TABLE_STACKS]);
        if (*table == NO_ID) {
            *table = (uint32_t)stacks->tables.count;
            read_table(stacks, &view);
        }
        stacks->table_of[i] = *table;
    }
    id_map_free(&read);
    resolve_definitions(stacks);
    return stacks;
}

uint32_t stacks_place(struct gecko_stacks *stacks, size_t thread, uint32_t thread_node,
                      int64_t stack)
{
    struct builder *builder = stacks->file->builder;
    struct stack_table *table = &stacks->tables.at[stacks->table_of[thread]];
    if (stack >= 0 && (size_t)stack < table->rows.count)
        return stack_table_place(table, builder, thread_node, (uint32_t)stack);
    if (!stacks->file->cut)
        diag_fail(builder_diag(builder),
                  "a sample has stack %" PRId64 ", and the stack table has %zu rows", stack,
                  table->rows.count);
    return builder_child(builder, thread_node, builder_marker(builder, "[cut off]"));
}

void stacks_finish(struct gecko_stacks *stacks)
{
    if (stacks->addresses && stacks->symbols.names.count)
        builder_note(stacks->file->builder,
                     "Addresses that samply found no name for (%s) stay as they are.",
                     format_count((int64_t)stacks->addresses).text);
    else if (stacks->addresses && !stacks->file->symbolicated)
        diag_warn(builder_diag(stacks->file->builder),
                  "the profile is not symbolicated, so functions (%s) show as addresses; open it "
                  "with `samply load` or in the Firefox Profiler, and download it from there",
                  format_count((int64_t)stacks->addresses).text);
    for (size_t i = 0; i < stacks->tables.count; i++)
        stack_table_free(&stacks->tables.at[i]);
    free(stacks->tables.at);
    free(stacks->lines.at);
    free(stacks->table_of);
    definitions_free(&stacks->definitions);
    symbols_free(&stacks->symbols);
    free(stacks);
}
