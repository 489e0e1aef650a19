/*
 * gdb's `thread apply all bt`, which pstack and gstack print too.
 *
 *     Thread 2 (Thread 0x7f27 (LWP 412) "writer"):
 *     #5  0x000055be69b9f096 in os_event::wait (this=0x7f27) at os0event.cc:185
 *
 * On a terminal a long frame goes on over indented lines, so each is held until the next starts.
 */
#include <ctype.h>

#include "parsers/thread_dump/dump.h"
#include "src/model/definitions.h"

/* `bt full` indents its variables further than a wrapped line is. */
enum { VARIABLE_INDENT = 8 };

/* The ends of names, as the C library has many aliases for each. */
static const struct {
    const char *function, *class;
} lock_functions[] = {
    {"pthread_mutex_lock", "pthread_mutex_t"},
    {"pthread_rwlock_rdlock", "pthread_rwlock_t"},
    {"pthread_rwlock_wrlock", "pthread_rwlock_t"},
};

static bool is_header(struct str line)
{
    if (!str_skip(&line, STR("Thread ")) || !skip_digits(&line))
        return false;
    if (str_skip(&line, STR("."))) /* of one process among several */
        skip_digits(&line);
    return str_starts(line, STR(" (")) && str_ends(line, STR("):"));
}

static bool is_frame(struct str line)
{
    return str_skip(&line, STR("#")) && skip_digits(&line) && line.len && is_blank(*line.ptr);
}

static void read_header(struct dump *dump, struct str line)
{
    struct str rest = line, title = str_trim(str_cut(&rest, '(')),
               id = text_after(rest, STR("LWP "));
    struct str name = text_after(rest, STR(" \"")), after_id = id;
    if (id.len && skip_digits(&after_id))
        id.len -= after_id.len;
    else
        id = str_after(title, strlen("Thread "));
    const char *end = name.len ? memrchr(name.ptr, '"', name.len) : NULL;
    dump_add_thread(dump, end && end > name.ptr ? str_between(name.ptr, end) : title, id);
}

/* Whether the text starts " ()" or " (name=", as the arguments do and no part of a name does. */
static bool starts_arguments(struct str text)
{
    if (!str_skip(&text, STR(" (")))
        return false;
    size_t length = 0;
    while (length < text.len && (isalnum((unsigned char)text.ptr[length]) ||
                                 (text.ptr[length] && strchr("_@$.#~", text.ptr[length]))))
        length++;
    return length < text.len && text.ptr[length] == (length ? '=' : ')');
}

/* A "<" may be an operator, so if the brackets never close the first candidate is taken. */
static struct str name_of(struct str text)
{
    size_t first = text.len, depth = 0;
    for (size_t i = 0; i < text.len; i++) {
        bool is_operator = str_ends((struct str){text.ptr, i}, STR("operator")) ||
                           str_ends((struct str){text.ptr, i}, STR("operator<"));
        depth += text.ptr[i] == '<' && !is_operator;
        depth -= text.ptr[i] == '>' && depth;
        if (text.ptr[i] != ' ' || !starts_arguments(str_after(text, i)))
            continue;
        if (!depth)
            return (struct str){text.ptr, i};
        first = MIN(first, i);
    }
    return (struct str){text.ptr, first};
}

/* What follows the last `mark`, unless that is within the arguments. */
static struct str tail_after(struct str text, struct str mark)
{
    struct str tail = {0};
    for (struct str found; (found = text_after(text, mark)).ptr;)
        tail = text = found;
    return tail.len && !str_ends(tail, STR(")")) ? tail : STR("");
}

static void note_lock(struct dump *dump, struct str name, struct str arguments)
{
    struct dumped_thread *thread = dump_thread(dump);
    name = str_cut(&name, '@');
    for (size_t i = 0; i < COUNT_OF(lock_functions); i++) {
        /* With no frame inside it, the thread is only passing through. */
        if (!thread->frames || !str_ends(name, str_of(lock_functions[i].function)))
            continue;
        thread->class = dump_text(dump, str_of(lock_functions[i].class));
        thread->queued = true;
        struct str address = text_after(arguments, STR("=0x"));
        size_t length = 0;
        while (length < address.len && isxdigit((unsigned char)address.ptr[length]))
            length++;
        thread->awaited = dump_text(dump, (struct str){address.ptr, length});
    }
}

static void end_frame(struct dump *dump)
{
    struct str text = strbuf_str(&dump->pending);
    if (!text.len)
        return;
    str_cut(&text, ' ');
    text = str_trim(text);
    if (str_starts(text, STR("0x"))) {
        str_cut(&text, ' ');
        str_skip(&text, STR("in "));
    }
    struct str name = name_of(text), rest = str_after(text, name.len);
    struct definition place = {.file = tail_after(rest, STR(") at "))};
    if (!definition_split_place(&place))
        place.file = STR("");
    struct str module = place.file.len ? STR("") : tail_after(rest, STR(") from "));
    note_lock(dump, name, rest);
    dump_add_frame(dump,
                   builder_function_in(dump->builder, name.len ? name : STR("??"),
                                       builder_module(dump->builder, module), place.file),
                   place.line);
    strbuf_truncate(&dump->pending, 0);
}

static bool read_line(struct dump *dump, struct str line, size_t indent)
{
    struct dumped_thread *thread = dump_thread(dump);
    if (is_frame(line)) {
        end_frame(dump);
        struct str number = str_after(line, 1);
        int64_t position;
        if (!str_to_i64(str_cut(&number, ' '), &position) || position < (int64_t)thread->frames)
            return dump->open = false; /* a backtrace of its own */
        if (position > (int64_t)thread->frames && !thread->has_gap)
            diag_count(dump->in->diag, "stacks lack some of their frames");
        thread->has_gap |= position > (int64_t)thread->frames;
        strbuf_add(&dump->pending, line);
        dump->frame_indent = indent;
    } else if (dump->pending.count && indent > dump->frame_indent) {
        if (indent - dump->frame_indent >= VARIABLE_INDENT) {
            end_frame(dump);
            return true;
        }
        if (dump->pending.at[dump->pending.count - 1] != '(')
            strbuf_putc(&dump->pending, ' ');
        strbuf_add(&dump->pending, line);
    } else if (str_starts(line, STR("(More stack frames follow"))) {
        thread->truncated = true;
    } else {
        return indent > dump->frame_indent || str_starts(line, STR("No locals")) ||
               str_starts(line, STR("No symbol table info"));
    }
    return true;
}

const struct dialect dialect_gdb = {is_header, is_frame, read_header, read_line,
                                    NULL,      NULL,     end_frame};
