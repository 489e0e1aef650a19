/* spots.h - the source lines that a callgrind file gives costs to. */
#pragma once

#include "src/model/builder.h"

/* A line of a function: its self cost, or its calls along one arc. */
struct spot {
    uint32_t function, file, line;
    uint32_t arc; /* NO_ID for the self cost */
};

struct known_spot {
    struct spot spot;
    uint32_t next; /* what followed it the last time, which mostly does so again */
    int64_t calls;
};

/* All zeros is an empty table. */
struct callgrind_spots {
    VEC(struct known_spot) list;
    VEC(uint32_t) first; /* by function: what its last block began with */
    uint32_t latest;
    struct id_map keys;
};

/* The spot's index in the list. */
uint32_t callgrind_spot(struct callgrind_spots *spots, struct spot spot);
/*
 * Applies a position: a number, +N, -N or *. False if it is none of those; the line is then not
 * known, and negative, until a position gives it whole.
 */
bool callgrind_move(int64_t *line, struct str word);
void callgrind_free_spots(struct callgrind_spots *spots);
