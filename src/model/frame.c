#include "src/model/frame.h"

#include <assert.h>

#include "src/base/text.h"

void frames_init(struct frame_table *frames)
{
    *frames = (struct frame_table){0};
    frames_marker(frames, "[root]");
}

/* The arrays are the base's own until a frame is added. */
void frames_init_over(struct frame_table *frames, const struct frame_table *base)
{
    assert(!base->base);
    *frames = (struct frame_table){
        .at = base->at, .count = base->count, .is_thread = base->is_thread, .base = base};
}

static size_t base_count(const struct frame_table *frames)
{
    return frames->base ? frames->base->count : 0;
}

void frames_free(struct frame_table *frames)
{
    if (frames->count > base_count(frames)) {
        free(frames->at);
        free(frames->is_thread.at);
    }
    free(frames->ranks.at);
    free(frames->scratch.at);
    interner_free(&frames->keys);
}

static uint32_t find_key(const struct frame_table *frames, struct str key)
{
    uint32_t id = frames->base ? intern_find(&frames->base->keys, key) : NO_ID;
    if (id != NO_ID)
        return id;
    id = intern_find(&frames->keys, key);
    return id == NO_ID ? NO_ID : id + (uint32_t)base_count(frames);
}

/* Equals frames->count if the key is new. */
static uint32_t add_key(struct frame_table *frames, struct str key)
{
    uint32_t id = frames->base ? intern_find(&frames->base->keys, key) : NO_ID;
    return id != NO_ID ? id : intern(&frames->keys, key) + (uint32_t)base_count(frames);
}

/* A bare function's key is its name. Any other is name NUL module NUL file NUL kind. */
static struct str make_key(struct frame_table *frames, enum frame_kind kind,
                           const struct str parts[3], void (*append)(struct strbuf *, struct str))
{
    struct strbuf *key = &frames->scratch;
    strbuf_truncate(key, 0);
    append(key, parts[0]);
    if (kind != FRAME_FUNCTION || parts[1].len || parts[2].len) {
        strbuf_putc(key, '\0');
        append(key, parts[1]);
        strbuf_putc(key, '\0');
        append(key, parts[2]);
        strbuf_add(key, (struct str){(char[]){'\0', (char)kind}, 2});
    }
    return strbuf_str(key);
}

static void add_frame(struct frame_table *frames, struct frame frame)
{
    size_t count = frames->count;
    if (frames->base && count == frames->base->count) {
        frames->at = memcpy(xmalloc(count, sizeof frame), frames->at, count * sizeof frame);
        frames->is_thread.at =
            memcpy(xmalloc(count, sizeof(bool)), frames->is_thread.at, count * sizeof(bool));
        frames->capacity = frames->is_thread.capacity = count;
    }
    VEC_PUSH(*frames, frame);
    VEC_PUSH(frames->is_thread, frame.kind == FRAME_THREAD);
}

uint32_t frames_intern(struct frame_table *frames, enum frame_kind kind, struct str name,
                       struct str module, struct str file)
{
    const struct str parts[3] = {name, module, file};
    bool bare = kind == FRAME_FUNCTION && !module.len && !file.len;
    struct str key = bare ? name : make_key(frames, kind, parts, strbuf_add);
    uint32_t id = find_key(frames, key);
    /* A name with NULs in it could be taken for a key of the other sort. */
    if (id != NO_ID && (bare ? !memchr(name.ptr, '\0', name.len) : frames->at[id].kind == kind))
        return id;

    if (!utf8_is_clean(name) || !utf8_is_clean(module) || !utf8_is_clean(file)) {
        frames->escaped_bytes = true;
        key = make_key(frames, kind, parts, utf8_append_clean);
    }
    id = add_key(frames, key);
    if (id == frames->count) {
        struct frame frame = {
            .name = VEC_LAST(frames->keys.keys).ptr, .module = "", .file = "", .kind = kind};
        if (!bare) {
            frame.module = strchr(frame.name, '\0') + 1;
            frame.file = strchr(frame.module, '\0') + 1;
        }
        add_frame(frames, frame);
    }
    return id;
}

uint32_t frames_adopt(struct frame_table *frames, const struct frame *frame)
{
    return frames_intern(frames, frame->kind, str_of(frame->name), str_of(frame->module),
                         str_of(frame->file));
}

uint32_t frames_marker(struct frame_table *frames, const char *name)
{
    return frames_intern(frames, FRAME_MARKER, str_of(name), STR(""), STR(""));
}

bool frame_is_unplaced(const struct frame *frame)
{
    return frame->kind == FRAME_MARKER &&
           (strcmp(frame->name, NOT_IN_THE_TEXT) == 0 || strcmp(frame->name, IN_NO_SELF) == 0);
}

static uint32_t add_copy(struct frame_table *frames, uint32_t function, uint32_t thread,
                         uint32_t site)
{
    function = frames_original(frames, function);
    const uint32_t key[] = {0, function, thread, site}; /* no name starts with four NULs */
    uint32_t id = add_key(frames, (struct str){(const char *)key, sizeof key});
    if (id == frames->count) {
        struct frame copy = frames->at[function];
        copy.original = function;
        copy.thread = thread;
        copy.site = site;
        add_frame(frames, copy);
    }
    return id;
}

uint32_t frames_split(struct frame_table *frames, uint32_t function, uint32_t thread)
{
    return add_copy(frames, function, thread, frames->at[function].site);
}

uint32_t frames_at_site(struct frame_table *frames, uint32_t function, uint32_t site)
{
    return add_copy(frames, function, ROOT_FRAME, site + 1);
}

struct str frame_source(const struct frame *frame)
{
    struct str file = str_of(frame->file);
    for (int numbers = 0; numbers < 2; numbers++) {
        size_t start = file.len;
        while (start && is_digit(file.ptr[start - 1]))
            start--;
        if (start && start < file.len && file.ptr[start - 1] == ':')
            file.len = start - 1;
    }
    return file;
}

struct str path_tail(struct str path, unsigned folders)
{
    size_t start = path.len ? path.len - 1 : 0;
    while (start && (path.ptr[start - 1] != '/' || folders--))
        start--;
    return str_after(path, start);
}

/* Gives one more folder to the namesakes that still look alike. False if none do. */
static bool tell_apart(struct frame_table *frames, uint8_t folders)
{
    struct id_map first = {0};
    bool more = false;
    for (uint32_t id = 0; id < frames->count; id++) {
        struct frame *frame = &frames->at[id];
        if (!frame->has_namesake || frame->folders_needed < folders)
            continue;
        struct str tail = path_tail(str_of(frame_place(frame)), folders);
        uint32_t *other =
            id_map_at(&first, hash_bytes(str_of(frame->name)) * 31 + hash_bytes(tail));
        if (*other == NO_ID)
            *other = id;
        else if (strcmp(frame_place(frame), frame_place(&frames->at[*other])) != 0)
            frame->folders_needed = frames->at[*other].folders_needed = folders + 1;
        more |= frame->folders_needed > folders;
    }
    id_map_free(&first);
    return more;
}

void frames_find_namesakes(struct frame_table *frames)
{
    assert(!frames->base);
    struct id_map first = {0};
    for (uint32_t id = 0; id < frames->count; id++) {
        struct frame *frame = &frames->at[id];
        uint32_t *other = id_map_at(&first, hash_bytes(str_of(frame->name)) + frame->kind);
        if (*other == NO_ID)
            *other = id;
        else
            frame->has_namesake = frames->at[*other].has_namesake = true;
    }
    id_map_free(&first);
    enum { MOST_FOLDERS = 4 };
    for (uint8_t folders = 0; folders < MOST_FOLDERS && tell_apart(frames, folders);)
        folders++;
}

int frame_compare(const struct frame *a, const struct frame *b)
{
    int order = strcmp(a->name, b->name);
    order = order ? order : strcmp(a->module, b->module);
    order = order ? order : strcmp(a->file, b->file);
    return order ? order : COMPARE(a->kind, b->kind);
}
