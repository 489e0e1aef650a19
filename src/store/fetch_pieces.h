/* fetch_pieces.h - loads what format 2 adds. In format 1 there is nothing to load. */
#pragma once

#include "src/store/fetch.h"

void fetch_modules(struct fetch *fetch);
void fetch_pieces(struct fetch *fetch);
