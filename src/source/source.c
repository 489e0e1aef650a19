#include "src/source/source.h"

#include <ctype.h>

#include "src/base/hash.h"
#include "src/source/folders.h"

/* What a path of the profile led to. */
struct match {
    struct source_file *file; /* or NULL */
    bool certain;             /* all of that path agrees, or at least three parts */
};

struct sources {
    struct folders folders;
    struct interner asked;
    VEC(struct match) matches; /* by id in `asked` */
    struct interner names;     /* of the listed files, without folder or extension */
    VEC(uint32_t) first_of_name, next_of_name; /* chains of listed files, from 1 */
};

struct sources *sources_new(const char *const *folders, size_t count, struct diag *diag)
{
    struct sources *sources = xcalloc(1, sizeof *sources);
    struct diag ignored = {0};
    for (size_t i = 0; i < count; i++)
        folders_add(&sources->folders, folders[i], diag);
    if (!count)
        folders_add(&sources->folders, ".", &ignored);
    if (!diag->failed)
        return sources;
    sources_free(sources);
    return NULL;
}

static void file_free(struct source_file *file)
{
    if (!file)
        return;
    free(file->path);
    free(file->text.at);
    free(file->lines.at);
    free(file);
}

void sources_free(struct sources *sources)
{
    if (!sources)
        return;
    for (size_t i = 0; i < sources->matches.count; i++)
        file_free(sources->matches.at[i].file);
    free(sources->matches.at);
    free(sources->first_of_name.at);
    free(sources->next_of_name.at);
    interner_free(&sources->asked);
    interner_free(&sources->names);
    folders_free(&sources->folders);
    free(sources);
}

bool sources_gave_up(const struct sources *sources)
{
    return sources->folders.gave_up;
}

static struct source_file *read_file(const struct sources *sources, struct listed_file listed)
{
    struct source_file *file = xcalloc(1, sizeof *file);
    if (!folders_read(&sources->folders, listed, &file->text)) {
        file_free(file);
        return NULL;
    }
    file->path = xstrdup(listed.path);
    struct str rest = strbuf_str(&file->text);
    str_skip(&rest, STR("\xEF\xBB\xBF"));
    for (struct str line; str_next_line(&rest, &line);)
        VEC_PUSH(file->lines, line);
    return file;
}

static bool is_word_character(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '$';
}

static bool holds_word(struct str text, struct str word)
{
    for (const char *start = text.ptr, *at; word.len && (at = str_find(text, word));) {
        text = str_after(text, (size_t)(at - text.ptr) + word.len);
        if ((at == start || !is_word_character(at[-1])) &&
            (!text.len || !is_word_character(text.ptr[0])))
            return true;
    }
    return !word.len;
}

/* How many whole parts two paths share at their ends. *whole says if that is all of `wanted`. */
static size_t shared_parts(struct str wanted, struct str path, bool *whole)
{
    size_t parts = 0;
    while (wanted.len && path.len) {
        struct str a = str_basename(wanted), b = str_basename(path);
        if (!str_equal(a, b))
            break;
        parts++;
        wanted.len -= MIN(a.len + 1, wanted.len);
        path.len -= MIN(b.len + 1, path.len);
    }
    *whole = !wanted.len || str_is(wanted, ".");
    return parts;
}

static struct str stem_of(struct str path)
{
    struct str name = str_basename(path);
    return str_cut(&name, '.');
}

static void index_files(struct sources *sources)
{
    folders_list(&sources->folders);
    for (size_t i = sources->next_of_name.count; i < sources->folders.files.count; i++) {
        uint32_t name = intern(&sources->names, stem_of(str_of(sources->folders.files.at[i].path)));
        VEC_EXTEND(sources->first_of_name, (size_t)name + 1);
        VEC_PUSH(sources->next_of_name, sources->first_of_name.at[name]);
        sources->first_of_name.at[name] = (uint32_t)i + 1;
    }
}

/* The path as it is, if that is under a folder. It spares the search. */
static struct source_file *find_directly(const struct sources *sources, const char *wanted)
{
    struct source_file *file = NULL;
    for (size_t i = 0; !file && i < sources->folders.roots.count; i++) {
        const struct folder *root = &sources->folders.roots.at[i];
        struct str below = str_of(wanted);
        if (*wanted == '/' && !str_skip(&below, str_of(root->resolved)))
            continue;
        str_skip(&below, STR("./"));
        char *path = xformat("%s%s", root->given, below.ptr);
        file = read_file(sources, (struct listed_file){path, i});
        free(path);
    }
    return file;
}

/* Of two that are as likely, that of the folder given first wins; in one folder, neither does. */
static struct match find_by_tail(struct sources *sources, struct str wanted)
{
    uint32_t name = intern_find(&sources->names, stem_of(wanted));
    struct listed_file best = {0};
    size_t most = 0;
    bool tied = false, certain = false;
    for (uint32_t i = name == NO_ID ? 0 : sources->first_of_name.at[name]; i;
         i = sources->next_of_name.at[i - 1]) {
        struct listed_file file = sources->folders.files.at[i - 1];
        const struct folder *root = &sources->folders.roots.at[file.folder];
        char *full = xformat("%s%s", root->resolved, file.path + strlen(root->given));
        bool whole;
        size_t parts = shared_parts(wanted, str_of(full), &whole);
        free(full);
        tied |= parts == most && file.folder == best.folder;
        if (parts > most || (parts && parts == most && file.folder < best.folder)) {
            best = file;
            most = parts;
            certain = whole || parts > 2;
            tied = false;
        }
    }
    return (struct match){most && !tied ? read_file(sources, best) : NULL, certain};
}

static bool declares(const struct source_file *file, const char *keyword, struct str name)
{
    char *phrase = xformat("%s %.*s", keyword, (int)name.len, name.ptr);
    bool found = holds_word(strbuf_str(&file->text), str_of(phrase));
    free(phrase);
    return found;
}

/* `package` is a folder, as in "com/acme", and is empty for the default one. */
static bool is_in_package(const struct source_file *file, struct str package)
{
    for (size_t i = 0; i < file->lines.count; i++) {
        struct str line = str_trim(file->lines.at[i]);
        if (!str_skip(&line, STR("package ")))
            continue;
        line = str_trim(str_cut(&line, ';'));
        bool same = line.len == package.len;
        for (size_t at = 0; same && at < line.len; at++)
            same = package.ptr[at] == (line.ptr[at] == '.' ? '/' : line.ptr[at]);
        return same;
    }
    return !package.len;
}

/*
 * The JVM does not say which file a class came from. It may be one of another name, or of another
 * language, in the package's folder. Kotlin names the class of a file's functions FileKt.
 */
static struct source_file *find_class(struct sources *sources, struct str wanted)
{
    enum { MOST_READ = 500 };
    static const char *const extensions[] = {".java", ".kt", ".scala", ".groovy"};
    static const char *const keywords[] = {"class",  "interface", "enum",
                                           "record", "object",    "trait"};
    struct str class = stem_of(wanted),
               package = str_between(wanted.ptr, class.ptr - (class.ptr > wanted.ptr));
    struct source_file *found = NULL;
    size_t read = 0, hits = 0;
    for (size_t i = 0; i < sources->folders.files.count && read < MOST_READ; i++) {
        struct str path = str_of(sources->folders.files.at[i].path), stem = stem_of(path);
        bool is_source = false, in_folder, declared = false;
        for (size_t e = 0; e < COUNT_OF(extensions); e++)
            is_source |= str_ends(path, str_of(extensions[e]));
        if (!is_source)
            continue;
        shared_parts(package, str_between(path.ptr, stem.ptr - (stem.ptr > path.ptr)), &in_folder);
        bool named = str_starts(class, stem) &&
                     (class.len == stem.len || str_is(str_after(class, stem.len), "Kt"));
        bool at_top =
            stem.ptr ==
            path.ptr + strlen(sources->folders.roots.at[sources->folders.files.at[i].folder].given);
        if (!in_folder && !named && !at_top)
            continue;
        read++;
        struct source_file *file = read_file(sources, sources->folders.files.at[i]);
        for (size_t k = 0; file && k < COUNT_OF(keywords); k++)
            declared |= declares(file, keywords[k], class);
        if (file && (declared || named) && is_in_package(file, package) && !hits++)
            found = file;
        else
            file_free(file);
    }
    if (hits > 1)
        file_free(found);
    return hits == 1 ? found : NULL;
}

static struct match find(struct sources *sources, const char *wanted)
{
    if (strncmp(wanted, "file://", 7) == 0)
        wanted += 7;
    struct match match = {find_directly(sources, wanted), true};
    if (match.file)
        return match;
    index_files(sources);
    match = find_by_tail(sources, str_of(wanted));
    if (match.certain && match.file)
        return match;
    if (*wanted == '/' || !str_ends(str_of(wanted), STR(".java")))
        return match;
    file_free(match.file);
    return (struct match){find_class(sources, str_of(wanted)), true};
}

const struct source_file *sources_find(struct sources *sources, const char *file, struct str word)
{
    if (!*file)
        return NULL;
    uint32_t id = intern(&sources->asked, str_of(file));
    if (id == sources->matches.count) {
        struct match match = find(sources, file);
        VEC_PUSH(sources->matches, match);
    }
    struct match match = sources->matches.at[id];
    return match.file && (match.certain || holds_word(strbuf_str(&match.file->text), word))
               ? match.file
               : NULL;
}
