/* json_lexer.h - turns bytes into the tokens that json.c hands out, and checks the grammar. */
#pragma once

#include "src/input/json.h"

/*
 * Fills the queue from `text`, which is all that input_peek shows: the zeros behind it end every
 * scan. Returns how much of it is done with. A token that may go on is left for the next call.
 * Where the document ends or goes wrong, it sets `state`, and the last byte taken is the place.
 */
size_t json_lex(struct json *json, struct str text);
