#include "src/symbols/lists.h"

#include <ctype.h>
#include <errno.h>
#include <unistd.h>

enum { BLOCK = 1 << 20, MOST_BYTES = 1 << 30 };

/* Files in /proc have no size. Frees the path. */
static bool read_text(struct strbuf *text, char *path)
{
    struct stat status;
    int descriptor = open_regular(path, &status);
    free(path);
    text->count = 0;
    if (descriptor < 0)
        return false;
    VEC_RESERVE(*text, MIN((size_t)status.st_size, MOST_BYTES) + BLOCK + 1);
    for (ssize_t count = 1; count > 0 && text->count < MOST_BYTES;) {
        VEC_RESERVE(*text, text->count + BLOCK + 1);
        count = TEMP_FAILURE_RETRY(read(descriptor, text->at + text->count, BLOCK));
        text->count += (size_t)MAX(count, 0);
        text->at[text->count] = '\0';
    }
    close(descriptor);
    return text->count > 0;
}

/* Takes a number and the blank after it. */
static bool take_hex(struct str *line, uint64_t *value)
{
    str_skip(line, STR("0x"));
    size_t length = 0;
    uint64_t sum = 0;
    for (unsigned digit;
         length < line->len && isxdigit((int)(digit = (unsigned char)line->ptr[length])); length++)
        sum = sum << 4 | ((digit & 15) + 9 * (digit >> 6));
    *value = sum;
    *line = str_after(*line, length);
    return length && str_skip(line, STR(" "));
}

static void add(struct symbol_list *list, uint64_t start, uint64_t end, struct str name)
{
    ranges_add(&list->ranges, start, end, (uint32_t)(name.ptr - list->text.at));
}

/* A line is START SIZE NAME. Where code has been replaced, the later line wins. */
bool symbol_list_read_jit(struct symbol_list *list, const struct wanted_file *wanted)
{
    if (!read_text(&list->text, xformat("%s%s", wanted->root, wanted->path)) && *wanted->root)
        read_text(&list->text, xformat("%s/%s", wanted->root, basename(wanted->path)));
    for (struct str rest = strbuf_str(&list->text); rest.len;) {
        struct str line = str_cut(&rest, '\n');
        uint64_t start, size;
        if (take_hex(&line, &start) && take_hex(&line, &size))
            add(list, start, start + size, line);
    }
    ranges_finish(&list->ranges);
    return list->ranges.count > 0;
}

static bool is_running(const struct wanted_file *kernel, struct strbuf *scratch)
{
    if (!*kernel->id.hex || !read_text(scratch, xstrdup("/sys/kernel/notes")))
        return kernel->same_kernel;
    struct build_id running = build_id_in_notes(strbuf_str(scratch));
    return build_id_matches(&kernel->id, &running);
}

/* A line is ADDRESS TYPE NAME. Every address is 0 for a user who may not see them. */
static bool read_kallsyms(struct symbol_list *list, char *path, struct str anchor,
                          uint64_t anchor_address)
{
    bool anchored = false;
    read_text(&list->text, path);
    for (struct str rest = strbuf_str(&list->text); rest.len;) {
        struct str line = str_cut(&rest, '\n');
        uint64_t start;
        if (!take_hex(&line, &start) || !start || line.len < 3)
            continue;
        struct str name = str_after(line, 2);
        if (anchor_address && !anchored && str_equal(name, anchor)) {
            list->shift = start - anchor_address;
            anchored = true;
        }
        if (!str_ends(name, STR("]")))
            list->core_end = MAX(list->core_end, start);
        if (strchr("TtWwDdBb", line.ptr[0]))
            add(list, start, UINT64_MAX, name);
    }
    if (!anchored)
        list->ranges.count = 0;
    ranges_end_at_next(&list->ranges, NULL, NULL);
    ranges_finish(&list->ranges);
    return list->ranges.count > 0;
}

bool symbol_list_read_kernel(struct symbol_list *list, const struct wanted_file *wanted,
                             struct str anchor, uint64_t anchor_address)
{
    bool cached = read_kallsyms(list, cached_path(wanted, "kallsyms"), anchor, anchor_address);
    if (cached && !list->shift)
        return true;
    /* perf caches the list of one boot. The running one may be the recorded one, drivers and all.
     */
    struct symbol_list current = {0};
    bool found =
        (*wanted->root || is_running(wanted, &current.text)) &&
        read_kallsyms(&current, xformat("%s/proc/kallsyms", wanted->root), anchor, anchor_address);
    symbol_list_free(found ? list : &current);
    if (found)
        *list = current;
    return found || cached;
}

struct str symbol_list_name(const struct symbol_list *list, uint64_t address)
{
    const struct address_range *range = ranges_find(&list->ranges, address + list->shift);
    if (!range)
        return STR("");
    struct str rest = str_after(strbuf_str(&list->text), range->id);
    return str_trim(str_cut(&rest, '\n'));
}

void symbol_list_free(struct symbol_list *list)
{
    free(list->text.at);
    free(list->ranges.at);
}
