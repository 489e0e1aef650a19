/* units.h - the units of cost, their spellings, and values as people read them. */
#pragma once

#include "src/base/str.h"

/* A share is in millionths of the profile, for reports that print only percents. */
enum unit { UNIT_COUNT, UNIT_NS, UNIT_BYTES, UNIT_SHARE };
enum { SHARE_WHOLE = 1000000 };

/* "count", "ns", "bytes" or "ppm". */
const char *unit_name(enum unit unit);

/* What one of a spelled unit is worth: "ms" is 1,000,000 of UNIT_NS. */
struct scale {
    enum unit unit;
    int64_t factor;
};

/* Looks up ns, µs, us, ms, s, min, seconds, B, kB (1000), KiB (1024), count, ... in any case. */
bool scale_find(struct str spelling, struct scale *scale);
/* Likewise as pprof reads them: it has more spellings, and its kB is 1024 bytes. */
bool scale_find_pprof(struct str spelling, struct scale *scale);
/* A number as programs write it, times a factor, rounded to the nearest integer. */
bool scale_number(struct str number, int64_t factor, int64_t *value);
/* A quantity as typed in an option: 2.5s, 700 ms, 2MB, 1,000. With no unit it is a count. */
bool quantity_parse(struct str text, enum unit *unit, int64_t *value);

/* Returned by value, so that format_value(...).text can be passed straight to printf. */
struct short_text {
    char text[40];
};

/* 15,655,333 */
struct short_text format_count(int64_t count);
/*
 * At least three significant digits, rounded to nearest: 1,907 s, 83.6 µs, 2.41 MB. Counts whole.
 */
struct short_text format_value(int64_t value, enum unit unit);
/* Likewise, with a plus sign if it is above 0. */
struct short_text format_change(int64_t change, enum unit unit);
/* Likewise for a quotient, which shows decimals even when it is a count. */
struct short_text format_mean(double value, enum unit unit);
/* A time with every digit and no space, as --from takes it: 7.035s. */
struct short_text format_exact_time(int64_t time);
/* 36.7%, from a fraction of 1. */
struct short_text format_percent(double fraction);

/* part / whole, or 0 when there is no whole. */
static inline double fraction_of(int64_t part, int64_t whole)
{
    return whole ? (double)part / (double)whole : 0;
}
