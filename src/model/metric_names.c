#include "src/model/metric_names.h"

/* "cycles:uppp-samples" is the event "cycles", the modifier u, and the suffix "-samples". */
struct event_name {
    struct str event, suffix;
    unsigned scope; /* a bit for each modifier that changes what is counted */
};

/*
 * The modifiers are those of perf-list(1). The neutral ones choose precision and scheduling, and H,
 * the host, is what perf counts when it is told nothing.
 */
static bool read_modifiers(struct str letters, unsigned *scope)
{
    static const char narrowing[] = "ukhIG", neutral[] = "pPSDWH";
    enum { ALL_LEVELS = 7, GUEST = 16 };
    unsigned bits = 0;
    for (size_t i = 0; i < letters.len; i++) {
        const char *found = strchr(narrowing, letters.ptr[i]);
        if (found)
            bits |= 1U << (found - narrowing);
        else if (!strchr(neutral, letters.ptr[i]))
            return false;
    }
    if (bits & GUEST && memchr(letters.ptr, 'H', letters.len))
        bits |= GUEST << 1;
    *scope = (bits & ALL_LEVELS) == ALL_LEVELS ? bits - ALL_LEVELS : bits;
    return letters.len > 0;
}

/* Modifiers stand as in "cycles:u", "cpu/cycles/u" and "cpu_core/cycles:u/". */
static struct event_name split_name(const char *text)
{
    struct event_name name = {str_of(text), STR(""), 0};
    if (str_ends(name.event, STR("-samples")))
        name.suffix = STR("-samples");
    name.event.len -= name.suffix.len;
    bool closed = str_ends(name.event, STR("/"));
    name.event.len -= closed;
    size_t start = name.event.len;
    while (start && text[start - 1] != ':' && (closed || text[start - 1] != '/'))
        start--;
    /* A lone slash, as in "bytes/h", closes no list of terms. */
    if (start && (text[start - 1] == ':' || memchr(text, '/', start - 1)) &&
        read_modifiers(str_after(name.event, start), &name.scope))
        name.event.len = start - 1;
    return name;
}

bool metric_names_agree(const char *a, const char *b)
{
    struct event_name left = split_name(a), right = split_name(b);
    return left.scope == right.scope && str_equal(left.event, right.event) &&
           str_equal(left.suffix, right.suffix);
}

uint32_t profile_metric_named(const struct profile *profile, const char *name)
{
    for (uint32_t i = 0; i < profile->metrics.count; i++)
        if (strcmp(profile->metrics.at[i].name, name) == 0)
            return i;
    return NO_ID;
}

uint32_t profile_metric_of_event(const struct profile *profile, const char *name)
{
    uint32_t found = NO_ID;
    for (uint32_t i = 0; i < profile->metrics.count; i++) {
        if (!metric_names_agree(profile->metrics.at[i].name, name))
            continue;
        if (found != NO_ID)
            return NO_ID;
        found = i;
    }
    return found;
}

uint32_t profile_find_metric(const struct profile *profile, const char *name)
{
    uint32_t found = profile_metric_named(profile, name);
    return found != NO_ID ? found : profile_metric_of_event(profile, name);
}

/* Notes outlive a merge and a database, so the reason is kept in one. NULL if there is none. */
static const char *why_refused(const struct profile *profile, const char *name)
{
    char *start = xformat(REFUSED_METRIC, name);
    size_t length = strlen(start);
    const char *why = NULL;
    for (size_t i = 0; !why && i < profile->notes.count; i++)
        if (strncasecmp(profile->notes.at[i], start, length) == 0)
            why = profile->notes.at[i] + length;
    free(start);
    return why;
}

uint32_t selection_metric(const struct profile *profile, const char *name, struct diag *diag)
{
    if (!name)
        return profile->primary;
    uint32_t found = profile_find_metric(profile, name);
    struct strbuf names = {0};
    for (uint32_t i = 0; found == NO_ID && i < profile->metrics.count; i++) {
        if (str_is_folded(str_of(name), profile->metrics.at[i].name))
            found = i;
        strbuf_printf(&names, "%s%s", i ? ", " : "", profile->metrics.at[i].name);
    }
    const char *why = found == NO_ID ? why_refused(profile, name) : NULL;
    if (why)
        diag_fail(diag, "the metric '%s' of %s is not read: %s It has: %s", name, profile->source,
                  why, names.at);
    else if (found == NO_ID)
        diag_fail(diag, "%s has no metric '%s'. It has: %s", profile->source, name, names.at);
    free(names.at);
    return found;
}
