/*
 * jstack, jcmd Thread.print and kill -3; and the like text that ThreadMXBean gives.
 *
 *     "worker-1" #22 prio=5 tid=0x00007f5e nid=0x3690 waiting for monitor entry
 *        java.lang.Thread.State: BLOCKED (on object monitor)
 *         at shop.Stock.take(Stock.java:40)
 *         - waiting to lock <0x000000069dc00e20> (a shop.Stock)
 */
#include "parsers/jfr/classes.h"
#include "parsers/thread_dump/dump.h"
#include "src/model/definitions.h"

static const char *const states[] = {"RUNNABLE", "BLOCKED",    "TIMED_WAITING",
                                     "WAITING",  "TERMINATED", "NEW"};

/* Returns what follows the name, which runs to the last quote before any of a lock's owner. */
static struct str split_header(struct str line, struct str *name)
{
    const char *owner = str_find(line, STR(" owned by \""));
    size_t length = owner ? (size_t)(owner - line.ptr) : line.len;
    const char *end = str_starts(line, STR("\"")) ? memrchr(line.ptr, '"', length) : NULL;
    if (!end || end == line.ptr)
        return STR("");
    *name = str_between(line.ptr + 1, end);
    return str_between(end + 1, line.ptr + line.len);
}

/* The word that follows `mark`. */
static struct str field_of(struct str fields, struct str mark)
{
    struct str rest = text_after(fields, mark);
    return rest.len ? str_cut(&rest, ' ') : STR("");
}

static struct str id_of(struct str fields)
{
    const struct str marks[] = {STR(" #"),  STR(" Id="),  STR(" id="),
                                STR(" t@"), STR(" tid="), STR(" nid=")};
    struct str id = STR("");
    for (size_t i = 0; i < COUNT_OF(marks) && (!id.len || !is_digit(*id.ptr)); i++)
        id = field_of(fields, marks[i]);
    return id.len && is_digit(*id.ptr) ? id : STR("");
}

static bool is_header(struct str line)
{
    struct str name, fields = split_header(line, &name);
    return id_of(fields).len || str_find(fields, STR(" prio="));
}

static bool is_frame(struct str line)
{
    return str_starts(line, STR("at ")) && memchr(line.ptr, '(', line.len);
}

static void read_state(struct dump *dump, struct str text)
{
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        if (str_find(text, str_of(states[i]))) {
            dump_thread(dump)->state = dump_text(dump, str_of(states[i]));
            dump_thread(dump)->runnable = i == 0;
            return;
        }
    }
}

/* "<0x69dc00e20> (a shop.Stock)" or "shop.Stock@1b6d3586". NO_ID if the dump does not know it. */
static uint32_t read_object(struct dump *dump, struct str text, struct str *class)
{
    text = str_trim(text);
    *class = text_after(text, STR("> (a "));
    if (class->len) {
        *class = str_cut(class, ')');
        return dump_text(dump, str_cut(&text, '>'));
    }
    struct str word = str_cut(&text, ' '), hash = word;
    *class = str_cut(&hash, '@');
    return hash.len ? dump_text(dump, word) : NO_ID;
}

/* A thread parks on conditions, latches and queues too, and there it waits for no holder. */
static bool is_lock_class(struct str class)
{
    return str_find(class, STR("Lock$NonfairSync")) || str_find(class, STR("Lock$FairSync")) ||
           str_ends(class, STR(".StampedLock"));
}

static void read_wait(struct dump *dump, struct str text)
{
    struct dumped_thread *thread = dump_thread(dump);
    struct str class, owner = text_after(text, STR(" owned by \""));
    uint32_t object = read_object(dump, text, &class);
    thread->has_released = object == NO_ID && str_find(text, STR("<no object"));
    if (object == NO_ID)
        return;
    thread->awaited = object;
    strbuf_truncate(&dump->text, 0);
    jfr_add_type_name(&dump->text, class);
    thread->class = dump_text(dump, strbuf_str(&dump->text));
    thread->queued = thread->state == dump_text(dump, STR("BLOCKED")) || is_lock_class(class);
    if (owner.len)
        thread->holder_name = dump_text(dump, str_cut(&owner, '"'));
}

static void read_header(struct dump *dump, struct str line)
{
    struct str name = STR(""), fields = split_header(line, &name);
    dump_add_thread(dump, name.len ? name : STR("(unnamed)"), id_of(fields));
    dump->awaits_trailer |= dump->is_titled && str_find(fields, STR(" tid=0x"));
    struct str rest = fields;
    read_state(dump, str_cut(&rest, '@'));
    struct str awaited = text_after(fields, STR(" on "));
    if (awaited.len && dump_thread(dump)->state != NO_ID) {
        str_skip(&awaited, STR("lock="));
        read_wait(dump, awaited);
    }
}

static void read_lock_line(struct dump *dump, struct str line)
{
    const struct str waits[] = {STR("waiting to lock"), STR("waiting to re-lock in wait()"),
                                STR("blocked on"), STR("parking to wait for"), STR("waiting on")};
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        if (str_skip(&line, waits[i])) {
            read_wait(dump, line);
            return;
        }
    }
    bool is_monitor = str_skip(&line, STR("locked"));
    struct str class;
    uint32_t object = read_object(dump, line, &class);
    /* A thread in Object.wait is shown to have locked what it has let go of. */
    struct dumped_thread *thread = dump_thread(dump);
    if (is_monitor && thread->has_released)
        read_wait(dump, line);
    if (object != NO_ID && object != thread->awaited)
        *id_map_at(&dump->owners, object) = (uint32_t)dump->threads.count - 1;
}

/* Removes "java.base@17.0.2/" or "app//", but not the slash in "Shop$$Lambda/0x4e040888.run". */
static struct str take_module(struct str *text)
{
    struct str module = STR("");
    for (const char *slash; (slash = memchr(text->ptr, '/', text->len));) {
        struct str rest = str_between(slash + 1, text->ptr + text->len);
        if (rest.len && is_digit(*rest.ptr))
            break;
        module = str_between(text->ptr, slash);
        *text = rest;
    }
    return str_cut(&module, '@');
}

/* As in a JFR recording, a file has the folders of its package: "shop/Stock.java". */
static void add_file(struct strbuf *out, struct str class, struct str file)
{
    size_t start = out->count;
    if (!jfr_add_source_file(out, class) || !memchr(file.ptr, '.', file.len))
        return;
    struct str path = str_after(strbuf_str(out), start);
    strbuf_truncate(out, out->count - str_basename(path).len);
    strbuf_add(out, file);
}

static void read_frame(struct dump *dump, struct str text)
{
    struct str name = str_trim(str_cut(&text, '('));
    struct definition place = {.file = str_cut(&text, ')')};
    struct str module = take_module(&name), module_by_file = take_module(&place.file);
    definition_split_place(&place);
    const char *dot = memrchr(name.ptr, '.', name.len);
    struct str class = str_between(name.ptr, dot ? dot : name.ptr);

    struct strbuf *out = &dump->text;
    strbuf_truncate(out, 0);
    jfr_add_class_name(out, class);
    strbuf_add(out, str_after(name, class.len));
    size_t length = out->count;
    add_file(out, class, place.file);
    struct str both = strbuf_str(out);
    name = length ? (struct str){both.ptr, length} : STR("???");
    dump_add_frame(dump,
                   builder_function_in(dump->builder, name, module.len ? module : module_by_file,
                                       str_after(both, length)),
                   place.line);
}

static bool read_line(struct dump *dump, struct str line, size_t indent)
{
    (void)indent;
    struct dumped_thread *thread = dump_thread(dump);
    if (is_frame(line) && memchr(line.ptr, ')', line.len))
        read_frame(dump, str_after(line, strlen("at ")));
    else if (str_starts(line, STR("at ")))
        diag_count(dump->in->diag, "skipped lines that look like damaged frames");
    else if (str_skip(&line, STR("java.lang.Thread.State:")))
        read_state(dump, line);
    else if (str_skip(&line, STR("- ")))
        read_lock_line(dump, str_trim(line));
    else if (str_starts(line, STR("Mounted virtual thread")))
        thread->carrier_frames = thread->frames;
    else if (str_is(line, "..."))
        thread->truncated = true;
    else
        return str_starts(line, STR("Locked ownable synchronizers")) ||
               str_starts(line, STR("Locked synchronizers")) ||
               str_starts(line, STR("Number of locked synchronizers"));
    return true;
}

static bool is_title(struct str line)
{
    return str_find(line, STR("Full thread dump"));
}

/* The JVM's report of a deadlock names holders that the stacks show only with `jstack -l`. */
static bool read_other(struct dump *dump, struct str line)
{
    struct str holder = text_after(line, STR("which is held by \""));
    if (is_title(line)) {
        dump->is_titled = true;
    } else if (str_starts(line, STR("JNI global ref"))) {
        dump->awaits_trailer = false;
    } else if (line.len > 3 && line.ptr[0] == '"' && str_ends(line, STR("\":"))) {
        dump->subject = dump_text(dump, (struct str){line.ptr + 1, line.len - 3});
    } else if (holder.len > 1 && dump->subject != NO_ID) {
        holder.len--;
        *id_map_at(&dump->told, dump->subject) = dump_text(dump, holder);
    } else {
        return str_starts(line, STR("Found one Java-level deadlock"));
    }
    return true;
}

const struct dialect dialect_java = {is_header, is_frame,   read_header, read_line,
                                     is_title,  read_other, NULL};
