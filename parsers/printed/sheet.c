#include "parsers/printed/sheet.h"

struct row row_at(size_t line)
{
    return (struct row){.line = line,
                        .calls = UNKNOWN,
                        .cost = {NO_FIGURE, NO_FIGURE},
                        .percent = {NO_FIGURE, NO_FIGURE},
                        .each = {NO_FIGURE, NO_FIGURE},
                        .below = NO_FIGURE,
                        .parent = NO_ROW};
}

bool fail_at(struct diag *diag, size_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvformat(format, arguments);
    va_end(arguments);
    diag->line = line;
    diag_fail(diag, "%s", text);
    free(text);
    return false;
}
