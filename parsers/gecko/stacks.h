/* stacks.h - turns the tables of stacks, frames and functions into nodes. */
#pragma once

#include "parsers/gecko/file.h"

struct gecko_stacks;

struct gecko_stacks *stacks_new(struct gecko *file);
/* The node of a stack. Threads are taken one after another. */
uint32_t stacks_place(struct gecko_stacks *stacks, size_t thread, uint32_t thread_node,
                      int64_t stack);
/* Warns of functions that have no names, and frees the stacks. */
void stacks_finish(struct gecko_stacks *stacks);
