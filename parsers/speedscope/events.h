/* events.h - follows the open and close events of evented profiles. */
#pragma once

#include "parsers/speedscope/file.h"

void speedscope_add_events(struct speedscope *file, bool counts_calls);
