/*
 * Go's two forms. A panic, SIGQUIT or debug=2 prints each goroutine, with two lines for a frame:
 *
 *     goroutine 7 [chan receive, 5 minutes]:
 *     main.(*pool).work(0xc0001, {0x7ff, 0x2})
 *         /src/pool.go:31 +0x6b
 *
 * debug=1 prints "COUNT @ 0x..." for each stack, and "# ADDRESS NAME+0x25 FILE:LINE" for a frame.
 */
#include "parsers/thread_dump/dump.h"
#include "src/model/definitions.h"

static const struct {
    const char *function, *class;
} lock_functions[] = {
    {"sync.(*Mutex).Lock", "sync.Mutex"},
    {"sync.(*RWMutex).Lock", "sync.RWMutex"},
    {"sync.(*RWMutex).RLock", "sync.RWMutex"},
};

static void add_frame(struct dump *dump, struct str name, struct str text)
{
    struct dumped_thread *thread = dump_thread(dump);
    struct definition place = {.file = text};
    definition_split_place(&place);
    dump_add_frame(dump, builder_function_in(dump->builder, name, STR(""), place.file), place.line);
    for (size_t i = 0; i < COUNT_OF(lock_functions) && !thread->runnable; i++) {
        if (str_is(name, lock_functions[i].function)) {
            thread->class = dump_text(dump, str_of(lock_functions[i].class));
            thread->queued = true;
        }
    }
}

static struct str text_before(struct str text, struct str mark)
{
    const char *offset = str_find(text, mark);
    return offset ? str_between(text.ptr, offset) : text;
}

static bool is_header(struct str line)
{
    return str_skip(&line, STR("goroutine ")) && skip_digits(&line) && str_find(line, STR(" [")) &&
           str_ends(line, STR(":")) && memchr(line.ptr, ']', line.len);
}

static bool is_frame(struct str line)
{
    const char *open = memrchr(line.ptr, '(', line.len);
    if (!open || open == line.ptr || !str_ends(line, STR(")")))
        return false;
    struct str name = str_between(line.ptr, open);
    name = str_cut(&name, '['); /* type arguments may hold blanks */
    return !memchr(name.ptr, ' ', name.len);
}

static void read_header(struct dump *dump, struct str line)
{
    struct str id = str_after(line, strlen("goroutine ")), rest = id;
    skip_digits(&rest);
    id.len -= rest.len;
    /* Each system stack is printed as goroutine 0. */
    struct dumped_thread *thread =
        dump_add_thread(dump, str_between(line.ptr, rest.ptr), str_is(id, "0") ? STR("") : id);
    struct str state = text_before(text_after(rest, STR(" [")), STR(" labels:"));
    state = str_cut(&state, ']');
    state = str_cut(&state, ',');
    thread->state = dump_text(dump, state);
    thread->runnable = str_is(state, "running") || str_is(state, "runnable");
}

static void end_thread(struct dump *dump)
{
    if (dump->pending.count)
        diag_count(dump->in->diag, "skipped frames that lack their line of source");
    strbuf_truncate(&dump->pending, 0);
}

/* The arguments of lockSlow start with the mutex. A "?" after one says that it may be wrong. */
static void read_call(struct dump *dump, struct str call, struct str place)
{
    const char *open = memrchr(call.ptr, '(', call.len);
    struct str name = str_between(call.ptr, open), arguments = str_after(call, name.len);
    if (str_ends(name, STR("sync.(*Mutex).lockSlow")) && str_starts(arguments, STR("(0x")) &&
        !str_ends(arguments, STR("?)")))
        dump_thread(dump)->awaited = dump_text(dump, arguments);
    add_frame(dump, name, place);
}

static bool read_line(struct dump *dump, struct str line, size_t indent)
{
    (void)indent;
    struct definition place = {.file = text_before(text_before(line, STR(" +0x")), STR(" fp="))};
    struct str text = place.file;
    if (definition_split_place(&place) && (dump->pending.count || dump_thread(dump)->is_whole)) {
        if (dump->pending.count)
            read_call(dump, strbuf_str(&dump->pending), text);
        strbuf_truncate(&dump->pending, 0);
    } else if (str_starts(line, STR("created by ")) || str_starts(line, STR("[originating from"))) {
        end_thread(dump);
        dump_thread(dump)->is_whole = true;
    } else if (str_starts(line, STR("...")) && str_ends(line, STR("frames elided..."))) {
        if (!dump_thread(dump)->is_whole)
            dump_add_frame(dump, builder_marker(dump->builder, "[frames elided]"), 0);
    } else if (is_frame(line) && !dump_thread(dump)->is_whole) {
        end_thread(dump);
        strbuf_add(&dump->pending, line);
    } else {
        return false;
    }
    return true;
}

static bool is_title(struct str line)
{
    return str_starts(line, STR("goroutine profile: total ")) ||
           str_ends(line, STR("all goroutines are asleep - deadlock!"));
}

static bool read_other(struct dump *dump, struct str line)
{
    if (!is_title(line))
        return false;
    dump->all_asleep = !str_skip(&line, STR("goroutine profile: total "));
    if (!str_to_i64(line, &dump->promised))
        dump->promised = 0;
    return true;
}

const struct dialect dialect_go = {is_header, is_frame,   read_header, read_line,
                                   is_title,  read_other, end_thread};

static bool is_group_header(struct str line)
{
    return skip_digits(&line) && (str_is(line, " @") || str_starts(line, STR(" @ 0x")));
}

static bool is_group_frame(struct str line)
{
    return str_skip(&line, STR("#")) && line.len && is_blank(*line.ptr) &&
           str_starts(str_trim(line), STR("0x"));
}

static void read_group_header(struct dump *dump, struct str line)
{
    struct dumped_thread *group = dump_add_thread(dump, STR(""), STR(""));
    if (!str_to_i64(str_cut(&line, ' '), &group->weight))
        fail_too_large(dump->in->diag, "the count of this stack");
}

static struct str take_word(struct str *text)
{
    size_t length = 0;
    while (length < text->len && !is_blank(text->ptr[length]))
        length++;
    struct str word = {text->ptr, length};
    *text = str_trim(str_after(*text, length));
    return word;
}

/* {"route":"/cart", "user":"7"} */
static void read_labels(struct dump *dump, struct str text)
{
    for (str_cut(&text, '"'); text.len; str_cut(&text, '"')) {
        struct str key = str_cut(&text, '"');
        str_cut(&text, '"');
        size_t length = 0;
        while (length < text.len && text.ptr[length] != '"')
            length += text.ptr[length] == '\\' && length + 1 < text.len ? 2 : 1;
        dump_thread(dump)->labels = builder_label(dump->builder, dump_thread(dump)->labels, key,
                                                  (struct str){text.ptr, length});
        text = str_after(text, MIN(length + 1, text.len));
    }
}

static bool read_group_line(struct dump *dump, struct str line, size_t indent)
{
    (void)indent;
    if (str_skip(&line, STR("# labels:"))) {
        read_labels(dump, line);
        return true;
    }
    if (!is_group_frame(line))
        return false;
    take_word(&line);
    take_word(&line);
    struct str name = text_before(line, STR("+0x"));
    line = str_after(line, name.len);
    take_word(&line);
    add_frame(dump, name.len ? name : STR("??"), line);
    return true;
}

const struct dialect dialect_go_grouped = {
    is_group_header, is_group_frame, read_group_header, read_group_line, NULL, NULL, NULL};
