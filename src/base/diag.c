#include "src/base/diag.h"

#include "src/base/bounds.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_SHOWN_PATH = 800 };

static int write_place(struct diag *diag)
{
    char *out = diag->message;
    size_t size = sizeof diag->message;
    if (!diag->source)
        return 0;
    if (diag->line)
        return snprintf(out, size, "%.*s:%" PRIu64 ": ", MAX_SHOWN_PATH, diag->source, diag->line);
    if (diag->offset)
        return snprintf(out, size, "%.*s: at offset %" PRIu64 ": ", MAX_SHOWN_PATH, diag->source,
                        diag->offset);
    return snprintf(out, size, "%.*s: ", MAX_SHOWN_PATH, diag->source);
}

bool diag_fail(struct diag *diag, const char *format, ...)
{
    if (diag->failed)
        return false;
    diag->failed = true;
    size_t used = (size_t)write_place(diag);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(diag->message + used, sizeof diag->message - used, format, arguments);
    va_end(arguments);
    return false;
}

static struct warning *find_or_add(struct diag *diag, const char *text)
{
    for (size_t i = 0; i < diag->warnings.count; i++)
        if (strcmp(diag->warnings.at[i].text, text) == 0)
            return &diag->warnings.at[i];
    if (diag->warnings.count == MAX_WARNINGS)
        text = "further warnings are not shown";
    if (diag->warnings.count <= MAX_WARNINGS)
        VEC_PUSH(diag->warnings, (struct warning){xstrdup(text), 0, diag->line, diag->offset});
    return &VEC_LAST(diag->warnings);
}

void diag_warn(struct diag *diag, const char *format, ...)
{
    char text[sizeof diag->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    find_or_add(diag, text);
}

void diag_count(struct diag *diag, const char *what)
{
    find_or_add(diag, what)->count++;
}

void diag_count_at(struct diag *diag, uint64_t line, const char *what)
{
    uint64_t reading = diag->line;
    diag->line = line;
    diag_count(diag, what);
    diag->line = reading;
}

char *diag_warning_text(const struct warning *warning)
{
    if (!warning->count)
        return xstrdup(warning->text);
    if (!warning->line && !warning->offset)
        return xformat("%s (%" PRIu64 ")", warning->text, warning->count);
    return xformat("%s (%" PRIu64 ", %sat %s %" PRIu64 ")", warning->text, warning->count,
                   warning->count > 1 ? "the first " : "", warning->line ? "line" : "offset",
                   warning->line ? warning->line : warning->offset);
}

void diag_leave_place(struct diag *diag)
{
    diag->line = diag->offset = 0;
}

void diag_clear(struct diag *diag)
{
    for (size_t i = 0; i < diag->warnings.count; i++)
        free(diag->warnings.at[i].text);
    free(diag->warnings.at);
    *diag = (struct diag){0};
}
