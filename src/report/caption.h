/* caption.h - a frame's name, made to fit. It loses its method last. */
#pragma once

#include "src/analysis/tree.h"

/*
 * Appends at most `width` cells of text that is safe to show. `brief` drops the package even
 * where there is room for it. Where a name alone could be taken for another, its place follows.
 */
void caption_append(struct strbuf *out, const struct frame *frame, size_t width, bool brief);
/* The brief caption, for use in a sentence. The caller frees it. */
char *caption_brief(const struct frame *frame);
/* " ← caller ← its caller ...", as far as `most` of them. The caller frees it. */
char *caption_callers(const struct tree *tree, uint32_t node, size_t most);
