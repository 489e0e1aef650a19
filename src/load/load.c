#include "src/load/load.h"

#include <sys/stat.h>

#include "src/load/demangle.h"
#include "src/model/merge.h"

static _Thread_local const char *latest_input;

const char *load_latest_input(void)
{
    return latest_input;
}

/* A file of the whole name wins. Otherwise either side of the colon may hold colons too. */
struct location load_locate(const char *word)
{
    struct stat status;
    bool exists = strcmp(word, "-") == 0 || stat(word, &status) == 0;
    for (const char *colon = strchr(word, ':'); !exists && colon; colon = strchr(colon + 1, ':')) {
        char *path = str_dup(str_between(word, colon));
        if (store_is_database(path))
            return (struct location){path, colon + 1, true};
        free(path);
    }
    return (struct location){xstrdup(word), NULL,
                             strcmp(word, "-") != 0 && store_is_database(word)};
}

static struct profile *read_file(const struct read_options *reading, const char *path,
                                 const char *shown, struct diag *diag)
{
    diag->source = shown;
    struct input *in = input_open(path, reading->encoding, &reading->progress, diag);
    struct profile *profile = in ? format_read(in, reading) : NULL;
    input_close(in);
    if (profile)
        profile->source = profile_text(profile, str_of(basename(shown)));
    diag->source = NULL;
    return profile;
}

/* What every loaded profile goes through. `word` names it in messages. */
static struct profile *admit(const struct loader *loader, struct profile *profile, const char *word,
                             struct diag *diag)
{
    if (profile && loader->demangle)
        profile = merge_renamed(profile, demangled, diag);
    if (loader->loaded)
        loader->loaded(loader->reading.progress.context, word, profile);
    if (profile && profile->warnings.count && loader->strict) {
        diag_fail(diag, "%s: stopped by --strict: %s", word, profile->warnings.at[0]);
        profile_free(profile);
        return NULL;
    }
    return profile;
}

struct profile *load_stored(const struct loader *loader, struct store *store, const char *name,
                            enum depth depth, struct diag *diag)
{
    if (loader->file_option)
        diag_fail(diag,
                  "--%s acts when a file is read, so it cannot be given with a database; give it "
                  "to import",
                  loader->file_option);
    if (loader->demangle)
        depth = MAX(depth, DEPTH_TREE);
    if (dimensions_any(loader->reading.dimensions))
        depth = DEPTH_PIECES;
    if (store && loader->reading.progress.report)
        store_watch(store, loader->reading.progress.report, loader->reading.progress.context);
    struct profile *profile = store && !diag->failed ? store_load(store, name, depth) : NULL;
    return admit(loader, profile, profile ? profile->name : "", diag);
}

struct profile *load_input(const struct loader *loader, const char *word, enum depth depth,
                           struct diag *diag)
{
    struct location location = load_locate(word);
    struct profile *profile;
    const char *shown = latest_input = strcmp(word, "-") == 0 ? "standard input" : word;
    if (location.is_database) {
        struct store *store = store_open(location.path, STORE_READ, diag);
        profile = load_stored(loader, store, location.name, depth, diag);
        store_close(store);
    } else {
        profile = admit(loader, read_file(&loader->reading, word, shown, diag), shown, diag);
    }
    free(location.path);
    return profile;
}

/* By word, what its cost is labelled with: the file's name, or the word if that name comes twice.
 */
static const char **input_names(const char *const *words, size_t count)
{
    const char **names = xmalloc(count, sizeof *names);
    struct interner seen = {0};
    VEC(size_t) first = {0};
    for (size_t i = 0; i < count; i++) {
        names[i] = strcmp(words[i], "-") == 0 ? "stdin" : str_basename(str_of(words[i])).ptr;
        uint32_t id = intern(&seen, str_of(names[i]));
        if (id >= first.count) {
            VEC_PUSH(first, i);
        } else {
            names[i] = words[i];
            names[first.at[id]] = words[first.at[id]];
        }
    }
    free(first.at);
    interner_free(&seen);
    return names;
}

struct profile *load_merged(const struct loader *loader, const char *const *words, size_t count,
                            enum depth depth, struct diag *diag)
{
    if (count == 1)
        return load_input(loader, words[0], depth, diag);
    struct merger *merger = merge_begin(loader->reading.dimensions, diag);
    const char **names = input_names(words, count);
    for (size_t i = 0; i < count && !diag->failed; i++) {
        struct profile *part = load_input(loader, words[i], MAX(depth, DEPTH_TREE), diag);
        diag->source = words[i];
        if (part)
            merge_add(merger, part, names[i]);
        diag->source = NULL;
        profile_free(part);
    }
    free(names);
    return merge_finish(merger);
}
