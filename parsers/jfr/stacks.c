#include "parsers/jfr/stacks.h"

#include "parsers/jfr/classes.h"
#include "src/base/sixteen.h"

/* What an entry has been found to stand for; 0 until it is needed. */
struct jfr_memo {
    uint32_t frame[2];            /* of a method: as Java code, and as machine code */
    uint32_t member, name_length; /* of a class: a function whose name starts with its own */
    uint8_t frame_type;           /* + 1 */
    uint8_t state;                /* + 1 */
};

/* Stacks are most of a file, and repeat a few frames. This spares them the decoding. */
struct jfr_recent {
    uint64_t key;
    uint32_t chunk, frame;
};

enum { RECENT_BITS = 14 };

/* Valid until the next call. */
static inline struct jfr_memo *memo_of(struct jfr_stacks *stacks, uint32_t entry)
{
    size_t index = (uint32_t)(entry + 1);
    VEC_EXTEND(stacks->memos, index + 1);
    return &stacks->memos.at[index];
}

void jfr_stacks_reset(struct jfr_stacks *stacks)
{
    if (!stacks->chunks++)
        stacks->recent = xcalloc(1 << RECENT_BITS, sizeof *stacks->recent);
    stacks->memos.count = 0;
    VEC_EXTEND(stacks->memos, stacks->chunk->entries.count + 1);
}

void jfr_stacks_free(struct jfr_stacks *stacks)
{
    free(stacks->memos.at);
    free(stacks->recent);
    id_map_free(&stacks->sites);
    free(stacks->path.at);
    free(stacks->name.at);
}

/* For machine code, async-profiler gives the library as the class, and the symbol as the method. */
static uint32_t read_method(struct jfr_stacks *stacks, uint32_t entry, bool machine_code)
{
    struct jfr_chunk *chunk = stacks->chunk;
    struct jfr_record method, class;
    struct strbuf *full = &stacks->name;
    jfr_read_entry(chunk, entry, &method);
    uint32_t class_entry = jfr_entry_of(chunk, &method, F_TYPE);
    struct jfr_memo known = *memo_of(stacks, class_entry);
    strbuf_truncate(full, 0);
    if (known.member && !machine_code) {
        strbuf_add(full, (struct str){builder_frame(stacks->builder, known.member)->name,
                                      known.name_length});
    } else {
        jfr_read_entry(chunk, class_entry, &class);
        (machine_code ? strbuf_add : jfr_add_class_name)(full, jfr_text(chunk, &class, F_NAME));
    }
    struct str owner = strbuf_str(full), name = jfr_text(chunk, &method, F_NAME);
    if (!owner.len && !name.len)
        return builder_marker(stacks->builder, "[unknown]");
    if (machine_code || !owner.len)
        return builder_function_in(stacks->builder, name.len ? name : owner, owner, STR(""));
    if (name.len)
        strbuf_putc(full, '.');
    strbuf_add(full, name);
    struct jfr_memo *memo = memo_of(stacks, class_entry);
    memo->name_length = (uint32_t)owner.len;
    return memo->member = builder_function(stacks->builder, strbuf_str(full));
}

static inline uint32_t frame_of(struct jfr_stacks *stacks, uint32_t entry, bool machine_code)
{
    uint32_t *frame = &memo_of(stacks, entry)->frame[machine_code];
    if (!*frame)
        *frame = read_method(stacks, entry, machine_code);
    return *frame;
}

uint32_t jfr_method(struct jfr_stacks *stacks, uint32_t entry)
{
    return frame_of(stacks, entry, false);
}

static enum frame_type frame_type_named(struct str description)
{
    static const struct {
        const char *description;
        enum frame_type type;
    } types[] = {
        {"Interpreted", TYPE_INTERPRETED}, {"JIT compiled", TYPE_COMPILED},
        {"C1 compiled", TYPE_COMPILED},    {"Inlined", TYPE_INLINED},
        {"Native", TYPE_NATIVE},           {"C++", TYPE_NATIVE},
        {"Kernel", TYPE_NATIVE},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (str_is(description, types[i].description))
            return types[i].type;
    return FRAME_TYPE_COUNT;
}

static enum frame_type frame_type_of(struct jfr_stacks *stacks, const struct jfr_record *frame)
{
    uint32_t entry = jfr_entry_of(stacks->chunk, frame, F_TYPE);
    struct jfr_memo *memo = memo_of(stacks, entry);
    if (!memo->frame_type)
        memo->frame_type = (uint8_t)(frame_type_named(jfr_entry_text(stacks->chunk, entry)) + 1);
    return (enum frame_type)(memo->frame_type - 1);
}

/* The function at the line that a frame gives, if it has source code. */
static uint32_t at_line(struct jfr_stacks *stacks, uint32_t function,
                        const struct jfr_record *frame)
{
    int64_t line = jfr_number(frame, F_LINE_NUMBER);
    if (line <= 0 || line > INT32_MAX)
        return function;
    uint32_t *site = id_map_at(&stacks->sites, id_pair(function, (uint32_t)line));
    if (*site == NO_ID) {
        struct jfr_chunk *chunk = stacks->chunk;
        struct jfr_record method, class;
        jfr_read_entry(chunk, jfr_entry_of(chunk, frame, F_METHOD), &method);
        jfr_read_entry(chunk, jfr_entry_of(chunk, &method, F_TYPE), &class);
        strbuf_truncate(&stacks->name, 0);
        bool has_source = frame_type_of(stacks, frame) != TYPE_NATIVE &&
                          jfr_add_source_file(&stacks->name, jfr_text(chunk, &class, F_NAME));
        *site = has_source
                    ? builder_at_line(stacks->builder, function, strbuf_str(&stacks->name), line)
                    : function;
    }
    return *site;
}

/* As the JVM lays frames out: in place, with the method's key before a few other numbers. */
static bool starts_with_method(const struct jfr_field *frames)
{
    const struct jfr_type *type = frames->type;
    return frames->shape != JFR_KEY && type->all_varints && type->field_count > 1 &&
           type->slot[F_METHOD] == type->fields && type->fields->shape == JFR_KEY &&
           type->fields->type;
}

/* And with the line next. */
static bool starts_with_line(const struct jfr_field *frames)
{
    const struct jfr_type *type = frames->type;
    return starts_with_method(frames) && type->field_count > 2 &&
           type->slot[F_LINE_NUMBER] == type->fields + 1 && type->fields[1].shape == JFR_INT;
}

/* The bytes of the first `count` numbers, given a bit for each byte that ends one; or over 16. */
static inline size_t length_of_numbers(uint64_t ends, size_t count)
{
    while (--count)
        ends &= ends - 1;
    return (size_t)__builtin_ctzll(ends | 1 << 16) + 1;
}

/* Decodes a frame only if the bytes of its method, and line if wanted, were not lately seen. */
static void read_outer_frames(struct jfr_stacks *stacks, const struct jfr_type *type,
                              struct jfr_cursor cursor, size_t count, bool with_lines)
{
    VEC_RESERVE(stacks->path, stacks->path.count + count);
    uint32_t *path = stacks->path.at + stacks->path.count;
    stacks->path.count += count;
    for (const char *at = (const char *)cursor.at; count--; path++) {
        uint64_t ends = BITS_WHERE(sixteen_at(at) < 0x80);
        size_t keyed = length_of_numbers(ends, 1 + with_lines),
               whole = length_of_numbers(ends, type->field_count);
        /* So no number has nine bytes, of which the last does not show that it is the end. */
        bool is_short = keyed <= 8 &&
                        whole <= MIN(keyed + 8, (size_t)((const char *)cursor.end - at)) &&
                        whole <= 16;
        uint64_t key = is_short ? word_at(at) & UINT64_MAX >> (64 - 8 * keyed) : UINT64_MAX;
        struct jfr_recent *recent = &stacks->recent[key * HASH_FACTOR >> (64 - RECENT_BITS)];
        if (is_short && recent->key == key && recent->chunk == stacks->chunks) {
            *path = recent->frame;
            at += whole;
            continue;
        }
        struct jfr_record frame;
        cursor.at = (const uint8_t *)at;
        jfr_read(&cursor, type, &frame);
        at = (const char *)cursor.at;
        *path = frame_of(stacks, jfr_entry_of(stacks->chunk, &frame, F_METHOD), false);
        if (with_lines)
            *path = at_line(stacks, *path, &frame);
        *recent = (struct jfr_recent){key, stacks->chunks, *path};
    }
}

static inline void read_frame(const struct jfr_chunk *chunk, const struct jfr_field *frames,
                              struct jfr_cursor *cursor, struct jfr_record *frame)
{
    if (frames->shape == JFR_KEY)
        jfr_read_entry(chunk, id_map_get(&frames->type->pool, jfr_varint(cursor)), frame);
    else
        jfr_read(cursor, frames->type, frame);
}

/* NULL if the stack trace has no frames that can be read. */
static const struct jfr_field *frames_field(const struct jfr_record *trace)
{
    const struct jfr_field *frames = trace->type->slot[F_FRAMES];
    return frames && frames->is_array && frames->type && frames->type->slot[F_METHOD] ? frames
                                                                                      : NULL;
}

/* Fills stacks->path, leaf first, and returns the type of the leaf. */
static enum frame_type read_frames(struct jfr_stacks *stacks, const struct jfr_field *frames,
                                   const uint8_t *at, bool with_lines)
{
    struct jfr_chunk *chunk = stacks->chunk;
    struct jfr_cursor cursor = {at, chunk->end, false};
    enum frame_type leaf_type = FRAME_TYPE_COUNT;
    size_t count = jfr_count(&cursor);
    if (count > MAX_STACK_DEPTH) {
        profile_too_deep(chunk->diag);
        return leaf_type;
    }
    struct jfr_record frame = {0};
    for (size_t i = 0; i < count; i++) {
        if (i == 1 && !chunk->from_async_profiler &&
            (with_lines ? starts_with_line(frames) : starts_with_method(frames))) {
            read_outer_frames(stacks, frames->type, cursor, count - 1, with_lines);
            break;
        }
        read_frame(chunk, frames, &cursor, &frame);
        if (!i)
            leaf_type = frame_type_of(stacks, &frame);
        /* In the JVM's own recordings, a native frame is a Java method that is declared native. */
        bool machine_code =
            chunk->from_async_profiler && frame_type_of(stacks, &frame) == TYPE_NATIVE;
        uint32_t function = frame_of(stacks, jfr_entry_of(chunk, &frame, F_METHOD), machine_code);
        if (with_lines)
            function = at_line(stacks, function, &frame);
        VEC_PUSH(stacks->path, function);
    }
    return leaf_type;
}

struct jfr_stack jfr_stack(struct jfr_stacks *stacks, uint32_t entry, uint32_t thread,
                           bool with_lines)
{
    struct builder *builder = stacks->builder;
    struct jfr_stack stack = {.node = thread, .leaf_type = FRAME_TYPE_COUNT};
    struct jfr_record trace;
    jfr_read_entry(stacks->chunk, entry, &trace);
    const struct jfr_field *frames = frames_field(&trace);
    stacks->path.count = 0;
    if (frames)
        stack.leaf_type =
            (uint8_t)read_frames(stacks, frames, trace.value[F_FRAMES].at, with_lines);

    stack.truncated = stacks->path.count && jfr_number(&trace, F_TRUNCATED);
    if (stack.truncated)
        stack.node = builder_child(builder, thread, builder_marker(builder, "[truncated stacks]"));
    for (size_t i = stacks->path.count; i--;)
        stack.node = builder_child(builder, stack.node, stacks->path.at[i]);
    return stack;
}

size_t jfr_inner_methods(struct jfr_stacks *stacks, uint32_t entry, uint32_t *methods, size_t most)
{
    struct jfr_chunk *chunk = stacks->chunk;
    struct jfr_record trace, frame = {0};
    jfr_read_entry(chunk, entry, &trace);
    const struct jfr_field *frames = frames_field(&trace);
    if (!frames)
        return 0;
    struct jfr_cursor cursor = {trace.value[F_FRAMES].at, chunk->end, false};
    size_t count = jfr_count(&cursor);
    count = MIN(count, most);
    for (size_t i = 0; i < count; i++) {
        read_frame(chunk, frames, &cursor, &frame);
        methods[i] = jfr_entry_of(chunk, &frame, F_METHOD);
    }
    return count;
}

enum jfr_state jfr_state(struct jfr_stacks *stacks, uint32_t entry)
{
    struct jfr_memo *memo = memo_of(stacks, entry);
    if (!memo->state) {
        struct str name = jfr_entry_text(stacks->chunk, entry);
        enum jfr_state state = str_is(name, "STATE_RUNNABLE") ? STATE_RUNNABLE : STATE_OTHER;
        memo->state = (uint8_t)((str_is(name, "STATE_SLEEPING") ? STATE_SLEEPING : state) + 1);
    }
    return (enum jfr_state)(memo->state - 1);
}
