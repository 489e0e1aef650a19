/*
 * names.h - the parts of a function's name, in the spellings of Java, .NET, C++, Rust, Go and
 * Python. Each is a slice of the name, and empty if the name has no such part.
 */
#pragma once

#include "src/base/str.h"

struct name_parts {
    struct str package;    /* org.acme.io */
    struct str class;      /* org.acme.io.Reader */
    struct str whole;      /* all but a C++ return type */
    struct str brief;      /* Reader.read, and whatever follows it; never empty */
    struct str in_package; /* as Go names it: json.(*Decoder).Decode */
};

struct name_parts name_split(const char *name);
