/* binary.h - a program or library with its debug file. Places in it are offsets in the file. */
#pragma once

#include "src/symbols/files.h"
#include "src/symbols/inlines.h"
#include "src/symbols/unwind.h"

struct binary;

/* NULL if it is not found. Sets *differs if a file was passed over for its build id. */
struct binary *binary_open(const struct wanted_file *wanted, bool *differs);
/* All zeros if it did not come from a file. */
const struct stat *binary_status(const struct binary *binary);
/* Adds to an empty list; nothing if the code there has no name. */
void binary_places(struct binary *binary, uint64_t offset, bool with_lines,
                   struct code_places *places);
/* As unwind_rule_at. */
struct unwind_rule *binary_unwind_rule(struct binary *binary, uint64_t offset);
void binary_close(struct binary *binary);
