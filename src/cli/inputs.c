#include "src/cli/inputs.h"

#include <sys/stat.h>

#include "src/cli/progress.h"
#include "src/model/merge.h"
#include "src/report/header.h"

/* From the C++ runtime, which has no C header. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

static const char *being_read;

const char *inputs_being_read(void)
{
    return being_read;
}

/* A file of the whole name wins. Otherwise either side of the colon may hold colons too. */
struct location input_locate(const char *word)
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

char *input_demangled(const char *name)
{
    const char *symbol = name + (strncmp(name, "__Z", 3) == 0); /* as macOS spells them */
    if (strncmp(symbol, "_Z", 2) != 0)
        return NULL;
    char *bare = str_dup((struct str){symbol, strcspn(symbol, "@ ")}); /* _Z3foov@plt */
    int status;
    char *plain = __cxa_demangle(bare, NULL, NULL, &status);
    char *whole = plain ? xformat("%s%s", plain, symbol + strlen(bare)) : NULL;
    free(plain);
    free(bare);
    return whole;
}

static struct profile *read_file(struct job *job, const char *path)
{
    struct diag *diag = &job->diag;
    struct read_options reading = job->options.reading;
    struct progress_bar bar;
    if (!reading.progress.report)
        reading.progress = progress_bar_start(&bar);
    diag->source = strcmp(path, "-") == 0 ? "standard input" : path;
    struct input *in = input_open(path, reading.encoding, &reading.progress, diag);
    struct profile *profile = in ? format_read(in, &reading) : NULL;
    input_close(in);
    if (!job->options.reading.progress.report)
        progress_bar_end(&bar);
    if (profile)
        profile->source = profile_text(profile, str_of(basename(diag->source)));
    diag->source = NULL;
    return profile;
}

/* What every loaded profile goes through. `word` names it in messages. */
static struct profile *admit(struct job *job, struct profile *profile, const char *word)
{
    if (profile && job->options.reading.demangle)
        profile = merge_renamed(profile, input_demangled, &job->diag);
    /* The browser, which has the terminal, shows them itself. */
    for (size_t i = 0;
         profile && !job->options.reading.progress.report && i < profile->warnings.count; i++)
        tell_user("warning: %s: %s", word, profile->warnings.at[i]);
    if (profile && profile->warnings.count && job->options.strict) {
        diag_fail(&job->diag, "%s: stopped by --strict: %s", word, profile->warnings.at[0]);
        profile_free(profile);
        return NULL;
    }
    return profile;
}

struct profile *input_load_stored(struct job *job, struct store *store, const char *name,
                                  enum store_depth depth)
{
    if (job->options.reading_words.count)
        diag_fail(
            &job->diag,
            "%s acts when a file is read, so it cannot be given with a database; give it to import",
            job->options.reading_words.at[0]);
    struct profile *profile = store && !job->diag.failed ? store_load(store, name, depth) : NULL;
    return admit(job, profile, profile ? profile->name : "");
}

struct profile *input_load(struct job *job, const char *word, enum store_depth depth)
{
    struct location location = input_locate(word);
    struct profile *profile;
    being_read = strcmp(word, "-") == 0 ? "standard input" : word;
    if (location.is_database) {
        struct store *store = store_open(location.path, STORE_READ, &job->diag);
        profile = input_load_stored(job, store, location.name, depth);
        store_close(store);
    } else {
        profile = admit(job, read_file(job, word), being_read);
    }
    free(location.path);
    return profile;
}

struct profile *inputs_load(struct job *job, const char *const *words, size_t count,
                            enum store_depth depth)
{
    if (count == 1)
        return input_load(job, words[0], depth);
    struct merger *merger = merge_begin(&job->diag);
    for (size_t i = 0; i < count && !job->diag.failed; i++) {
        struct profile *part = input_load(job, words[i], STORE_WHOLE);
        job->diag.source = words[i];
        if (part)
            merge_add(merger, part);
        job->diag.source = NULL;
        profile_free(part);
    }
    return merge_finish(merger);
}

const char *input_default_name(const struct profile *profile, const char *word)
{
    return profile->name ? profile->name : strcmp(word, "-") == 0 ? "stdin" : profile->source;
}

enum store_depth inputs_depth_for_functions(const struct options *options)
{
    bool needs_tree = options->selection.thread || options->selection.transforms.count ||
                      options->by_thread || options->reading.demangle;
    return needs_tree ? STORE_WHOLE : STORE_FUNCTIONS;
}

bool subject_open(struct subject *subject, struct job *job, size_t first, unsigned form,
                  enum store_depth depth)
{
    const struct selection *selection = &job->options.selection;
    *subject = (struct subject){0};
    if (job->options.by_thread && (form & TREE_FUNCTIONS_ONLY) == TREE_FUNCTIONS_ONLY)
        form |= TREE_SPLIT_BY_THREAD;
    else if (job->options.by_thread)
        form = (form & ~(unsigned)TREE_ANY_SHAPE) | TREE_BY_THREAD;
    subject->profile = inputs_load(job, job->arguments + first, job->argument_count - first, depth);
    if (!subject->profile ||
        !selection_apply(selection, subject->profile, form, &subject->selected, &job->diag))
        return false;
    subject->tree = subject->selected.tree;
    return selection_check(selection, &subject->selected, 1, &job->diag);
}

bool pair_open(struct pair_of_inputs *pair, struct job *job, const char *before, size_t first,
               unsigned form)
{
    *pair = (struct pair_of_inputs){0};
    return (pair->profiles[BEFORE] = input_load(job, before, STORE_WHOLE)) &&
           (pair->profiles[AFTER] = inputs_load(job, job->arguments + first,
                                                job->argument_count - first, STORE_WHOLE)) &&
           comparison_make(&pair->comparison, pair->profiles, &job->options.selection, form,
                           job->options.normalize, &job->diag);
}

void pair_close(struct pair_of_inputs *pair)
{
    comparison_free(&pair->comparison);
    profile_free(pair->profiles[AFTER]);
    profile_free(pair->profiles[BEFORE]);
}

void job_begin_report(struct job *job, const struct tree *tree)
{
    if (job->report.style == STYLE_CSV && *header_fidelity(tree))
        tell_user("note: %s", header_fidelity(tree));
    report_begin(&job->report);
    report_header(&job->report, tree, &job->options.selection);
}

void subject_close(struct subject *subject, struct job *job)
{
    report_end(&job->report);
    selected_free(&subject->selected);
    profile_free(subject->profile);
}
