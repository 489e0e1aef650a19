/* clock.h - times of day and dates as logs write them, in ns. A fraction follows . or , */
#pragma once

#include "src/base/str.h"

#define CLOCK_DAY (INT64_C(86400) * 1000000000)

/* 09:30:01.250, or 30:01.250 in minutes and seconds, from 0. Hours may pass 23. */
bool clock_read(struct str text, int64_t *time);
/* Whether the text starts with a year, as a date must. */
bool clock_has_date(struct str text);
/* 2024-03-01T09:30:01.250+01:00 and its looser spellings, from 1970. With no zone it is UTC. */
bool clock_read_date(struct str text, int64_t *time);
