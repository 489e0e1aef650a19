/* later_fields.h - what perf prints after a sample's frames: registers, branches and the like. */
#pragma once

#include "src/base/str.h"

/* Whether the word is a label such as "insn:", after which a line has only such fields. */
bool perf_opens_later_fields(struct str word);
/* Whether the word is a page size or a branch. */
bool perf_is_later_field(struct str word);
