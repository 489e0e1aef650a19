/*
 * jstack, jcmd Thread.print and kill -3; and the like text that ThreadMXBean gives.
 *
 *     "worker-1" #22 prio=5 tid=0x00007f5e nid=0x3690 waiting for monitor entry
 *        java.lang.Thread.State: BLOCKED (on object monitor)
 *         at shop.Stock.take(Stock.java:40)
 *         - waiting to lock <0x000000069dc00e20> (a shop.Stock)
 *
 * jcmd Thread.dump_to_file, which alone has all virtual threads, as text or JSON. JDK 21 has no
 * states, no locks and no "at".
 *
 *     #24 "" virtual BLOCKED 2026-01-30T05:23:57.42Z
 *         at shop.Stock.take(Stock.java:40)
 *         - waiting to lock <shop.Stock@1f64484a>
 */
#include "parsers/jfr/classes.h"
#include "parsers/thread_dump/dump.h"
#include "src/input/json.h"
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
    struct str word = str_skip(&text, STR("<")) ? str_cut(&text, '>') : str_cut(&text, ' '),
               hash = word;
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

/* A thread in Object.wait is shown to have locked what it has let go of. */
static void read_held(struct dump *dump, struct str text)
{
    struct str class;
    uint32_t object = read_object(dump, text, &class);
    if (object != NO_ID && object != dump_thread(dump)->awaited)
        *id_map_at(&dump->owners, object) = (uint32_t)dump->threads.count - 1;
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
    if (str_skip(&line, STR("locked")) && dump_thread(dump)->has_released)
        read_wait(dump, line);
    read_held(dump, line);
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

static bool split_file_header(struct str line, struct str *id, struct str *name, struct str *fields)
{
    if (!str_skip(&line, STR("#")))
        return false;
    *id = str_cut(&line, ' ');
    struct str rest = *id;
    *name = (struct str){0};
    *fields = split_header(line, name);
    return skip_digits(&rest) && !rest.len && name->ptr;
}

static bool is_file_header(struct str line)
{
    struct str id, name, fields;
    return split_file_header(line, &id, &name, &fields);
}

static bool is_file_frame(struct str line)
{
    str_skip(&line, STR("at "));
    struct str name = str_cut(&line, '(');
    return str_ends(line, STR(")")) && memchr(name.ptr, '.', name.len) &&
           !memchr(name.ptr, ' ', name.len);
}

/* Virtual threads seldom have names, and a holder needs one. */
static void add_file_thread(struct dump *dump, struct str name, struct str id)
{
    char *numbered = xformat("#%.*s", STR_SHOWN(id));
    dump_add_thread(dump, name.len ? name : str_of(numbered), id);
    free(numbered);
}

static void read_file_header(struct dump *dump, struct str line)
{
    struct str id, name, fields;
    if (!split_file_header(line, &id, &name, &fields))
        return;
    add_file_thread(dump, name, id);
    read_state(dump, fields);
}

static bool read_file_line(struct dump *dump, struct str line, size_t indent)
{
    if (is_frame(line) || !is_file_frame(line))
        return read_line(dump, line, indent);
    read_frame(dump, line);
    return true;
}

const struct dialect dialect_java_file = {.is_header = is_file_header,
                                          .is_frame = is_file_frame,
                                          .read_header = read_file_header,
                                          .read_line = read_file_line};

bool java_json_sniff(struct str head)
{
    static const char *const path = "threadDump.threadContainers";
    return json_find_paths(head, &path, 1);
}

/* Moves to the value of this key, in an object that was entered. False at the object's end. */
static bool find_key(struct json *json, const char *wanted)
{
    for (struct str key; json_key(json, &key); json_skip(json))
        if (str_is(key, wanted))
            return true;
    return false;
}

static void read_json_monitors(struct dump *dump, struct json *json)
{
    for (bool more = json_array(json); more && json_item(json);)
        for (bool inside = json_object(json); inside && find_key(json, "locks");)
            for (bool locks = json_array(json); locks && json_item(json);)
                read_held(dump, json_text(json));
}

/* The JDK writes a thread's id and name first, and then its state, its wait and its locks. */
static void read_json_thread(struct dump *dump, struct json *json, struct strbuf *id)
{
    bool is_named = false;
    strbuf_truncate(id, 0);
    for (struct str key; json_key(json, &key);) {
        if (str_is(key, "tid")) {
            json_copy(json, id);
        } else if (!is_named && str_is(key, "name")) {
            add_file_thread(dump, json_text(json), strbuf_str(id));
            is_named = true;
        } else if (!is_named) {
            if (str_is(key, "stack"))
                diag_count(dump->in->diag, "skipped stacks that stand before their thread's name");
            json_skip(json);
        } else if (str_is(key, "state")) {
            read_state(dump, json_text(json));
        } else if (str_is(key, "blockedOn") || str_is(key, "waitingOn")) {
            read_wait(dump, json_text(json));
        } else if (str_is(key, "parkBlocker")) {
            for (bool inside = json_object(json); inside && find_key(json, "object");)
                read_wait(dump, json_text(json));
        } else if (str_is(key, "stack")) {
            for (bool more = json_array(json); more && json_item(json);)
                read_frame(dump, json_text(json));
        } else if (str_is(key, "monitorsOwned")) {
            read_json_monitors(dump, json);
        } else {
            json_skip(json);
        }
    }
}

static void read_json_container(struct dump *dump, struct json *json, struct strbuf *id)
{
    while (find_key(json, "threads"))
        for (bool more = json_array(json); more && json_item(json);)
            if (json_object(json))
                read_json_thread(dump, json, id);
}

void java_json_read(struct dump *dump)
{
    struct json json;
    struct strbuf id = {0};
    json_open(&json, dump->in);
    for (bool in_file = json_object(&json); in_file && find_key(&json, "threadDump");)
        for (bool inside = json_object(&json); inside && find_key(&json, "threadContainers");)
            for (bool more = json_array(&json); more && json_item(&json);)
                if (json_object(&json))
                    read_json_container(dump, &json, &id);
    json_close(&json);
    free(id.at);
}
