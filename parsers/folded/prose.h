/* prose.h - the remarks that people write around pasted stacks, which may end in a number too. */
#pragma once

#include "parsers/common/paste.h"

/* The lines of `head` that are remarks, in rising order; `whole` says that there is no more. */
line_numbers folded_find_prose(struct str head, bool whole);
