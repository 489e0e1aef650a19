/* label.h - a frame's name, made to fit. It loses its package first, and its method last. */
#pragma once

#include "analysis/tree.h"

/*
 * Appends at most `width` cells of text that is safe to show. `brief` drops the package even
 * where there is room for it. Where a name alone could be taken for another, its place follows.
 */
void label_append(struct strbuf *out, const struct frame *frame, size_t width, bool brief);
/* The brief label, for use in a sentence. The caller frees it. */
char *label_brief(const struct frame *frame);
/* " ← caller ← its caller ...", as far as `most` of them. The caller frees it. */
char *label_callers(const struct tree *tree, uint32_t node, size_t most);
