#include "src/load/demangle.h"

#include "src/base/str.h"

/* From the C++ runtime, which has no C header. */
char *__cxa_demangle(const char *mangled, char *buffer, size_t *length, int *status);

char *demangled(const char *name)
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
