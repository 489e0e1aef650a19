/*
 * py-spy dump. With --locals, each frame has its variables under it, further indented.
 *
 *     Thread 24866 (active+gil): "MainThread"
 *         discount (shop.py:10)
 *         clock_nanosleep (libc.so.6)
 */
#include "parsers/thread_dump/dump.h"
#include "src/model/definitions.h"

/* The id is hexadecimal where the system's own is not known. */
static bool is_header(struct str line)
{
    return str_skip(&line, STR("Thread ")) && str_cut(&line, ' ').len &&
           (str_starts(line, STR("(active")) || str_starts(line, STR("(idle")));
}

static bool is_frame(struct str line)
{
    const char *open = str_find(line, STR(" ("));
    return open && str_ends(line, STR(")")) &&
           !str_find(str_between(line.ptr, open + 1), STR(": "));
}

static void read_header(struct dump *dump, struct str line)
{
    str_skip(&line, STR("Thread "));
    struct str id = str_cut(&line, ' '), state = str_after(str_cut(&line, ')'), 1);
    bool is_named = str_skip(&line, STR(": \"")) && line.len > 1;
    struct dumped_thread *thread = dump_add_thread(
        dump, is_named ? (struct str){line.ptr, line.len - 1} : STR("(unnamed)"), id);
    thread->state = dump_text(dump, state);
    thread->runnable = str_starts(state, STR("active"));
}

static bool read_line(struct dump *dump, struct str line, size_t indent)
{
    if (dump_thread(dump)->frames && indent > dump->frame_indent)
        return true;
    if (!is_frame(line))
        return false;
    dump->frame_indent = indent;
    const char *open = line.ptr + line.len - 1;
    for (size_t depth = 1; depth && --open > line.ptr;) /* a name or a path may have brackets too */
        depth += (size_t)(*open == ')') - (*open == '(');
    struct definition place = {.name = str_trim(str_between(line.ptr, open)),
                               .module = STR(""),
                               .file = str_between(open + 1, line.ptr + line.len - 1)};
    if (!definition_split_place(&place) && !str_ends(place.file, STR(".py"))) {
        place.module = builder_module(dump->builder, place.file);
        place.file = STR("");
    }
    dump_add_frame(dump,
                   builder_function_in(dump->builder, place.name.len ? place.name : STR("???"),
                                       place.module, place.file),
                   place.line);
    return true;
}

const struct dialect dialect_python = {.is_header = is_header,
                                       .is_frame = is_frame,
                                       .read_header = read_header,
                                       .read_line = read_line};
