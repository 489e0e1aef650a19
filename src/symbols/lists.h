/* lists.h - symbols that come as text: the kernel's kallsyms, and a JIT compiler's perf-PID.map. */
#pragma once

#include "src/symbols/files.h"
#include "src/symbols/ranges.h"

/* All zeros is an empty one. */
struct symbol_list {
    struct strbuf text;
    struct ranges ranges; /* an id is the offset of a name in `text` */
    uint64_t core_end;    /* the last listed address of the kernel itself */
    uint64_t shift;       /* from a recorded address to a listed one */
};

/* Each is false if there is no list with addresses in it. */

bool symbol_list_read_jit(struct symbol_list *list, const struct wanted_file *wanted);
/* The kernel moves at each boot, so the recording says where it had one symbol, the `anchor`. */
bool symbol_list_read_kernel(struct symbol_list *list, const struct wanted_file *wanted,
                             struct str anchor, uint64_t anchor_address);

/* Empty if there is none. A kernel module's symbol ends in a tab and "[module]". */
struct str symbol_list_name(const struct symbol_list *list, uint64_t address);
void symbol_list_free(struct symbol_list *list);
