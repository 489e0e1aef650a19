/* variables.h - sums up each Pajé variable, a step function of time, in each container. */
#pragma once

#include "parsers/paje/trace.h"

struct paje_variables;

struct paje_variables *paje_variables_new(struct paje_trace *trace);
/* Obeys a Set, Add or Sub. */
void paje_variables_update(struct paje_variables *variables, const struct paje_line *line,
                           double value);
/* Gives the profile its variables, and frees `variables`. */
void paje_variables_end(struct paje_variables *variables);
