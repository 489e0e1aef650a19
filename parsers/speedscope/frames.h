/* frames.h - the frames that stacks and events name by number. */
#pragma once

#include "parsers/speedscope/file.h"

/* Hands the frames to the builder. True if they are dotnet-trace's. */
bool speedscope_add_frames(struct speedscope *file);
/* The frame that a stack or an event names, once they are added. */
struct scope_frame speedscope_frame(struct speedscope *file, uint32_t index);
