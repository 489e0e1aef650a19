#include "src/base/checked.h"

bool fail_too_large(struct diag *diag, const char *what, ...)
{
    va_list arguments;
    va_start(arguments, what);
    char *text = xvformat(what, arguments);
    va_end(arguments);
    diag_fail(diag, "%s passes the limit of 2^63", text);
    free(text);
    return false;
}
