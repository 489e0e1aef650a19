#include "src/load/load.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "src/load/batch.h"
#include "src/load/demangle.h"
#include "src/model/merge.h"

static _Thread_local char latest_input[PATH_MAX];

const char *load_latest_input(void)
{
    return *latest_input ? latest_input : NULL;
}

const char *load_shown_name(const char *word)
{
    return strcmp(word, "-") == 0 ? "standard input" : word;
}

/* Returns what messages call it. */
static const char *begin_input(const char *word)
{
    snprintf(latest_input, sizeof latest_input, "%s", load_shown_name(word));
    return load_shown_name(word);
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

/* Closes the input, which is NULL after an error. */
static struct profile *read_opened(const struct read_options *reading, struct input *in,
                                   const char *shown, struct diag *diag)
{
    struct profile *profile = in ? format_read(in, reading) : NULL;
    input_close(in);
    if (profile)
        profile->source = profile_text(profile, str_of(basename(shown)));
    diag->source = NULL;
    return profile;
}

static struct profile *read_file(const struct read_options *reading, const char *path,
                                 const char *shown, struct diag *diag)
{
    diag->source = shown;
    return read_opened(reading, input_open(path, reading->encoding, &reading->progress, diag),
                       shown, diag);
}

/* Hands over warnings; false if they are an error. `word` names their input in messages. */
static bool announce(const struct loader *loader, const text_list *warnings, const char *word,
                     struct diag *diag)
{
    if (loader->loaded)
        loader->loaded(loader->reading.progress.context, word, warnings);
    return !warnings->count || !loader->strict ||
           diag_fail(diag, "%s: stopped by --strict: %s", word, warnings->at[0]);
}

/* What every loaded profile goes through. */
static struct profile *admit(const struct loader *loader, struct profile *profile, const char *word,
                             struct diag *diag)
{
    if (profile && loader->demangle)
        profile = merge_renamed(profile, demangled, diag);
    if (announce(loader, profile ? &profile->warnings : &(text_list){0}, word, diag))
        return profile;
    profile_free(profile);
    return NULL;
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

static struct profile *load_one(const struct loader *loader, const char *word, enum depth depth,
                                struct diag *diag)
{
    struct location location = load_locate(word);
    struct profile *profile;
    const char *shown = begin_input(word);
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

bool load_two_parts(const struct loader *loader, const char *word, struct profile **first,
                    struct profile **second, struct diag *diag)
{
    enum { LONGEST_TEXT = 64 << 20 };
    const char *shown = diag->source = begin_input(word);
    struct read_options reading = loader->reading;
    struct input *in = input_open(word, reading.encoding, &reading.progress, diag);
    struct str text = in && input_next_file(in) ? input_peek(in, LONGEST_TEXT + 1) : STR("");
    if (text.len > LONGEST_TEXT || str_starts(text, STR("SQLite format 3")))
        diag_fail(diag, "diff needs two inputs, or a text with two profiles");
    *first = *second = NULL;
    for (reading.part = 2; reading.part && !diag->failed; reading.part--) {
        diag_clear(diag);
        diag->source = shown;
        struct input *copy = input_from_memory(text, diag);
        struct profile *part = format_read(copy, &reading);
        input_close(copy);
        char *name = xformat("%s, part %d", basename(shown), (int)reading.part);
        if (part)
            part->source = profile_text(part, str_of(name));
        free(name);
        diag->source = NULL;
        *(reading.part == 1 ? first : second) = admit(loader, part, shown, diag);
    }
    input_close(in);
    diag->source = NULL;
    return !diag->failed;
}

/* By word, its label: the file's name, or the word if that name comes twice. */
static const char **input_names(const char *const *words, size_t count)
{
    const char **names = xmalloc(count, sizeof *names);
    struct interner seen = {0};
    size_t *first = xcalloc(count, sizeof *first);
    for (size_t i = 0; i < count; i++) {
        names[i] = strcmp(words[i], "-") == 0 ? "stdin" : str_basename(str_of(words[i])).ptr;
        size_t known = seen.keys.count;
        uint32_t id = intern(&seen, str_of(names[i]));
        if (id == known) {
            first[id] = i;
        } else {
            names[i] = words[i];
            names[first[id]] = words[first[id]];
        }
    }
    free(first);
    interner_free(&seen);
    return names;
}

/* Hands over the listing's warnings from `first` on, as those of `word`. */
static void announce_skipped(const struct loader *loader, const struct folder_listing *listing,
                             size_t first, const char *word, struct diag *diag)
{
    text_list fresh = {0};
    for (size_t i = first; i < listing->warnings.count; i++)
        VEC_PUSH(fresh, listing->warnings.at[i]);
    announce(loader, &fresh, word, diag);
    free(fresh.at);
}

/* The inputs that some words stand for. */
struct sources {
    struct folder_listing all;
    VEC(const char *) folders; /* by path, the word if that is a folder, or NULL */
    size_t skipped;

    const struct loader *loader;
    struct diag *diag;
    struct merger *merger;
    const char **names;
};

/* The newest chunk of a running JVM often has nothing to read yet. */
static void skip_member(struct sources *sources, const char *folder, const char *error)
{
    VEC_PUSH(sources->all.warnings, xformat("skipped %s", error));
    announce_skipped(sources->loader, &sources->all, sources->all.warnings.count - 1, folder,
                     sources->diag);
    if (++sources->skipped == sources->all.paths.count)
        diag_fail(sources->diag, "%s: none of its profiles can be read", folder);
}

static void merge_part(void *context, size_t i, struct profile *part, const char *error)
{
    struct sources *sources = context;
    const char *folder = sources->folders.at[i];
    if (part) {
        sources->diag->source = sources->all.paths.at[i];
        begin_input(sources->all.paths.at[i]);
        merge_add(sources->merger, part, sources->names[i]);
        sources->diag->source = NULL;
        profile_free(part);
    } else if (folder && !sources->loader->strict && !str_ends(str_of(error), STR(CANCELLED))) {
        skip_member(sources, folder, error);
    } else {
        diag_fail(sources->diag, "%s", error);
    }
}

/* The parts of one recording share its clock, so they are read as one file. */
static struct profile *load_series(struct sources *sources)
{
    const struct read_options *reading = &sources->loader->reading;
    struct diag *diag = sources->diag;
    const char *shown = diag->source = begin_input(sources->folders.at[0]);
    struct input *in = input_open_series(sources->all.paths.at, sources->all.paths.count,
                                         &reading->progress, diag);
    return admit(sources->loader, read_opened(reading, in, shown, diag), shown, diag);
}

/* Percents do not say how long each run was. They are summed, so that shards lose nothing. */
static struct profile *warn_of_percents(const struct sources *sources, struct profile *whole)
{
    const char *text = "they give only percents, so each counts the same however long it ran; "
                       "self and total are their sums, and self% and total% their means";
    if (!whole || whole->metrics.at[whole->primary].unit != UNIT_SHARE ||
        sources->folders.count - sources->skipped < 2)
        return whole;
    profile_add_text(whole, &whole->warnings, text);
    if (announce(sources->loader, &(text_list){.at = &text, .count = 1}, whole->source,
                 sources->diag))
        return whole;
    profile_free(whole);
    return NULL;
}

static struct profile *load_sources(struct sources *sources, enum depth depth)
{
    const char *const *words = (const char *const *)sources->all.paths.at;
    size_t count = sources->folders.count;
    if (count == 1 && !sources->loader->always_merges)
        return load_one(sources->loader, words[0], depth, sources->diag);
    if (sources->all.is_series && sources->folders.at[0] == VEC_LAST(sources->folders))
        return load_series(sources);
    sources->merger = merge_begin(sources->loader->reading.dimensions, sources->diag);
    sources->names = input_names(words, count);
    load_each(sources->loader, words, count, MAX(depth, DEPTH_TREE),
              (struct taker){merge_part, sources}, sources->diag);
    free(sources->names);
    return warn_of_percents(sources, merge_finish(sources->merger));
}

bool load_list(const struct loader *loader, const char *word, struct folder_listing *listing,
               struct diag *diag)
{
    if (!is_folder(word)) {
        VEC_PUSH(listing->paths, xstrdup(word));
        return true;
    }
    size_t first = listing->warnings.count;
    if (folder_list(word, &loader->reading, listing, diag))
        announce_skipped(loader, listing, first, word, diag);
    return !diag->failed;
}

static void name_after_folder(struct profile *profile, const char *word, size_t files)
{
    char *path = realpath(word, NULL);
    char *note = xformat("The folder's %zu profiles are merged.", files);
    profile->source = profile_text(profile, str_of(path && path[1] ? basename(path) : word));
    if (files > 1)
        profile_add_text(profile, &profile->notes, note);
    free(note);
    free(path);
}

struct profile *load_merged(const struct loader *loader, const char *const *words, size_t count,
                            enum depth depth, struct diag *diag)
{
    struct sources sources = {.loader = loader, .diag = diag};
    struct folder_listing *all = &sources.all;
    for (size_t i = 0; i < count && load_list(loader, words[i], all, diag); i++) {
        const char *folder = is_folder(words[i]) ? words[i] : NULL;
        while (sources.folders.count < all->paths.count)
            VEC_PUSH(sources.folders, folder);
    }
    struct profile *profile =
        sources.folders.count && !diag->failed ? load_sources(&sources, depth) : NULL;
    for (size_t i = 0; profile && i < all->warnings.count; i++)
        profile_add_text(profile, &profile->warnings, all->warnings.at[i]);
    if (profile && count == 1 && sources.folders.at[0])
        name_after_folder(profile, words[0], all->paths.count - sources.skipped);
    folder_listing_free(all);
    free(sources.folders.at);
    return profile;
}

struct profile *load_input(const struct loader *loader, const char *word, enum depth depth,
                           struct diag *diag)
{
    return load_merged(loader, &word, 1, depth, diag);
}
