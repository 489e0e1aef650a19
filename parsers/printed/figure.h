/* figure.h - a number of a printed report, with its unit and the worth of its last digit. */
#pragma once

#include "src/base/units.h"
#include "src/input/number.h"

struct figure {
    double value; /* negative if there is none */
    double step;
};

#define NO_FIGURE ((struct figure){-1, 0})

static inline bool has(struct figure figure)
{
    return figure.value >= 0;
}

static inline struct figure figure_times(struct figure figure, double factor)
{
    return has(figure) ? (struct figure){figure.value * factor, figure.step * factor} : figure;
}

/* A figure that is absent counts as nothing. */
static inline struct figure figure_sum(struct figure a, struct figure b)
{
    return !has(a) ? b : !has(b) ? a : (struct figure){a.value + b.value, a.step + b.step};
}

/* Whether `part` is more than `whole`, by more than their last digits explain. */
static inline bool figure_exceeds(struct figure part, struct figure whole)
{
    return has(part) && has(whole) &&
           part.value - part.step > (whole.value + whole.step) * (1 + 1e-9);
}

static inline bool figures_agree(struct figure a, struct figure b)
{
    return !figure_exceeds(a, b) && !figure_exceeds(b, a);
}

struct figure_style {
    enum decimal_mark mark;
    unsigned traits; /* the tool's */
};

/* All that a cell such as "1.2 ms (4%)" says. */
struct cell_reading {
    struct figure figure; /* in ns or bytes if it has such a unit */
    struct figure share;  /* the percent in brackets behind it */
    enum unit unit;
    bool has_unit, is_percent, negative;
    enum decimal_mark mark; /* that its spelling proves */
};

/* False if the text is no figure. An empty cell, "-" and "n/a" are one that is absent. */
bool figure_read(struct str text, struct figure_style style, struct cell_reading *out);
