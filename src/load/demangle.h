/* demangle.h - the names that C++ compilers encode. */
#pragma once

/* The name decoded, which the caller frees; NULL if it is not encoded. */
char *demangled(const char *name);
