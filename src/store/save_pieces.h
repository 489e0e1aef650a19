/* save_pieces.h - writes what format 2 adds: lines, times and labels, and their sums for SQL. */
#pragma once

#include "src/store/saver.h"

void save_pieces(const struct saver *saver);
