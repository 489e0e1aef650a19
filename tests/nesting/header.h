/* header.h - writes weights in the form of src/model/nesting/weights.h. */
#pragma once

#include "src/base/diag.h"
#include "src/model/nesting/clues.h"

/* The weights as the header will hold them. */
struct nesting_weights header_round(struct nesting_weights weights);
bool header_write(const char *path, const struct nesting_weights *weights, struct diag *diag);
