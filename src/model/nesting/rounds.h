/* rounds.h - how wide the search is, and how often it runs. */
#pragma once

#include "src/model/nesting/evidence.h"

#define TRUSTED_WIDTH 32 /* a narrower search drops too many rivals to be sure of anything */
#define LEAST_WIDTH 2

size_t nesting_rounds_width(size_t rows);
/*
 * Runs every search but the last, each with the habits that the one before it found, and leaves
 * fresh evidence ready for the last. Fills `unaided` with the beliefs of the first.
 */
void nesting_rounds_learn(struct nesting_evidence *evidence, size_t width, struct belief *unaided);
