/* symbols.h - the names that `samply record --unstable-presymbolicate` saves. */
#pragma once

#include "parsers/gecko/file.h"

struct symbols {
    struct interner libraries; /* by debug name and id */
    struct id_map names;       /* library and address to an index into `strings` */
    VEC(struct str) strings;
    struct arena text;
};

/* Leaves `symbols` empty if the profile has no such file beside it. */
void symbols_load(struct symbols *symbols, struct builder *builder);
/* The function at an address such as "0xb27a8", or else the address. */
struct str symbols_find(const struct symbols *symbols, struct library library, struct str address);
void symbols_free(struct symbols *symbols);
