/* flame.h - what the readers of flame graphs share. */
#pragma once

#include "src/model/builder.h"

/* The metric for counts in this unit, which is free text, and what one of them is worth. */
uint32_t flame_metric(struct builder *builder, struct str unit, int64_t *factor);
/* The function of this name, with the module, file and line that the name spells out. */
uint32_t flame_function(struct builder *builder, struct str name, struct str module);
/* Says what a graph may have left out, given the count of its narrowest frame. */
void flame_note_narrow(struct builder *builder, uint32_t metric, int64_t count, int64_t factor);
/* After the last function: says if their lines seem to be where they start. */
void flame_note_first_lines(struct builder *builder);
