/* demangler.h - libiberty's, kept apart because its header declares an xmalloc of its own. */
#pragma once

/* A C++ or Rust name as perf prints it, with no parameters or hash; or NULL. The caller frees it.
 */
char *demangle_short(const char *name);
