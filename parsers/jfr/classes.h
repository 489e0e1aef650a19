/* classes.h - what can be told from the name of a class, as the JVM spells it. */
#pragma once

#include "src/base/str.h"

/* Appends the name with dots, and without the numbers that change from run to run. */
void jfr_add_class_name(struct strbuf *out, struct str name);
/* Likewise for any type, so that "[[B" is "byte[][]". */
void jfr_add_type_name(struct strbuf *out, struct str name);
/* Appends "com/acme/Shop.java" for com.acme.Shop$Basket. False if the JVM generated the class. */
bool jfr_add_source_file(struct strbuf *out, struct str name);
