#include "src/analysis/ownership.h"

#include "src/analysis/known_code.h"

#include "src/analysis/names.h"
#include "src/base/pattern.h"

/* Only the start of a longer text is looked at, which keeps every pattern quick. */
enum { UNDECIDED = OWNER_USER + 1, LONGEST_SUBJECT = 2048 };

struct classer {
    struct study *study;
    struct pattern **owners, **activities, **activity_files; /* by rule; compiled when needed */
    struct pattern *app;
    bool has_python;
    struct interner modules; /* as profile->modules orders them */
    VEC(const char *) paths;
    struct diag ignored; /* a name so odd that it reaches the match limit is no known one */
};

static bool matches(struct pattern **compiled, const char *text, struct str subject,
                    struct diag *ignored)
{
    if (!subject.len)
        return false;
    if (!*compiled)
        *compiled = mem_check(pattern_compile(text, PATTERN_BYTES, ignored));
    subject.len = MIN(subject.len, LONGEST_SUBJECT);
    return pattern_match(*compiled, subject, ignored);
}

static void split_frame(const struct classer *classer, const struct frame *frame,
                        struct str parts[PART_COUNT])
{
    uint32_t module =
        *frame->module ? intern_find(&classer->modules, str_of(frame->module)) : NO_ID;
    struct str name = str_of(frame->name);
    parts[PART_NAME] = strchr(name.ptr, ' ') ? name_split(name.ptr).whole : name;
    parts[PART_MODULE] = str_of(frame->module);
    parts[PART_MODULE_PATH] =
        str_of(module < classer->paths.count ? classer->paths.at[module] : "");
    parts[PART_FILE] = *frame->file                                       ? str_of(frame->file)
                       : strpbrk(name.ptr, " :") && strchr(name.ptr, '.') ? name
                                                                          : STR("");
    parts[PART_BARE_NAME] = *frame->file || *frame->module ? STR("") : name;
}

static uint8_t guess_owner(struct classer *classer, const struct str parts[PART_COUNT],
                           bool second_try)
{
    for (size_t i = 0; i < owner_rule_count; i++) {
        const struct owner_rule *rule = &owner_rules[i];
        if (rule->if_managed == second_try && (!second_try || classer->study->is_managed) &&
            (!rule->if_python || (classer->has_python &&
                                  strcmp(classer->study->profile->format, "chrome-trace") == 0)) &&
            matches(&classer->owners[i], rule->pattern, parts[rule->part], &classer->ignored)) {
            classer->study->is_managed |= rule->is_managed;
            classer->has_python |= rule->is_managed && str_find(parts[PART_FILE], STR(".py"));
            return (uint8_t)rule->owner;
        }
    }
    return UNDECIDED;
}

static uint8_t guess_activity(struct classer *classer, const struct str parts[PART_COUNT])
{
    for (size_t i = 0; i < activity_rule_count; i++) {
        const struct activity_rule *rule = &activity_rules[i];
        if ((!rule->file || matches(&classer->activity_files[i], rule->file, parts[PART_FILE],
                                    &classer->ignored)) &&
            matches(&classer->activities[i], rule->name, parts[PART_NAME], &classer->ignored))
            return (uint8_t)rule->activity;
    }
    return ACTIVITY_WORKS;
}

/*
 * A frame with no place that is only called from the kernel is the kernel's, which has too many
 * functions to list. Likewise a plain C name under a library's module was inlined there.
 */
static void spread_to_callees(struct study *study)
{
    const struct nodes *nodes = &study->profile->nodes;
    const struct frame *frames = study->frames.at;
    struct standing *standings = study->standings.at;
    uint8_t *host = xcalloc(nodes->count, sizeof *host),
            *seen = xcalloc(study->profile->frames.count, sizeof *seen);
    for (uint32_t node = 1; node < nodes->count; node++) {
        uint32_t id = nodes->frame[node];
        uint8_t above = host[nodes->parent[node]], own = standings[id].owner;
        host[node] =
            above == OWNER_KERNEL || (own != OWNER_KERNEL && !*frames[id].module) ? above : own;
        seen[id] |= (uint8_t)(1 << above);
    }
    for (size_t id = 0; id < study->profile->frames.count; id++) {
        if (standings[id].owner != UNDECIDED || *frame_place(&frames[id]))
            continue;
        if (seen[id] == 1 << OWNER_KERNEL)
            standings[id].owner = OWNER_KERNEL;
        else if (seen[id] == 1 << OWNER_RUNTIME && !strpbrk(frames[id].name, ".:/( ") &&
                 strcmp(frames[id].name, "main") != 0)
            standings[id].owner = OWNER_RUNTIME;
    }
    free(seen);
    free(host);
}

static void class_frames(struct classer *classer)
{
    struct study *study = classer->study;
    size_t first = study->standings.count;
    struct str parts[PART_COUNT];

    bool has_modules = false;
    VEC_EXTEND(study->standings, study->frames.count);
    for (size_t id = first; id < study->frames.count; id++) {
        const struct frame *frame = &study->frames.at[id];
        if (id == ROOT_FRAME || frame->kind != FRAME_FUNCTION || frame->original)
            continue;
        split_frame(classer, frame, parts);
        study->standings.at[id].owner = guess_owner(classer, parts, false);
        has_modules |= *frame->module;
        study->has_kernel |= study->standings.at[id].owner == OWNER_KERNEL;
    }
    if ((study->has_kernel || has_modules) && !first)
        spread_to_callees(study);
    for (size_t id = first; id < study->frames.count; id++) {
        const struct frame *frame = &study->frames.at[id];
        struct standing *standing = &study->standings.at[id];
        if (frame->original)
            *standing = study->standings.at[frame->original];
        if (id == ROOT_FRAME || frame->original || frame->kind != FRAME_FUNCTION)
            continue;
        split_frame(classer, frame, parts);
        if (standing->owner == UNDECIDED)
            standing->owner = MIN(guess_owner(classer, parts, true), OWNER_USER);
        if (study->app) {
            standing->owner = MIN(standing->owner, OWNER_LIBRARY);
            for (int part = 0; part < PART_BARE_NAME; part++)
                if (parts[part].len && pattern_match(classer->app, parts[part], &classer->ignored))
                    standing->owner = OWNER_USER;
        }
        study->has_own |= standing->owner == OWNER_USER;
        if (standing->owner != OWNER_USER)
            standing->activity = guess_activity(classer, parts);
    }
}

static void free_patterns(struct pattern **patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pattern_free(patterns[i]);
    free(patterns);
}

void study_class_frames(struct study *study)
{
    const pair_list *modules = &study->profile->modules;
    struct classer classer = {.study = study,
                              .owners = xcalloc(owner_rule_count, sizeof(struct pattern *)),
                              .activities = xcalloc(activity_rule_count, sizeof(struct pattern *)),
                              .activity_files =
                                  xcalloc(activity_rule_count, sizeof(struct pattern *))};
    for (size_t i = 0; i < modules->count; i++)
        if (intern(&classer.modules, str_of(modules->at[i].key)) == classer.paths.count)
            VEC_PUSH(classer.paths, modules->at[i].value);
    classer.app = study->app ? pattern_compile(study->app, PATTERN_PLAIN, &(struct diag){0}) : NULL;
    class_frames(&classer);
    pattern_free(classer.app);
    free_patterns(classer.owners, owner_rule_count);
    free_patterns(classer.activities, activity_rule_count);
    free_patterns(classer.activity_files, activity_rule_count);
    interner_free(&classer.modules);
    free(classer.paths.at);
}

bool file_is_foreign(const char *path)
{
    for (const struct owner_rule *rule = owner_rules; rule < owner_rules + owner_rule_count;
         rule++) {
        struct pattern *compiled = NULL;
        bool found = rule->part == PART_FILE && !rule->if_managed &&
                     matches(&compiled, rule->pattern, str_of(path), &(struct diag){0});
        pattern_free(compiled);
        if (found)
            return rule->owner != OWNER_USER;
    }
    return false;
}

static bool try_as_app(void *context, struct pattern *pattern, struct diag *diag)
{
    struct study *study = context;
    (void)diag;
    free(study->app);
    study->app = xstrdup(pattern_text(pattern));
    study->standings.count = 0;
    study->has_own = false;
    study_class_frames(study);
    return study->has_own;
}

bool study_set_app(struct study *study, const char *pattern, struct diag *diag)
{
    if (pattern && !study->app)
        pattern_search(pattern, PATTERN_PLAIN, try_as_app, study, diag);
    return !pattern || study->has_own;
}
