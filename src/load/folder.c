#include "src/load/folder.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/base/outfile.h"
#include "src/store/store.h"

enum { MOST_NAMED = 20, MOST_DESCENTS = 8, HEADER_BYTES = 256 };

enum verdict { TAKEN, UNKNOWN_FORMAT, OTHER_FORMAT, EMPTY, UNREADABLE, DATABASE, FOLDER, SPECIAL };

static const char *const reasons[] = {
    [UNKNOWN_FORMAT] = "what is not a profile of a known format",
    [OTHER_FORMAT] = "profiles of another format",
    [EMPTY] = "empty files",
    [UNREADABLE] = "what cannot be read",
    [DATABASE] = "databases",
    [FOLDER] = "folders",
    [SPECIAL] = "hidden and special files",
};

struct entry {
    char *path;
    enum verdict verdict;
    const struct format *format;
    bool has_span;
    struct window span;
};

typedef VEC(struct entry) entry_list;

bool is_folder(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static struct entry examine(char *path, const struct read_options *reading)
{
    struct stat status;
    if (basename(path)[0] == '.')
        return (struct entry){.path = path, .verdict = SPECIAL};
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return (struct entry){.path = path, .verdict = UNREADABLE};
    if (!S_ISREG(status.st_mode))
        return (struct entry){.path = path, .verdict = S_ISDIR(status.st_mode) ? FOLDER : SPECIAL};
    if (!status.st_size || store_is_database(path))
        return (struct entry){.path = path, .verdict = status.st_size ? DATABASE : EMPTY};
    struct diag diag = {0};
    struct input *in = input_open(path, reading->encoding, NULL, &diag);
    struct entry entry = {.path = path, .format = in ? format_guess(in) : NULL};
    entry.has_span = entry.format && entry.format->span && input_descriptor(in) >= 0 &&
                     entry.format->span(input_peek(in, HEADER_BYTES), &entry.span);
    input_close(in);
    entry.verdict = entry.format ? TAKEN : diag.failed ? UNREADABLE : UNKNOWN_FORMAT;
    diag_clear(&diag);
    return entry;
}

static int is_below(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static void read_entries(const char *path, const struct read_options *reading, entry_list *entries,
                         struct diag *diag)
{
    struct dirent **found = NULL;
    int count = scandir(path, &found, is_below, versionsort);
    if (count < 0)
        diag_fail(diag, "%s: cannot open it: %s", path, strerror(errno));
    const char *slash = str_ends(str_of(path), STR("/")) ? "" : "/";
    for (int i = 0; i < count; i++) {
        VEC_PUSH(*entries, examine(xformat("%s%s%s", path, slash, found[i]->d_name), reading));
        free(found[i]);
    }
    free(found);
}

/* A format that the user names picks its files. If none looks like it, the unknown ones are it. */
static void pick_format(entry_list *entries, const char *name)
{
    bool found = false;
    for (size_t i = 0; i < entries->count; i++) {
        struct entry *entry = &entries->at[i];
        if (entry->verdict == TAKEN && !str_is_folded(str_of(name), entry->format->name))
            entry->verdict = OTHER_FORMAT;
        found |= entry->verdict == TAKEN;
    }
    for (size_t i = 0; i < entries->count && !found; i++)
        if (entries->at[i].verdict == UNKNOWN_FORMAT)
            entries->at[i].verdict = TAKEN;
}

/* Rules say nothing of what their files look like, so they are applied to all. */
static void take_all_files(entry_list *entries, const char *rules)
{
    for (size_t i = 0; i < entries->count; i++) {
        struct entry *entry = &entries->at[i];
        entry->format = NULL;
        if (entry->verdict <= UNKNOWN_FORMAT)
            entry->verdict = same_file(entry->path, rules) ? UNKNOWN_FORMAT : TAKEN;
    }
}

/* The caller frees it. NULL if no entry has the verdict. */
static char *name_skipped(const entry_list *entries, enum verdict verdict)
{
    struct strbuf text = {0};
    size_t count = 0;
    for (size_t i = 0; i < entries->count; i++) {
        if (entries->at[i].verdict != verdict || count++ >= MOST_NAMED)
            continue;
        if (count == 1)
            strbuf_printf(&text, "skipped %s", reasons[verdict]);
        strbuf_printf(&text, "%s %s", count == 1 ? ":" : ",", basename(entries->at[i].path));
    }
    if (count > MOST_NAMED)
        strbuf_printf(&text, " and %zu more", count - MOST_NAMED);
    return text.at;
}

/* A recording often lies beside a picture or an export of itself. */
static char *warn_of_mixture(const entry_list *entries)
{
    const struct entry *first = NULL;
    for (size_t i = 0; i < entries->count; i++) {
        const struct entry *entry = &entries->at[i];
        if (entry->verdict != TAKEN)
            continue;
        if (first && first->format != entry->format)
            return xformat("%s is %s and %s is %s; if they show one recording it counts twice, so "
                           "choose with --format",
                           basename(first->path), first->format->name, basename(entry->path),
                           entry->format->name);
        first = first ? first : entry;
    }
    return NULL;
}

/* Each starts just where the one before it ends, as the chunks of a JFR repository do. */
static bool is_series(const entry_list *entries)
{
    const struct entry *last = NULL;
    for (const struct entry *entry = entries->at; entry < entries->at + entries->count; entry++) {
        if (entry->verdict != TAKEN)
            continue;
        if (!entry->format || !entry->has_span || (last && last->span.until != entry->span.from))
            return false;
        last = entry;
    }
    return true;
}

static void fail_for_none(const char *path, const entry_list *entries, struct diag *diag)
{
    struct strbuf text = {0};
    for (enum verdict verdict = UNKNOWN_FORMAT; verdict <= SPECIAL; verdict++) {
        char *skipped = name_skipped(entries, verdict);
        if (skipped)
            strbuf_printf(&text, "; %s", skipped);
        free(skipped);
    }
    diag_fail(diag, "%s: the folder holds no profile%s", path, strbuf_text(&text));
    free(text.at);
}

bool folder_list(const char *path, const struct read_options *reading,
                 struct folder_listing *listing, struct diag *diag)
{
    entry_list entries = {0};
    read_entries(path, reading, &entries, diag);
    for (int i = 0; i < MOST_DESCENTS && entries.count == 1 && entries.at->verdict == FOLDER; i++) {
        char *inner = entries.at[--entries.count].path;
        read_entries(inner, reading, &entries, diag);
        free(inner);
    }
    if (reading->rules)
        take_all_files(&entries, reading->rules);
    else if (reading->format)
        pick_format(&entries, reading->format);

    size_t before = listing->paths.count;
    for (size_t i = 0; i < entries.count; i++)
        if (entries.at[i].verdict == TAKEN)
            VEC_PUSH(listing->paths, xstrdup(entries.at[i].path));
    listing->is_series = listing->paths.count > before + 1 && is_series(&entries);
    if (listing->paths.count == before)
        fail_for_none(path, &entries, diag);
    for (enum verdict verdict = TAKEN; verdict <= SPECIAL; verdict++) {
        char *text = verdict == TAKEN ? warn_of_mixture(&entries) : name_skipped(&entries, verdict);
        if (text)
            VEC_PUSH(listing->warnings, text);
    }
    for (size_t i = 0; i < entries.count; i++)
        free(entries.at[i].path);
    free(entries.at);
    return !diag->failed;
}

void folder_listing_free(struct folder_listing *listing)
{
    for (size_t i = 0; i < listing->paths.count; i++)
        free(listing->paths.at[i]);
    for (size_t i = 0; i < listing->warnings.count; i++)
        free(listing->warnings.at[i]);
    free(listing->paths.at);
    free(listing->warnings.at);
    *listing = (struct folder_listing){0};
}

bool folder_holds(const char *path, const struct read_options *reading, const char *file)
{
    struct folder_listing listing = {0};
    struct diag diag = {0};
    bool found = false;
    if (is_folder(path) && folder_list(path, reading, &listing, &diag))
        for (size_t i = 0; i < listing.paths.count; i++)
            found |= same_file(listing.paths.at[i], file);
    folder_listing_free(&listing);
    diag_clear(&diag);
    return found;
}
