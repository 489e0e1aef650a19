/* build.h - gives the builder what was read, now that names and units are known. */
#pragma once

#include "parsers/speedscope/file.h"

void speedscope_build(struct speedscope *file);
