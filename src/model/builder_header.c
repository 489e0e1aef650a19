/* What the builder keeps of the file as a whole: fields, counts, notes and a trace's tables. */
#include <stdio.h>

#include "src/model/builder_state.h"
#include "src/model/metric_names.h"

const char *builder_text(struct builder *builder, struct str text)
{
    return profile_text(builder->profile, text);
}

void builder_add_message(struct builder *builder, struct message message)
{
    VEC_PUSH(builder->profile->messages, message);
}

void builder_add_variable(struct builder *builder, struct variable variable)
{
    VEC_PUSH(builder->profile->variables, variable);
}

void builder_add_event(struct builder *builder, struct event event)
{
    VEC_PUSH(builder->profile->events, event);
}

void builder_meta(struct builder *builder, struct str key, struct str value)
{
    struct profile *profile = builder->profile;
    if (!value.len)
        return;
    if (profile->meta.count >= MAX_META_FIELDS) {
        builder_note(builder, "Only the first %d header fields are kept.", MAX_META_FIELDS);
        return;
    }
    struct pair field = {profile_text(profile, key), profile_text(profile, value)};
    for (size_t i = 0; i < profile->meta.count; i++)
        if (profile->meta.at[i].key == field.key && profile->meta.at[i].value == field.value)
            return;
    VEC_PUSH(profile->meta, field);
}

void builder_count(struct builder *builder, const char *key, int64_t value)
{
    struct profile *profile = builder->profile;
    key = profile_text(profile, str_of(key));
    for (size_t i = 0; i < profile->counts.count; i++) {
        int64_t *sum = &profile->counts.at[i].value;
        if (profile->counts.at[i].key != key)
            continue;
        if (strstr(key, "longest"))
            *sum = MAX(*sum, value);
        else if (__builtin_add_overflow(*sum, value, sum))
            fail_too_large(builder->diag, "the count of %s", key);
        return;
    }
    VEC_PUSH(profile->counts, (struct count){key, value});
}

void builder_note(struct builder *builder, const char *format, ...)
{
    char text[sizeof builder->diag->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    profile_add_text(builder->profile, &builder->profile->notes, text);
}

void builder_refuse_metric(struct builder *builder, const char *name, const char *why)
{
    builder_note(builder, REFUSED_METRIC "%s.", name, why);
}

struct str builder_module(struct builder *builder, struct str path)
{
    struct profile *profile = builder->profile;
    struct str name = str_basename(path);
    if (name.len && name.len < path.len &&
        intern(&builder->module_paths, path) == profile->modules.count) {
        struct pair module = {profile_text(profile, name), profile_text(profile, path)};
        VEC_PUSH(profile->modules, module);
    }
    return name;
}
