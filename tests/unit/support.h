/* support.h - cmocka, and profiles written inline. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "src/model/profile.h"

/* Reads text of any format, and fails the test if it is refused. */
struct profile *profile_from_text(const char *text);
